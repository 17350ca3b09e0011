#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "onnxio/ops/signature.hpp"

namespace onnxio::detail::signatures {

/// The versions of one operator, oldest first.
using History = std::span<const ops::Signature>;

/// The version that holds at an opset, or the first if that is newer still. Null if there is none.
inline const ops::Signature* nearest(History versions, std::int64_t opset) noexcept {
    std::size_t count = versions.size();
    while (count > 1 && versions[count - 1].since > opset) {
        --count;
    }
    return count != 0 ? &versions[count - 1] : nullptr;
}

}  // namespace onnxio::detail::signatures
