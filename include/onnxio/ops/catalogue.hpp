#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/core/result.hpp"
#include "onnxio/ops/signature.hpp"

namespace onnxio::detail::signatures {
class Shelf;
}

namespace onnxio::ops {

/// The signatures of the built-in operators, and of those that you add. It is a value: making and copying
/// one costs next to nothing, and an addition changes no copy. Any number of threads may read one.
class Catalogue {
public:
    /// The version that holds at this opset; null if the operator is unknown, or newer than the opset.
    ONNXIO_API const Signature* find(std::string_view domain, std::string_view op_type,
                                     std::int64_t opset) const;

    /// Oldest first; empty if the operator is unknown.
    ONNXIO_API std::span<const Signature> versions(std::string_view domain, std::string_view op_type) const;

    /// The standard domain is listed as "".
    ONNXIO_API std::vector<std::string_view> domains() const;
    ONNXIO_API std::vector<std::string_view> op_types(std::string_view domain) const;

    /// The last opset of which all signatures are known; nothing for an unknown domain.
    ONNXIO_API std::optional<std::int64_t> newest_opset(std::string_view domain) const;

    /// Adds the operators that `text` describes, in the notation of docs/operators.md. Each replaces any of
    /// the same name. A mistake in the text is a `ParseError`, and then nothing is added.
    ONNXIO_API Result<void> try_add(std::string_view domain, std::string_view text);
    void add(std::string_view domain, std::string_view text) { try_add(domain, text).value(); }

private:
    ONNXIO_API const detail::signatures::Shelf* top() const;

    std::shared_ptr<const detail::signatures::Shelf> added_;
};

}  // namespace onnxio::ops
