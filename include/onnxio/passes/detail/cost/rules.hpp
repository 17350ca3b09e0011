#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/graph/detail/imports.hpp"
#include "onnxio/graph/detail/text.hpp"
#include "onnxio/passes/detail/cost/site.hpp"

// The multiply-accumulates of each operator that has any.
namespace onnxio::detail::costs {

/// Of two descriptions of one size, the more useful.
inline Dim clearer(const Dim& a, const Dim& b) {
    return a.is_number() || (is_told(a) && !b.is_number()) ? a : b;
}

/// Each element of the result takes one filter, wherever the channels stand.
template <std::size_t weights>
Dim convolution(const Site& at) {
    return at.result().count() * at.shape(weights).from(1).count();
}

/// Each element of the input is spread through one filter.
inline Dim transposed_convolution(const Site& at) {
    return at.shape(0).count() * at.shape(1).from(1).count();
}

/// The size of the rows or the columns of an operand, whose batch may stand between the two.
inline Dim side(const Shape& operand, bool wants_rows, bool has_inner_batch) {
    if (!wants_rows || operand.size() == 1) {
        return operand[-1];
    }
    return operand[has_inner_batch ? 0 : -2];
}

template <std::size_t second>
Dim product(const Site& at) {
    const Dim left = side(at.shape(0), at.is_set("transA"), at.is_set("transBatchA"));
    const Dim right = side(at.shape(second), !at.is_set("transB"), at.is_set("transBatchB"));
    return at.result().count() * clearer(left, right);
}

/// The weights are packed, so attributes give their sizes.
inline Dim packed_product(const Site& at) {
    return at.shape(0).first(-1).count() * at.attribute("K").i.value() * at.attribute("N").i.value();
}

/// Each element of the result sums over the letters that it lacks. The cost of more than two operands
/// depends on the order in which a runtime takes them.
inline Dim einsum(const Site& at) {
    if (at.node.input.size() != 2) {
        return at.node.input.size() < 2 ? Dim(0) : Dim();
    }
    std::string equation = at.attribute("equation").s.str();
    std::erase(equation, ' ');
    const std::size_t arrow = equation.find("->");
    std::string_view terms = std::string_view(equation).substr(0, arrow);
    const auto is_summed = [&](char letter) {
        return arrow == std::string::npos ? equation.find(letter) != equation.rfind(letter)
                                          : equation.find(letter, arrow) == std::string::npos;
    };
    std::map<char, Dim> summed;
    for (std::size_t input = 0; input < 2; ++input) {
        const std::string_view term = take_until(terms, ",");
        const auto length = static_cast<std::int64_t>(term.size());
        for (std::size_t i = 0; i < term.size(); ++i) {
            if (term[i] != '.' && is_summed(term[i])) {
                const std::int64_t axis = static_cast<std::int64_t>(i) - (i > term.find('.') ? length : 0);
                const Dim size = at.shape(input)[axis];
                Dim& known = summed.try_emplace(term[i], size).first->second;
                known = known == 1 ? size : size == 1 ? known : clearer(known, size);
            }
        }
    }
    Dim macs = at.result().count();
    for (const auto& [letter, size] : summed) {
        macs = macs * size;
    }
    return macs;
}

/// Each step of each sample uses all the weights, of the input and of the state.
inline Dim recurrence(const Site& at) {
    return at.shape(0).first(2).count() * (at.shape(1).count() + at.shape(2).count());
}

/// The number of positions in the cache that is input `index`.
inline Dim cached(const Site& at, std::size_t index) {
    return at.has_input(index) ? at.shape(index)[-2] : Dim(0);
}

/// Each element of the queries meets each key's position, and each element of the result each value's.
inline Dim attention(const Site& at) {
    return (at.shape(0).count() + at.result().count()) * (at.shape(1)[-2] + cached(at, 4));
}

/// It also projects its input to queries, keys and values.
template <std::size_t past>
Dim projected_attention(const Site& at) {
    const std::vector<std::int64_t>& widths = at.attribute("qkv_hidden_sizes").ints;
    const Dim both = widths.size() == 3 ? Dim(widths[0]) + widths[2] : at.shape(1)[1] / 3 * 2;
    const Dim earlier = at.is_set("past_present_share_buffer") ? scalar_of(at.input(6)) : cached(at, past);
    return at.shape(0).first(2).count() * (at.shape(1).count() + both * (at.shape(0)[1] + earlier));
}

/// Keys may be packed with the queries or the values, and a cache may be a buffer that is not yet full.
inline Dim multi_head_attention(const Site& at) {
    const Shape& keys = at.shape(at.has_input(1) ? 1 : 0);
    const Dim earlier = at.has_input(8) ? scalar_of(at.input(8)) : cached(at, 6);
    const Shape& queries = at.has_input(1) ? at.shape(0) : at.result();
    return (queries.count() + at.result().count()) * (keys[keys.size() == 4 ? 2 : 1] + earlier);
}

inline Dim group_query_attention(const Site& at) {
    const Shape& keys = at.shape(at.has_input(1) ? 1 : 0);
    const Dim length = at.has_input(3) ? scalar_of(at.input(6)) : keys[1];
    return at.result().count() * 2 * length;
}

struct Rule {
    std::string_view domain;
    std::string_view op_types;
    Dim (*macs)(const Site&);  ///< Null where the operator has products that no formula here describes.
};

inline constexpr Rule rules[] = {
    {"", "Conv ConvInteger DeformConv CausalConvWithState", convolution<1>},
    {"", "QLinearConv", convolution<3>},
    {"", "ConvTranspose", transposed_convolution},
    {"", "MatMul MatMulInteger Gemm", product<1>},
    {"", "QLinearMatMul", product<3>},
    {"", "Einsum", einsum},
    {"", "RNN GRU LSTM", recurrence},
    {"", "Attention", attention},
    {"", "LinearAttention", nullptr},
    {"ai.onnx.preview", "FlexAttention", attention},
    {"com.microsoft", "FusedConv NhwcConv", convolution<1>},
    {"com.microsoft", "QLinearConv", convolution<3>},
    {"com.microsoft", "FusedGemm FusedMatMul GemmFastGelu", product<1>},
    {"com.microsoft", "DynamicQuantizeMatMul MatMulIntegerToFloat", product<1>},
    {"com.microsoft", "QGemm", product<3>},
    {"com.microsoft", "MatMulBnb4 MatMulNBits", packed_product},
    {"com.microsoft", "DynamicQuantizeLSTM", recurrence},
    {"com.microsoft", "Attention", projected_attention<4>},
    {"com.microsoft", "QAttention", projected_attention<8>},
    {"com.microsoft", "MultiHeadAttention", multi_head_attention},
    {"com.microsoft", "GroupQueryAttention", group_query_attention},
    {"com.microsoft", "DecoderMaskedMultiHeadAttention SparseToDenseMatMul", nullptr},
};

/// Null for an operator that is not listed.
inline const Rule* find_rule(const NodeProto& node) noexcept {
    const std::string_view domain = canonical_domain(node.domain);
    for (const Rule& rule : rules) {
        for (std::string_view rest = rule.op_types; rule.domain == domain && !rest.empty();) {
            if (take_until(rest, " ") == node.op_type.view()) {
                return &rule;
            }
        }
    }
    return nullptr;
}

}  // namespace onnxio::detail::costs
