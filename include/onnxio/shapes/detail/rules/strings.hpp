#pragma once

#include <algorithm>

#include "onnxio/shapes/detail/rules/common.hpp"

// Operators on text.
namespace onnxio::detail::inference {

inline void string_concat(Context& node) {
    node.set_output(0, TensorProto::STRING, node.broadcast(node.shape(0), node.shape(1)));
}

inline void string_split(Context& node) {
    node.set_output(0, TensorProto::STRING, node.shape(0) + Shape{Dim()});
    node.set_output(1, TensorProto::INT64, node.shape(0));
}

inline void string_normalizer(Context& node) {
    const Shape& input = node.shape(0);
    const bool keeps_all = node.attribute("stopwords", AttributeProto::STRINGS).strings.empty();
    node.set_output(0, TensorProto::STRING, keeps_all && input[-1].number() > 0 ? input : input.with(-1, {}));
}

inline void tf_idf(Context& node) {
    const Integers& places = node.ints_attribute("ngram_indexes");
    const Dim width = places.empty() ? Dim() : Dim(*std::max_element(places.begin(), places.end())) + 1;
    node.set_output(0, TensorProto::FLOAT, node.shape(0).with(-1, width));
}

inline constexpr BuiltIn string_rules[] = {
    {"RegexFullMatch", retyped_input},       {"StringConcat", string_concat}, {"StringSplit", string_split},
    {"StringNormalizer", string_normalizer}, {"TfIdfVectorizer", tf_idf},
};

}  // namespace onnxio::detail::inference
