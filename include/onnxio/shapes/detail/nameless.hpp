#pragma once

#include <cstdint>

#include "onnxio/shapes/dim.hpp"

namespace onnxio::detail::inference {

/// Symbols that are told from others by a serial number above zero, and are never written to a model.
struct Nameless {
    static shapes::Dim make(std::uint32_t serial) noexcept {
        shapes::Dim dim;
        dim.serial_ = serial;
        return dim;
    }

    static bool holds(const shapes::Dim& dim) noexcept { return dim.serial_ != 0; }
};

}  // namespace onnxio::detail::inference
