#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

#include "onnxio/core/result.hpp"
#include "onnxio/graph/lookup.hpp"
#include "onnxio/runtime/detail/fetches.hpp"
#include "onnxio/runtime/detail/shown_type.hpp"
#include "onnxio/runtime/value.hpp"

// Whether the values given for a run are the ones that the graph asks for.
namespace onnxio::detail::ort {

inline bool fits_element(const TensorProto& tensor, const TypeProto& type) {
    return type.has_tensor_type() && tensor.data_type == type.tensor_type().elem_type;
}

inline bool fits(const TensorProto& tensor, const TypeProto& type) {
    const Box<TensorShapeProto>& shape = type.tensor_type().shape;
    if (!shape.has_value()) {
        return fits_element(tensor, type);
    }
    // Some exporters write -1 for a size that may vary.
    const auto allows = [](const TensorShapeProto::Dimension& dim, std::int64_t size) {
        return !dim.has_dim_value() || dim.dim_value() < 0 || dim.dim_value() == size;
    };
    return fits_element(tensor, type) &&
           std::equal(shape->dim.begin(), shape->dim.end(), tensor.dims.begin(), tensor.dims.end(), allows);
}

inline bool fits(const MapProto& map, const TypeProto& type);

/// Like ONNX Runtime, this leaves the shapes in a container unchecked.
inline bool fits_elements(const SequenceProto& sequence, const TypeProto& element) {
    const auto& tensors = sequence.tensor_values;
    const auto& maps = sequence.map_values;
    return std::all_of(tensors.begin(), tensors.end(),
                       [&](auto& one) { return fits_element(one, element); }) &&
           std::all_of(maps.begin(), maps.end(), [&](auto& one) { return fits(one, element); }) &&
           sequence.sparse_tensor_values.empty() && sequence.sequence_values.empty() &&
           sequence.optional_values.empty();
}

inline bool fits(const SequenceProto& sequence, const TypeProto& type) {
    return type.has_sequence_type() && fits_elements(sequence, *type.sequence_type().elem_type);
}

inline bool fits(const MapProto& map, const TypeProto& type) {
    return type.has_map_type() && map.key_type == type.map_type().key_type &&
           fits_elements(*map.values, *type.map_type().value_type);
}

/// What an optional holds, or else the type itself.
inline const TypeProto& held_type(const TypeProto& type) {
    return type.has_optional_type() ? *type.optional_type().elem_type : type;
}

inline bool fits_input(const runtime::Value& value, const TypeProto& type) {
    const TypeProto& held = held_type(type);
    if (const auto* tensor = std::get_if<TensorProto>(&value)) {
        return fits(*tensor, held);
    }
    if (const auto* sequence = std::get_if<SequenceProto>(&value)) {
        return fits(*sequence, held);
    }
    if (const auto* map = std::get_if<MapProto>(&value)) {
        return fits(*map, held);
    }
    const auto& optional = std::get<OptionalProto>(value);
    return type.has_optional_type() &&
           (!optional.tensor_value.has_value() || fits(*optional.tensor_value, held)) &&
           (!optional.sequence_value.has_value() || fits(*optional.sequence_value, held)) &&
           !optional.map_value.has_value() && !optional.sparse_tensor_value.has_value() &&
           !optional.optional_value.has_value();
}

inline Error wrong_input(std::string_view name, std::string_view problem) {
    return {ErrorKind::invalid_argument, concat("input ", quote(name), ' ', problem)};
}

/// The inputs that a graph declares.
class Signature {
public:
    Signature() = default;
    explicit Signature(const GraphProto& graph) : required_(real_inputs(graph)) {
        for (const ValueInfoProto& input : graph.input) {
            by_name_.emplace(input.name, input);
        }
    }

    /// The inputs that no initializer stands in for.
    const std::vector<ValueInfoProto>& required() const noexcept { return required_; }

    const ValueInfoProto* find(const String& name) const {
        const auto found = by_name_.find(name);
        return found != by_name_.end() ? &found->second : nullptr;
    }

    /// The input that each value is for: the one of its name or, without a name, of its position.
    Result<std::vector<const ValueInfoProto*>> match(const std::vector<runtime::Value>& values) const {
        std::vector<const ValueInfoProto*> matched;
        std::unordered_set<std::string_view> given;
        for (const runtime::Value& value : values) {
            const String& name = runtime::name_of(value);
            const bool by_position = name.empty() && matched.size() < required_.size();
            const ValueInfoProto* input = by_position ? &required_[matched.size()] : find(name);
            if (input == nullptr) {
                return unknown(name);
            }
            if (!given.insert(input->name).second) {
                return wrong_input(input->name, "is given twice");
            }
            if (!fits_input(value, *input->type)) {
                return wrong_input(input->name, concat("must be ", to_string(*input->type), ", not ",
                                                       describe_misfit(value, *input->type)));
            }
            matched.push_back(input);
        }
        for (const ValueInfoProto& input : required_) {
            if (!given.contains(input.name) && !input.type->has_optional_type()) {
                return wrong_input(input.name, "is missing; it must be " + to_string(*input.type));
            }
        }
        return matched;
    }

private:
    static std::string describe_misfit(const runtime::Value& value, const TypeProto& type) {
        if (const auto* sequence = std::get_if<SequenceProto>(&value)) {
            for (const TensorProto& tensor : sequence->tensor_values) {
                if (!fits_element(tensor, *held_type(type).sequence_type().elem_type)) {
                    return "a sequence that holds " + to_string(type_of(tensor));
                }
            }
        }
        return to_string(shown_type(value));
    }

    Error unknown(const String& name) const {
        if (name.empty()) {
            return {ErrorKind::invalid_argument, concat("too many values were given: the model takes ",
                                                        counted(required_.size(), "input"))};
        }
        return {ErrorKind::invalid_argument,
                concat("the model has no input ", quote(name), suggestion(name, names_of(required_)))};
    }

    std::vector<ValueInfoProto> required_;
    std::unordered_map<String, ValueInfoProto> by_name_;
};

}  // namespace onnxio::detail::ort
