#include "onnxio/core/detail/walk.hpp"
#include "onnxio/schema.hpp"
#include "support/support.hpp"

using namespace onnxio;

static_assert(std::is_aggregate_v<ModelProto> && std::is_aggregate_v<AttributeProto> &&
              std::is_aggregate_v<TypeProto>);
static_assert(Message<NodeProto> && !Message<String>);
static_assert(detail::Reaches<ModelProto, TensorProto> && !detail::Reaches<ValueInfoProto, TensorProto>);

TEST_CASE("equality sees presence, unknown fields and the bits of floats") {
    CHECK(NodeProto{.domain = ""} != NodeProto{});
    CHECK(AttributeProto{.i = 0} != AttributeProto{});
    CHECK(AttributeProto{.t = TensorProto{}} != AttributeProto{});
    CHECK(AttributeProto{.f = 0.0F} != AttributeProto{.f = -0.0F});
    CHECK(NodeProto{.unknown_fields = "\x78\x01"} != NodeProto{});
    CHECK(TensorProto{.raw_data = Bytes::copy(std::string())} != TensorProto{});
    CHECK(AttributeProto{.t = TensorProto{}}.t == TensorProto{});
    CHECK(AttributeProto{}.t != TensorProto{});
    const TensorProto nan{.float_data = {std::numeric_limits<float>::quiet_NaN()}};
    CHECK(nan == TensorProto(nan));
}

TEST_CASE("a oneof holds one member, and the others read as empty") {
    TensorShapeProto::Dimension dim;
    dim.value = 3;
    CHECK((dim.has_dim_value() && dim.dim_value() == 3 && dim.dim_param().empty()));
    dim.value = "N";
    CHECK((dim.has_dim_param() && !dim.has_dim_value() && dim.dim_value() == 0));

    TypeProto type;
    type.edit_tensor_type().elem_type = TensorProto::FLOAT;
    CHECK(type.edit_tensor_type().elem_type == TensorProto::FLOAT);
    CHECK(!type.sparse_tensor_type().elem_type.has_value());
    type.edit_optional_type();
    CHECK((type.has_optional_type() && !type.tensor_type().elem_type.has_value()));
}

TEST_CASE("the walk finds a type wherever it is nested, and names the place") {
    const GraphProto body{.initializer = {{.name = "inner"}}};
    ModelProto model{.graph = GraphProto{.node = {{}, {.attribute = {{.g = body}}}}},
                     .functions = {{.attribute_proto = {{.t = TensorProto{}}}}}};
    std::vector<std::string> places;
    detail::walk<TensorProto>(model, [&](TensorProto& tensor, const detail::FieldPath& path) {
        tensor.doc_string = "seen";
        places.push_back(path.str());
    });
    CHECK(places == std::vector<std::string>{"graph.node[1].attribute[0].g.initializer[0]",
                                             "functions[0].attribute_proto[0].t"});
    CHECK(model.functions[0].attribute_proto[0].t->doc_string == "seen");
    CHECK(!model.graph->node[1].attribute[0].t.has_value());
}
