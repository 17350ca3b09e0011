#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/ops/node_view.hpp"
#include "onnxio/shapes/detail/step.hpp"
#include "onnxio/shapes/value.hpp"

namespace onnxio::shapes {

/// What a rule knows of a node, and where it puts its results. An input that does not exist reads as
/// unknown and an output that does not exist is ignored, so a rule needs no checks of its own to be safe.
class Context {
public:
    explicit Context(detail::inference::Step& step) noexcept : step_(step) {}

    const NodeProto& proto() const noexcept { return view().proto(); }
    /// The version at which the model imports the node's domain.
    std::int64_t opset() const noexcept { return view().opset(); }
    /// The node with its signature. It knows no constants, and follows no references of a function.
    const ops::NodeView& view() const noexcept { return *step_.view; }

    // Inputs

    std::size_t input_count() const noexcept { return step_.inputs.size(); }
    bool has_input(std::size_t index) const noexcept {
        return index < input_count() && step_.inputs[index] != nullptr;
    }
    const Value& input(std::size_t index) const noexcept {
        return has_input(index) ? *step_.inputs[index] : detail::empty_value<Value>();
    }
    TensorProto::DataType type(std::size_t index) const noexcept { return tensor(index).element; }
    const Shape& shape(std::size_t index) const noexcept { return tensor(index).shape; }

    /// The shape of an input that must have this rank.
    Shape shape(std::size_t index, const Dim& rank) {
        const Shape& found = shape(index);
        if (found.has_rank() && rank.is_number() && found.rank() != rank) {
            fail(detail::concat("input ", index, " is ", found.str(), ", but must have rank ", rank.str()));
        }
        return found.has_rank() ? found : Shape::filled(rank);
    }

    /// The elements of a small tensor of integers, any of which may be symbolic or unknown.
    std::optional<std::vector<Dim>> dims(std::size_t index) const {
        const auto count = detail::inference::small_count(shape(index));
        std::vector<Dim> dims;
        for (const auto& element : input(index).elements) {
            dims.push_back(detail::inference::as_dim(element));
        }
        if (dims.empty()) {
            return count ? std::optional(std::vector<Dim>(*count)) : std::nullopt;
        }
        return dims;
    }

    /// The one element of a tensor of integers.
    Dim scalar(std::size_t index) const {
        const auto& elements = input(index).elements;
        return elements.size() == 1 ? detail::inference::as_dim(elements[0]) : Dim();
    }

    /// The elements of a small tensor, if all are known.
    std::optional<std::vector<std::int64_t>> integers(std::size_t index) const {
        return all_of<std::int64_t>(index, detail::inference::as_integer);
    }
    std::optional<std::vector<double>> reals(std::size_t index) const {
        return all_of<double>(index, detail::inference::as_real);
    }

    // Attributes. In a function they are the caller's where the node refers to those.

    const AttributeProto* attribute(std::string_view name) const noexcept {
        const std::size_t index = find(name);
        return index < step_.attributes.size() ? step_.attributes[index] : nullptr;
    }
    bool has_attribute(std::string_view name) const noexcept { return attribute(name) != nullptr; }

    /// The attribute, or an empty one if it is absent. One of another type fails the node.
    const AttributeProto& attribute(std::string_view name, AttributeProto::AttributeType type) {
        const AttributeProto* found = attribute(name);
        if (found != nullptr && found->type != type && found->type != AttributeProto::UNDEFINED) {
            fail(detail::concat("attribute ", detail::quote(name), " has the wrong type"));
        }
        return found != nullptr ? *found : detail::empty_value<AttributeProto>();
    }

    std::int64_t int_attribute(std::string_view name, std::int64_t fallback) {
        return has_attribute(name) ? attribute(name, AttributeProto::INT).i.value() : fallback;
    }
    /// With the default of the operator's signature, or else zero.
    std::int64_t int_attribute(std::string_view name) { return or_default(name, AttributeProto::INT).i; }
    /// A string, with the default of the operator's signature, or else empty.
    std::string_view string_attribute_or_default(std::string_view name) {
        return or_default(name, AttributeProto::STRING).s;
    }
    /// Unknown if it is absent.
    Dim dim_attribute(std::string_view name) {
        return has_attribute(name) ? Dim(int_attribute(name, 0)) : Dim();
    }
    const std::vector<std::int64_t>& ints_attribute(std::string_view name) {
        return attribute(name, AttributeProto::INTS).ints;
    }
    std::string_view string_attribute(std::string_view name, std::string_view fallback = {}) {
        return has_attribute(name) ? attribute(name, AttributeProto::STRING).s.view() : fallback;
    }
    /// An integer that names an element type.
    TensorProto::DataType type_attribute(std::string_view name, TensorProto::DataType fallback = {}) {
        const std::int64_t code = int_attribute(name, 0);
        if (code < 0 || code > detail::max_of<std::int32_t>) {
            return TensorProto::UNDEFINED;
        }
        return code == 0 ? fallback : static_cast<TensorProto::DataType>(code);
    }

    /// Infers a graph attribute from these inputs, and returns its outputs, or none where it cannot.
    /// A second call in a row replaces the first. Faults in a graph that is not `reachable` are not reported.
    std::vector<Value> infer_graph(std::string_view name, std::vector<Value> inputs, bool reachable = true) {
        return has_attribute(name) ? step_.descend(find(name), std::move(inputs), reachable)
                                   : std::vector<Value>();
    }

    // Outputs

    std::size_t output_count() const noexcept { return step_.outputs.size(); }

    void set_output(std::size_t index, TensorProto::DataType type, Shape shape) {
        set_output(index, Type::tensor(type, std::move(shape)));
    }
    void set_output(std::size_t index, Type type) { set_value(index, {std::move(type)}); }

    /// A size that depends on the data, and that several outputs or axes share.
    Dim new_size() { return step_.serials != nullptr ? step_.serials->next() : Dim(); }

    /// Also gives the elements, for later nodes to compute shapes from. They must fill the shape.
    void set_value(std::size_t index, Value value) {
        if (index < output_count()) {
            step_.outputs[index] = std::move(value);
        }
    }

    // Checks. A node that fails is reported once, and its outputs keep only their element types.

    void fail(std::string reason) {
        if (step_.failure.empty()) {
            step_.failure = std::move(reason);
        }
    }

    /// Requires that the axis exists, and counts it from the front if the rank is known.
    std::int64_t axis(std::int64_t axis, const Shape& shape) {
        if (shape.has_rank() && !shape.has_axis(axis)) {
            fail(detail::concat("there is no axis ", axis, " at rank ", shape.size()));
            return 0;
        }
        return axis < 0 ? axis + shape.size() : axis;
    }

    /// Requires that two sizes are equal, and returns the better known.
    Dim same(const Dim& a, const Dim& b) {
        const std::optional<Dim> both = detail::inference::meet(a, b);
        if (!both) {
            fail(detail::concat("the sizes ", a.str(), " and ", b.str(), " must be equal"));
        }
        return both.value_or(Dim());
    }

    Shape same(const Shape& a, const Shape& b) {
        std::optional<Shape> both = detail::inference::meet(a, b);
        if (!both) {
            fail(detail::concat("the shapes ", a.str(), " and ", b.str(), " must be equal"));
        }
        return std::move(both).value_or(Shape());
    }

    /// Requires that `size` is a multiple of `parts`, and divides.
    Dim divide(const Dim& size, const Dim& parts) {
        const Dim quotient = size / parts;
        if (size.is_number() && parts.is_number() && quotient * parts != size) {
            fail(detail::concat("the size ", size.str(), " is no multiple of ", parts.str()));
        }
        return quotient;
    }

    /// Broadcasts as NumPy does.
    Shape broadcast(const Shape& a, const Shape& b) {
        if (!a.has_rank() || !b.has_rank()) {
            return {};
        }
        Shape result = a.size() >= b.size() ? a : b;
        for (std::int64_t axis = -(std::min)(a.size(), b.size()); axis < 0; ++axis) {
            const Dim& left = a.end()[static_cast<std::ptrdiff_t>(axis)];
            const Dim& right = b.end()[static_cast<std::ptrdiff_t>(axis)];
            if (left == right) {
                continue;
            }
            if (left.is_number() && right.is_number() && left != 1 && right != 1) {
                fail(detail::concat("the shapes ", a.str(), " and ", b.str(), " do not broadcast"));
            }
            result.set(axis, detail::algebra::broadcast(left, right));
        }
        return result;
    }

private:
    const Type& tensor(std::size_t index) const noexcept {
        const Type& type = input(index).type;
        const bool is_tensor = type.kind == Type::Kind::tensor || type.kind == Type::Kind::sparse_tensor;
        return is_tensor ? type : detail::empty_value<Type>();
    }

    std::size_t find(std::string_view name) const noexcept {
        std::size_t index = 0;
        while (index < step_.attributes.size() && proto().attribute[index].name != name) {
            ++index;
        }
        return index;
    }

    const AttributeProto& or_default(std::string_view name, AttributeProto::AttributeType type) {
        const AttributeProto* fallback = has_attribute(name) ? nullptr : view().fallback(name);
        return fallback != nullptr ? *fallback : attribute(name, type);
    }

    template <class T, class Read>
    std::optional<std::vector<T>> all_of(std::size_t index, Read read) const {
        std::vector<T> numbers;
        for (const auto& element : input(index).elements) {
            const std::optional<T> number = read(element);
            if (!number) {
                return std::nullopt;
            }
            numbers.push_back(*number);
        }
        return !numbers.empty() || shape(index).count() == 0 ? std::optional(numbers) : std::nullopt;
    }

    detail::inference::Step& step_;
};

/// How to infer the outputs of one operator.
struct Rule {
    std::string domain{};
    std::string op_type{};
    std::function<void(Context&)> infer{};
};

}  // namespace onnxio::shapes
