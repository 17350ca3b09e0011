#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "onnxio/graph/lookup.hpp"
#include "onnxio/passes/detail/opsets/body.hpp"

// Operators that make, rearrange or cut tensors.
namespace onnxio::detail::opsets {

/// For `value_int` and its kin before opset 12, and for `sparse_value` before 11.
inline void constant_as_tensor(Step& step) {
    for (const AttributeProto& given : step.node.proto().attribute) {
        if (step.to.attribute(given.name) == nullptr && step.from.attribute(given.name) != nullptr) {
            std::optional<TensorProto> tensor = constant_value(step.node.proto());
            if (step.require(tensor.has_value(), "its value cannot be made a dense tensor")) {
                step.drop(given.name);
                step.set(make_attribute("value", *std::move(tensor)));
            }
        }
    }
}

/// Before opset 9, only an initializer can hold anything but floats.
inline void constant_as_initializer(Step& step) {
    const TensorProto* tensor = step.node.output() != nullptr ? step.node.output()->constant() : nullptr;
    if (tensor != nullptr && !step.to.types(step.to.outputs[0]).contains(tensor->data_type)) {
        Body(step, "").let("Value", step.constant(*tensor, "value")).replace("Value");
    }
}

/// Without `allowzero`, an entry of 0 copies the input's size. That is the same where the entry is that size,
/// or is not 0. None can be 0 unless the input is empty.
inline void reshape_without_allowzero(Step& step) {
    if (step.integer("allowzero") == 0) {
        return;
    }
    step.drop("allowzero");
    const Shape input = step.shape();
    const auto& entries = step.input(1)->info().elements;
    bool is_proved = !entries.empty() || step.shape(1).count() == 0;
    bool is_empty = input.count() == 0;
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const Dim* entry = std::get_if<Dim>(&entries[i]);
        const bool is_harmless =
            entry != nullptr && (are_equal(*entry, input[static_cast<std::int64_t>(i)]) ||
                                 entry->is_negative() || (*entry - 1).is_nonnegative());
        is_proved = is_proved && is_harmless;
        is_empty = is_empty || (entry != nullptr && *entry == 0);
    }
    if (!is_proved && step.require(!is_empty, "reshaping to a size of zero needs opset 14") &&
        !input.count().is_number()) {
        step.assumption = "no dynamic size is zero, since 'allowzero' needs opset 14";
    }
}

inline void slice_whole_shape(Step& step) {
    if (step.integer("start") != 0 || step.has("end")) {
        Body(step, "X")
            .with("starts", Ints{step.integer("start")})
            .with("ends", Ints{step.has("end") ? step.integer("end") : max_of<std::int64_t>})
            .add("Sizes = Shape (X)  Sizes = Slice (Sizes, starts, ends)")
            .replace("Sizes");
    }
}

inline void slice_without_steps(Step& step) {
    const Ints steps = step.integers("steps");
    step.require(std::count(steps.begin(), steps.end(), 1) == std::ssize(steps), "its steps need opset 10");
    step.set_input(4, nullptr);
}

inline void top_k_with_input(Step& step) {
    step.set_input(1,
                   step.constant(try_make_tensor("", TensorProto::INT64, {1}, Ints{step.integer("k")}), "k"));
    step.drop("k");
}

/// Version 1 repeats along one axis.
inline void tile_with_repeats(Step& step) {
    Ints repeats(static_cast<std::size_t>(step.rank()), 1);
    const std::int64_t axis = step.from_front(step.integer("axis"));
    if (!step.is_refused()) {
        repeats[static_cast<std::size_t>(axis)] = step.integer("tiles");
        Body(step, "X").with("repeats", repeats).add("Y = Tile (X, repeats)").replace("Y");
    }
}

inline void split_with_count(Step& step) {
    if (step.input(1) == nullptr) {
        step.set(make_attribute("num_outputs", std::ssize(step.node.outputs())));
    }
}

/// One `Slice` for each output. `next_size` gives its `Size`, from its `position`.
inline void split_by_slices(Step& step, Body& body, std::string_view next_size) {
    std::vector<std::string> parts;
    body.with("axes", Ints{step.integer("axis")}).add(R"(End = Identity ("[0]"))");
    for (std::int64_t i = 0; i < std::ssize(step.node.outputs()); ++i) {
        body.let("Start", body["End"])
            .with("position", Ints{i})
            .add(next_size)
            .add("End = Add (Start, Size)");
        body.add(concat(parts.emplace_back(concat("Part", i)), " = Slice (X, Start, End, axes)"));
    }
    body.replace(join(parts, " "));
}

inline void split_without_count(Step& step) {
    step.drop("num_outputs");
    const std::int64_t count = std::ssize(step.node.outputs());
    const Dim size = step.shape()[step.integer("axis")];
    if (step.input(1) != nullptr || count < 2 || size % count == 0) {
        return;
    }
    if (const std::optional<std::int64_t> most = divide_up(size, count).number()) {
        Ints sizes;
        for (std::int64_t left = *size.number(); std::ssize(sizes) < count; left -= sizes.back()) {
            sizes.push_back((std::min)(*most, left));
        }
        step.set_input(1, step.constant(try_make_tensor("", TensorProto::INT64, {count}, sizes), "split"));
        return;
    }
    Body body(step, "X");
    body.with("count", count).with("spare", count - 1).with("axes", Ints{step.integer("axis")}).add(R"(
        Sizes = Shape (X)
        Size = Gather (Sizes, axes)
        Size = Add (Size, spare)
        Size = Div (Size, count)
    )");
    split_by_slices(step, body, "");
}

inline void split_with_attribute(Step& step) {
    if (step.input(1) != nullptr && !step.known(1)) {
        Body body(step, "X Sizes");
        split_by_slices(step, body, "Size = Gather (Sizes, position)");
    }
}

/// For each axis of the first input, its position among `axes`, or else `otherwise`.
inline Ints places_among(Step& step, const Ints& axes, std::int64_t otherwise) {
    Ints places(static_cast<std::size_t>(step.rank()), otherwise);
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const auto axis = static_cast<std::size_t>(step.from_front(axes[i]));
        if (!step.is_refused()) {
            places[axis] = static_cast<std::int64_t>(i);
        }
    }
    return places;
}

/// The same for a list of all starts and then all ends, which is followed by one start and one end for the
/// other axes.
inline Ints places_of_bounds(Step& step, const Ints& axes) {
    const std::int64_t count = std::ssize(axes);
    Ints places = places_among(step, axes, 2 * count);
    for (const std::int64_t start : Ints(places)) {
        places.push_back(start < count ? start + count : start + 1);
    }
    return places;
}

inline void pad_all_axes(Step& step) {
    if (step.input(3) == nullptr) {
        return;
    }
    Body body(step, "X Pads Value Axes");
    if (step.known(3)) {
        body.with("places", places_of_bounds(step, step.integers("axes")));
        body.add(R"(Pads = Concat <axis = 0> (Pads, "[0, 0]")  Pads = Gather (Pads, places))");
    } else {
        body.with("rank", step.rank()).with("zeros", Ints(2 * static_cast<std::size_t>(step.rank()))).add(R"(
            Axes = Cast <to = 7> (Axes)
            Axes = Add (Axes, rank)
            Starts = Mod (Axes, rank)
            Ends = Add (Starts, rank)
            Places = Concat <axis = 0> (Starts, Ends)
            Pads = ScatterElements (zeros, Places, Pads)
        )");
    }
    body.feed("X Pads Value _");
}

inline void depth_to_space_without_mode(Step& step) {
    if (step.word("mode") == "CRD") {
        const std::int64_t size = step.integer("blocksize");
        Body(step, "X")
            .with("blocks", Ints{-1, size, size})
            .add(R"(
            Batch = Shape <end = 1> (X)
            Image = Shape <start = 2> (X)
            Parted = Concat <axis = 0> (Batch, blocks, Image)
            Y = Reshape (X, Parted)
            Y = Transpose <perm = [0, 1, 4, 2, 5, 3]> (Y)
            Image = Mul (Image, blocksize)
            Sizes = Concat <axis = 0> (Batch, "[-1]", Image)
            Y = Reshape (Y, Sizes)
        )")
            .replace("Y");
    }
}

inline constexpr Adapter layout_adapters[] = {
    {"Tile", 6, tile_with_repeats, nullptr},
    {"Constant", 9, nullptr, constant_as_initializer},
    {"Slice", 10, nullptr, slice_without_steps},
    {"TopK", 10, top_k_with_input, nullptr},
    {"Constant", 11, nullptr, constant_as_tensor},
    {"DepthToSpace", 11, nullptr, depth_to_space_without_mode},
    {"Constant", 12, nullptr, constant_as_tensor},
    {"Split", 13, nullptr, split_with_attribute},
    {"Reshape", 14, nullptr, reshape_without_allowzero},
    {"Shape", 15, nullptr, slice_whole_shape},
    {"Pad", 18, nullptr, pad_all_axes},
    {"Split", 18, split_with_count, split_without_count},
};

}  // namespace onnxio::detail::opsets
