#pragma once

namespace onnxio::detail {

/// What reading an absent message shows.
template <class T>
const T& empty_value() noexcept {
    static const T empty{};
    return empty;
}

}  // namespace onnxio::detail
