#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/core/log.hpp"
#include "onnxio/core/message.hpp"
#include "onnxio/core/result.hpp"

namespace onnxio {

struct DiffOptions {
    /// Two floats count as equal if `|a - b| <= atol + rtol * max(|a|, |b|)`.
    double atol = 0;
    double rtol = 0;
    /// Parts of paths to leave out, such as `doc_string`, `node.name` or `graph.initializer[2]`.
    std::vector<std::string> ignore{};
    Log log{};  ///< Is told of tensors whose values neither side can give.
};

struct Difference {
    enum class Kind { added, removed, changed };

    Kind kind = Kind::changed;
    /// In the first message, except that the last index of an addition is in the second.
    std::string path{};
    std::string message{};

    bool operator==(const Difference&) const = default;
};

constexpr std::string_view to_string(Difference::Kind kind) noexcept {
    constexpr std::string_view names[] = {"added", "removed", "changed"};
    return names[static_cast<std::size_t>(kind)];
}

/// One printable line, such as "changed graph.name: 'a' -> 'b'".
inline std::string to_string(const Difference& difference) {
    return detail::printable(detail::concat(to_string(difference.kind), ' ', difference.path,
                                            difference.path.empty() ? "" : ": ", difference.message));
}

/// How `b` differs from `a`, which may be models or any other ONNX messages. Named things are matched
/// by name and tensors compared by value. It fails only on a malformed path in `options.ignore`.
template <Message T>
Result<std::vector<Difference>> try_diff(const T& a, const T& b, const DiffOptions& options = {});

template <Message T>
std::vector<Difference> diff(const T& a, const T& b, const DiffOptions& options = {}) {
    return try_diff(a, b, options).value();
}

}  // namespace onnxio
