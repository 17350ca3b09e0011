#pragma once

#include <array>
#include <type_traits>
#include <utility>

namespace onnxio::detail {

/// A range that holds its values, as a vector or `std::array` does and a span does not.
template <class Range>
concept Owning = !std::is_trivially_destructible_v<Range> || requires { std::tuple_size<Range>::value; };

}  // namespace onnxio::detail
