#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/passes/detail/opsets/body.hpp"

// Types that an operator does not take at its new version, and the casts that get around them.
namespace onnxio::detail::opsets {

/// What inference proves, or else what the model declares: runtimes hold a model to its element types.
inline ops::ValueType value_type_of(const ir::Value* value) {
    if (value == nullptr) {
        return {};
    }
    using Kind = shapes::Type::Kind;
    const shapes::Type& outer = value->info().type;
    const shapes::Type& held = outer.kind == Kind::optional ? outer.item() : outer;
    const bool is_sequence = held.kind == Kind::sequence;
    const shapes::Type& tensor = is_sequence ? held.item() : held;
    if (tensor.kind != Kind::tensor || tensor.element == TensorProto::UNDEFINED) {
        return value->declared_type() != nullptr ? ops::value_type(*value->declared_type())
                                                 : ops::ValueType();
    }
    if (outer.kind == Kind::optional) {
        return {tensor.element, is_sequence ? ops::Container::optional_sequence : ops::Container::optional};
    }
    return {tensor.element, is_sequence ? ops::Container::sequence : ops::Container::tensor};
}

inline std::vector<ops::ValueType> value_types_of(const std::vector<ir::Value*>& values) {
    std::vector<ops::ValueType> types;
    for (const ir::Value* value : values) {
        types.push_back(value_type_of(value));
    }
    return types;
}

/// The bits that a type has for the magnitude of an integer; zero for one that holds no plain numbers.
inline unsigned precision_of(DataType type) noexcept {
    const ElementType& element = element_type(type);
    switch (element.kind) {
        case ElementKind::boolean:
            return 1;
        case ElementKind::signed_integer:
            return element.bits - 1;
        case ElementKind::unsigned_integer:
            return element.bits;
        case ElementKind::real:
            return element.bits == 64 ? 53 : element.bits == 32 ? 24 : 11;
        default:
            return 0;
    }
}

inline bool is_real(DataType type) noexcept {
    return element_type(type).kind == ElementKind::real;
}

/// Whether every value of `narrow` is one of `wide`, which is a signed type of 32 or 64 bits.
inline bool holds(DataType wide, DataType narrow) noexcept {
    return precision_of(narrow) != 0 && precision_of(narrow) <= precision_of(wide) &&
           (is_real(wide) || !is_real(narrow));
}

/// Operators whose results are elements of their inputs, or depend only on how those compare.
inline constexpr std::string_view selecting_operators =
    "Abs ArgMax ArgMin Clip Compress Concat DepthToSpace Equal Expand Flatten Gather GatherElements GatherND "
    "Greater GreaterOrEqual Identity IsInf IsNaN Less LessOrEqual Max MaxPool Min NonZero Pad ReduceMax "
    "ReduceMin "
    "Relu Reshape Shape Sign Size Slice SpaceToDepth Split Squeeze Tile TopK Transpose Unsqueeze Where";

/// Whether the operator gives on `wide`, once its result is cast back, what it gives on `narrow`.
inline bool may_widen(const ops::Signature& signature, DataType narrow, DataType wide) {
    if (!holds(wide, narrow)) {
        return false;
    }
    if (is_listed(signature.name, selecting_operators) || signature.name == "Erf") {
        return true;
    }
    if (is_real(narrow)) {  // The standard leaves the precision within an operator open.
        return !signature.is(ops::Trait::random) &&
               !is_listed(signature.name, "Cast CastLike BitCast EyeLike");
    }
    // Integers wrap around in the cast as they would have in the operator.
    return !is_real(wide) && is_listed(signature.name, "Add Sub Mul Div Neg") &&
           2 * precision_of(narrow) <= precision_of(wide);
}

/// The types of one node, held against the signature that it has reached.
class TypeFit {
public:
    /// `results` are the types that the node's outputs had before it was converted.
    TypeFit(const ir::Node& node, const ops::Signature& signature, const std::vector<ops::ValueType>& results)
        : signature_(signature), results_(results), bound_(signature.variables.size()) {
        for (std::size_t i = 0; i < node.inputs().size(); ++i) {
            if (node.input(i) != nullptr) {
                bind(signature.input(i), value_type_of(node.input(i)), true);
            }
        }
        for (std::size_t i = 0; i < node.outputs().size(); ++i) {
            bind(signature.output(i), results[i], false);
        }
    }

    bool fits() const noexcept {
        return std::none_of(bound_.begin(), bound_.end(),
                            [](const Bound& bound) { return bound.misfit.has_value(); });
    }

    /// Whether an input of unknown type could be one that `original` allowed, and this version does not.
    bool is_guessed(const ops::Signature& original) const {
        for (std::size_t i = 0; i < (std::min)(original.inputs.size(), signature_.inputs.size()); ++i) {
            const Bound& bound = bound_[signature_.inputs[i].variable];
            if (bound.has_input && bound.types.empty() &&
                !allows_all(signature_.types(signature_.inputs[i]), original.types(original.inputs[i]))) {
                return true;
            }
        }
        return false;
    }

    /// Replaces the node by one on wider types, between casts.
    void cast_around(Step& step) const {
        std::vector<std::optional<DataType>> wide;
        for (std::size_t variable = 0; variable < bound_.size(); ++variable) {
            wide.push_back(bound_[variable].misfit ? wider_type(step, variable) : std::nullopt);
        }
        Body body(step, "");
        std::vector<std::string> inputs;
        for (std::size_t i = 0; i < step.inputs.size(); ++i) {
            const std::string& name = inputs.emplace_back(concat("Wide", i));
            const ops::Parameter* parameter = signature_.input(i);
            body.let(name, step.input(i));
            if (step.input(i) != nullptr && parameter != nullptr && wide[parameter->variable]) {
                body.with("type", *wide[parameter->variable])
                    .add(concat(name, " = Cast <to = @type> (", name, ')'));
            }
        }
        std::vector<std::string> outputs;
        for (std::size_t i = 0; i < step.node.outputs().size(); ++i) {
            outputs.push_back(concat("Result", i));
        }
        body.add(concat(join(outputs, ", "), " = Self (", join(inputs, ", "), ')'));
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            const ops::Parameter* parameter = signature_.output(i);
            if (step.uses_output(i) && parameter != nullptr && wide[parameter->variable] &&
                step.require(results_[i].is_known(), "the type of its output is not known")) {
                body.with("type", results_[i].element)
                    .add(concat(outputs[i], " = Cast <to = @type> (", outputs[i], ')'));
            }
        }
        body.replace(join(outputs, " "));
    }

private:
    /// What the node has for one type variable.
    struct Bound {
        std::vector<ops::ValueType> types{};
        std::optional<ops::ValueType> misfit{};
        bool has_input = false;
    };

    static bool allows_all(const ops::TypeSet& allowed, const ops::TypeSet& others) {
        const std::vector<ops::ValueType> types = others.members();
        return std::all_of(types.begin(), types.end(),
                           [&](ops::ValueType type) { return allowed.contains(type); });
    }

    void bind(const ops::Parameter* parameter, ops::ValueType type, bool is_input) {
        if (parameter == nullptr) {
            return;
        }
        Bound& bound = bound_[parameter->variable];
        bound.has_input = bound.has_input || is_input;
        if (type.is_known()) {
            bound.types.push_back(type);
            if (!signature_.types(*parameter).contains(type) ||
                (!parameter->is_mixed && type != bound.types[0])) {
                bound.misfit = type;
            }
        }
    }

    std::optional<DataType> wider_type(Step& step, std::size_t variable) const {
        const Bound& bound = bound_[variable];
        for (const DataType wide :
             {TensorProto::FLOAT, TensorProto::INT32, TensorProto::INT64, TensorProto::DOUBLE}) {
            const auto is_exact = [&](ops::ValueType type) {
                return type.container == ops::Container::tensor && may_widen(signature_, type.element, wide);
            };
            if (bound.has_input && step.node.blocks().empty() &&
                signature_.variables[variable].types.contains(wide) &&
                std::all_of(bound.types.begin(), bound.types.end(), is_exact)) {
                return wide;
            }
        }
        step.refuse(concat("opset ", step.target, " does not allow it the type ", to_string(*bound.misfit)));
        return std::nullopt;
    }

    const ops::Signature& signature_;
    const std::vector<ops::ValueType>& results_;
    std::vector<Bound> bound_;
};

}  // namespace onnxio::detail::opsets
