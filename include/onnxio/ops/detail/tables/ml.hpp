#pragma once

#include <string_view>

namespace onnxio::detail::signatures {

/// The domain `ai.onnx.ml`.
inline constexpr std::string_view ml_table = R"(
@features { (X: T) -> (Y: float); T = float double indices }
ArrayFeatureExtractor { 1: (X: T, Y: int64) -> (Z: T); T = float double indices string }
Binarizer { 1: @features; -> (Y: T); threshold: float = 0; is elementwise }
FeatureVectorizer { 1: @features; (X: T...); inputdimensions: ints? }
Imputer {
    1: @features; -> (Y: T); imputed_value_floats: floats?; imputed_value_int64s: ints?
    replaced_value_float: float = 0; replaced_value_int64: int = 0
}
Normalizer { 1: @features; norm: string(MAX L1 L2) = MAX }
Scaler { 1: @features; offset scale: floats? }

@categories { cats_int64s: ints?; cats_strings: strings? }
@relabel { (X: T) -> (Y: U); T U = int64 string; default_int64: int = -1; default_string: string = _Unused }
OneHotEncoder { 1: @features; T += string; @categories; zeros: int = 1 }
CategoryMapper { 1: @relabel; @categories }
LabelEncoder {
    1: @relabel; classes_strings: strings?
    2: T U += float; drop classes_strings; default_float: float = -0.0
       keys_floats values_floats: floats?; keys_int64s values_int64s: ints?
       keys_strings values_strings: strings?; U from values_strings or values_int64s or values_floats
    4: T U += double int16 int32; default_tensor keys_tensor values_tensor: tensor?
       U from values_strings or values_int64s or values_floats or values_tensor
}

CastMap {
    1: (X: M) -> (Y: T); M = map(int64, float string); T = float int64 string; max_map: int = 1
    cast_to: string(TO_FLOAT TO_STRING TO_INT64) = TO_FLOAT; map_form: string(DENSE SPARSE) = DENSE
}
DictVectorizer {
    1: (X: M) -> (Y: T); M = map(int64, float double string) map(string, float double int64)
    T = float double int64 string; T from M; int64_vocabulary: ints?; string_vocabulary: strings?
}
ZipMap {
    1: (X: float) -> (Z: T); T = seq(map(int64, float) map(string, float))
    classlabels_int64s: ints?; classlabels_strings: strings?
}

@regressor { @features; post_transform: string(NONE SOFTMAX LOGISTIC SOFTMAX_ZERO PROBIT) = NONE }
@classifier {
    @regressor; -> (Y: L, Z: float); L = int64 string; classlabels_strings: strings?
    L from classlabels_strings or int64
}
LinearClassifier {
    1: @classifier; classlabels_ints: ints?; coefficients: floats; intercepts: floats?; multi_class: int = 0
}
LinearRegressor { 1: @regressor; coefficients intercepts: floats?; targets: int = 1 }

@svm {
    coefficients kernel_params rho support_vectors: floats?
    kernel_type: string(LINEAR POLY RBF SIGMOID) = LINEAR
}
SVMClassifier { 1: @classifier; @svm; classlabels_ints vectors_per_class: ints?; prob_a prob_b: floats? }
SVMRegressor { 1: @regressor; @svm; n_supports one_class: int = 0 }

@trees {
    nodes_treeids nodes_nodeids nodes_featureids nodes_truenodeids nodes_falsenodeids: ints?
    nodes_missing_value_tracks_true: ints?; base_values nodes_values nodes_hitrates: floats?
    nodes_modes: strings(BRANCH_LEQ BRANCH_LT BRANCH_GTE BRANCH_GT BRANCH_EQ BRANCH_NEQ LEAF)?
}
@trees_from_3 { 3: base_values_as_tensor nodes_values_as_tensor nodes_hitrates_as_tensor: tensor? }
TreeEnsembleClassifier {
    1: @classifier; @trees; classlabels_int64s class_treeids class_nodeids class_ids: ints?
       class_weights: floats?
    @trees_from_3; class_weights_as_tensor: tensor?
    5: deprecated for TreeEnsemble
}
TreeEnsembleRegressor {
    1: @regressor; @trees; target_treeids target_nodeids target_ids: ints?; target_weights: floats?
       n_targets: int?; aggregate_function: string(AVERAGE SUM MIN MAX) = SUM
    @trees_from_3; target_weights_as_tensor: tensor?
    5: deprecated for TreeEnsemble
}
TreeEnsemble {
    5: (X: T) -> (Y: T); T = floats; n_targets: int?; aggregate_function: int = 1; post_transform: int = 0
    tree_roots nodes_featureids nodes_truenodeids nodes_falsenodeids nodes_trueleafs nodes_falseleafs: ints
    leaf_targetids: ints; nodes_modes nodes_splits leaf_weights: tensor
    nodes_missing_value_tracks_true: ints?; nodes_hitrates membership_values: tensor?
}
)";

}  // namespace onnxio::detail::signatures
