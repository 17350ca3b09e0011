#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "onnxio/graph/lookup.hpp"
#include "onnxio/passes/detail/cost/site.hpp"

// How often a node runs its body.
namespace onnxio::detail::costs {

/// A loop runs as often as its limit says, if its condition is proved to stay true.
inline Dim loop_repeats(const Site& at, const GraphProto& body, const InferredValues& values) {
    const Dim limit = scalar_of(at.input(0));
    const Dim starts = at.has_input(1) ? scalar_of(at.input(1)) : Dim(1);
    if (starts == 0 || limit == 0) {
        return 0;
    }
    const bool goes_on = !body.output.empty() && scalar_of(values.in(body, body.output.front().name)) == 1;
    return starts == 1 && goes_on && is_told(limit) ? maximum(limit, 0) : Dim();
}

/// In opset 8, the first input is the lengths, and the others have a batch before the scanned axis.
inline Dim scan_repeats(const Site& at, std::int64_t opset) {
    const std::int64_t scanned = at.attribute("num_scan_inputs").i.value();
    if (scanned < 1 || std::cmp_greater(scanned, at.node.input.size())) {
        return {};
    }
    const Shape& first = at.shape(at.node.input.size() - static_cast<std::size_t>(scanned));
    if (opset < 9) {
        return at.has_input(0) ? Dim() : first.first(2).count();
    }
    const std::vector<std::int64_t>& axes = at.attribute("scan_input_axes").ints;
    return first[axes.empty() ? 0 : axes.front()];
}

/// For any operator but `If`.
inline Dim repeats(const Site& at, const GraphProto& body, const InferredValues& values, std::int64_t opset) {
    if (is_op(at.node, "Loop")) {
        return loop_repeats(at, body, values);
    }
    if (is_op(at.node, "SequenceMap")) {
        return at.shape(0)[0];
    }
    return is_op(at.node, "Scan") ? scan_repeats(at, opset) : Dim();
}

}  // namespace onnxio::detail::costs
