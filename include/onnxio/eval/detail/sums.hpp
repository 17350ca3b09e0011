#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "onnxio/eval/detail/math.hpp"

// The kernels that go along an axis: matrix products, running sums, means and the places of extremes.
namespace onnxio::detail::eval {

/// One factor of a matrix product.
struct Factor {
    const Array& array;
    Cursor starts;     ///< For each element of the product, where its row or column begins.
    std::size_t step;  ///< From there on.
};

/// Fills the result with what `finish` makes of each sum of `length` products.
template <class Finish>
bool multiply(Call& call, Factor a, Factor b, std::int64_t length, Finish finish) {
    constexpr std::uint64_t most_products = std::uint64_t{1} << 24U;  // about a second's work
    const std::uint64_t products =
        saturating_multiply(count_of(call.result().dims).value_or(0), static_cast<std::uint64_t>(length));
    if (a.array.type != b.array.type || !is_plain_number(a.array.type) || products == 0 ||
        products > most_products || !call.filler.allowance().take_work(products)) {
        return false;
    }
    const Operation& plus = *find_operation("Add");
    const Operation& times = *find_operation("Mul");
    return call.filler.generate(call.result(), [&] {
        const std::size_t row = a.starts.next();
        const std::size_t column = b.starts.next();
        std::optional<Number> sum = times(a.array[row], b.array[column]);
        for (std::size_t i = 1; sum && std::cmp_less(i, length); ++i) {
            const std::optional<Number> term = times(a.array[row + i * a.step], b.array[column + i * b.step]);
            sum = term ? plus(*sum, *term) : term;
        }
        return sum ? finish(*sum) : sum;
    });
}

inline bool matrix_product(Call& call) {
    Array a = call[0];
    Array b = call[1];
    if (a.rank() == 0 || b.rank() == 0) {
        return false;
    }
    // A vector counts as a matrix of one row or one column.
    Dims dims = call.result().dims;
    if (b.rank() == 1) {
        b.dims.push_back(1);
        dims.push_back(1);
    }
    if (a.rank() == 1) {
        a.dims.insert(a.dims.begin(), 1);
        dims.insert(dims.end() - 1, 1);
    }
    const auto starts = [&](const Array& factor, std::size_t kept_from_back) {
        Dims strides(dims.size());
        for (std::size_t back = 1; back <= factor.rank(); ++back) {
            const std::size_t axis = factor.rank() - back;
            const bool moves = back > 2 ? factor.dims[axis] != 1 : back == kept_from_back;
            strides[dims.size() - back] = moves ? factor.strides()[axis] : 0;
        }
        return Cursor(dims, strides);
    };
    return multiply(call, {a, starts(a, 2), 1}, {b, starts(b, 1), static_cast<std::size_t>(b.dims.back())},
                    a.dims.back(), [](const Number& sum) { return std::optional(sum); });
}

inline bool gemm(Call& call) {
    const Array& a = call[0];
    const Array& b = call[1];
    const Array& c = call[2];
    const Dims dims = call.result().dims;
    std::optional<Cursor> addends = stretched(c.dims, dims);
    if (!addends || a.rank() != 2 || b.rank() != 2 || !is_plain_real(a.type)) {
        return false;
    }
    const std::size_t inner_a = call.integer("transA") != 0 ? 0 : 1;
    const std::size_t inner_b = call.integer("transB") != 0 ? 1 : 0;
    const double alpha = call.real("alpha");
    const double beta = c.size() != 0 ? call.real("beta") : 0;
    return multiply(
        call, {a, {dims, {a.strides()[1 - inner_a], 0}}, static_cast<std::size_t>(a.strides()[inner_a])},
        {b, {dims, {0, b.strides()[1 - inner_b]}}, static_cast<std::size_t>(b.strides()[inner_b])},
        a.dims[inner_a], [&](const Number& sum) {
            return unless_nan(alpha * sum.real + (beta != 0 ? beta * c[addends->next()].real : 0));
        });
}

/// The runs of elements along one axis of an array that is not empty.
struct Lanes {
    std::size_t length;
    std::size_t stride;

    Lanes(const Array& array, std::size_t axis)
        : length(static_cast<std::size_t>(array.dims[axis])),
          stride(static_cast<std::size_t>(array.strides()[axis])) {}

    std::size_t position(std::size_t lane, std::size_t index) const noexcept {
        return (lane / stride * length + index) * stride + lane % stride;
    }
};

inline bool running_sum(Call& call) {
    const Array& source = call[0];
    const Integer listed = call[1].size() == 1 ? to_int64(call[1][0]) : std::nullopt;
    const std::optional<std::size_t> axis = listed ? to_axis(*listed, source.rank()) : std::nullopt;
    const bool is_exclusive = call.integer("exclusive") != 0;
    const bool is_reversed = call.integer("reverse") != 0;
    const Operation& plus = *find_operation("Add");
    return axis && is_plain_number(source.type) &&
           call.filler.fill(call.result(), [&](char* raw, std::size_t count) {
               const Lanes lanes(source, *axis);
               const Number zero{.is_integer = source[0].is_integer};
               Number sum;
               for (std::size_t i = 0; i < count; ++i) {
                   const std::size_t index = i % lanes.length;
                   const std::size_t at =
                       lanes.position(i / lanes.length, is_reversed ? lanes.length - 1 - index : index);
                   const Number before = index == 0 ? zero : sum;
                   const std::optional<Number> after = plus(before, source[at]);
                   if (!after ||
                       !write_number(raw, at, element_type(source.type), is_exclusive ? before : *after)) {
                       return false;
                   }
                   sum = *after;
               }
               return true;
           });
}

/// Runtimes round the mean of integers in different ways.
inline bool mean(Call& call) {
    if (!is_plain_real(call[0].type) || !reduce(call, "Add")) {
        return false;
    }
    const Array sums = call.result();
    const double count = static_cast<double>(call[0].size()) / static_cast<double>(sums.size());
    std::size_t index = 0;
    return call.filler.generate(call.result(), [&] {
        const double sum = sums[index++].real;
        return std::fabs(sum) <= max_of<double> ? std::optional(to_number(sum / count)) : std::nullopt;
    });
}

/// `comparison` is the operator that says whether an element beats another.
inline bool place_of_extreme(Call& call, std::string_view comparison) {
    const Array& source = call[0];
    const std::optional<std::size_t> axis = call.axis();
    if (!axis || source.size() == 0 || !is_plain_number(source.type) ||
        !call.filler.allowance().take_work(source.data.size())) {
        return false;
    }
    const bool takes_last = call.integer("select_last_index") != 0;
    const Operation& beats = *find_operation(concat(comparison, takes_last ? "OrEqual" : ""));
    const Lanes lanes(source, *axis);
    std::size_t lane = 0;
    return call.filler.generate(call.result(), [&]() -> std::optional<Number> {
        std::size_t best = 0;
        for (std::size_t i = 1; i < lanes.length; ++i) {
            const auto wins = beats(source[lanes.position(lane, i)], source[lanes.position(lane, best)]);
            if (!wins) {
                return std::nullopt;
            }
            best = wins->real != 0 ? i : best;
        }
        ++lane;
        return to_number(best);
    });
}

}  // namespace onnxio::detail::eval
