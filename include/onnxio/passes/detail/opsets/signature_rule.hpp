#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/ops/detail/words.hpp"
#include "onnxio/passes/detail/opsets/step.hpp"

// The part of a step that follows from the two signatures alone. It leaves what an adapter has settled.
namespace onnxio::detail::opsets {

inline bool have_one_value(const AttributeProto& a, const AttributeProto& b) {
    return a.ref_attr_name.empty() && attribute_type(a) == attribute_type(b) && a.i.value() == b.i.value() &&
           a.f.value() == b.f.value() && a.s == b.s && a.ints == b.ints && a.floats == b.floats &&
           a.strings == b.strings;
}

/// The node's own attribute, or else the default; null if there is neither.
inline const AttributeProto* present_value(const Step& step, std::string_view name) {
    const AttributeProto* given = find_attribute(step.node.proto(), name);
    return given != nullptr ? given : find_attribute(step.from.defaults, name);
}

inline std::string lack_of(const Step& step, std::string_view what) {
    return step.is_up() ? concat(what, " ends with opset ", step.to.since - 1)
                        : concat(what, " needs opset ", step.from.since);
}

/// Whether the argument's default means the same as an attribute and as an input.
inline bool has_one_default(const ops::Signature& older, const ops::Parameter& input, std::string_view name) {
    const AttributeProto* fallback = find_attribute(older.defaults, name);
    if (fallback == nullptr || !input.fallback) {
        return true;
    }
    const bool is_real = attribute_type(*fallback) == AttributeProto::FLOAT;
    return *input.fallback ==
           (is_real ? double{fallback->f.value()} : static_cast<double>(fallback->i.value()));
}

inline Result<TensorProto> tensor_for(Step& step, const ops::Attribute& attribute,
                                      const ops::Parameter& input) {
    if (attribute.type == AttributeProto::INTS || attribute.type == AttributeProto::INT) {
        const bool is_list = attribute.type == AttributeProto::INTS;
        const Ints numbers = is_list ? step.integers(attribute.name) : Ints{step.integer(attribute.name)};
        return try_make_tensor("", TensorProto::INT64, is_list ? Ints{std::ssize(numbers)} : Ints(), numbers);
    }
    const bool is_list = attribute.type == AttributeProto::FLOATS;
    const std::vector<float> numbers =
        is_list ? step.reals(attribute.name) : std::vector{step.real(attribute.name)};
    const DataType type = input.variable == step.to.inputs[0].variable ? step.type() : TensorProto::FLOAT;
    return try_make_tensor("", type, is_list ? Ints{std::ssize(numbers)} : Ints(), numbers);
}

inline void turn_into_input(Step& step, const ops::Move& move) {
    const ops::Parameter& input = step.to.inputs[*move.input];
    if (step.has(move.from) || !has_one_default(step.from, input, move.from)) {
        step.set_input(*move.input,
                       step.constant(tensor_for(step, *step.from.attribute(move.from), input), move.to));
    }
    step.drop(move.from);
}

inline void turn_into_attribute(Step& step, const ops::Move& move) {
    const ops::Attribute& attribute = *step.to.attribute(move.from);
    if (step.input(*move.input) == nullptr &&
        has_one_default(step.to, step.from.inputs[*move.input], move.from)) {
        step.drop(move.from);
        return;
    }
    if (attribute.type == AttributeProto::INTS) {
        const Ints numbers = step.integers(move.to);
        numbers.empty() && !attribute.is_required ? step.drop(move.from)
                                                  : step.set(make_attribute(move.from, numbers));
    } else if (attribute.type == AttributeProto::INT) {
        step.set(make_attribute(move.from, step.integer(move.to)));
    } else if (attribute.type == AttributeProto::FLOATS) {
        step.set(make_attribute(move.from, step.reals(move.to)));
    } else {
        const float number = step.real(move.to);
        step.require(step.node.view().try_get<double>(move.to).value_or(0) == double{number},
                     lack_of(step, concat("a ", quote(move.to), " that no float holds")));
        step.set(make_attribute(move.from, number));
    }
    step.set_input(*move.input, nullptr);
}

inline void rename_attribute(Step& step, std::string_view name, std::string_view new_name) {
    if (const AttributeProto* given = find_attribute(step.node.proto(), name)) {
        AttributeProto renamed = *given;
        renamed.name = new_name;
        step.set(std::move(renamed));
    }
    step.drop(name);
}

inline void follow_moves(Step& step) {
    for (const ops::Move& move : step.newer().moves) {
        if (move.since != step.newer().since || step.is_settled(move.from)) {
            continue;
        }
        if (move.input) {
            step.is_up() ? turn_into_input(step, move) : turn_into_attribute(step, move);
        } else {
            rename_attribute(step, step.is_up() ? move.from : move.to, step.is_up() ? move.to : move.from);
        }
    }
}

/// For an attribute that the next version lacks. It may go if it says what that version does anyway.
inline void shed_attribute(Step& step, const ops::Attribute& attribute) {
    const AttributeProto* value = present_value(step, attribute.name);
    const AttributeProto* implied = find_attribute(step.to.defaults, attribute.name);
    implied = implied != nullptr ? implied : find_attribute(step.from.defaults, attribute.name);
    if (value != nullptr && attribute.name != "consumed_inputs" &&
        (implied == nullptr || !have_one_value(*value, *implied))) {
        step.refuse(lack_of(step, concat("its value of ", quote(attribute.name))));
    }
    step.drop(attribute.name);
}

/// For an attribute that the next version has. A default that changes is written out.
inline void keep_attribute(Step& step, const ops::Attribute& attribute) {
    const AttributeProto* value = present_value(step, attribute.name);
    const AttributeProto* old_default = find_attribute(step.from.defaults, attribute.name);
    const AttributeProto* new_default = find_attribute(step.to.defaults, attribute.name);
    if (value == nullptr) {
        step.require(!attribute.is_required, lack_of(step, concat("leaving out ", quote(attribute.name))));
        return;
    }
    const ops::Attribute* before = step.from.attribute(attribute.name);
    const bool keeps_default =
        old_default == nullptr || (new_default != nullptr && have_one_value(*old_default, *new_default));
    if (!value->ref_attr_name.empty()) {
        step.require(keeps_default && before != nullptr && before->words == attribute.words,
                     concat("a caller sets its ", quote(attribute.name)));
    } else if (const auto word = signatures::stray_word(attribute, *value)) {
        step.require(before != nullptr && !signatures::allows(*before, *word),
                     lack_of(step, concat("its ", attribute.name, ' ', quote(*word))));
    } else if (value == old_default && (attribute.is_required || !keeps_default)) {
        step.set(*value);
    }
}

inline void fit_inputs_and_outputs(Step& step) {
    for (std::size_t i = 0; i < (std::max)(step.inputs.size(), step.to.inputs.size()); ++i) {
        const ops::Parameter* parameter = step.to.input(i);
        if (step.input(i) != nullptr && parameter == nullptr) {
            const ops::Parameter* old = step.from.input(i);
            step.refuse(old != nullptr ? lack_of(step, concat("its input ", quote(old->name)))
                                       : "it has too many inputs");
        } else if (step.input(i) == nullptr && parameter != nullptr && !parameter->is_optional) {
            step.refuse(lack_of(step, concat("leaving out the input ", quote(parameter->name))));
        }
    }
    const std::size_t most = step.to.outputs.size();
    if (step.node.outputs().size() > most && step.to.output(most) == nullptr && !step.is_refused()) {
        step.require(step.graph.trim_outputs(step.node, most), lack_of(step, "its last output"));
    }
}

inline void follow_signatures(Step& step) {
    follow_moves(step);
    for (const ops::Attribute& attribute : step.from.attributes) {
        if (!step.is_settled(attribute.name) && step.to.attribute(attribute.name) == nullptr) {
            shed_attribute(step, attribute);
        }
    }
    for (const ops::Attribute& attribute : step.to.attributes) {
        if (!step.is_settled(attribute.name)) {
            keep_attribute(step, attribute);
        }
    }
    // A version that ignores unknown attributes may have collected some.
    for (const AttributeProto& given : step.node.proto().attribute) {
        if (step.from.attribute(given.name) == nullptr && step.to.attribute(given.name) != nullptr) {
            step.require(step.is_settled(given.name) || step.from.is(ops::Trait::unofficial),
                         concat("its attribute ", quote(given.name), " does not belong to its opset"));
        }
    }
    fit_inputs_and_outputs(step);
}

}  // namespace onnxio::detail::opsets
