#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "onnxio/graph/visit.hpp"
#include "onnxio/shapes/detail/annotate_fully.hpp"

namespace onnxio::detail {

/// Takes the sizes, and unless it `keeps_ranks` the whole shapes, from the main graph's declarations of those
/// `names` that reach a faulty node. False if there are none.
inline bool blur_shapes(ModelProto& model, const std::vector<String>& names, bool keeps_ranks) {
    const NameTable withheld = inference::withheld_values(model);
    GraphProto& graph = model.graph.edit();
    bool found = false;
    for (std::vector<ValueInfoProto>* infos : {&graph.input, &graph.output, &graph.value_info}) {
        for (ValueInfoProto& info : *infos) {
            if (!withheld.contains(info.name) ||
                std::find(names.begin(), names.end(), info.name) == names.end()) {
                continue;
            }
            found = true;
            if (!info.type->tensor_type().shape.has_value()) {
                continue;
            }
            Box<TensorShapeProto>& shape = info.type.edit().edit_tensor_type().shape;
            if (keeps_ranks) {
                shape.edit().dim.assign(shape->dim.size(), TensorShapeProto::Dimension());
            } else {
                shape.reset();
            }
        }
    }
    return found;
}

/// A runtime checks even a branch that never runs against the declared shapes, so a new declaration can keep
/// a model from loading. This takes back as much of those of `names` as it must. False if none is concerned.
inline bool withhold_shapes(ModelProto& model, const std::vector<String>& names) {
    const ModelProto& whole = model;
    std::size_t graphs = 0;
    for_each_graph(*whole.graph, [&](const GraphProto& /*graph*/) { ++graphs; });
    const bool may_branch = graphs > 1 || !whole.functions.empty();
    if (names.empty() || !may_branch || !blur_shapes(model, names, true)) {
        return false;
    }
    blur_shapes(model, names, false);
    return true;
}

}  // namespace onnxio::detail
