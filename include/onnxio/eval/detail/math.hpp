#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "onnxio/eval/detail/arithmetic.hpp"
#include "onnxio/eval/detail/call.hpp"

// The kernels that compute with the values of elements.
namespace onnxio::detail::eval {

/// Booleans, integers and ordinary floats. The narrower floats have rounding options of their own.
constexpr bool is_plain_number(TensorProto::DataType type) noexcept {
    const ElementType& traits = element_type(type);
    return traits.kind != ElementKind::complex && traits.bits >= (traits.kind == ElementKind::real ? 16 : 8);
}

constexpr bool is_plain_real(TensorProto::DataType type) noexcept {
    return is_plain_number(type) && element_type(type).kind == ElementKind::real;
}

inline bool combine(Call& call, const Operation& operation, const Array& a, const Array& b) {
    std::optional<Cursor> left = stretched(a.dims, call.result().dims);
    std::optional<Cursor> right = stretched(b.dims, call.result().dims);
    const bool types_agree = a.type == b.type || operation.name == "Pow";
    return left && right && types_agree && is_plain_number(a.type) && is_plain_number(b.type) &&
           call.filler.generate(call.result(), [&] { return operation(a[left->next()], b[right->next()]); });
}

inline bool elementwise(Call& call) {
    const Operation& operation = *find_operation(call.node.proto().op_type);
    const std::size_t count = call.inputs.size();
    const std::size_t arity = operation.form == Operation::unary ? 1 : 2;
    // Before opset 7, `axis` aligned the operands in another way.
    if ((operation.form != Operation::variadic && count != arity) || call.attribute("axis") != nullptr ||
        call.integer("fmod") != 0) {
        return false;
    }
    if (count == 1) {
        call.result().data = call[0].data;
        return operation.form == Operation::variadic || combine(call, operation, call[0], call[0]);
    }
    bool is_defined = combine(call, operation, call[0], call[1]);
    for (std::size_t i = 2; i < count && is_defined; ++i) {
        is_defined = combine(call, operation, Array(call.result()), call[i]);
    }
    return is_defined;
}

inline bool cast(Call& call) {
    const Array& source = call[0];
    Array& result = call.result();
    if (result.type == source.type) {
        result.data = source.data;
        return true;
    }
    std::size_t index = 0;
    return is_plain_number(result.type) && is_plain_number(source.type) &&
           call.filler.generate(result, [&] { return converted(source[index++], result.type); });
}

inline bool where(Call& call) {
    Array& result = call.result();
    std::optional<Cursor> condition = stretched(call[0].dims, result.dims);
    std::optional<Cursor> if_true = stretched(call[1].dims, result.dims);
    std::optional<Cursor> if_false = stretched(call[2].dims, result.dims);
    if (!condition || !if_true || !if_false || call[0].type != TensorProto::BOOL ||
        call[1].type != call[2].type || !is_plain_number(call[1].type)) {
        return false;
    }
    return call.filler.generate(result, [&] {
        const Number first = call[1][if_true->next()];
        const Number second = call[2][if_false->next()];
        return call[0][condition->next()].integer != 0 ? first : second;
    });
}

/// A scalar that is a whole number, small enough that sums and differences of two are exact in its type.
inline Integer whole_number(const Array& scalar) {
    if (scalar.size() != 1 || !is_plain_number(scalar.type)) {
        return std::nullopt;
    }
    const Number number = scalar[0];
    const double bound = number.is_integer ? 0x1p52 : 0x1p23;
    const bool is_exact = number.is_integer || scalar.width() >= sizeof(float);
    if (!is_exact || !(std::fabs(number.real) <= bound) || std::trunc(number.real) != number.real) {
        return std::nullopt;
    }
    return static_cast<std::int64_t>(number.real);
}

/// With fractions, the elements would depend on how a runtime rounds.
inline bool range(Call& call) {
    const Integer start = whole_number(call[0]);
    const Integer step = whole_number(call[2]);
    std::int64_t index = 0;
    return start && step && whole_number(call[1]) &&
           call.filler.generate(call.result(), [&] { return to_number(*start + index++ * *step); });
}

inline bool reduce(Call& call, std::string_view operation_name) {
    const Array& source = call[0];
    const std::optional<Dims> axes = call.list("axes");
    if (!axes || source.size() == 0 || !is_plain_number(source.type)) {
        return false;
    }
    if (count_of(call.result().dims) == source.size()) {
        call.result().data = source.data;
        return true;
    }
    const auto reduced = mark_axes(axes->empty() ? reversed_axes(source.rank()) : *axes, source.rank());
    if (!reduced || !call.filler.allowance().take_work(source.data.size())) {
        return false;
    }
    Dims order;  // the kept axes and then the reduced ones, so that each result is one run of elements
    Dims inner;
    std::int64_t run = 1;
    for (std::size_t axis = 0; axis < source.rank(); ++axis) {
        ((*reduced)[axis] ? inner : order).push_back(static_cast<std::int64_t>(axis));
        run *= (*reduced)[axis] ? source.dims[axis] : 1;
    }
    order.insert(order.end(), inner.begin(), inner.end());
    Cursor cursor(permuted(source.dims, order), permuted(source.strides(), order));
    const Operation& operation = *find_operation(operation_name);
    return call.filler.generate(call.result(), [&] {
        std::optional<Number> total = source[cursor.next()];
        for (std::int64_t i = 1; i < run && total; ++i) {
            total = operation(*total, source[cursor.next()]);
        }
        return total;
    });
}

}  // namespace onnxio::detail::eval
