#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "onnxio/shapes/detail/rules/common.hpp"

// The operators of `ai.onnx.ml`.
namespace onnxio::detail::inference {

/// The number of samples in the first input; a vector is one.
inline Dim sample_count(const Context& node) {
    return node.shape(0).rank() == 1 ? 1 : node.shape(0)[0];
}

/// A list that is given as strings or as integers.
struct Labels {
    TensorProto::DataType type{};
    std::size_t count = 0;
};

inline Labels labels(Context& node, std::string_view strings, std::string_view integers) {
    const std::size_t count = node.attribute(strings, AttributeProto::STRINGS).strings.size();
    return count != 0 ? Labels{TensorProto::STRING, count}
                      : Labels{TensorProto::INT64, node.ints_attribute(integers).size()};
}

inline void set_classified(Context& node, const Labels& classes, bool one_score_per_class) {
    const Dim scores = one_score_per_class && classes.count != 0 ? Dim(classes.count) : Dim();
    node.set_output(0, classes.type, {sample_count(node)});
    node.set_output(1, TensorProto::FLOAT, {sample_count(node), scores});
}

inline void linear_classifier(Context& node) {
    const Labels classes = labels(node, "classlabels_strings", "classlabels_ints");
    const std::size_t intercepts = node.attribute("intercepts", AttributeProto::FLOATS).floats.size();
    set_classified(node, classes, intercepts == classes.count || (intercepts == 1 && classes.count == 2));
}

inline void svm_classifier(Context& node) {
    // Without probabilities, there is a score for each pair of classes, and two for a single pair.
    const Labels classes = labels(node, "classlabels_strings", "classlabels_ints");
    const bool has_probabilities = !node.attribute("prob_a", AttributeProto::FLOATS).floats.empty();
    set_classified(node, classes, has_probabilities || classes.count == 2 || classes.count == 3);
}

inline void tree_classifier(Context& node) {
    set_classified(node, labels(node, "classlabels_strings", "classlabels_int64s"), true);
}

inline void linear_regressor(Context& node) {
    node.set_output(0, TensorProto::FLOAT, {sample_count(node), node.int_attribute("targets")});
}

inline void svm_regressor(Context& node) {
    node.set_output(0, TensorProto::FLOAT, {sample_count(node), 1});
}

inline void tree_regressor(Context& node) {
    node.set_output(0, TensorProto::FLOAT, {sample_count(node), node.dim_attribute("n_targets")});
}

inline void tree_ensemble(Context& node) {
    node.set_output(0, node.type(0), {sample_count(node), node.dim_attribute("n_targets")});
}

inline void extract_features(Context& node) {
    // Runtimes disagree on whether a vector stays one.
    const Shape& input = node.shape(0);
    node.set_output(0, node.type(0), input.rank() == 1 ? Shape() : input.with(-1, node.shape(1).count()));
}

inline void vectorize_features(Context& node) {
    Dim width = node.has_attribute("inputdimensions") ? 0 : Dim();
    for (const std::int64_t size : node.ints_attribute("inputdimensions")) {
        width = width + size;
    }
    node.set_output(0, TensorProto::FLOAT, {sample_count(node), width});
}

inline void vectorize_map(Context& node) {
    node.set_output(0, Type::tensor(node.input(0).type.item().element));
}

inline void cast_map(Context& node) {
    const std::string_view target = node.string_attribute_or_default("cast_to");
    const auto type = target.starts_with("TO_") ? find_type(to_lower(target.substr(3))) : std::nullopt;
    node.set_output(0, Type::tensor(type.value_or(TensorProto::UNDEFINED)));
}

/// Strings become integers, and integers strings.
inline void map_categories(Context& node) {
    const TensorProto::DataType other =
        node.type(0) == TensorProto::STRING ? TensorProto::INT64 : TensorProto::STRING;
    node.set_output(0, node.type(0) == TensorProto::UNDEFINED ? TensorProto::UNDEFINED : other,
                    node.shape(0));
}

inline void encode_labels(Context& node) {
    if (node.opset() < 2) {
        return map_categories(node);
    }
    retyped_input(node);
}

inline void encode_one_hot(Context& node) {
    node.set_output(0, TensorProto::FLOAT,
                    node.shape(0) + Shape{labels(node, "cats_strings", "cats_int64s").count});
}

inline void zip_map(Context& node) {
    const Labels classes = labels(node, "classlabels_strings", "classlabels_int64s");
    node.set_output(
        0, Type::sequence(Type::map(classes.type, Type::tensor(TensorProto::FLOAT)), sample_count(node)));
}

inline constexpr BuiltIn ml_rules[] = {
    {"Binarizer Imputer", like_input},
    {"Normalizer Scaler", retyped_input},
    {"LinearClassifier", linear_classifier},
    {"SVMClassifier", svm_classifier},
    {"TreeEnsembleClassifier", tree_classifier},
    {"LinearRegressor", linear_regressor},
    {"SVMRegressor", svm_regressor},
    {"TreeEnsembleRegressor", tree_regressor},
    {"TreeEnsemble", tree_ensemble},
    {"ArrayFeatureExtractor", extract_features},
    {"FeatureVectorizer", vectorize_features},
    {"DictVectorizer", vectorize_map},
    {"CastMap", cast_map},
    {"CategoryMapper", map_categories},
    {"LabelEncoder", encode_labels},
    {"OneHotEncoder", encode_one_hot},
    {"ZipMap", zip_map},
};

}  // namespace onnxio::detail::inference
