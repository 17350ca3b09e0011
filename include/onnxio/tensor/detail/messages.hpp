#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/error.hpp"

// What the errors about tensors share.
namespace onnxio::detail {

/// More elements than any machine holds, yet few enough that their size in bits cannot overflow.
inline constexpr std::uint64_t most_elements = std::uint64_t{1} << 56U;

ONNXIO_COLD inline std::string dims_text(std::span<const std::int64_t> dims) {
    constexpr std::size_t most = 32;
    return concat('[', join(dims.first((std::min)(dims.size(), most)), ","),
                  dims.size() > most ? ",...]" : "]");
}

ONNXIO_COLD inline Error tensor_error(std::string_view name, std::string_view cause,
                                      ErrorKind kind = ErrorKind::invalid_model) {
    return {kind,
            name.empty() ? concat("unnamed tensor: ", cause) : concat("tensor ", quote(name), ": ", cause)};
}

}  // namespace onnxio::detail
