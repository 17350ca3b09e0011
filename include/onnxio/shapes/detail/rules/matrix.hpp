#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/graph/detail/text.hpp"
#include "onnxio/shapes/detail/rules/common.hpp"

// Products of matrices.
namespace onnxio::detail::inference {

/// As `numpy.matmul`: a vector is a matrix whose added axis is dropped from the result.
inline Shape product_shape(Context& node, const Shape& a, const Shape& b) {
    if (a.rank() == 0 || b.rank() == 0) {
        node.fail("a scalar is no matrix");
    }
    if (!a.has_rank() || !b.has_rank()) {
        return {};
    }
    if (!meet(a[-1], b[b.size() == 1 ? 0 : -2])) {
        node.fail(concat("the inner sizes of ", a.str(), " and ", b.str(), " differ"));
    }
    const Shape columns = b.size() == 1 ? Shape::scalar() : b.from(-1);
    return node.broadcast(a.first(-2), b.first(-2)) + a.slice(-2, -1) + columns;
}

inline void mat_mul(Context& node) {
    node.set_output(0, shared_type(node), product_shape(node, node.shape(0), node.shape(1)));
}

inline void mat_mul_integer(Context& node) {
    node.set_output(0, TensorProto::INT32, product_shape(node, node.shape(0), node.shape(1)));
}

inline void quantized_mat_mul(Context& node) {
    node.set_output(0, node.type(7), product_shape(node, node.shape(0), node.shape(3)));
}

inline Shape gemm_shape(Context& node, std::size_t second_input, std::size_t bias_input) {
    const auto operand = [&](std::size_t index, std::string_view transposed) {
        const Shape shape = node.shape(index, 2);
        return node.int_attribute(transposed) != 0 ? Shape{shape[1], shape[0]} : shape;
    };
    const Shape a = operand(0, "transA");
    Shape shape = product_shape(node, a, operand(second_input, "transB"));
    require_stretch(node, bias_input, "the bias", shape);
    return shape;
}

inline void gemm(Context& node) {
    node.set_output(0, shared_type(node), gemm_shape(node, 1, 2));
}

inline void determinant(Context& node) {
    const Shape& input = node.shape(0);
    node.same(input[node.axis(-2, input)], input[-1]);
    node.set_output(0, node.type(0), input.first(-2));
}

/// The sizes that the letters and the ellipsis of an Einsum equation stand for.
class Subscripts {
public:
    explicit Subscripts(Context& node) : node_(node) {}

    void read(std::string_view term, std::size_t input) {
        const auto letters = static_cast<std::int64_t>(term.size());
        const bool has_ellipsis = term.find('.') != std::string_view::npos;
        const Shape shape = has_ellipsis ? node_.shape(input) : node_.shape(input, letters);
        if (shape.has_rank() && shape.size() < letters - (has_ellipsis ? 1 : 0)) {
            node_.fail(concat("input ", input, " has fewer axes than the equation names"));
        }
        std::int64_t axis = 0;
        for (const char letter : term) {
            if (letter == '.') {
                const std::int64_t after = letters - axis - 1;
                ellipsis_ = node_.broadcast(ellipsis_, shape.slice(axis, shape.size() - after));
                axis = -after;
            } else {
                Letter& entry = letters_[static_cast<unsigned char>(letter)];
                const Dim dim = shape[axis++];
                entry.size = entry.uses++ == 0 ? dim : node_.broadcast({entry.size}, {dim})[0];
            }
        }
    }

    /// An equation without an arrow yields the letters that it uses once, in order.
    std::string implicit_term() const {
        std::string term = ".";
        for (std::size_t letter = 0; letter < letters_.size(); ++letter) {
            term.append(letters_[letter].uses == 1 ? 1 : 0, static_cast<char>(letter));
        }
        return term;
    }

    Shape shape(std::string_view term) const {
        Shape shape = Shape::scalar();
        for (const char letter : term) {
            shape = shape +
                    (letter == '.' ? ellipsis_ : Shape{letters_[static_cast<unsigned char>(letter)].size});
        }
        return shape;
    }

private:
    struct Letter {
        Dim size;
        std::size_t uses = 0;
    };

    Context& node_;
    std::vector<Letter> letters_ = std::vector<Letter>(256);
    Shape ellipsis_ = Shape::scalar();
};

inline void einsum(Context& node) {
    std::string equation;  // Without spaces, and with one dot for each ellipsis.
    for (const char letter : node.string_attribute("equation")) {
        if (letter != ' ' && !(letter == '.' && equation.ends_with('.'))) {
            equation += letter;
        }
    }
    const std::size_t arrow = equation.find("->");
    const std::string terms = equation.substr(0, arrow) + ',';
    Subscripts subscripts(node);
    std::size_t count = 0;
    for (std::string_view rest = terms; !rest.empty();) {
        subscripts.read(take_until(rest, ","), count++);
    }
    if (count != node.input_count()) {
        node.fail(concat("the equation has ", counted(count, "term"), " for ",
                         counted(node.input_count(), "input")));
    }
    const std::string result =
        arrow == std::string::npos ? subscripts.implicit_term() : equation.substr(arrow + 2);
    node.set_output(0, shared_type(node), subscripts.shape(result));
}

inline constexpr BuiltIn matrix_rules[] = {
    {"MatMul", mat_mul},
    {"MatMulInteger", mat_mul_integer},
    {"QLinearMatMul", quantized_mat_mul},
    {"Gemm", gemm},
    {"Det", determinant},
    {"Einsum", einsum},
};

}  // namespace onnxio::detail::inference
