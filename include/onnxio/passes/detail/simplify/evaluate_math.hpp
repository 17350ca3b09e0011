#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "onnxio/passes/detail/simplify/arithmetic.hpp"
#include "onnxio/passes/detail/simplify/call.hpp"

// The operators that compute with the values of elements.
namespace onnxio::detail::simplifying {

/// Booleans, integers and ordinary floats. The narrower floats have rounding options of their own.
constexpr bool is_plain_number(TensorProto::DataType type) noexcept {
    const ElementType& traits = element_type(type);
    return traits.kind != ElementKind::complex && traits.bits >= (traits.kind == ElementKind::real ? 16 : 8);
}

inline Outcome combine(Call& call, const Operation& operation, const Array& a, const Array& b) {
    const std::optional<Dims> dims = broadcast(a.dims, b.dims);
    const bool types_agree = a.type == b.type || operation.name == "Pow";
    if (!dims || !types_agree || !is_plain_number(a.type) || !is_plain_number(b.type)) {
        return std::nullopt;
    }
    Cursor left(*dims, a.broadcast_strides(dims->size()));
    Cursor right(*dims, b.broadcast_strides(dims->size()));
    const TensorProto::DataType type = operation.form == Operation::predicate ? TensorProto::BOOL : a.type;
    return call.generate(type, *dims, [&] { return operation(a[left.next()], b[right.next()]); });
}

inline Outcome elementwise(Call& call, const Operation& operation) {
    const std::size_t count = call.inputs().size();
    const std::size_t arity = operation.form == Operation::unary ? 1 : 2;
    // Before opset 7, `axis` aligned the operands in another way.
    if ((operation.form != Operation::variadic && count != arity) || call.has_attribute("axis") ||
        call.attribute("fmod", std::int64_t{0}) != 0) {
        return std::nullopt;
    }
    if (operation.form == Operation::unary) {
        return combine(call, operation, call[0], call[0]);
    }
    Outcome result = call[0];
    for (std::size_t i = 1; i < count && result; ++i) {
        result = call.find(i) != nullptr ? combine(call, operation, *result, call[i]) : std::nullopt;
    }
    return result;
}

inline Outcome convert(Call& call, const Array& source, TensorProto::DataType type) {
    if (type == source.type) {
        return source;
    }
    if (!is_plain_number(type) || !is_plain_number(source.type)) {
        return std::nullopt;
    }
    const ElementKind kind = element_type(type).kind;
    const bool truncates = kind == ElementKind::signed_integer || kind == ElementKind::unsigned_integer;
    std::size_t index = 0;
    return call.generate(type, source.dims, [&] {
        Number number = source[index++];
        number.real = truncates ? std::trunc(number.real) : number.real;
        return number;
    });
}

inline Outcome cast(Call& call) {
    return convert(call, call[0], call.attribute("to", TensorProto::UNDEFINED));
}

inline Outcome cast_like(Call& call) {
    return convert(call, call[0], call[1].type);
}

inline Outcome where(Call& call) {
    const std::optional<Dims> choices = broadcast(call[1].dims, call[2].dims);
    const std::optional<Dims> dims = choices ? broadcast(call[0].dims, *choices) : std::nullopt;
    if (!dims || call[0].type != TensorProto::BOOL || call[1].type != call[2].type ||
        !is_plain_number(call[1].type)) {
        return std::nullopt;
    }
    Cursor condition(*dims, call[0].broadcast_strides(dims->size()));
    Cursor if_true(*dims, call[1].broadcast_strides(dims->size()));
    Cursor if_false(*dims, call[2].broadcast_strides(dims->size()));
    return call.generate(call[1].type, *dims, [&] {
        const Number first = call[1][if_true.next()];
        const Number second = call[2][if_false.next()];
        return call[0][condition.next()].integer != 0 ? first : second;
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

/// With fractions, even the length would depend on how a runtime rounds.
inline Outcome range(Call& call) {
    const Integer start = whole_number(call[0]);
    const Integer limit = whole_number(call[1]);
    const Integer step = whole_number(call[2]);
    if (!start || !limit || !step || *step == 0) {
        return std::nullopt;
    }
    const std::int64_t distance = *step > 0 ? *limit - *start : *start - *limit;
    const std::int64_t count = distance > 0 ? (distance - 1) / (*step > 0 ? *step : -*step) + 1 : 0;
    std::int64_t index = 0;
    return call.generate(call[0].type, {count}, [&] { return to_number(*start + index++ * *step); });
}

inline Outcome reduce(Call& call, std::string_view operation_name) {
    const Array& source = call[0];
    const Dims axes = call.list("axes").value_or(Dims());
    if (axes.empty() && call.integer("noop_with_empty_axes") != 0) {
        return source;
    }
    const auto reduced = mark_axes(axes.empty() ? reversed_axes(source.rank()) : axes, source.rank());
    if (!reduced || source.size() == 0 || !is_plain_number(source.type) ||
        !call.allowance().take_work(source.data.size())) {
        return std::nullopt;
    }
    const bool keeps_dims = call.integer("keepdims") != 0;
    Dims dims;
    Dims order;  // the kept axes and then the reduced ones, so that each result is one run of elements
    Dims inner;
    std::int64_t run = 1;
    for (std::size_t axis = 0; axis < source.rank(); ++axis) {
        const bool is_reduced = (*reduced)[axis];
        (is_reduced ? inner : order).push_back(static_cast<std::int64_t>(axis));
        run *= is_reduced ? source.dims[axis] : 1;
        if (!is_reduced || keeps_dims) {
            dims.push_back(is_reduced ? 1 : source.dims[axis]);
        }
    }
    order.insert(order.end(), inner.begin(), inner.end());
    Cursor cursor(permuted(source.dims, order), permuted(source.strides(), order));
    const Operation& operation = *find_operation(operation_name);
    return call.generate(source.type, dims, [&] {
        std::optional<Number> total = source[cursor.next()];
        for (std::int64_t i = 1; i < run && total; ++i) {
            total = operation(*total, source[cursor.next()]);
        }
        return total;
    });
}

}  // namespace onnxio::detail::simplifying
