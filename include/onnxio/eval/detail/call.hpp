#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "onnxio/eval/detail/allowance.hpp"
#include "onnxio/ops/node_view.hpp"

namespace onnxio::detail::eval {

/// The integers of a short list.
inline std::optional<Dims> to_list(const Array& array) {
    if (array.type == TensorProto::UNDEFINED || array.rank() > 1 || array.size() > most_axes) {
        return std::nullopt;
    }
    Dims list;
    for (std::size_t i = 0; i < array.size(); ++i) {
        const std::optional<std::int64_t> entry = to_int64(array[i]);
        if (!entry) {
            return std::nullopt;
        }
        list.push_back(*entry);
    }
    return list;
}

/// One node for a kernel to compute. The node's shape rule has accepted it, and has given each result its
/// type and dims, so a kernel checks only what keeps its reads in bounds and its numbers sure.
struct Call {
    const ops::NodeView& node;
    std::span<const AttributeProto* const>
        attributes;                    ///< The node's, with references followed; null if unset.
    std::vector<const Array*> inputs;  ///< Null where omitted, and without a type where unknown.
    std::vector<Array> results;        ///< At least one.
    Filler filler;

    Array& result() noexcept { return results[0]; }

    /// An omitted input has no type and no elements.
    const Array& operator[](std::size_t index) const noexcept {
        return index < inputs.size() && inputs[index] != nullptr ? *inputs[index] : empty_value<Array>();
    }

    /// The node's attribute, or else its default, or null.
    const AttributeProto* attribute(std::string_view name) const noexcept {
        for (std::size_t i = 0; i < attributes.size(); ++i) {
            if (node.proto().attribute[i].name == name) {
                return attributes[i] != nullptr ? attributes[i] : node.fallback(name);
            }
        }
        return node.fallback(name);
    }

    /// An attribute or its default, or else 0.
    std::int64_t integer(std::string_view name) const noexcept {
        const AttributeProto* found = attribute(name);
        return found != nullptr ? found->i.value() : 0;
    }

    /// Likewise, or else empty.
    std::string_view word(std::string_view name) const noexcept {
        const AttributeProto* found = attribute(name);
        return found != nullptr ? found->s.view() : std::string_view();
    }

    /// Likewise, or else 0.
    double real(std::string_view name) const noexcept {
        const AttributeProto* found = attribute(name);
        return found != nullptr ? static_cast<double>(found->f.value()) : 0;
    }

    /// A list that is an attribute or an input. An absent one is empty.
    std::optional<Dims> list(std::string_view name) const {
        const ops::Argument argument = node.locate(name);
        if (argument.is_misplaced) {
            return std::nullopt;
        }
        if (argument.input) {
            const bool is_given = *argument.input < inputs.size() && inputs[*argument.input] != nullptr;
            return is_given ? to_list(*inputs[*argument.input]) : Dims();
        }
        const AttributeProto* found = attribute(argument.name);
        return found != nullptr ? found->ints : Dims();
    }

    /// The attribute `axis`, counted from the front of the first input.
    std::optional<std::size_t> axis() const noexcept { return to_axis(integer("axis"), (*this)[0].rank()); }
};

struct Kernel {
    enum class Work : std::uint8_t {
        moves_first,  ///< It only copies elements of its first input, so they may stand for anything.
        moves_all,    ///< Likewise, of every input.
        exact,
        rounds,  ///< Its real results may differ from a runtime's in their last bits.
    };

    std::string_view op_type;
    Work work;
    bool (*fill)(Call& call);  ///< False where a result is undefined or too costly.
    bool finds_dims = false;   ///< The dims of its one result depend on the data, so it sets them itself.

    bool moves(std::size_t input) const noexcept {
        return work == Work::moves_all || (work == Work::moves_first && input == 0);
    }
};

}  // namespace onnxio::detail::eval
