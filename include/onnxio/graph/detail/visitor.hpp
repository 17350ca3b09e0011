#pragma once

#include <concepts>
#include <type_traits>

#include "onnxio/core/message.hpp"

namespace onnxio::detail {

/// A message, const or not.
template <class T>
concept Visitable = Message<std::remove_const_t<T>>;

/// Takes a `Target`, which is const if `Root` is.
template <class Visit, class Target, class Root>
concept VisitorOf = std::invocable<Visit&, std::conditional_t<std::is_const_v<Root>, const Target, Target>&>;

}  // namespace onnxio::detail
