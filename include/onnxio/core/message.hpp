#pragma once

#include "onnxio/core/detail/table.hpp"

namespace onnxio {

/// A struct that has a field table, and so can be compared, loaded and saved.
template <class T>
concept Message = requires { detail::Table<T>::rows; };

}  // namespace onnxio
