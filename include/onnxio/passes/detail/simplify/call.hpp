#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/core/detail/budget.hpp"
#include "onnxio/core/limits.hpp"
#include "onnxio/graph/attribute.hpp"
#include "onnxio/graph/get_attribute.hpp"
#include "onnxio/ops/node_view.hpp"
#include "onnxio/passes/detail/simplify/array.hpp"

namespace onnxio::detail::simplifying {

/// What new constants may cost over a whole run: growth of the model, and bytes computed on the way.
class Allowance {
public:
    Allowance(std::uint64_t max_growth, std::uint64_t weight_bytes)
        : max_growth_(max_growth),
          room_(max_growth),
          work_({.max_expansion = 16, .base_bytes = 0}, saturating_add(max_growth, weight_bytes)) {}

    /// Whether `added` bytes may take the place of `freed` ones.
    bool fits(std::uint64_t added, std::uint64_t freed) const noexcept {
        return added <= negligible || added <= saturating_add(room_, freed);
    }

    /// Records an exchange that fits.
    void grow(std::uint64_t added, std::uint64_t freed) noexcept {
        if (added > negligible) {
            room_ = (std::min)(saturating_add(room_, freed) - added, max_growth_);
        }
    }

    [[nodiscard]] bool take_work(std::uint64_t bytes) noexcept {
        return bytes <= negligible || work_.take(bytes);
    }

private:
    /// Enough for any shape, and about what the replaced node takes in memory.
    static constexpr std::uint64_t negligible = most_axes * sizeof(std::int64_t);

    std::uint64_t max_growth_;
    std::uint64_t room_;
    Budget work_;
};

/// An operator's result, or nothing where it is undefined, too costly or beyond the evaluator.
using Outcome = std::optional<Array>;

/// One node with constant inputs: its arguments, and the means to make results within the allowance.
/// A malformed argument reads as zero or empty, and spoils the call, whose results must then be dropped.
class Call {
public:
    /// `inputs` has null for an omitted one. `freed` is the size of those that nothing else reads.
    Call(const ops::NodeView& node, std::vector<const Array*> inputs, Allowance& allowance,
         std::uint64_t freed)
        : node_(node), inputs_(std::move(inputs)), allowance_(allowance), freed_(freed) {}

    const NodeProto& node() const noexcept { return node_.proto(); }
    bool is_spoiled() const noexcept { return is_spoiled_; }
    Allowance& allowance() const noexcept { return allowance_; }

    const std::vector<const Array*>& inputs() const noexcept { return inputs_; }
    const Array* find(std::size_t index) const noexcept {
        return index < inputs_.size() ? inputs_[index] : nullptr;
    }
    /// An input that is known to be there.
    const Array& operator[](std::size_t index) const noexcept { return *inputs_[index]; }

    bool has_attribute(std::string_view name) const noexcept {
        return find_attribute(node(), name) != nullptr;
    }

    bool has_required_inputs() const noexcept {
        const std::vector<ops::Parameter>& wanted = node_.signature()->inputs;
        for (std::size_t i = 0; i < wanted.size(); ++i) {
            if (!wanted[i].is_optional && find(i) == nullptr) {
                return false;
            }
        }
        return true;
    }

    /// `fallback` is for an attribute to which the signature gives no default.
    template <class T>
    T attribute(std::string_view name, const T& fallback) {
        return sound(node_.try_get<T>(name, fallback));
    }

    std::int64_t integer(std::string_view name) { return sound(node_.try_get<std::int64_t>(name)); }

    /// A short list that is an attribute or an input, as the opset has it; nothing if it is omitted.
    std::optional<Dims> list(std::string_view name) {
        const ops::Argument argument = node_.locate(name);
        if (argument.input && !argument.is_misplaced) {
            return list(*argument.input);
        }
        return node_.has(name) ? std::optional(attribute(name, Dims())) : std::nullopt;
    }

    std::optional<Dims> list(std::size_t index) {
        const Array* input = find(index);
        if (input == nullptr) {
            return std::nullopt;
        }
        Dims values;
        is_spoiled_ = is_spoiled_ || input->rank() > 1 || input->size() > most_axes;
        for (std::size_t i = 0; i < input->size() && !is_spoiled_; ++i) {
            const std::optional<std::int64_t> value = to_int64((*input)[i]);
            is_spoiled_ = !value;
            values.push_back(value.value_or(0));
        }
        return values;
    }

    /// Zeroed room for a result.
    std::optional<std::string> allocate(TensorProto::DataType type, const Dims& dims) {
        const std::optional<std::uint64_t> count = count_of(dims);
        const std::uint64_t bytes = count.value_or(0) * (bit_width(type) / 8);
        if (!count || bytes > std::string().max_size() || !allowance_.fits(bytes, freed_) ||
            !allowance_.take_work(bytes)) {
            return std::nullopt;
        }
        return std::string(static_cast<std::size_t>(bytes), '\0');
    }

    /// A result whose elements `next()` gives in order, as optional numbers.
    template <class Next>
    Outcome generate(TensorProto::DataType type, const Dims& dims, Next next) {
        std::optional<std::string> raw = allocate(type, dims);
        if (!raw) {
            return std::nullopt;
        }
        const std::size_t count = raw->size() / (bit_width(type) / 8);
        for (std::size_t i = 0; i < count; ++i) {
            const std::optional<Number> number = next();
            if (!number || !write_number(raw->data(), i, element_type(type), *number)) {
                return std::nullopt;
            }
        }
        return Array{type, dims, Bytes::adopt(std::move(*raw))};
    }

    /// A result made of the elements of `source` that `cursor` visits.
    Outcome pick(const Array& source, const Dims& dims, Cursor cursor) {
        std::optional<std::string> raw = allocate(source.type, dims);
        if (!raw) {
            return std::nullopt;
        }
        const std::size_t width = source.width();
        for (std::size_t at = 0; at < raw->size(); at += width) {
            std::memcpy(raw->data() + at, source.data.data() + cursor.next() * width, width);
        }
        return Array{source.type, dims, Bytes::adopt(std::move(*raw))};
    }

private:
    template <class T>
    T sound(const Result<T>& value) {
        is_spoiled_ = is_spoiled_ || !value;
        return value.value_or(T());
    }

    ops::NodeView node_;
    std::vector<const Array*> inputs_;
    Allowance& allowance_;
    std::uint64_t freed_;
    bool is_spoiled_ = false;
};

}  // namespace onnxio::detail::simplifying
