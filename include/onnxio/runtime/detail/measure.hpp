#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "onnxio/graph/detail/diff/values.hpp"
#include "onnxio/runtime/comparison.hpp"
#include "onnxio/runtime/detail/shown_type.hpp"
#include "onnxio/tensor/detail/number.hpp"

// How far apart two results are.
namespace onnxio::detail::ort {

/// The tensors of a result and the keys of its maps, in order.
struct Contents {
    explicit Contents(const runtime::Value& value) {
        std::visit([this](const auto& message) { this->add(message); }, value);
    }

    std::vector<const TensorProto*> tensors;
    std::vector<std::string> keys;

private:
    void add(const TensorProto& tensor) { tensors.push_back(&tensor); }

    void add(const SequenceProto& sequence) {
        for (const TensorProto& tensor : sequence.tensor_values) {
            add(tensor);
        }
        for (const MapProto& map : sequence.map_values) {
            add(map);
        }
    }

    void add(const MapProto& map) {
        for (const std::int64_t key : map.keys) {
            keys.push_back(concat(key));
        }
        for (const auto& key : map.string_keys) {
            keys.push_back(quote(key));
        }
        add(*map.values);
    }

    void add(const OptionalProto& optional) {
        if (optional.tensor_value.has_value()) {
            add(*optional.tensor_value);
        }
        add(*optional.sequence_value);
        add(*optional.map_value);
    }
};

/// Why the elements of two results cannot be set side by side, or nothing. Numbers of any two types can.
inline std::string mismatch_of(const Contents& a, const Contents& b) {
    if (a.tensors.size() != b.tensors.size()) {
        return concat(counted(a.tensors.size(), "tensor"), " in A, but ", b.tensors.size(), " in B");
    }
    if (a.keys != b.keys) {
        return "the maps have different keys";
    }
    for (std::size_t i = 0; i < a.tensors.size(); ++i) {
        const TensorProto& x = *a.tensors[i];
        const TensorProto& y = *b.tensors[i];
        if (x.dims != y.dims ||
            (x.data_type == TensorProto::STRING) != (y.data_type == TensorProto::STRING)) {
            return concat(to_string(type_of(x)), " in A, but ", to_string(type_of(y)), " in B");
        }
    }
    return {};
}

/// Adds up the errors of pairs of tensors that have no mismatch.
class ErrorMeter {
public:
    ErrorMeter(const Tolerance& tolerance, runtime::ValueComparison& found)
        : tolerance_(tolerance), found_(found) {}

    void add(const TensorProto& a, const TensorProto& b) {
        const Payload first = checked_payload(a).value();
        const Payload second = checked_payload(b).value();
        found_.elements += first.elements;
        for (std::size_t i = 0; i < first.elements; ++i) {
            if (first.type == TensorProto::STRING) {
                add_exact(a.string_data[i] == b.string_data[i]);
            } else {
                add_numbers(read_number(first, i), read_number(second, i));
            }
        }
    }

    /// Zeros are like zeros, and unlike anything else.
    double cosine_similarity() const {
        if (squares_a_ == 0 || squares_b_ == 0) {
            return squares_a_ == squares_b_ ? 1 : 0;
        }
        const long double cosine = products_ / std::sqrt(squares_a_ * squares_b_);
        return std::clamp(static_cast<double>(cosine), -1.0, 1.0);
    }

private:
    /// Exact where doubles would round the two to one number.
    static double integer_gap(const Number& a, const Number& b) {
        if (a.is_negative != b.is_negative) {
            return std::fabs(a.real - b.real);
        }
        return static_cast<double>((std::max)(a.integer, b.integer) - (std::min)(a.integer, b.integer));
    }

    void add_exact(bool is_equal) {
        if (!is_equal) {
            ++found_.differing;
            found_.max_absolute_error = HUGE_VAL;
            found_.max_relative_error = HUGE_VAL;
        }
    }

    void add_numbers(const Number& a, const Number& b) {
        if (!is_finite(a.real) || !is_finite(b.real)) {
            return add_exact(tolerance_.allows(a.real, b.real));
        }
        const auto x = static_cast<long double>(a.real);
        const auto y = static_cast<long double>(b.real);
        products_ += x * y;
        squares_a_ += x * x;
        squares_b_ += y * y;

        const bool are_integers = a.is_integer && b.is_integer;
        const double gap = are_integers ? integer_gap(a, b) : std::fabs(a.real - b.real);
        if (gap == 0) {
            return;
        }
        const double larger = (std::max)(std::fabs(a.real), std::fabs(b.real));
        found_.max_absolute_error = (std::max)(found_.max_absolute_error, gap);
        found_.max_relative_error = (std::max)(found_.max_relative_error, gap / larger);
        const bool agree = are_integers ? gap <= tolerance_.absolute : tolerance_.allows(a.real, b.real);
        found_.differing += agree ? 0U : 1U;
    }

    Tolerance tolerance_;
    runtime::ValueComparison& found_;
    long double products_ = 0;
    long double squares_a_ = 0;
    long double squares_b_ = 0;
};

/// For results of a session, whose payloads are whole.
inline runtime::ValueComparison measure(const runtime::Value& a, const runtime::Value& b,
                                        const Tolerance& tolerance) {
    const Contents first(a);
    const Contents second(b);
    runtime::ValueComparison found{.name = runtime::name_of(a),
                                   .name_in_b = runtime::name_of(b),
                                   .type = to_string(shown_type(a)),
                                   .mismatch = mismatch_of(first, second)};
    if (!found.mismatch.empty()) {
        return found;
    }
    ErrorMeter meter(tolerance, found);
    for (std::size_t i = 0; i < first.tensors.size(); ++i) {
        meter.add(*first.tensors[i], *second.tensors[i]);
    }
    found.cosine_similarity = meter.cosine_similarity();
    return found;
}

}  // namespace onnxio::detail::ort
