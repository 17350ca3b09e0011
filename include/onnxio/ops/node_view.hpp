#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/graph/get_attribute.hpp"
#include "onnxio/graph/index.hpp"
#include "onnxio/ops/catalogue.hpp"
#include "onnxio/ops/detail/known_inputs.hpp"
#include "onnxio/tensor/access.hpp"

namespace onnxio::ops {

/// What the nodes of one graph or function are read against: the opsets, the constants and a catalogue.
/// It points into the model, so make a new one after an edit.
class GraphView {
public:
    /// Of the main graph.
    ONNXIO_API explicit GraphView(const ModelProto& model, Catalogue catalogue = {});
    ONNXIO_API explicit GraphView(const FunctionProto& function, Catalogue catalogue = {});
    /// Of a subgraph, which also sees the constants of the graph around it.
    ONNXIO_API GraphView(const GraphProto& subgraph, const GraphView& outer);

    explicit GraphView(const ModelProto&&, Catalogue = {}) = delete;
    explicit GraphView(const FunctionProto&&, Catalogue = {}) = delete;
    GraphView(const GraphProto&&, const GraphView&) = delete;
    GraphView(const GraphProto&, const GraphView&&) = delete;

    const GraphIndex& index() const noexcept { return index_; }
    const Catalogue& catalogue() const noexcept { return catalogue_; }

    /// Zero for a domain that is not imported.
    ONNXIO_API std::int64_t opset(std::string_view domain) const noexcept;

    /// What `find_constant` gives, here or in an outer graph.
    ONNXIO_API std::optional<TensorProto> constant(std::string_view name) const;

private:
    GraphIndex index_;
    Catalogue catalogue_;
    detail::NameMap<std::int64_t> opsets_;
    const GraphView* outer_ = nullptr;
};

/// Where a node keeps an argument, which is an attribute or an input.
struct Argument {
    std::string_view name{};             ///< As the node's version spells it.
    std::optional<std::size_t> input{};  ///< Its position, if it is an input in that version.
    bool is_misplaced = false;           ///< The node has it in the form of another version.
};

/// A node with its signature. It reads an argument by name, whether the node's opset makes that an attribute
/// or an input, and knows the defaults. It points to the node, and to the graph's view or the catalogue.
class NodeView {
public:
    ONNXIO_API NodeView(const NodeProto& node, const GraphView& graph);
    /// Without a graph, no input is constant.
    ONNXIO_API NodeView(const NodeProto& node, std::int64_t opset, const Catalogue& catalogue = {});

    NodeView(const NodeProto&&, const GraphView&) = delete;
    NodeView(const NodeProto&, const GraphView&&) = delete;
    NodeView(const NodeProto&&, std::int64_t, const Catalogue& = {}) = delete;

    const NodeProto& proto() const noexcept { return *node_; }
    std::int64_t opset() const noexcept { return opset_; }

    /// Null for an unknown operator. One that is newer than the opset is read by its first version.
    const Signature* signature() const noexcept { return signature_; }
    bool is(Trait trait) const noexcept { return signature_ != nullptr && signature_->is(trait); }

    /// An argument that was renamed goes by any of its names.
    ONNXIO_API Argument locate(std::string_view name) const noexcept;

    /// Whether the node itself gives the argument.
    ONNXIO_API bool has(std::string_view name) const noexcept;

    /// The default of the attribute of exactly this name, or null.
    const AttributeProto* fallback(std::string_view name) const noexcept {
        return signature_ != nullptr ? find_attribute(signature_->defaults, name) : nullptr;
    }

    /// The value of an attribute or a constant input, or its default. It fails where there is none, where
    /// the input is computed, and where the value does not suit `T`.
    template <AttributeValue T>
    Result<T> try_get(std::string_view name) const {
        const Argument argument = locate(name);
        if (argument.is_misplaced) {
            return error(argument, detail::concat("has a form that opset ", opset_, " does not allow"));
        }
        if (!argument.input) {
            return try_get_attribute<T>(holder(argument.name), argument.name);
        }
        const Result<TensorProto> tensor = constant(argument);
        return tensor ? convert<T>(argument, *tensor) : tensor.error();
    }

    /// The same, but `otherwise` stands in where there is neither a value nor a default.
    template <AttributeValue T>
    Result<T> try_get(std::string_view name, T otherwise) const {
        return has_value(name) ? try_get<T>(name) : std::move(otherwise);
    }

    Result<std::string> try_get(std::string_view name, const char* otherwise) const {
        return try_get<std::string>(name, otherwise);
    }

    template <AttributeValue T>
    T get(std::string_view name) const {
        return try_get<T>(name).value();
    }

    template <AttributeValue T>
    T get(std::string_view name, T otherwise) const {
        return try_get<T>(name, std::move(otherwise)).value();
    }

    std::string get(std::string_view name, const char* otherwise) const {
        return try_get(name, otherwise).value();
    }

private:
    friend ir::Node;

    NodeView(const NodeProto& node, std::int64_t opset, const Catalogue& catalogue,
             detail::KnownInputs inputs)
        : NodeView(node, opset, catalogue) {
        inputs_ = inputs;
    }

    ONNXIO_API bool has_input(std::size_t position) const noexcept;
    ONNXIO_API bool has_value(std::string_view name) const noexcept;
    /// The node, or the defaults where only they have the attribute.
    ONNXIO_API const NodeProto& holder(std::string_view name) const noexcept;
    ONNXIO_API Result<TensorProto> constant(const Argument& argument) const;
    ONNXIO_API Error error(const Argument& argument, std::string_view cause) const;

    template <class T>
    Result<T> convert(const Argument& argument, const TensorProto& tensor) const {
        if constexpr (std::same_as<T, TensorProto>) {
            return tensor;
        } else if constexpr (Element<T>) {
            const Result<std::vector<T>> values = convert<std::vector<T>>(argument, tensor);
            if (values && values->size() == 1) {
                return T(values->front());
            }
            return values ? error(argument, "is not a single value") : values.error();
        } else if constexpr (requires { requires Element<typename T::value_type>; }) {
            Result<T> values = try_to_vector<typename T::value_type>(tensor);
            return values ? std::move(values) : error(argument, "cannot be read: " + values.error().cause());
        } else {
            return error(argument, "is a tensor");
        }
    }

    const NodeProto* node_;
    std::int64_t opset_;
    const Signature* signature_;
    const GraphView* graph_ = nullptr;
    detail::KnownInputs inputs_{};
};

}  // namespace onnxio::ops
