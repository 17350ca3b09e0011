#pragma once

#include <concepts>
#include <string_view>
#include <utility>

#include "onnxio/codec/json_document.hpp"
#include "onnxio/io/load_and_save.hpp"
#include "onnxio/tensorflow/detail/wrong_file.hpp"
#include "onnxio/tensorflow/frozen_graph.hpp"

// Loading a frozen graph. To save one, pass its `graph()` to `save` or `serialize`.
namespace onnxio::tf {

using onnxio::from_json;
using onnxio::to_json;

inline namespace ONNXIO_JSON_NAMESPACE {

// These are templates only so that a file compiles no codec that it does not call.

/// Reads protobuf, textproto or JSON from a path, a `std::istream` or `Bytes`.
template <std::same_as<GraphDef> Graph = GraphDef>
Result<FrozenGraph> try_load_frozen(const detail::Source& source, const LoadOptions& options = {}) {
    Result<Graph> graph = try_load<Graph>(source, options);
    if (graph && graph->node.empty() && !graph->unknown_fields.empty()) {
        graph = source.named(Error(ErrorKind::decode, "this is protobuf, but not a TensorFlow graph"));
    }
    if (!graph) {
        return detail::explain_as_graph(graph.error(), source.path());
    }
    return FrozenGraph(std::move(*graph), options.log);
}

template <std::same_as<GraphDef> Graph = GraphDef>
FrozenGraph load_frozen(const detail::Source& source, const LoadOptions& options = {}) {
    return try_load_frozen<Graph>(source, options).value();
}

/// Copies what it keeps.
template <std::same_as<GraphDef> Graph = GraphDef>
Result<FrozenGraph> try_load_frozen_from_string(std::string_view text, const LoadOptions& options = {}) {
    return try_load_frozen<Graph>(detail::Source(detail::InMemory{text}), options);
}

template <std::same_as<GraphDef> Graph = GraphDef>
FrozenGraph load_frozen_from_string(std::string_view text, const LoadOptions& options = {}) {
    return try_load_frozen_from_string<Graph>(text, options).value();
}

}  // namespace ONNXIO_JSON_NAMESPACE
}  // namespace onnxio::tf
