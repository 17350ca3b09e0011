#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "onnxio/passes/detail/float16/plan.hpp"
#include "onnxio/tensor/access.hpp"

// The site of a node without subgraphs, as its signature gives it.
namespace onnxio::detail::half {

/// Null where the catalogue does not say what the node does.
inline const ops::Signature* signature_of(const ir::Node& node) {
    const bool is_function = is_default_domain(node.proto().domain) && !node.is_standard();
    return is_function ? nullptr : node.view().signature();
}

/// Whether float16 holds every value that a tensor of another type than float may have.
inline bool fits_in_half(const ir::Value& value) {
    const TensorProto::DataType type = value.element_type();
    if (type == TensorProto::DOUBLE || (bit_width(type) != 0 && bit_width(type) <= 8)) {
        return true;
    }
    const TensorProto* tensor = value.constant();
    if (tensor == nullptr || payload_size(*tensor) > 1024) {
        return false;
    }
    const Result<std::vector<double>> numbers = try_to_vector<double>(*tensor);
    const auto is_exact = [](double number) { return std::abs(number) <= 2048; };
    return numbers && std::all_of(numbers->begin(), numbers->end(), is_exact);
}

inline void add_cast_site(Plan& plan, ir::Node& node, bool is_kept) {
    ir::Value& input = *node.input(0);
    const TensorProto::DataType target = node.output()->element_type();
    if (!is_float(node.output())) {
        const ElementKind kind = element_type(target).kind;
        const bool is_rounded = kind == ElementKind::real || target == TensorProto::BOOL;
        if (target != TensorProto::UNDEFINED && is_float(&input)) {
            plan[input].is_exact = plan[input].is_exact || is_kept || !is_rounded;
            plan.take_either({&node, 0});
        }
        return;
    }
    Site site{.node = &node, .outputs = {node.output()}, .follows = true, .stays_float = is_kept};
    if (is_float(&input)) {
        site.inputs.push_back({&node, 0});
    } else if (is_tensor_of(&input, TensorProto::FLOAT16)) {
        plan.widened[node.output()] = &input;
        site.stays_float = true;
    } else if (!fits_in_half(input)) {
        site.least = Range::count;
    }
    if (node.input(1) != nullptr) {
        plan.take_either({&node, 1});
    }
    plan.add(std::move(site));
}

/// The range that the attributes of a node give its results.
inline Range range_of_attributes(const ir::Node& node) {
    Range range = Range::ordinary;
    for (const AttributeProto& attribute : node.proto().attribute) {
        const bool is_float_tensor = attribute.t->data_type == TensorProto::FLOAT;
        if (node.is("ConstantOfShape") && !is_float_tensor) {
            return Range::extreme;  // a broken node, whose fill cannot be narrowed
        }
        if (is_float_tensor) {
            const Result<HalfTensor> half = narrow_tensor(*attribute.t);
            if (!node.is("ConstantOfShape") || !half || half->overflows() || half->is_tiny()) {
                return Range::extreme;
            }
        }
        const float magnitude = std::abs(attribute.f.value());
        if (std::isfinite(magnitude) && magnitude > 65504 && !node.is("Clip")) {
            return Range::extreme;
        }
        if (node.is("Clip") && magnitude != 0 && magnitude < smallest_normal) {
            range = Range::statistic;  // an epsilon, as it is an input from opset 11 on
        }
    }
    return range;
}

/// For each type variable, whether the node has made it float.
inline std::vector<bool> float_variables(const ir::Node& node, const ops::Signature& signature) {
    std::vector<bool> floats(signature.variables.size());
    for (std::size_t i = 0; i < node.inputs().size(); ++i) {
        if (const ops::Parameter* parameter = signature.input(i); parameter && is_float(node.input(i))) {
            floats[parameter->variable] = true;
        }
    }
    return floats;
}

/// Whether the node's types are all that would have to change: nothing else ties it to float.
inline bool is_free_to_change(const ir::Node& node, const ops::Signature& signature) {
    const auto is_plain = [&](const ops::Parameter& parameter) {
        const ops::Container container = signature.types(parameter).common().container;
        return container == ops::Container::tensor && !parameter.is_mixed;
    };
    const auto is_container = [](const ir::Value* value) {
        return value != nullptr && value->info().type.kind > shapes::Type::Kind::tensor;
    };
    const bool is_drawn = signature.is(ops::Trait::random) && !node.is("Dropout");
    const bool has_float_body = node.is("MeanVarianceNormalization");  // by the standard's own definition
    const bool gives_masked_scores = node.is("Attention") && node.output(3) != nullptr;
    return std::all_of(signature.inputs.begin(), signature.inputs.end(), is_plain) &&
           std::all_of(signature.outputs.begin(), signature.outputs.end(), is_plain) &&
           std::none_of(node.inputs().begin(), node.inputs().end(), is_container) && !is_drawn &&
           !has_float_body && !gives_masked_scores && !signature.name.starts_with("Optional");
}

inline void add_operands(Plan& plan, Site& site, const ops::Signature& signature) {
    ir::Node& node = *site.node;
    const std::vector<bool> floats = float_variables(node, signature);
    const auto takes_half = [&](const ops::Parameter& parameter) {
        return signature.types(parameter).contains(TensorProto::FLOAT16);
    };
    const bool resamples = node.is("Resize") || node.is("Upsample");  // whose scales have a type of their own
    for (std::size_t i = 0; i < node.inputs().size(); ++i) {
        const ops::Parameter* parameter = signature.input(i);
        if (parameter == nullptr || node.input(i) == nullptr || !floats[parameter->variable]) {
            continue;
        }
        if (site.role == Role::quantizing || needs_exact_input(signature, i)) {
            plan[*node.input(i)].is_exact = true;
            if (resamples) {
                continue;
            }
            site.stays_float = true;
        }
        site.stays_float = site.stays_float || !takes_half(*parameter);
        site.inputs.push_back({&node, i});
    }
    for (std::size_t i = 0; i < node.outputs().size(); ++i) {
        const ops::Parameter* parameter = signature.output(i);
        ir::Value* output = node.output(i);
        if (parameter == nullptr || output == nullptr) {
            continue;
        }
        const bool is_bound = floats[parameter->variable] || node.is("ConstantOfShape");
        if (floats[parameter->variable] || (is_float(output) && takes_half(*parameter))) {
            site.stays_float = site.stays_float || !is_bound;
            site.outputs.push_back(output);
        }
    }
}

inline void add_node_site(Plan& plan, ir::Node& node, bool is_kept) {
    const ops::Signature* signature = signature_of(node);
    if (signature == nullptr || node.is("Constant")) {
        return;
    }
    if (is_cast(node) && node.input(0) != nullptr && node.output() != nullptr) {
        return add_cast_site(plan, node, is_kept);
    }
    if (node.is("Shape") || node.is("Size")) {
        return plan.take_either({&node, 0});
    }
    const TensorProto* data = node.input(0) != nullptr ? node.input(0)->constant() : nullptr;
    const bool unpacks_weight = node.is("DequantizeLinear") && data != nullptr;
    const bool is_embedding = node.is("Gather") && data != nullptr && data->dims.size() > 1;

    Site site{.node = &node, .role = unpacks_weight ? Role::moving : role_of(*signature)};
    site.follows = site.role == Role::moving && !is_embedding;
    site.stays_float = is_kept || !is_free_to_change(node, *signature);
    add_operands(plan, site, *signature);
    if (site.inputs.empty() && site.outputs.empty()) {
        return;
    }
    const bool is_square = node.is("Mul") && node.input(0) == node.input(1);
    const bool is_dequantized = site.role == Role::quantizing && signature->name == "DequantizeLinear";
    if (is_square || is_dequantized || site.role == Role::growing) {
        site.least = node.is("Range") ? Range::count : Range::statistic;
    }
    site.least = (std::max)(site.least, range_of_attributes(node));
    plan.add(std::move(site));
}

}  // namespace onnxio::detail::half
