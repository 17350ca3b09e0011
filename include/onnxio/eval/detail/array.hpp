#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "onnxio/graph/detail/integers.hpp"
#include "onnxio/tensor/detail/number.hpp"
#include "onnxio/tensor/payload.hpp"

// Constants as the kernels see them, and the ways to step through them.
namespace onnxio::detail::eval {

using Dims = std::vector<std::int64_t>;

/// Nothing of a higher rank is computed or rewritten, which bounds the work on each node.
inline constexpr std::size_t most_axes = 32;

/// The product of `dims`, if it is modest even without their zeros, so that no stride can overflow.
inline std::optional<std::uint64_t> count_of(const Dims& dims) noexcept {
    std::uint64_t count = 1;
    std::uint64_t extent = 1;
    for (const std::int64_t dim : dims) {
        if (dim < 0) {
            return std::nullopt;
        }
        count = saturating_multiply(count, static_cast<std::uint64_t>(dim));
        extent = saturating_multiply(extent, dim == 0 ? 1 : static_cast<std::uint64_t>(dim));
    }
    return dims.size() <= most_axes && extent <= most_elements ? std::optional(count) : std::nullopt;
}

/// The product of the sizes from axis `first` up to `last`, of dims that `count_of` accepts.
inline std::int64_t product(const Dims& dims, std::size_t first, std::size_t last) noexcept {
    std::int64_t count = 1;
    for (std::size_t axis = first; axis < last; ++axis) {
        count *= dims[axis];
    }
    return count;
}

/// An axis counted from the front, if it is in range.
inline std::optional<std::size_t> to_axis(std::int64_t axis, std::size_t rank) noexcept {
    const auto size = static_cast<std::int64_t>(rank);
    if (axis < -size || axis >= size) {
        return std::nullopt;
    }
    return static_cast<std::size_t>(axis < 0 ? axis + size : axis);
}

/// Which axes a list names, if all are in range and none repeats.
inline std::optional<std::vector<bool>> mark_axes(const Dims& axes, std::size_t rank) {
    std::vector<bool> marked(rank);
    for (const std::int64_t entry : axes) {
        const std::optional<std::size_t> axis = to_axis(entry, rank);
        if (!axis || marked[*axis]) {
            return std::nullopt;
        }
        marked[*axis] = true;
    }
    return marked;
}

inline bool is_permutation(const Dims& order, std::size_t rank) {
    for (const std::int64_t axis : order) {
        if (axis < 0) {
            return false;
        }
    }
    return order.size() == rank && mark_axes(order, rank).has_value();
}

inline Dims permuted(const Dims& values, const Dims& order) {
    Dims result;
    for (const std::int64_t axis : order) {
        result.push_back(values[static_cast<std::size_t>(axis)]);
    }
    return result;
}

inline std::optional<std::int64_t> to_int64(const Number& number) noexcept {
    const auto value = static_cast<std::int64_t>(number.integer);
    return number.is_integer && (value < 0) == number.is_negative ? std::optional(value) : std::nullopt;
}

/// A checked tensor whose elements are whole bytes.
struct Array {
    TensorProto::DataType type{};
    Dims dims{};
    Bytes data{};  ///< As in `raw_data`.

    std::size_t rank() const noexcept { return dims.size(); }
    std::size_t width() const noexcept { return bit_width(type) / 8; }
    std::size_t size() const noexcept { return data.empty() ? 0 : data.size() / width(); }

    Number operator[](std::size_t index) const noexcept {
        const Payload raw{.type = type, .data = data.data(), .stride = entry_width(type), .is_raw = true};
        return read_number(raw, index);
    }

    /// The bytes of an element, or null beyond the ends.
    const char* element(std::int64_t position) const noexcept {
        const bool exists = position >= 0 && static_cast<std::uint64_t>(position) < size();
        return exists ? data.view().data() + static_cast<std::size_t>(position) * width() : nullptr;
    }

    Dims strides() const {
        Dims strides;
        for (std::size_t axis = 0; axis < rank(); ++axis) {
            strides.push_back(product(dims, axis + 1, rank()));
        }
        return strides;
    }
};

/// Nothing for strings, packed types, and data that is broken or not in memory.
inline std::optional<Array> to_array(const TensorProto& tensor) {
    if (bit_width(tensor.data_type) < 8 || tensor.segment.has_value() || !count_of(tensor.dims)) {
        return std::nullopt;
    }
    const Result<Bytes> data = try_raw_bytes(tensor);
    return data ? std::optional(Array{tensor.data_type, tensor.dims, *data}) : std::nullopt;
}

inline TensorProto to_tensor(const Array& array) {
    return {.dims = array.dims, .data_type = array.type, .raw_data = array.data};
}

/// Steps through `dims` in row-major order, giving the position that `strides` assign to each element.
class Cursor {
public:
    Cursor(Dims dims, Dims strides, std::int64_t start = 0)
        : dims_(std::move(dims)), strides_(std::move(strides)), index_(dims_.size()), position_(start) {}

    /// The coordinates of the element that `next` will give.
    const Dims& place() const noexcept { return index_; }

    std::size_t next() noexcept {
        const auto current = static_cast<std::size_t>(position_);
        for (std::size_t axis = dims_.size(); axis-- > 0;) {
            if (++index_[axis] < dims_[axis]) {
                position_ += strides_[axis];
                break;
            }
            position_ -= (dims_[axis] - 1) * strides_[axis];
            index_[axis] = 0;
        }
        return current;
    }

private:
    Dims dims_;
    Dims strides_;
    Dims index_;
    std::int64_t position_;
};

/// Steps through a tensor as if it were broadcast `to` other dims, if it can be. `count_of` accepts both.
inline std::optional<Cursor> stretched(const Dims& dims, const Dims& to) {
    if (dims.size() > to.size()) {
        return std::nullopt;
    }
    Dims strides(to.size());
    for (std::size_t axis = 0; axis < dims.size(); ++axis) {
        const std::size_t place = to.size() - dims.size() + axis;
        if (dims[axis] != 1 && dims[axis] != to[place]) {
            return std::nullopt;
        }
        strides[place] = dims[axis] == 1 ? 0 : product(dims, axis + 1, dims.size());
    }
    return Cursor(to, std::move(strides));
}

}  // namespace onnxio::detail::eval
