#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <variant>
#include <vector>

#include "onnxio/passes/detail/edit/batch_reshapes.hpp"
#include "onnxio/passes/detail/edit/batch_table.hpp"

namespace onnxio::detail::batching {

using Layouts = std::unordered_map<const ir::Value*, Layout>;

/// Why a node stops the batch; empty if it does not.
using Obstacle = std::string_view;

/// Takes the nodes in order, and proves each value to be of one of three kinds: it has the samples in a
/// `Layout`, it is a list of sizes whose dependence on the batch inference knows, or it is the same for any
/// batch. Shapes alone would not do, since a `Softmax` across the samples keeps them.
class Proof {
public:
    Proof(Batch batch, Layouts inputs, Repairs& repairs)
        : batch_(std::move(batch)), layouts_(std::move(inputs)), repairs_(repairs) {}

    const Layout* layout_of(const ir::Value* value) const {
        const auto found = layouts_.find(value);
        return found != layouts_.end() ? &found->second : nullptr;
    }

    bool is_sizes(const ir::Value* value) const { return sizes_.contains(value); }

    Obstacle pass(ir::Node& node) {
        if (!reads_batch(node)) {
            return {};
        }
        if (!node.blocks().empty()) {
            return "takes it into a subgraph, where it cannot be followed";
        }
        if (node.output() == nullptr && !node.is("LSTM") && !node.is("GRU") && !node.is("RNN")) {
            return "omits its first output";
        }
        if (batch_.old == 1 && node.is_standard() && node.opset() >= 7 && router_for(node) == elementwise) {
            align_inputs(node);
        }
        for (std::size_t i = 0; i < operand_count(node) && !node.is("Shape") && !node.is("Size"); ++i) {
            if (const Layout* layout = layout_of(node.input(i))) {
                return pass_samples(node, i, Layout(*layout));
            }
        }
        return pass_sizes(node);
    }

private:
    static constexpr Obstacle mixes = "works across the samples, or does not keep their number";
    static constexpr Obstacle computes = "computes with its size";
    static constexpr Obstacle is_built_in = "has an input that fits only the old size";

    /// `CastLike` reads no more than the type of its second input.
    static std::size_t operand_count(const ir::Node& node) {
        return node.is("CastLike") ? 1 : node.inputs().size();
    }

    bool reads_batch(const ir::Node& node) const {
        bool reads = false;
        for (std::size_t i = 0; i < operand_count(node); ++i) {
            reads = reads || layout_of(node.input(i)) != nullptr || is_sizes(node.input(i));
        }
        for (const ir::Block* block : node.blocks()) {
            for (const ir::Node* inner : block->nodes()) {
                reads = reads || reads_batch(*inner);
            }
            reads = reads || reads_batch(block->exit());
        }
        return reads;
    }

    /// An input that starts with the batch shows where those of a lower rank must have it.
    void align_inputs(ir::Node& node) {
        std::int64_t rank = 0;
        for (const ir::Value* input : node.inputs()) {
            if (const Layout* layout = layout_of(input);
                layout != nullptr && layout->axis == 0 && layout->share == 1) {
                rank = (std::max)(rank, input->shape().size());
            }
        }
        for (std::size_t i = 0; i < node.inputs().size(); ++i) {
            const Layout* layout = layout_of(node.input(i));
            if (layout != nullptr && rank_of(node, i) < rank &&
                move_to_front(node, i, *layout, rank, repairs_)) {
                layouts_[node.input(i)] = {};
            }
        }
    }

    Obstacle pass_sizes(const ir::Node& node) {
        const bool copies = node.is("Expand") || node.is("Tile");
        if (node.is("ConstantOfShape") || (copies && !is_sizes(node.input(0)))) {
            return pass_copies(node);
        }
        const bool takes_several = node.is("Concat") || node.view().is(ops::Trait::elementwise);
        for (std::size_t i = 1; i < operand_count(node); ++i) {
            if (is_sizes(node.input(i)) && !takes_several) {
                return computes;
            }
        }
        for (const ir::Value* output : node.outputs()) {
            if (output != nullptr && !classify_sizes(*output)) {
                return computes;
            }
        }
        return {};
    }

    /// False unless inference knows every element.
    bool classify_sizes(const ir::Value& value) {
        for (const auto& element : value.info().elements) {
            const Dim* dim = std::get_if<Dim>(&element);
            if (dim != nullptr && !dim->is_known()) {
                return false;
            }
            if (dim != nullptr && batch_.is_in(*dim)) {
                sizes_.insert(&value);
            }
        }
        return value.shape().count() == value.info().elements.size();
    }

    /// The node makes the same for each sample.
    Obstacle pass_copies(const ir::Node& node) {
        const std::vector<Dim> list = elements_of(node.inputs().back());
        const std::optional<Layout> listed = batch_.layout_of(Shape(list));
        const std::optional<Layout> layout = batch_.layout_of(node.output()->shape());
        if (!listed || !layout) {
            return computes;
        }
        const Axis source = from_back(node, 0, result_rank(node) - layout->axis);
        if (node.is("Expand") && source && node.input(0)->shape()[*source] != 1) {
            return is_built_in;
        }
        layouts_[node.output()] = *layout;
        return {};
    }

    Obstacle pass_samples(ir::Node& node, std::size_t input, const Layout& layout) {
        if (node.is("Reshape") || node.is("Flatten") || node.is("Squeeze") || node.is("Unsqueeze")) {
            return input == 0 ? pass_regrouping(node, layout) : mixes;
        }
        const bool has_fixed_indices = layout_of(node.input(1)) == nullptr && !is_sizes(node.input(1));
        if (const ir::Value* view =
                has_fixed_indices ? strided_view(node, layout, batch_, repairs_) : nullptr) {
            layouts_[view] = {};
            return {};
        }
        const Router router = router_for(node);
        if (router == nullptr) {
            return "is not known to keep the samples apart";
        }
        const MaybeRoute route = router(node, {input, layout.axis});
        if (!route) {
            return mixes;
        }
        for (std::size_t i = 0; i < operand_count(node); ++i) {
            if (const Obstacle obstacle = fit_input(node, i, *route, layout); !obstacle.empty()) {
                return obstacle;
            }
        }
        for (std::size_t i = 0; i < node.outputs().size(); ++i) {
            const ir::Value* output = node.output(i);
            if (output == nullptr || (i > 0 && !output->is_used() && output->declared_type() == nullptr)) {
                continue;
            }
            const std::optional<Layout> found = batch_.layout_of(output->shape());
            if (!found || i >= route->outputs.size() || found->axis != route->outputs[i] ||
                found->share != layout.share) {
                return mixes;
            }
            layouts_[output] = {found->axis, layout.share, layout.outer};
        }
        return {};
    }

    Obstacle pass_regrouping(ir::Node& node, const Layout& from) {
        if (layout_of(node.input(1)) != nullptr || (!node.is("Reshape") && is_sizes(node.input(1)))) {
            return computes;
        }
        const std::optional<Layout> layout =
            node.is("Reshape") ? reshaped(node, from, batch_, repairs_) : regrouped(node, from, batch_);
        if (!layout) {
            return "gives a shape in which no axis is proved to hold the samples";
        }
        layouts_[node.output()] = *layout;
        return {};
    }

    Obstacle fit_input(ir::Node& node, std::size_t index, const Route& route, const Layout& layout) {
        const ir::Value* input = node.input(index);
        const Axis& axis = index < route.inputs.size() ? route.inputs[index] : empty_value<Axis>();
        if (const Layout* own = layout_of(input)) {
            return axis == own->axis && own->share == layout.share && own->outer == layout.outer ? Obstacle()
                                                                                                 : mixes;
        }
        if (route.target && route.target->input == index) {
            return fit_target(node, route, layout);
        }
        if (is_sizes(input)) {
            return computes;
        }
        if (input == nullptr || !axis || (route.broadcasts && input->shape()[*axis] == 1)) {
            return {};
        }
        const bool has_old_size =
            batch_.old && layout.outer == 1 && input->shape()[*axis] == layout.share * *batch_.old;
        return has_old_size && repairs_.repeat(node, {index, *axis}) ? Obstacle() : is_built_in;
    }

    Obstacle fit_target(ir::Node& node, const Route& route, const Layout& layout) {
        const std::vector<Dim> list = elements_of(node.input(route.target->input));
        for (std::int64_t place = 0; place < std::ssize(list); ++place) {
            if (place != route.target->axis && batch_.is_in(entry_of(list, place))) {
                return computes;
            }
        }
        const Dim size = entry_of(list, route.target->axis);
        if (size == layout.share * batch_.size() || (route.broadcasts && size == 1)) {
            return {};
        }
        if (!batch_.old || size != layout.share * *batch_.old) {
            return is_built_in;
        }
        repairs_.scale(node, *route.target);
        return {};
    }

    Batch batch_;
    Layouts layouts_;
    std::unordered_set<const ir::Value*> sizes_;
    Repairs& repairs_;
};

}  // namespace onnxio::detail::batching
