#include <doctest/doctest.h>

#include "onnxio/tensor/type_text.hpp"

using namespace onnxio;

TEST_CASE("types read as text") {
    const TypeProto scalar = type_of({.data_type = TensorProto::FLOAT});
    CHECK(to_string(scalar) == "float[]");
    CHECK(to_string(type_of({.dims = {0, 3}, .data_type = TensorProto::INT4})) == "int4[0,3]");
    CHECK(to_string(TypeProto{.value = TypeProto::Tensor{TensorProto::BOOL}}) == "bool[...]");
    CHECK(to_string(TypeProto{}) == "?");

    const TensorShapeProto shape{.dim = {{.value = "N\x1b"}, {.value = 3}, {}}};
    CHECK(to_string(TypeProto{.value = TypeProto::SparseTensor{TensorProto::DOUBLE, shape}}) ==
          "sparse_tensor(double[N\\x1b,3,?])");

    const TypeProto map{.value = TypeProto::Map{TensorProto::INT64, scalar}};
    const TypeProto sequence{.value = TypeProto::Sequence{map}};
    CHECK(to_string(TypeProto{.value = TypeProto::Optional{sequence}}) ==
          "optional(seq(map(int64,float[])))");
    CHECK(to_string(TypeProto{.value = TypeProto::Opaque{"com.example", "Tree"}}) ==
          "opaque(com.example,Tree)");
}
