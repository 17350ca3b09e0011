#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include "onnxio/core/detail/text.hpp"

namespace onnxio {

enum class Severity { warning, error };

/// Something wrong with a model, as `check` and `infer_shapes` report it.
struct Finding {
    Severity severity = Severity::error;
    std::string path{};  ///< Such as `graph.node[3]`; empty for the model as a whole.
    std::string message{};

    bool operator==(const Finding&) const = default;
};

constexpr std::string_view to_string(Severity severity) noexcept {
    return severity == Severity::error ? "error" : "warning";
}

/// One printable line, such as "error: graph.node[3]: input 'x' is not defined".
inline std::string to_string(const Finding& finding) {
    return detail::printable(detail::concat(to_string(finding.severity), ": ", finding.path,
                                            finding.path.empty() ? "" : ": ", finding.message));
}

inline bool has_errors(std::span<const Finding> findings) noexcept {
    return std::any_of(findings.begin(), findings.end(),
                       [](const Finding& finding) { return finding.severity == Severity::error; });
}

}  // namespace onnxio
