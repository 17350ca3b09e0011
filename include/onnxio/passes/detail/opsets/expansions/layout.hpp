#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "onnxio/graph/make.hpp"
#include "onnxio/passes/detail/opsets/widening.hpp"

// Operators that make, mask, cut or go through tensors.
namespace onnxio::detail::opsets {

inline void expand_trilu(Step& step) {
    Body body(step, "X K");
    body.add(R"(
        Sizes = Shape (X)
        Rows = Gather (Sizes, "-2")
        Row = Range ("0", Rows, "1")
        Diagonal = Unsqueeze (Row, "[1]")
        Columns = Gather (Sizes, "-1")
        Column = Range ("0", Columns, "1")
    )");
    body.add_if(body["K"] != nullptr, "Diagonal = Add (Diagonal, K)");
    body.add(step.integer("upper") != 0 ? "IsCut = Less (Column, Diagonal)"
                                        : "IsCut = Greater (Column, Diagonal)");
    body.add(step.type() == TensorProto::BOOL ? "Stays = Not (IsCut)  Y = And (X, Stays)"
                                              : R"(Y = Where (IsCut, "0", X))");
    body.replace("Y");
}

inline void expand_center_crop_pad(Step& step) {
    Body body(step, "X Wanted");
    body.with("axes", step.has("axes") ? step.integers("axes") : counting(0, step.rank())).add(R"(
        Wanted = Cast <to = 7> (Wanted)
        Sizes = Shape (X)
        Sizes = Gather (Sizes, axes)
        Larger = Max (Sizes, Wanted)
        Missing = Sub (Larger, Sizes)
        Before = Div (Missing, "2")
        After = Sub (Missing, Before)
        Pads = Concat <axis = 0> (Before, After)
        Y = Pad (X, Pads, "", axes)
        Spare = Sub (Larger, Wanted)
        Starts = Div (Spare, "2")
        Ends = Add (Starts, Wanted)
        Y = Slice (Y, Starts, Ends, axes)
    )");
    body.replace("Y");
}

/// The positions of as many ones as the range has elements. Runtimes have `Ceil` only for float, so it gets
/// just the fraction of their count, which a float of the whole quotient could lose.
inline void expand_range(Step& step) {
    Body body(step, "Start Limit Delta");
    body.add(R"(
        Span = Sub (Limit, Start)
        Span = Cast <to = 11> (Span)
        Stride = Cast <to = 11> (Delta)
        Count = Div (Span, Stride)
        Whole = Cast <to = 7> (Count)
        Whole = Cast <to = 11> (Whole)
        Rest = Sub (Count, Whole)
        Rest = Cast <to = 1> (Rest)
        Rest = Ceil (Rest)
        Whole = Cast <to = 1> (Whole)
        Count = Add (Whole, Rest)
        Count = Relu (Count)
        Count = Cast <to = 7> (Count)
        Count = Reshape (Count, "[1]")
        Ones = Expand ("1.0", Count)
        Places = NonZero (Ones)
        Places = Squeeze (Places, "[0]")
        Places = CastLike (Places, Start)
        Offsets = Mul (Places, Delta)
        Y = Add (Offsets, Start)
    )");
    step.assumption = "no range has more than 16,777,216 elements, since Range needs opset 11";
    body.replace("Y");
}

inline void expand_constant_of_shape(Step& step) {
    const TensorProto zero{.data_type = TensorProto::FLOAT, .float_data = {0}};
    Result<TensorProto> value = try_get_attribute<TensorProto>(step.node.proto(), "value", zero);
    if (value) {
        value->dims.clear();
    }
    Body(step, "Sizes")
        .let("Value", step.constant(std::move(value), "value"))
        .add("Y = Expand (Value, Sizes)")
        .replace("Y");
}

/// Repeats the dimensions of size 1.
inline void expand_by_tiles(Step& step) {
    const std::int64_t count = step.shape(1).count().number().value_or(-1);
    if (!step.require(count >= 0 && count <= Shape::max_rank, "the rank of its result is not known")) {
        return;
    }
    const std::int64_t rank = step.rank();
    Body body(step, "X Wanted");
    body.with("front", counting(0, count - rank)).add_if(count > rank, "X = Unsqueeze (X, front)");
    body.with("ones", Ints(static_cast<std::size_t>((std::max)(rank, count) - count), 1));
    body.add_if(rank > count, "Wanted = Concat <axis = 0> (ones, Wanted)").add_if(rank + count > 0, R"(
        Sizes = Shape (X)
        IsOne = Equal (Sizes, "1")
        IsOne = Cast <to = 7> (IsOne)
        Copies = Sub (Wanted, "1")
        Copies = Mul (Copies, IsOne)
        Repeats = Add (Copies, "1")
        X = Tile (X, Repeats)
    )");
    body.replace("X");
}

/// Each point of an even grid from -1 to 1 is multiplied by the matrix.
inline void expand_affine_grid(Step& step) {
    const std::int64_t count =
        step.shape(1)[0].number().value_or(step.shape()[1].number().value_or(0) + 2) - 2;
    if (!step.require(count == 2 || count == 3, "the rank of its grid is not known")) {
        return;
    }
    Body body(step, "Theta Sizes");
    body.with("count", count).with("spread", counting(1, count + 1));
    body.add("Theta = Unsqueeze (Theta, spread)  Y = Gather <axis = -1> (Theta, count)");
    for (std::int64_t i = 0; i < count; ++i) {
        body.with("column", i).with("dimension", count + 1 - i).with("later", counting(1, i + 2));
        body.add(
            R"(Size = Gather (Sizes, dimension)  Size = CastLike (Size, Theta)  Place = Range ("0", Size, "1"))");
        body.add(step.integer("align_corners") != 0 ? R"(Size = Sub (Size, "1")  Size = Max (Size, "1"))"
                                                    : R"(Place = Add (Place, "0.5"))");
        body.add(R"(
            Pitch = Div ("2", Size)
            Place = Mul (Place, Pitch)
            Place = Sub (Place, "1")
            Place = Unsqueeze (Place, later)
            Factor = Gather <axis = -1> (Theta, column)
            Term = Mul (Factor, Place)
            Y = Add (Y, Term)
        )");
    }
    body.replace("Y");
}

/// The node becomes a `Loop` in place, since a subgraph cannot move to another node.
inline void expand_sequence_map(Step& step) {
    ir::Graph& graph = step.graph;
    ir::Block* loop = step.node.subgraph("body");
    if (!step.require(loop != nullptr && loop->inputs().size() == step.inputs.size(),
                      "its body does not fit it")) {
        return;
    }
    const std::vector<ir::Value*> items = loop->inputs();
    const std::vector<ir::Value*> results = loop->outputs();
    const std::vector<ops::ValueType> given_types = value_types_of(step.inputs);
    const std::vector<ops::ValueType> result_types = value_types_of(results);
    for (const std::vector<ops::ValueType>* types : {&given_types, &result_types}) {
        for (const ops::ValueType type : *types) {
            step.require(type.is_known(), "the type of a sequence is not known");
        }
    }
    if (step.is_refused()) {
        return;
    }
    const auto add = [&](ir::Node& before, NodeProto proto, std::vector<ir::Value*> inputs) {
        return step.added.emplace_back(&graph.insert(before, std::move(proto), std::move(inputs)))->output();
    };
    ir::Value& position =
        graph.add_input(*loop, make_tensor_value_info(step.name_for("position"), TensorProto::INT64, {}));
    ir::Value& goes_on =
        graph.add_input(*loop, make_tensor_value_info(step.name_for("goes_on"), TensorProto::BOOL, {}));
    std::vector<ir::Value*> inputs{
        add(step.node, {.op_type = "SequenceLength"}, {step.input(0)}),
        step.constant(try_make_tensor("", TensorProto::BOOL, {}, Ints{1}), "true")};
    std::vector<ir::Value*> outputs{add(loop->exit(), {.op_type = "Identity"}, {&goes_on})};
    for (std::size_t i = 0; i < results.size(); ++i) {
        const DataType type = result_types[i].element;
        const TypeProto sequence{.value = TypeProto::Sequence{.elem_type = make_tensor_type(type)}};
        ir::Value& so_far = graph.add_input(*loop, {.name = step.name_for("so_far"), .type = sequence});
        inputs.push_back(add(
            step.node,
            {.op_type = "SequenceEmpty", .attribute = {make_attribute("dtype", std::int64_t{type})}}, {}));
        outputs.push_back(add(loop->exit(), {.op_type = "SequenceInsert"}, {&so_far, results[i]}));
        graph.declare(*outputs.back(), sequence);
    }
    graph.declare(*outputs.front(), make_tensor_type(TensorProto::BOOL, {}));
    graph.set_outputs(*loop, outputs);
    for (std::size_t i = 0; i < items.size(); ++i) {
        const bool is_sequence = given_types[i].container == ops::Container::sequence;
        graph.replace_uses(*items[i], is_sequence ? *add(*loop->nodes().front(), {.op_type = "SequenceAt"},
                                                         {step.input(i), &position})
                                                  : *step.input(i));
        graph.remove(*items[i]);
    }
    graph.edit(step.node, 16).op_type = "Loop";
    graph.set_inputs(step.node, std::move(inputs));
    step.added.push_back(&step.node);
    step.is_replaced = true;
}

inline constexpr Expansion layout_expansions[] = {
    {"Trilu", expand_trilu},
    {"CenterCropPad", expand_center_crop_pad},
    {"Range", expand_range},
    {"ConstantOfShape", expand_constant_of_shape},
    {"Expand", expand_by_tiles},
    {"AffineGrid", expand_affine_grid},
    {"SequenceMap", expand_sequence_map},
};

}  // namespace onnxio::detail::opsets
