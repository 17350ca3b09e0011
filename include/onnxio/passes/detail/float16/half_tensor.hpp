#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <utility>

#include "onnxio/core/detail/system/memory.hpp"
#include "onnxio/io/detail/derived_tensor.hpp"
#include "onnxio/io/detail/placement.hpp"
#include "onnxio/tensor/detail/narrow_floats.hpp"

namespace onnxio::detail::half {

/// The smallest magnitude that float16 holds in full precision, 2^-14.
inline constexpr float smallest_normal = 1.0F / 16384;

/// A float tensor as float16, and what that costs it.
struct HalfTensor {
    TensorProto tensor{};
    Narrowing seen{};
    std::size_t count = 0;

    bool overflows() const noexcept { return seen.largest() >= 65520.0F; }
    /// Whether even its largest value loses precision.
    bool is_tiny() const noexcept { return seen.largest_bits != 0 && seen.largest() < smallest_normal; }
};

inline Result<HalfTensor> narrow_tensor(const TensorProto& source) {
    const Result<Bytes> floats = movable_bytes(source);
    if (!floats) {
        return floats.error();
    }
    Box<TensorProto> bare = without_payload(source);
    HalfTensor half{.tensor = std::move(bare.edit()), .count = floats->size() / 4};
    const std::size_t size = half.count * 2;
    std::shared_ptr<char[]> halves(new char[size]);  // which a string would first fill with zeros
    expect_writes(halves.get(), size);
    half.seen = narrow_floats(floats->view().data(), halves.get(), half.count);
    half.tensor.data_type = TensorProto::FLOAT16;
    half.tensor.raw_data = Bytes::borrow(std::string_view(halves.get(), size), halves);
    half.tensor = derive_tensor(std::move(half.tensor), {&source});
    return half;
}

}  // namespace onnxio::detail::half
