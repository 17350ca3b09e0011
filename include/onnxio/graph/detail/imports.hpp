#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "onnxio/graph/detail/name_table.hpp"
#include "onnxio/graph/domain.hpp"
#include "onnxio/schema/model.hpp"

namespace onnxio::detail {

constexpr std::string_view canonical_domain(std::string_view domain) noexcept {
    return is_default_domain(domain) ? std::string_view() : domain;
}

/// Of several imports of one domain the last counts, as in the reference and in ONNX Runtime.
inline std::optional<std::int64_t> imported_version(std::span<const OperatorSetIdProto> imports,
                                                    std::string_view domain) noexcept {
    std::optional<std::int64_t> version;
    for (const OperatorSetIdProto& opset : imports) {
        if (canonical_domain(opset.domain) == canonical_domain(domain)) {
            version = opset.version.value();
        }
    }
    return version;
}

/// The same for all domains, by their canonical names.
inline NameMap<std::int64_t> imported_versions(std::span<const OperatorSetIdProto> imports) {
    NameMap<std::int64_t> versions;
    for (const OperatorSetIdProto& opset : imports) {
        versions[canonical_domain(opset.domain)] = opset.version;
    }
    return versions;
}

}  // namespace onnxio::detail
