#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/shapes/detail/scope.hpp"

namespace onnxio::detail::inference {

/// Whether a formula with this name in it can be read back.
inline bool stands_bare(std::string_view name) noexcept {
    const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
    for (const char letter : name) {
        const bool is_letter = (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
        if (!is_letter && !is_digit(letter) && letter != '_' && letter != '.') {
            return false;
        }
    }
    return !is_digit(name[0]) && name[0] != '.' && name != "min" && name != "max";
}

/// Writes what is known into a model's declarations, whose own symbols and denotations stay.
class Annotator {
public:
    /// The `withheld` values get their element types alone.
    Annotator(const GraphProto& main, bool writes_expressions, NameTable withheld)
        : main_(main), writes_expressions_(writes_expressions), withheld_(std::move(withheld)) {
        for (std::size_t i = 0; writes_expressions && i < main.input.size(); ++i) {
            add_input_symbols(declared_type(*main.input[i].type));
        }
    }

    void annotate(GraphProto& graph, const NameMap<Slot>& entries) const {
        if (&graph != &main_) {
            refine_all(graph.input, entries);
        }
        refine_all(graph.output, entries);
        refine_all(graph.value_info, entries);
        const auto is_new = [](const Slot& slot) {
            return slot.unlisted != nullptr && is_declarable(slot.value.type);
        };
        std::size_t count = graph.value_info.size();
        for (const Slot& slot : entries.values()) {
            count += is_new(slot) ? 1U : 0U;
        }
        graph.value_info.reserve(count);
        expect_writes(graph.value_info.data(), count * sizeof(ValueInfoProto));
        for (const Slot& slot : entries.values()) {
            if (is_new(slot)) {
                ValueInfoProto& info = graph.value_info.emplace_back();
                info.name = *slot.unlisted;
                write(info, slot.value.type);
            }
        }
    }

    /// A declaration that the type contradicts stays as it is.
    void refine(ValueInfoProto& info, const Type& type) const {
        const std::optional<Type> both = meet(declared_type(*info.type), type);
        if (both && is_declarable(*both)) {
            write(info, type);
        }
    }

private:
    using Dimension = TensorShapeProto::Dimension;

    void add_input_symbols(const Type& type) {
        for (const Dim& dim : type.shape) {
            if (dim.is_symbol()) {
                input_symbols_.insert(dim.symbol());
            }
        }
        if (type.held) {
            add_input_symbols(*type.held);
        }
    }

    /// The size in the inputs' symbols, or else empty. A formula must not pass for the name of another size.
    String spelled(const Dim& dim) const {
        if (dim.is_symbol()) {
            return input_symbols_.contains(dim.symbol()) ? dim.symbol() : String();
        }
        if (!dim.is_known() || algebra::holds_nameless(dim)) {
            return {};
        }
        for (const String& name : algebra::symbols_in(dim)) {
            if (!input_symbols_.contains(name) || !stands_bare(name)) {
                return {};
            }
        }
        const std::string formula = algebra::formula_of(dim);
        return formula.size() <= longest_symbol && !input_symbols_.contains(formula) ? String(formula)
                                                                                     : String();
    }

    void write(Dimension& target, const Dim& dim) const {
        if (dim.is_number()) {
            target.value = *dim.number();
            return;
        }
        if (target.has_dim_value() && target.dim_value() >= 0) {
            return;
        }
        const bool is_open = writes_expressions_ && !input_symbols_.contains(target.dim_param());
        if (String formula = is_open ? spelled(dim) : String(); !formula.empty()) {
            target.value = std::move(formula);
        } else if (dim.is_symbol() && !is_symbol(target)) {
            target.value = dim.symbol();
        }
    }

    template <class Tensor>
    void write_tensor(Tensor& tensor, const Type& type) const {
        if (type.element != TensorProto::UNDEFINED) {
            tensor.elem_type = type.element;
        }
        if (!type.shape.has_rank() || std::cmp_greater(tensor.shape->dim.size(), Shape::max_rank)) {
            return;
        }
        std::vector<Dimension>& dims = tensor.shape.edit().dim;
        dims.resize(static_cast<std::size_t>(type.shape.size()));
        auto target = dims.begin();
        for (const Dim& dim : type.shape) {
            write(*target++, dim);
        }
    }

    void write(TypeProto& declared, const Type& type) const {
        switch (type.kind) {
            case Type::Kind::tensor:
                return write_tensor(declared.edit_tensor_type(), type);
            case Type::Kind::sparse_tensor:
                return write_tensor(declared.edit_sparse_tensor_type(), type);
            case Type::Kind::sequence:
                return write(declared.edit_sequence_type().elem_type.edit(), type.item());
            case Type::Kind::map:
                if (type.element != TensorProto::UNDEFINED) {
                    declared.edit_map_type().key_type = type.element;
                }
                return write(declared.edit_map_type().value_type.edit(), type.item());
            case Type::Kind::optional:
                return write(declared.edit_optional_type().elem_type.edit(), type.item());
            default:
                return;
        }
    }

    void write(ValueInfoProto& info, const Type& type) const {
        if (withheld_.size() != 0 && withheld_.contains(info.name)) {
            write(info.type.edit(), join(type, Type()));
        } else {
            write(info.type.edit(), type);
        }
    }

    void refine_all(std::vector<ValueInfoProto>& infos, const NameMap<Slot>& entries) const {
        for (std::size_t i = 0; i < infos.size(); ++i) {
            if (i + NameTable::lookahead < infos.size()) {
                entries.prefetch(infos[i + NameTable::lookahead].name);
            }
            const Slot* slot = entries.find(infos[i].name);
            if (slot != nullptr && slot->state == Slot::State::defined) {
                refine(infos[i], slot->value.type);
            }
        }
    }

    const GraphProto& main_;
    bool writes_expressions_;
    NameTable withheld_;
    NameTable input_symbols_;
};

}  // namespace onnxio::detail::inference
