#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "onnxio/eval/detail/kernels.hpp"
#include "onnxio/graph/domain.hpp"
#include "onnxio/shapes/detail/symbolic.hpp"

// Computes the elements of a node's small outputs, once its rule has given their types and shapes.
namespace onnxio::detail::inference {

/// Runs a kernel on values. One that only moves elements is given their positions in a list, so it serves
/// for symbols as well as numbers.
class Follower {
public:
    Follower(Step& step, const eval::Kernel& kernel) : step_(step), kernel_(kernel) {}

    bool run(std::vector<eval::Array> results) {
        std::vector<eval::Array> arrays(step_.inputs.size());
        eval::Call call{*step_.view, step_.attributes, {}, std::move(results), filler_};
        for (std::size_t i = 0; i < arrays.size(); ++i) {
            if (step_.inputs[i] != nullptr && !read(i, arrays[i])) {
                return false;
            }
            call.inputs.push_back(step_.inputs[i] != nullptr ? &arrays[i] : nullptr);
        }
        for (eval::Array& result : call.results) {
            result.type = kernel_.moves(0) ? position_type : result.type;
        }
        if (!kernel_.fill(call)) {
            return false;
        }
        for (std::size_t i = 0; i < call.results.size(); ++i) {
            write(call.results[i], step_.outputs[i].elements);
        }
        return true;
    }

private:
    static constexpr TensorProto::DataType position_type = TensorProto::UINT32;

    bool read(std::size_t index, eval::Array& array) {
        const Value& value = *step_.inputs[index];
        if (!kernel_.moves(index)) {
            // A kernel that moves elements may have no need of its other inputs.
            array = array_of(value).value_or(eval::Array());
            const bool may_differ = kernel_.work == eval::Kernel::Work::rounds && is_real(array.type);
            return kernel_.moves(0) || (array.type != TensorProto::UNDEFINED && !may_differ);
        }
        std::optional<eval::Array> positions = blank_array(position_type, value.type.shape);
        if (!positions || (value.elements.empty() && !small_count(value.type.shape))) {
            return false;
        }
        array = std::move(*positions);
        auto element = value.elements.begin();
        return filler_.generate(array, [&] {
            moved_.push_back(value.elements.empty() ? &empty_value<Element>() : &*element++);
            return to_number(moved_.size() - 1);
        });
    }

    void write(const eval::Array& result, Elements& elements) const {
        for (std::size_t i = 0; i < result.size(); ++i) {
            const Number number = result[i];
            elements.push_back(kernel_.moves(0) ? *moved_[static_cast<std::size_t>(number.integer)]
                                                : element_of(number));
        }
    }

    Step& step_;
    eval::Kernel kernel_;
    eval::Allowance allowance_ = ample_allowance();
    eval::Filler filler_{allowance_, 0};
    std::vector<const Element*> moved_;
};

/// Whether the rule has left the elements of a small output to be computed from those of an input.
inline bool wants_elements(const Step& step) {
    const auto has_elements = [](const Value* input) { return input != nullptr && !input->elements.empty(); };
    const auto is_wanted = [](const Value& output) {
        const TensorProto::DataType type = output.type.element;
        return output.elements.empty() && (is_integer(type) || is_real(type)) &&
               small_count(output.type.shape);
    };
    return step.failure.empty() && std::any_of(step.inputs.begin(), step.inputs.end(), has_elements) &&
           !step.outputs.empty() && std::all_of(step.outputs.begin(), step.outputs.end(), is_wanted);
}

inline void follow_elements(Step& step) {
    const NodeProto& node = step.view->proto();
    if (!wants_elements(step) || !is_default_domain(node.domain)) {
        return;
    }
    const std::optional<eval::Kernel> kernel = eval::find_kernel(node.op_type);
    std::vector<eval::Array> results;
    for (const Value& output : step.outputs) {
        std::optional<eval::Array> result = blank_array(output.type.element, output.type.shape);
        if (!kernel || !result) {
            return;
        }
        results.push_back(std::move(*result));
    }
    if (!Follower(step, *kernel).run(results)) {
        Context context(step);
        step.outputs[0].elements = symbolic_elements(context, results[0]);
    }
}

}  // namespace onnxio::detail::inference
