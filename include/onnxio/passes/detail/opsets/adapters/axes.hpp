#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "onnxio/passes/detail/opsets/body.hpp"

// Axes and indices that are negative, or known only when the model runs.
namespace onnxio::detail::opsets {

inline bool has_negative(const Ints& numbers) {
    return std::any_of(numbers.begin(), numbers.end(), [](std::int64_t number) { return number < 0; });
}

inline void count_axis_from_front(Step& step) {
    if (const std::int64_t axis = step.integer("axis"); axis < 0) {
        step.set(make_attribute("axis", step.from_front(axis)));
    }
}

/// It also sorts those of `Squeeze`, whose first version gets a wrong shape from the reference otherwise.
inline void count_axes_from_front(Step& step) {
    Ints axes = step.integers("axes");
    const bool needs_order = step.node.op_type() == "Squeeze";
    if (!has_negative(axes) && (!needs_order || std::is_sorted(axes.begin(), axes.end()))) {
        return;
    }
    const std::int64_t extra = step.node.op_type() == "Unsqueeze" ? std::ssize(axes) : 0;
    for (std::int64_t& axis : axes) {
        axis = axis < 0 ? step.from_front(axis, extra) : axis;
    }
    if (needs_order) {
        std::sort(axes.begin(), axes.end());
    }
    if (const std::optional<std::size_t> position = step.to.input_position("axes")) {
        step.set_input(
            *position,
            step.constant(try_make_tensor("", step.type(*position), {std::ssize(axes)}, axes), "axes"));
    } else {
        step.set(make_attribute("axes", std::move(axes)));
    }
}

/// Sorted results are one of the orders that `sorted = 0` allows.
inline void top_k_before_11(Step& step) {
    count_axis_from_front(step);
    step.drop("sorted");
}

inline bool is_nonnegative(const ir::Value& indices) {
    if (const TensorProto* tensor = indices.constant()) {
        const Result<Ints> numbers = try_to_vector<std::int64_t>(*tensor);
        return numbers && !has_negative(*numbers);
    }
    const auto& elements = indices.info().elements;
    return !elements.empty() && std::all_of(elements.begin(), elements.end(), [](const auto& element) {
        const Dim* index = std::get_if<Dim>(&element);
        return index != nullptr && index->is_nonnegative();
    });
}

/// Adds `Size` to the negative ones of `Indices`. Old opsets compare only floats, which keep the sign.
inline constexpr std::string_view indices_from_front = R"(
    Real = Cast <to = 1> (Indices)
    IsNegative = Less (Real, "0")
    Turns = CastLike (IsNegative, Indices)
    Size = CastLike (Size, Indices)
    Shift = Mul (Turns, Size)
    Indices = Add (Indices, Shift)
)";

inline void count_indices_from_front(Step& step) {
    count_axis_from_front(step);
    if (!is_nonnegative(*step.input(1))) {
        const std::int64_t axis = step.integer("axis");
        Body body(step, "Data Indices");
        body.with("axis", axis < 0 ? step.from_front(axis) : axis);
        body.add("Sizes = Shape (Data)  Size = Gather (Sizes, axis)")
            .add(indices_from_front)
            .feed("Data Indices");
    }
}

inline void one_hot_before_11(Step& step) {
    if (const std::int64_t axis = step.integer("axis"); axis < -1) {
        step.set(make_attribute("axis", step.from_front(axis, 1)));
    }
    if (!is_nonnegative(*step.input(0))) {
        Body body(step, "Indices Depth");
        body.add("Indices = Cast <to = 7> (Indices)  Size = Reshape (Depth, \"[]\")")
            .add(indices_from_front)
            .feed("Indices");
    }
}

/// Each index gets the position in the batch as its first coordinates.
inline void gather_without_batch(Step& step) {
    const std::int64_t batch = step.integer("batch_dims");
    if (batch == 0 || !step.require(batch > 0 && batch < step.rank(1), "its 'batch_dims' do not fit it")) {
        return;
    }
    Body body(step, "X Indices");
    body.add(
        R"(Sizes = Shape (Indices)  Front = Shape <end = -1> (Indices)  Column = Concat <axis = 0> (Front, "[1]"))");
    for (std::int64_t axis = batch; axis-- > 0;) {
        body.with("axis", axis).with("later", counting(1, step.rank(1) - axis)).add(R"(
            Size = Gather (Sizes, axis)
            Place = Range ("0", Size, "1")
            Place = Unsqueeze (Place, later)
            Place = Expand (Place, Column)
            Indices = Concat <axis = -1> (Place, Indices)
        )");
    }
    step.drop("batch_dims");
    body.feed("X Indices");
}

inline bool has_unknown_axes(const Step& step) {
    return step.input(1) != nullptr && !step.known(1);
}

/// Starts a body in which `Listed` has a 1 for each of `rank` axes that is among `Axes`, and `Others` for the
/// rest.
inline Body with_listed_axes(Step& step, std::int64_t rank) {
    step.require(step.shape(1).count().number().value_or(0) > 0, "the number of its axes is not known");
    Body body(step, "X Axes");
    body.with("rank", rank).with("all", counting(0, rank)).add(R"(
        Axes = Add (Axes, rank)
        Axes = Mod (Axes, rank)
        Axes = Reshape (Axes, "[-1, 1]")
        Matches = Equal (Axes, all)
        Matches = Cast <to = 7> (Matches)
        Listed = ReduceSum <keepdims = 0> (Matches, "[0]")
        Others = Sub ("1", Listed)
        IsListed = Cast <to = 9> (Listed)
        IsOther = Not (IsListed)
        Sizes = Shape (X)
    )");
    return body;
}

inline void squeeze_before_13(Step& step) {
    if (has_unknown_axes(step)) {
        with_listed_axes(step, step.rank())
            .add("Sizes = Compress (Sizes, IsOther)  Y = Reshape <allowzero = 1> (X, Sizes)")
            .replace("Y");
    }
}

inline void unsqueeze_before_13(Step& step) {
    if (has_unknown_axes(step)) {
        const std::int64_t count = (std::min)(step.shape(1).count().number().value_or(0), Shape::max_rank);
        with_listed_axes(step, step.rank() + count)
            .add(R"(
            Places = CumSum (Others, "0")
            Places = Mul (Places, Others)
            Sizes = Concat <axis = 0> ("[1]", Sizes)
            Sizes = Gather (Sizes, Places)
            Y = Reshape <allowzero = 1> (X, Sizes)
        )")
            .replace("Y");
    }
}

/// Each dimension becomes a pair, of which the second has its size if it is to be reduced and the first if
/// not.
inline void reduce_along_unknown_axes(Step& step) {
    const std::int64_t rank = step.rank();
    Ints order;
    Ints seconds;
    for (std::int64_t axis = 0; axis < rank; ++axis) {
        order.insert(order.end(), {axis, rank + axis});
        seconds.push_back(2 * axis + 1);
    }
    const bool keeps_dims = step.integer("keepdims") != 0;
    Body body = with_listed_axes(step, rank);
    body.with("order", order).with("seconds", seconds).add(R"(
        Kept = Where (IsListed, "1", Sizes)
        Reduced = Where (IsListed, Sizes, "1")
        Pairs = Concat <axis = 0> (Kept, Reduced)
        Pairs = Gather (Pairs, order)
        Y = Reshape <allowzero = 1> (X, Pairs)
        Y = Self <keepdims = 0> (Y, seconds)
    )");
    body.add_if(!keeps_dims, "Kept = Compress (Kept, IsOther)  Y = Reshape <allowzero = 1> (Y, Kept)")
        .replace("Y");
}

/// Along no axis, a reduction still does what it does before and after summing.
inline void reduce_along_nothing(Step& step) {
    const std::string_view op_type = step.node.op_type();
    Body(step, "X")
        .add_if(is_listed(op_type, "ReduceL1 ReduceL2"), "X = Abs (X)")
        .add_if(op_type == "ReduceSumSquare", "X = Mul (X, X)")
        .add_if(op_type == "ReduceLogSum", "X = Log (X)")
        .replace("X");
}

inline void reduce_with_axes_attribute(Step& step) {
    if (has_unknown_axes(step)) {
        reduce_along_unknown_axes(step);
    } else if (step.integers("axes").empty() && step.integer("noop_with_empty_axes") != 0) {
        reduce_along_nothing(step);
    } else {
        step.drop("noop_with_empty_axes");
    }
}

inline void select_first_index(Step& step) {
    if (step.integer("select_last_index") != 0) {
        Body(step, "X")
            .with("axes", Ints{step.integer("axis")})
            .add(R"(
            Reversed = Slice (X, "[-1]", "[-9223372036854775807]", axes, "[-1]")
            Index = Self <select_last_index = 0> (Reversed)
            Sizes = Shape (X)
            Size = Gather (Sizes, axis)
            Last = Sub (Size, "1")
            Index = Sub (Last, Index)
        )")
            .replace("Index");
    }
}

inline constexpr std::string_view later_reductions =
    "ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd "
    "ReduceSumSquare";

inline constexpr Adapter axis_adapters[] = {
    {"ArgMax ArgMin Compress Concat Flatten Hardmax LogSoftmax Softmax Split", 11, nullptr,
     count_axis_from_front},
    {"TopK", 11, nullptr, top_k_before_11},
    {"ReduceSum Slice Squeeze Unsqueeze", 11, nullptr, count_axes_from_front},
    {later_reductions, 11, nullptr, count_axes_from_front},
    {"Gather ScatterElements", 11, nullptr, count_indices_from_front},
    {"OneHot", 11, nullptr, one_hot_before_11},
    {"GatherND", 12, nullptr, gather_without_batch},
    {"ArgMax ArgMin", 12, nullptr, select_first_index},
    {"Squeeze", 13, nullptr, squeeze_before_13},
    {"Unsqueeze", 13, nullptr, unsqueeze_before_13},
    {"ReduceSum", 13, nullptr, reduce_with_axes_attribute},
    {later_reductions, 18, nullptr, reduce_with_axes_attribute},
};

}  // namespace onnxio::detail::opsets
