// What the parts of the fuzzer share. Each part of the library is compiled in one file only.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include "onnxio/io/detail/endpoints.hpp"
#include "onnxio/io/options.hpp"
#include "onnxio/schema/model.hpp"

namespace fuzz {

using namespace onnxio;

/// Reports a broken promise as a crash, so that libFuzzer keeps the input.
inline void require(bool holds, std::string_view promise, std::string_view evidence = {}) {
    if (!holds) {
        std::fprintf(stderr, "BROKEN: %s\n%s\n", std::string(promise).c_str(), std::string(evidence).c_str());
        std::abort();
    }
}

template <class T>
void require(const Result<T>& result, std::string_view promise) {
    require(result.has_value(), promise, result ? "" : result.error().what());
}

inline void require_one_line(const Error& error) {
    const std::string_view text = error.what();
    const bool is_printable =
        std::none_of(text.begin(), text.end(), [](unsigned char c) { return c < 0x20 || c == 0x7F; });
    require(is_printable && !error.cause().empty(), "an error is one printable line", text);
}

// codecs.cpp
Result<ModelProto> parse(std::string_view bytes, const std::string& format);
Result<std::string> print(const ModelProto& model, const SaveOptions& options = {});
Result<ModelProto> read(const std::filesystem::path& path, const LoadOptions& options = {});
Result<void> write(const ModelProto& model, const std::filesystem::path& path, const SaveOptions& options);
Result<void> read_deferred(ModelProto& model);

// passes.cpp
/// Runs `check`, `infer_shapes`, `simplify` and the other passes, and returns what they made of the model.
ModelProto run_passes(ModelProto model);
/// The first difference in meaning, or nothing.
std::string first_difference(const ModelProto& a, const ModelProto& b);

// external.cpp
void fuzz_external(std::string_view input);

// weight_files.cpp
void fuzz_safetensors(std::string_view input);
void fuzz_ort(std::string_view input);

// mutate.cpp
void mutate(ModelProto& model, std::uint64_t seed);

}  // namespace fuzz
