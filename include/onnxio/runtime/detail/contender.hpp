#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "onnxio/runtime/detail/measure.hpp"
#include "onnxio/runtime/detail/pairing.hpp"
#include "onnxio/runtime/session.hpp"

// One of two models that are compared, and the search for the place where they part.
namespace onnxio::detail::ort {

struct Contender {
    static Result<Contender> start(std::string_view label, ModelProto model,
                                   const runtime::SessionOptions& options) {
        Result<runtime::Session> started = runtime::Session::try_create(model, options);
        if (!started) {
            return labelled(label, Result<Contender>(started.error()));
        }
        return Contender{label, std::move(model), options, *std::move(started)};
    }

    /// Makes an error say which model it is about.
    template <class T>
    static Result<T> labelled(std::string_view label, Result<T> result) {
        if (result) {
            return result;
        }
        const Error& error = result.error();
        return Error(error.kind(), concat("model ", label, ": ", error.cause()), error.location());
    }

    Result<std::vector<runtime::Value>> run(const std::vector<runtime::Value>& inputs) const {
        return labelled(name, session.try_run_values(inputs));
    }

    Result<runtime::Timing> time_runs(const std::vector<runtime::Value>& inputs, std::size_t runs) const {
        return runs == 0 ? runtime::Timing() : labelled(name, runtime::try_time_runs(session, inputs, runs));
    }

    /// Takes a session of its own, since fetching a value keeps ONNX Runtime from fusing its node.
    Result<std::vector<runtime::Value>> fetch(const std::vector<std::string>& values,
                                              const std::vector<runtime::Value>& inputs) const {
        runtime::SessionOptions fetching = settings;
        fetching.fetches = values;
        const Result<runtime::Session> opened = runtime::Session::try_create(proto, fetching);
        return labelled(name, opened ? opened->try_run_values(inputs) : opened.error());
    }

    std::string_view name;  ///< "A" or "B".
    ModelProto proto;
    runtime::SessionOptions settings;
    runtime::Session session;
};

/// The outputs of A's nodes that B computes or holds as constants.
inline std::vector<std::string> shared_values(const GraphProto& a, const GraphProto& b) {
    const std::vector<std::string_view> computed = computed_names(b);
    std::unordered_set<std::string_view> in_b(computed.begin(), computed.end());
    for (const TensorProto& tensor : b.initializer) {
        in_b.insert(tensor.name);
    }
    std::vector<std::string> names;
    for (const NodeProto& node : a.node) {
        for (const String& output : node.output) {
            if (!output.empty() && in_b.erase(output) != 0) {
                names.emplace_back(output);
            }
        }
    }
    return names;
}

/// The first of `shared_values` that differs, if any.
inline Result<std::optional<runtime::ValueComparison>> search_inside(const Contender& a, const Contender& b,
                                                                     const SharedInputs::Feeds& feeds,
                                                                     const Tolerance& tolerance) {
    using Found = std::optional<runtime::ValueComparison>;
    const std::vector<std::string> names = shared_values(*a.proto.graph, *b.proto.graph);
    if (names.empty()) {
        return Found();
    }
    const Result<std::vector<runtime::Value>> ours = a.fetch(names, feeds.a);
    if (!ours) {
        return ours.error();
    }
    const Result<std::vector<runtime::Value>> theirs = b.fetch(names, feeds.b);
    if (!theirs) {
        return theirs.error();
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
        runtime::ValueComparison found = measure((*ours)[i], (*theirs)[i], tolerance);
        if (!found.agrees()) {
            return Found(std::move(found));
        }
    }
    return Found();
}

/// Of the `values` that differ, the one that the earliest node of `graph` computes.
inline std::optional<runtime::FirstDifference> earliest_difference(
    const GraphProto& graph, const std::vector<runtime::ValueComparison>& values) {
    std::unordered_map<std::string_view, const runtime::ValueComparison*> differing;
    for (const runtime::ValueComparison& value : values) {
        if (!value.agrees()) {
            differing.emplace(value.name, &value);
        }
    }
    for (std::size_t index = 0; index < graph.node.size(); ++index) {
        const NodeProto& node = graph.node[index];
        for (const String& output : node.output) {
            if (const auto found = differing.find(output); found != differing.end()) {
                return runtime::FirstDifference{*found->second, index, node.name, node.op_type};
            }
        }
    }
    return std::nullopt;
}

}  // namespace onnxio::detail::ort
