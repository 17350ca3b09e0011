#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/eval/detail/resample.hpp"
#include "onnxio/passes/detail/simplify/session.hpp"

// The pass that moves a `Pad` into the `pads` of the convolution or pool after it.
namespace onnxio::detail::simplifying {

/// A list that the node may omit, which then is empty.
inline std::optional<Dims> optional_list(const Node& node, std::string_view name) {
    return node.view().has(name) ? list_of(node, name) : Dims();
}

inline bool has_word(const Node& node, std::string_view name, std::string_view word) {
    const Result<std::string> value = node.view().try_get<std::string>(name);
    return value && *value == word;
}

/// Whether they are amounts that can be added up.
inline bool are_paddings(const Dims& pads) noexcept {
    return std::all_of(pads.begin(), pads.end(),
                       [](std::int64_t pad) { return pad >= 0 && pad <= max_of<std::int32_t>; });
}

/// What a `Pad` adds around the axes after the batch and the channels, if it does nothing else.
inline std::optional<Dims> spatial_pads(const Node& pad) {
    const std::optional<Dims> listed = list_of(pad, "pads");
    const std::optional<Dims> axes = optional_list(pad, "axes");
    if (!listed || !axes) {
        return std::nullopt;
    }
    const auto rank =
        axes->empty() ? listed->size() / 2 : static_cast<std::size_t>(pad.input(0)->shape().size());
    const std::optional<Dims> all = eval::pads_of_all_axes(listed, axes, rank);
    if (!all || rank < 3 || !are_paddings(*all)) {
        return std::nullopt;
    }
    Dims spatial;
    for (std::size_t i = 0; i < all->size(); ++i) {
        if (i % rank >= 2) {
            spatial.push_back((*all)[i]);
        } else if ((*all)[i] != 0) {
            return std::nullopt;
        }
    }
    return spatial;
}

/// The number that a `Pad` fills with, if it has one.
inline std::optional<double> filling_of(Session& session, const Node& pad) {
    if (!has_word(pad, "mode", "constant")) {
        return std::nullopt;
    }
    if (pad.input(2) != nullptr) {
        const std::optional<Array> value = session.array_of(pad.input(2));
        return value && value->size() == 1 ? std::optional((*value)[0].real) : std::nullopt;
    }
    const AttributeProto* value = find_attribute(pad.proto(), "value");
    return value != nullptr ? static_cast<double>(value->f.value()) : 0;
}

/// `MaxPool` ignores its own padding, so the filling must be one that never beats an element.
inline bool never_wins(double filling, const Node& pad) {
    const Node* source = pad.input(0)->producer();
    const bool is_rectified = source != nullptr && source->is("Relu");
    return filling == -std::numeric_limits<double>::infinity() || (is_rectified && filling <= 0);
}

/// Whether every window of a pool with these pads has an element of the input, and none reaches past them.
inline bool keeps_windows(const Node& pool, const Dims& pads) {
    const Dims kernel = list_of(pool, "kernel_shape").value_or(Dims());
    const Dims dilations = optional_list(pool, "dilations").value_or(Dims{0});
    bool keeps = pads.size() == 2 * kernel.size() &&
                 (!pool.view().has("ceil_mode") || integer_of(pool, "ceil_mode") == 0) &&
                 std::all_of(dilations.begin(), dilations.end(), [](std::int64_t step) { return step == 1; });
    for (std::size_t i = 0; keeps && i < pads.size(); ++i) {
        keeps = pads[i] < kernel[i % kernel.size()];
    }
    return keeps;
}

inline Rewritten fuse_pad(Session& session, Node& node) {
    Node* pad = producer_of(node, 0);
    if (pad == nullptr || !pad->is("Pad") || pad->opset() < 2 || !is_simple(*pad, 4) || !is_simple(node, 3) ||
        !can_gain_readers(*pad->input(0))) {
        return std::nullopt;
    }
    const std::optional<double> filling = filling_of(session, *pad);
    std::optional<Dims> pads = spatial_pads(*pad);
    const std::optional<Dims> own = optional_list(node, "pads");
    if (!filling || !pads || !own || !are_paddings(*own) ||
        (node.is("MaxPool") ? !never_wins(*filling, *pad) : *filling != 0)) {
        return std::nullopt;
    }
    const bool has_none =
        std::all_of(own->begin(), own->end(), [](std::int64_t amount) { return amount == 0; });
    const bool is_explicit =
        has_word(node, "auto_pad", "NOTSET") || (has_none && has_word(node, "auto_pad", "VALID"));
    if (!is_explicit || (!own->empty() && own->size() != pads->size())) {
        return std::nullopt;
    }
    for (std::size_t i = 0; i < own->size(); ++i) {
        (*pads)[i] += (*own)[i];
    }
    if (!node.is("Conv") && !keeps_windows(node, *pads)) {
        return std::nullopt;
    }

    NodeProto fused = node.proto();
    if (node.is("AveragePool")) {
        // The zeros of the `Pad` count in the average, and a pool cannot count only some of its padding.
        if (node.opset() < 7 || (!has_none && integer_of(node, "count_include_pad") != 1)) {
            return std::nullopt;
        }
        set_attribute(fused, make_attribute("count_include_pad", 1));
    }
    std::erase_if(fused.attribute,
                  [](const AttributeProto& attribute) { return attribute.name == "auto_pad"; });
    set_attribute(fused, make_attribute("pads", *pads));
    std::vector<Value*> inputs = node.inputs();
    inputs[0] = pad->input(0);
    Patch patch(node);
    patch.replace_node(node, std::move(fused), std::move(inputs));
    return patch.remove(*pad);
}

}  // namespace onnxio::detail::simplifying
