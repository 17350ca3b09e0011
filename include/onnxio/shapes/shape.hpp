#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "onnxio/core/detail/text.hpp"
#include "onnxio/shapes/dim.hpp"

namespace onnxio::shapes {

/// A list of dimensions, or nothing where the rank is unknown. Negative axes count from the back.
/// No operation fails: an axis that does not exist, or a rank above `max_rank`, gives an unknown result.
class Shape {
public:
    static constexpr std::int64_t max_rank = 64;

    /// Of unknown rank.
    Shape() = default;
    Shape(std::initializer_list<Dim> dims) : Shape(std::vector<Dim>(dims)) {}
    explicit Shape(std::vector<Dim> dims) {
        if (std::cmp_less_equal(dims.size(), max_rank)) {
            dims_ = std::move(dims);
            has_rank_ = true;
        }
    }

    static Shape scalar() { return Shape(std::vector<Dim>()); }

    static Shape of(std::span<const std::int64_t> sizes) {
        const bool fits = std::cmp_less_equal(sizes.size(), max_rank);
        return fits ? Shape(std::vector<Dim>(sizes.begin(), sizes.end())) : Shape();
    }

    /// `rank` times the same dimension.
    static Shape filled(const Dim& rank, const Dim& dim = {}) {
        const std::int64_t count = rank.number().value_or(-1);
        const bool fits = count >= 0 && count <= max_rank;
        return fits ? Shape(std::vector<Dim>(static_cast<std::size_t>(count), dim)) : Shape();
    }

    bool has_rank() const noexcept { return has_rank_; }
    Dim rank() const noexcept { return has_rank_ ? Dim(dims_.size()) : Dim(); }
    /// The number of dimensions to loop over, which is zero where the rank is unknown.
    std::int64_t size() const noexcept { return static_cast<std::int64_t>(dims_.size()); }
    bool has_axis(std::int64_t axis) const noexcept { return axis >= -size() && axis < size(); }

    auto begin() const noexcept { return dims_.begin(); }
    auto end() const noexcept { return dims_.end(); }
    Dim operator[](std::int64_t axis) const { return has_axis(axis) ? dims_[index(axis)] : Dim(); }

    /// The number of elements.
    Dim count() const {
        Dim product = has_rank_ ? Dim(1) : Dim();
        for (const Dim& dim : dims_) {
            product = product * dim;
        }
        return product;
    }

    void set(std::int64_t axis, Dim dim) {
        if (has_axis(axis)) {
            dims_[index(axis)] = std::move(dim);
        } else {
            *this = Shape();
        }
    }

    [[nodiscard]] Shape with(std::int64_t axis, Dim dim) const {
        Shape changed = *this;
        changed.set(axis, std::move(dim));
        return changed;
    }

    /// The same, with any number of dimensions in place of one.
    [[nodiscard]] Shape spliced(std::int64_t axis, const Shape& part) const {
        return has_axis(axis) ? first(axis) + part + from(position(axis) + 1) : Shape();
    }

    [[nodiscard]] Shape without(std::int64_t axis) const { return spliced(axis, scalar()); }

    /// `axis` is the new dimension's place in the result.
    [[nodiscard]] Shape inserted(std::int64_t axis, const Dim& dim) const {
        if (axis < -size() - 1 || axis > size()) {
            return {};
        }
        const std::int64_t place = axis < 0 ? axis + size() + 1 : axis;
        return first(place) + Shape{dim} + from(place);
    }

    /// The dimensions from `start` up to `stop`, clamped like a slice in Python.
    [[nodiscard]] Shape slice(std::int64_t start, std::int64_t stop) const {
        if (!has_rank_) {
            return {};
        }
        const auto low = static_cast<std::ptrdiff_t>(position(start));
        const auto high = static_cast<std::ptrdiff_t>(position(stop));
        return Shape(std::vector<Dim>(begin() + low, begin() + (std::max)(low, high)));
    }
    [[nodiscard]] Shape first(std::int64_t stop) const { return slice(0, stop); }
    [[nodiscard]] Shape from(std::int64_t start) const { return slice(start, size()); }

    /// The same with the given symbols replaced.
    [[nodiscard]] Shape evaluate(const std::vector<Binding>& symbols) const {
        Shape result = *this;
        for (Dim& dim : result.dims_) {
            dim = dim.evaluate(symbols);
        }
        return result;
    }

    /// "[N,3,?]", or "[...]" for an unknown rank.
    std::string str() const {
        std::string text;
        for (const Dim& dim : dims_) {
            text += (text.empty() ? "" : ",") + dim.str();
        }
        return detail::concat('[', has_rank_ ? text : "...", ']');
    }

    /// One after the other.
    friend Shape operator+(Shape a, const Shape& b) {
        a.dims_.insert(a.dims_.end(), b.begin(), b.end());
        return a.has_rank_ && b.has_rank_ ? Shape(std::move(a.dims_)) : Shape();
    }

    friend bool operator==(const Shape& a, const Shape& b) noexcept {
        return a.has_rank_ == b.has_rank_ && a.dims_ == b.dims_;
    }

private:
    std::int64_t position(std::int64_t axis) const noexcept {
        return std::clamp<std::int64_t>(axis < 0 ? axis + size() : axis, 0, size());
    }
    std::size_t index(std::int64_t axis) const noexcept { return static_cast<std::size_t>(position(axis)); }

    std::vector<Dim> dims_;
    bool has_rank_ = false;
};

}  // namespace onnxio::shapes
