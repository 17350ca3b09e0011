#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/core/detail/string_lists.hpp"
#include "onnxio/core/log.hpp"
#include "onnxio/graph/detail/imports.hpp"
#include "onnxio/graph/detail/unique_names.hpp"
#include "onnxio/graph/make.hpp"
#include "onnxio/ops/catalogue.hpp"
#include "onnxio/tensor/make_tensor.hpp"

namespace onnxio {

struct BuilderOptions {
    std::int64_t opset = 21;  ///< Of the standard operators.
    String name = "main";     ///< Of the graph.
    Log log{};                ///< Warned of each node that does not fit its operator's signature.
    bool strict = false;      ///< Makes the first such node fail the build instead.
    ops::Catalogue catalogue{};
};

/// Makes a model step by step. Each step returns the name of its value, for later steps to read.
/// No step fails: `build` reports the first mistake.
class Builder {
public:
    explicit Builder(const BuilderOptions& options = {})
        : shared_(std::make_shared<Shared>()), graph_{.name = options.name} {
        shared_->options = options;
        import_opset("", options.opset);
    }

    /// A copy would share the names that are taken.
    Builder(const Builder&) = delete;
    Builder& operator=(const Builder&) = delete;
    Builder(Builder&&) noexcept = default;
    Builder& operator=(Builder&&) noexcept = default;

    /// Allows operators of another domain, or changes a domain's version.
    void import_opset(const String& domain, std::int64_t version) {
        const std::string_view wanted = detail::canonical_domain(domain);
        for (OperatorSetIdProto& opset : shared_->imports) {
            if (opset.domain == wanted) {
                opset.version = version;
                return;
            }
        }
        shared_->imports.push_back({wanted, version});
    }

    String input(const String& name, TensorProto::DataType element_type, const ShapeSpec& shape) {
        return input(name, make_tensor_type(element_type, shape));
    }

    String input(const String& name, TypeProto type) {
        graph_.input.push_back({.name = claim(name), .type = std::move(type)});
        return graph_.input.back().name;
    }

    /// Adds an initializer, under its own name where that is free.
    String constant(TensorProto tensor) {
        tensor.name = shared_->names.make(tensor.name.empty() ? "constant" : tensor.name);
        return graph_.initializer.emplace_back(std::move(tensor)).name;
    }

    template <ElementRange Range>
    String constant(std::vector<std::int64_t> dims, const Range& values) {
        Result<TensorProto> tensor = try_make_tensor({}, std::move(dims), values);
        if (!tensor) {
            fail(tensor.error());
        }
        return constant(std::move(tensor).value_or({}));
    }

    template <Element T>
    String constant(std::vector<std::int64_t> dims, std::initializer_list<T> values) {
        return constant<std::initializer_list<T>>(std::move(dims), values);
    }

    /// A scalar.
    template <Element T>
    String constant(T value) {
        return constant<T>({}, {std::move(value)});
    }

    /// Adds a node with one output. An operator of another domain is spelled "ai.onnx.ml.Scaler".
    String op(std::string_view op_type, std::vector<String> inputs,
              std::vector<AttributeProto> attributes = {}) {
        return multi_op(op_type, std::move(inputs), 1, std::move(attributes)).front();
    }

    /// Adds a node with any number of outputs.
    std::vector<String> multi_op(std::string_view op_type, std::vector<String> inputs,
                                 std::size_t output_count, std::vector<AttributeProto> attributes = {}) {
        NodeProto node{.input = std::move(inputs), .attribute = std::move(attributes)};
        if (const std::size_t dot = op_type.rfind('.'); dot != std::string_view::npos) {
            node.domain = detail::canonical_domain(op_type.substr(0, dot));
            op_type.remove_prefix(dot + 1);
        }
        node.op_type = op_type;
        node.name = shared_->node_names.make(node.op_type);
        for (std::size_t i = 0; i < output_count; ++i) {
            node.output.push_back(shared_->names.make(node.name + "_output"));
            final_names_.insert(node.output.back(), {});
        }
        return graph_.node.emplace_back(std::move(node)).output;
    }

    /// The same two with any range of strings.
    template <StringRange Inputs>
        requires detail::NeedCopying<String, Inputs>
    String op(std::string_view op_type, Inputs&& inputs, std::vector<AttributeProto> attributes = {}) {
        return op(op_type, detail::copy_strings<String>(inputs), std::move(attributes));
    }

    template <StringRange Inputs>
        requires detail::NeedCopying<String, Inputs>
    std::vector<String> multi_op(std::string_view op_type, Inputs&& inputs, std::size_t output_count,
                                 std::vector<AttributeProto> attributes = {}) {
        return multi_op(op_type, detail::copy_strings<String>(inputs), output_count, std::move(attributes));
    }

    /// Makes `value` an output under `name`.
    void output(const String& name, const String& value, TensorProto::DataType element_type,
                const ShapeSpec& shape) {
        output(name, value, make_tensor_type(element_type, shape));
    }

    /// The same, with the type that `infer_shapes` finds unless one is given.
    void output(const String& name, const String& value, Box<TypeProto> type = {}) {
        String* final_name = final_names_.find(value);
        const bool is_free = final_name != nullptr && !final_name->has_value();
        const bool keeps_name = name == value && (is_free || (final_name == nullptr && !is_subgraph_));
        const String claimed = keeps_name ? name : claim(name);
        if (is_free) {
            *final_name = claimed;
        } else if (!keeps_name) {
            graph_.node.push_back(
                make_node("Identity", {value}, {claimed}, {}, shared_->node_names.make("Identity")));
        }
        graph_.output.push_back({.name = claimed, .type = std::move(type)});
    }

    /// A builder for a branch or a loop's body, which may read this one's values. The names of its inputs
    /// and outputs start with its own, which leaves the plain ones to the model.
    Builder subgraph(String name) { return {shared_, std::move(name)}; }

    /// The graph so far, unchecked; for a subgraph, the value of its attribute.
    ONNXIO_API GraphProto graph() const;

    /// The model, with the oldest IR version that suits its opsets and types. It fails on any error that
    /// `check` or `infer_shapes` finds, but on those of signatures only if the options are strict.
    ONNXIO_API Result<ModelProto> try_build() const;

    ModelProto build() const { return try_build().value(); }

private:
    /// What a builder shares with those of its subgraphs.
    struct Shared {
        BuilderOptions options;
        std::vector<OperatorSetIdProto> imports;
        detail::UniqueNames names;
        detail::UniqueNames node_names;
        std::optional<Error> mistake;
    };

    Builder(std::shared_ptr<Shared> shared, String name)
        : shared_(std::move(shared)), graph_{.name = std::move(name)}, is_subgraph_(true) {}

    void fail(const Error& error) {
        if (!shared_->mistake) {
            shared_->mistake = error;
        }
    }

    /// The model's own inputs and outputs must get the very name that was asked for.
    String claim(const String& name) {
        if (is_subgraph_) {
            return shared_->names.make(detail::concat(graph_.name, '_', name));
        }
        String claimed = shared_->names.make(name);
        if (claimed != name) {
            fail(Error(ErrorKind::invalid_argument,
                       detail::concat("the name ", detail::quote(name), " is taken")));
        }
        return claimed;
    }

    std::shared_ptr<Shared> shared_;
    GraphProto graph_;
    bool is_subgraph_ = false;
    detail::NameMap<String> final_names_;  ///< For each node output here, its name as an output, if any.
};

}  // namespace onnxio
