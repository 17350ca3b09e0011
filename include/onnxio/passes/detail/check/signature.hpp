#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/graph/lookup.hpp"
#include "onnxio/ops/detail/typing.hpp"
#include "onnxio/ops/detail/words.hpp"
#include "onnxio/passes/detail/check/advice.hpp"
#include "onnxio/passes/detail/check/report.hpp"
#include "onnxio/tensor/element_type.hpp"

namespace onnxio::detail {

/// Holds one node against the signature of its operator.
class SignatureChecker final : signatures::TypedNode {
public:
    /// The node, with the type of each input as far as it is known.
    struct Subject {
        const NodeProto& node;
        const FieldPath& path;
        std::span<const ops::ValueType> inputs;
    };

    /// `signature` is one of `versions`. No finding is graver than `severity`.
    SignatureChecker(CheckReport& report, const Subject& subject, const ops::Signature& signature,
                     signatures::History versions, Severity severity)
        : report_(report),
          node_(subject.node),
          path_(subject.path),
          inputs_(subject.inputs),
          signature_(signature),
          versions_(versions),
          severity_(severity),
          may_grow_(signature.is(ops::Trait::unofficial)) {}

    void run() const {
        if (signature_.is(ops::Trait::deprecated)) {
            // ONNX Runtime still loads an operator that came back in a later version.
            const bool came_back = !advice::after(signature_, versions_).empty();
            report_.misfit(came_back ? Severity::warning : severity_, path_,
                           advice::deprecated(signature_, versions_));
        }
        check_count(advice::inputs, node_.input);
        check_count(advice::outputs, node_.output);
        check_output_count();
        check_attributes();
        check_input_types();
    }

    /// The type of an output, or else the declared one. It is unknown where something is wrong with it, so
    /// that one mistake gives one finding. `yielded` is what a subgraph gives for it.
    ops::ValueType check_output(std::size_t position, ops::ValueType yielded, ops::ValueType declared) const {
        const String& name = node_.output[position];
        const ops::ValueType made =
            yielded.is_known() ? yielded : signatures::output_type(signature_, position, *this);
        if (made.is_known() && element_type(made.element).kind == ElementKind::undefined) {
            fault(concat(signature_.name, " gives output ", quote(name), " the unknown element type ",
                         static_cast<std::int32_t>(made.element)));
            return {};
        }
        if (made.is_known() && declared.is_known() && made != declared) {
            fault(concat("output ", quote(name), " is declared as ", to_string(declared), ", but ",
                         signature_.name, " gives ", to_string(made)));
            return {};
        }
        const ops::ValueType type = made.is_known() ? made : declared;
        const ops::Parameter* parameter = signature_.output(position);
        if (!type.is_known() || parameter == nullptr || may_grow_ ||
            signature_.types(*parameter).contains(type)) {
            return type;
        }
        // ONNX Runtime holds only inputs to their types.
        if (!signatures::bound_type(signature_, signature_.variables[parameter->variable].name, *this) ||
            parameter->is_mixed) {
            report_.misfit(
                Severity::warning, path_,
                advice::wrong_type(signature_, versions_, advice::outputs, *parameter, name, type));
            return type;
        }
        return {};
    }

    void fault(std::string message) const { report_.misfit(severity_, path_, std::move(message)); }

private:
    std::size_t input_count() const override { return inputs_.size(); }

    std::optional<ops::ValueType> input_type(std::size_t position) const override {
        return node_.input[position].empty() ? std::nullopt : std::optional(inputs_[position]);
    }

    const AttributeProto* attribute(const ops::Attribute& declared) const override {
        return find_attribute(node_, declared.name);
    }

    void check_count(const advice::Side& side, const std::vector<String>& names) const {
        const std::vector<ops::Parameter>& parameters = signature_.*side.parameters;
        const bool is_variadic = !parameters.empty() && parameters.back().is_variadic;
        if (names.size() > parameters.size() && !is_variadic && !may_grow_) {
            fault(advice::too_many(signature_, versions_, side, names.size()));
        }
        for (std::size_t i = 0; i < parameters.size(); ++i) {
            const ops::Parameter& parameter = parameters[i];
            const bool may_be_blank =
                parameter.is_mixed || (parameter.is_variadic && &side == &advice::outputs);
            const bool is_given = i < names.size() && (may_be_blank || !names[i].empty());
            if (!is_given && !parameter.is_optional) {
                return fault(concat(signature_.name, " lacks its ", side.noun, ' ', quote(parameter.name)));
            }
        }
        if (is_variadic && names.size() + 1 < parameters.size()) {
            fault(concat(signature_.name, " lists at least ", counted(parameters.size() - 1, side.noun),
                         "; an empty name stands for an omitted one"));
        }
    }

    void check_output_count() const {
        const std::vector<std::size_t>& counts = signature_.output_counts;
        const std::size_t count = node_.output.size();
        if (counts.empty() || count == 0 || count > signature_.outputs.size() ||
            std::find(counts.begin(), counts.end(), count) != counts.end()) {
            return;
        }
        fault(concat(signature_.name, " has ", join(counts, " or "), " outputs, but the node lists ", count));
    }

    void check_attributes() const {
        for (std::size_t i = 0; i < node_.attribute.size(); ++i) {
            const AttributeProto& given = node_.attribute[i];
            const FieldPath path = path_.child("attribute", i);
            // ONNX Runtime puts the caller's attribute in place of a reference, or else drops it.
            const Severity severity = given.ref_attr_name.empty() ? severity_ : Severity::warning;
            // Names with two underscores are left to tools.
            if (const ops::Attribute* declared = signature_.attribute(given.name)) {
                check_attribute(given, *declared, path, severity);
            } else if (!may_grow_ && !given.name.empty() && !given.name.starts_with("__")) {
                report_.misfit(signature_.is(ops::Trait::extensible) ? Severity::warning : severity, path,
                               advice::unknown_attribute(signature_, versions_, given.name));
            }
        }
        // Each form of a Constant's value is optional, but it needs one.
        const bool lacks_value = node_.attribute.empty() && is_op(node_, "Constant");
        for (const ops::Attribute& declared : signature_.attributes) {
            if (declared.is_required ? attribute(declared) == nullptr
                                     : lacks_value && declared.name == "value") {
                fault(concat(signature_.name, " lacks its attribute ", quote(declared.name)));
            }
        }
    }

    /// The reference knows no lists of words, so a wrong one is a warning.
    void check_attribute(const AttributeProto& given, const ops::Attribute& declared, const FieldPath& path,
                         Severity severity) const {
        const AttributeProto::AttributeType type = attribute_type(given);
        if (type != declared.type && type != AttributeProto::UNDEFINED) {
            return report_.misfit(
                severity, path,
                concat("attribute ", quote(given.name), " of ", signature_.name, " has type ",
                       enum_name(type), ", but must have ", enum_name(declared.type)));
        }
        if (const auto word = signatures::stray_word(declared, given); word && given.ref_attr_name.empty()) {
            report_.misfit(Severity::warning, path,
                           advice::wrong_word(signature_, versions_, declared, *word));
        }
    }

    /// Reports the first fault only, since the others often follow from it.
    void check_input_types() const {
        std::size_t previous =
            inputs_.size();  // The latest variadic input of known type, which saves a search.
        for (std::size_t i = 0; i < inputs_.size(); ++i) {
            const ops::Parameter* parameter = signature_.input(i);
            if (parameter == nullptr || !inputs_[i].is_known()) {
                continue;
            }
            if (!may_grow_ && !signature_.types(*parameter).contains(inputs_[i])) {
                return fault(advice::wrong_type(signature_, versions_, advice::inputs, *parameter,
                                                node_.input[i], inputs_[i]));
            }
            const std::size_t other = previous < i ? previous : first_of_variable(parameter->variable);
            if (!parameter->is_mixed && inputs_[other] != inputs_[i]) {
                return fault(concat("inputs ", quote(node_.input[other]), " and ", quote(node_.input[i]),
                                    " of ", signature_.name, " must have one type, but are ",
                                    to_string(inputs_[other]), " and ", to_string(inputs_[i])));
            }
            previous = parameter->is_variadic ? i : previous;
        }
    }

    /// The first input of known type that has this variable. The caller knows that there is one.
    std::size_t first_of_variable(std::size_t variable) const noexcept {
        std::size_t position = 0;
        while (!inputs_[position].is_known() || signature_.input(position)->variable != variable) {
            ++position;
        }
        return position;
    }

    CheckReport& report_;
    const NodeProto& node_;
    const FieldPath& path_;
    std::span<const ops::ValueType> inputs_;
    const ops::Signature& signature_;
    signatures::History versions_;
    Severity severity_;
    bool may_grow_;  ///< Further inputs, outputs, attributes and types may have come since.
};

}  // namespace onnxio::detail
