#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "onnxio/core/result.hpp"
#include "onnxio/runtime/detail/api.hpp"

namespace onnxio::runtime {

/// An execution provider: `"cpu"`, or `{"cuda", {{"device_id", "1"}}}`.
struct Provider {
    using Options = std::map<std::string, std::string>;

    Provider(const char* wanted) : name(wanted) {}
    Provider(std::string wanted, Options settings = {})
        : name(std::move(wanted)), options(std::move(settings)) {}

    friend bool operator==(const Provider&, const Provider&) = default;

    /// ONNX Runtime's name, or a part of it in any letter case. A session reports the whole name.
    std::string name;
    Options options;
};

inline Result<std::vector<std::string>> try_available_providers() {
    using namespace detail::ort;
    if (const Result<void> usable = check_version(); !usable) {
        return usable.error();
    }
    Calls ok;
    char** names = nullptr;
    int count = 0;
    if (!ok(api().GetAvailableProviders(&names, &count))) {
        return ok.error();
    }
    std::vector<std::string> available(names, names + count);
    if (!ok(api().ReleaseAvailableProviders(names, count))) {
        return ok.error();
    }
    return available;
}

/// The providers that this build of ONNX Runtime has. One may still lack its driver or its hardware.
inline std::vector<std::string> available_providers() {
    return try_available_providers().value();
}

}  // namespace onnxio::runtime
