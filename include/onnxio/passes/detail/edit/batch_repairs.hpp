#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/graph/make.hpp"
#include "onnxio/ir/graph.hpp"
#include "onnxio/passes/detail/edit/batch_routes.hpp"
#include "onnxio/tensor/make_tensor.hpp"

namespace onnxio::detail::batching {

inline TensorProto list_tensor(const Integers& numbers) {
    return make_tensor("", {std::ssize(numbers)}, numbers);
}

/// A constant cut down to the first of `parts` equal parts along an axis; nothing if they differ.
inline std::optional<TensorProto> repeated_part(const TensorProto& tensor, std::int64_t axis,
                                                std::int64_t parts) {
    const std::optional<std::int64_t> runs = (Shape::of(tensor.dims).first(axis).count() * parts).number();
    const std::string_view bytes = tensor.raw_data.view();
    if (!runs || *runs <= 0 || bytes.empty() || std::ssize(bytes) % *runs != 0 ||
        bit_width(tensor.data_type) < 8) {
        return {};
    }
    const auto length = static_cast<std::size_t>(std::ssize(bytes) / *runs);
    std::string kept;
    for (std::int64_t run = 0; run < *runs; ++run) {
        const std::string_view part = bytes.substr(static_cast<std::size_t>(run) * length, length);
        if (run % parts == 0) {
            kept += part;
        } else if (!kept.ends_with(part)) {
            return {};
        }
    }
    TensorProto part{
        .dims = tensor.dims, .data_type = tensor.data_type, .raw_data = Bytes::adopt(std::move(kept))};
    part.dims[static_cast<std::size_t>(axis)] /= parts;
    return part;
}

/// Makes nodes follow the batch. Each repair leaves a node's results at the old size as they were.
class Repairs {
public:
    /// `source` is an input of the model, with the batch on its first axis.
    Repairs(ir::Graph& graph, Batch batch, ir::Value& source)
        : graph_(graph), batch_(std::move(batch)), source_(source) {}

    /// Gives a `Reshape` a constant target, where 0 and one -1 can say all that is not a number.
    bool retarget(ir::Node& node, const Shape& wanted) {
        Integers target;
        for (std::int64_t axis = 0; axis < wanted.size(); ++axis) {
            const bool is_copy = wanted[axis] == node.input(0)->shape()[axis];
            target.push_back(wanted[axis].number().value_or(is_copy ? 0 : -1));
        }
        if (std::count(target.begin(), target.end(), -1) > 1 || wanted.count() == 0) {
            return false;
        }
        std::erase_if(graph_.edit(node).attribute,
                      [](const AttributeProto& attribute) { return attribute.name == "allowzero"; });
        reshapes_.push_back(&node);
        set_target(node, target);
        return true;
    }

    /// Makes one entry in a list of sizes grow with the batch.
    void scale(ir::Node& node, Entry target) {
        ir::Value& list = *node.input(target.input);
        const std::int64_t length = std::ssize(elements_of(&list));
        ir::Patch patch(node);
        ir::Value* scaled = &patch.add("Mul", {&list, &factors(patch, length, target.axis)});
        if (batch_.old != 1) {
            Integers divisors(static_cast<std::size_t>(length), 1);
            divisors[static_cast<std::size_t>(target.axis)] = *batch_.old;
            scaled = &patch.add("Div", {scaled, &patch.add_constant(list_tensor(divisors))});
        }
        lists_.push_back(scaled);
        commit(std::move(patch), target.input, *scaled);
    }

    /// Gives every sample a copy of an input, if those of the old batch all had the same.
    bool repeat(ir::Node& node, Entry entry) {
        ir::Patch patch(node);
        ir::Value* part = one_sample(patch, *node.input(entry.input), entry.axis);
        if (part == nullptr) {
            return false;
        }
        ir::Value& counts = factors(patch, part->shape().size(), entry.axis);
        ir::Value& copies = patch.add("Tile", {part, &counts});
        lists_.push_back(&counts);
        commit(std::move(patch), entry.input, copies);
        return true;
    }

    /// Makes a `Gather` from one flattened sample pick from each, and gives the new result. Its indices have
    /// the shape `picked`, after a first axis of 1.
    ir::Value& gather_from_each(ir::Node& node, std::int64_t length, const Integers& picked) {
        ir::Patch patch(node);
        ir::Value& samples =
            patch.add("Reshape", {node.input(0), &patch.add_constant(list_tensor({-1, length}))});
        ir::Value& indices = patch.add("Reshape", {node.input(1), &patch.add_constant(list_tensor(picked))});
        ir::Value& result = patch.add("Gather", {&samples, &indices}, {make_attribute("axis", 1)});
        graph_.commit(patch.replace(*node.output(), result));
        return result;
    }

    /// Once the inputs have a fixed batch, turns what the repairs compute into constants.
    void fold() {
        for (ir::Node* node : reshapes_) {
            if (const std::optional<Integers> sizes = numbers_of(node->output()->shape())) {
                set_target(*node, *sizes);
            }
        }
        for (ir::Value* list : lists_) {
            if (std::optional<TensorProto> tensor = list->known()) {
                graph_.replace_uses(*list, graph_.add_constant(list->block(), *std::move(tensor)));
            }
        }
        for (std::size_t i = added_.size(); i-- > 0;) {
            graph_.remove(*added_[i]);
        }
    }

    /// `value` becomes an input of the patch's anchor.
    void commit(ir::Patch patch, std::size_t index, ir::Value& value) {
        ir::Node& node = patch.anchor();
        added_.insert(added_.end(), patch.nodes().begin(), patch.nodes().end());
        graph_.commit(std::move(patch));
        std::vector<ir::Value*> inputs = node.inputs();
        inputs[index] = &value;
        graph_.set_inputs(node, std::move(inputs));
    }

private:
    void set_target(ir::Node& reshape, const Integers& sizes) {
        TensorProto tensor = list_tensor(sizes);
        tensor.name = reshape.output()->name() + "_shape";
        graph_.set_inputs(reshape,
                          {reshape.input(0), &graph_.add_constant(reshape.block(), std::move(tensor))});
    }

    /// A list of ones, with the batch at `place`.
    ir::Value& factors(ir::Patch& patch, std::int64_t length, std::int64_t place) {
        if (size_ == nullptr) {
            size_ = &patch.add("Gather",
                               {&patch.add("Shape", {&source_}), &patch.add_constant(list_tensor({0}))});
        }
        std::vector<ir::Value*> pieces;
        const auto add_ones = [&](std::int64_t count) {
            if (count > 0) {
                pieces.push_back(
                    &patch.add_constant(list_tensor(Integers(static_cast<std::size_t>(count), 1))));
            }
        };
        add_ones(place);
        pieces.push_back(size_);
        add_ones(length - place - 1);
        return patch.add("Concat", std::move(pieces), {make_attribute("axis", 0)});
    }

    /// Null unless the value is the same for each sample of the old batch.
    ir::Value* one_sample(ir::Patch& patch, ir::Value& value, std::int64_t axis) const {
        if (batch_.old == 1) {
            return &value;
        }
        if (const TensorProto* tensor = value.constant()) {
            std::optional<TensorProto> part = repeated_part(*tensor, axis, *batch_.old);
            return part ? &patch.add_constant(*std::move(part)) : nullptr;
        }
        const ir::Node* maker = value.producer();
        ir::Value* part =
            maker != nullptr && (maker->is("Tile") || maker->is("Expand")) ? maker->input(0) : nullptr;
        const Shape wanted = value.shape().with(axis, value.shape()[axis] / *batch_.old);
        return part != nullptr && part->shape() == wanted ? part : nullptr;
    }

    ir::Graph& graph_;
    Batch batch_;
    ir::Value& source_;
    ir::Value* size_ = nullptr;  ///< The batch as a list of one, once a repair has needed it.
    std::vector<ir::Node*> added_;
    std::vector<ir::Node*> reshapes_;
    std::vector<ir::Value*> lists_;
};

}  // namespace onnxio::detail::batching
