#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/codec/onnxtxt/words.hpp"
#include "onnxio/tensor/payload.hpp"

// What the grammar can say of each element, and the rest: a message of the same type, for its note.
// A field is part of the rest unless it is named here, so one that the schema gains is never lost.
namespace onnxio::detail::onnxtxt {

/// One bit for each row of a table.
using FieldSet = std::uint32_t;

template <Message T>
constexpr FieldSet field_set(std::initializer_list<std::string_view> names) {
    static_assert(field_count<T> <= 32);
    FieldSet set = 0;
    for_each_field<T>([&]<class F>(F) {
        if (std::find(names.begin(), names.end(), F::name) != names.end()) {
            set |= FieldSet{1} << F::index;
        }
    });
    return set;
}

/// Whether a field holds more than a zero or an empty string, whose presence onnxtxt does not keep.
template <class F>
bool matters(const typename F::Owner& message) noexcept {
    if constexpr (F::holder == Holder::field) {
        return bits_of(F::get(message)) != 0;
    } else if constexpr (std::same_as<typename F::Member, String>) {
        return !F::get(message).empty();
    } else {
        return F::present(message);
    }
}

template <Message T>
T all_except(const T& message, FieldSet said) {
    T rest;
    for_each_field<T>([&]<class F>(F) {
        if ((said >> F::index & 1U) == 0 && matters<F>(message)) {
            F::member(rest) = F::member(message);
        }
    });
    rest.unknown_fields = message.unknown_fields;
    return rest;
}

template <Message T>
bool is_blank(const T& rest) noexcept {
    return rest.unknown_fields.empty() && !any_field<T>([&]<class F>(F) { return F::present(rest); });
}

/// Whether a string can stand between quotes, which have no escapes for bytes: it is UTF-8, and has
/// no control but tabs and line ends.
inline bool is_sayable(std::string_view text) noexcept {
    for (std::size_t at = 0; at < text.size();) {
        const char letter = text[at];
        if ((letter >= ' ' && letter <= '~') || letter == '\n' || letter == '\t' || letter == '\r') {
            ++at;
            continue;
        }
        const CodePoint next = first_code_point(text.substr(at));
        if (next.length == 0 || is_control(next.value)) {
            return false;
        }
        at += next.length;
    }
    return true;
}

inline bool is_sayable(const float& number) noexcept {
    return !has_nan_payload<float>(bits_of(number));
}

inline bool is_sayable(const Field<float>& number) noexcept {
    return is_sayable(Access::stored(number));
}

/// Whether the grammar has this type's outline, denotations aside. If not, the text leaves the type out.
inline bool is_sayable(const TypeProto& type) noexcept {
    if (type.has_sequence_type()) {
        return is_sayable(*type.sequence_type().elem_type);
    }
    if (type.has_optional_type()) {
        return is_sayable(*type.optional_type().elem_type);
    }
    if (type.has_map_type()) {
        return is_listed(type.map_type().key_type) && is_sayable(*type.map_type().value_type);
    }
    if (type.has_opaque_type()) {
        const TypeProto::Opaque& opaque = type.opaque_type();
        const bool is_named = is_identifier(opaque.name);
        return opaque.domain.empty() ? is_named || opaque.name.empty() : is_named && is_dotted(opaque.domain);
    }
    return is_listed(type.tensor_type().elem_type) || is_listed(type.sparse_tensor_type().elem_type);
}

template <class Value>
bool is_sayable(const std::vector<Value>& list) noexcept {
    return std::all_of(list.begin(), list.end(), [](const Value& value) { return is_sayable(value); });
}

template <class Member>
void keep_unsayable(Member& rest, const Member& member) {
    if (!is_sayable(member)) {
        rest = member;
    }
}

/// For a string that must be a bare word. An empty one is kept as present, to replace its stand-in.
inline void keep_unless(bool is_said, String& rest, const String& text) {
    if (!is_said) {
        rest = text.view();
    }
}

template <Message T>
void keep_unless_blank(Box<T>& rest, T message) {
    if (!is_blank(message)) {
        rest = std::move(message);
    }
}

inline StringStringEntryProto rest_of(const StringStringEntryProto& entry) {
    constexpr FieldSet said = field_set<StringStringEntryProto>({"key", "value"});
    StringStringEntryProto rest = all_except(entry, said);
    keep_unsayable(rest.key, entry.key);
    keep_unsayable(rest.value, entry.value);
    return rest;
}

inline OperatorSetIdProto rest_of(const OperatorSetIdProto& opset) {
    constexpr FieldSet said = field_set<OperatorSetIdProto>({"domain", "version"});
    OperatorSetIdProto rest = all_except(opset, said);
    keep_unsayable(rest.domain, opset.domain);
    return rest;
}

inline TensorShapeProto::Dimension rest_of(const TensorShapeProto::Dimension& dim) {
    constexpr FieldSet said = field_set<TensorShapeProto::Dimension>({"dim_value", "dim_param"});
    return all_except(dim, is_sayable(dim.dim_param()) ? said : 0);
}

/// Of a type that `is_sayable`.
inline TypeProto rest_of(const TypeProto& type);

/// The rest of each entry, up to the last that has one.
template <Message T>
std::vector<T> rest_of(const std::vector<T>& list) {
    std::vector<T> rests;
    for (std::size_t i = 0; i < list.size(); ++i) {
        T rest = rest_of(list[i]);
        if (!is_blank(rest)) {
            rests.resize(i);
            rests.push_back(std::move(rest));
        }
    }
    return rests;
}

/// Of one member of a type's oneof.
template <Message Form>
Form rest_of_form(const Form& form) {
    constexpr FieldSet said =
        field_set<Form>({"elem_type", "shape", "key_type", "value_type", "domain", "name"});
    Form rest = all_except(form, said);
    if constexpr (requires { form.shape; }) {
        constexpr FieldSet dims = field_set<TensorShapeProto>({"dim"});
        TensorShapeProto shape = all_except(*form.shape, dims);
        shape.dim = rest_of(form.shape->dim);
        keep_unless_blank(rest.shape, std::move(shape));
    } else if constexpr (requires { form.elem_type; }) {
        keep_unless_blank(rest.elem_type, rest_of(*form.elem_type));
    } else if constexpr (requires { form.value_type; }) {
        keep_unless_blank(rest.value_type, rest_of(*form.value_type));
    }
    return rest;
}

inline TypeProto rest_of(const TypeProto& type) {
    constexpr FieldSet said = field_set<TypeProto>(
        {"tensor_type", "sequence_type", "map_type", "opaque_type", "sparse_tensor_type", "optional_type"});
    TypeProto rest = all_except(type, said);
    for_each_field<TypeProto>([&]<class F>(F) {
        if constexpr (F::is_oneof) {
            if (F::present(type)) {
                typename F::Value form = rest_of_form(F::get(type));
                if (!is_blank(form)) {
                    F::add(rest) = std::move(form);
                }
            }
        }
    });
    return rest;
}

inline ValueInfoProto rest_of(const ValueInfoProto& value) {
    constexpr FieldSet said = field_set<ValueInfoProto>({"name", "type"});
    ValueInfoProto rest = all_except(value, said);
    keep_unsayable(rest.name, value.name);
    if (is_sayable(*value.type)) {
        keep_unless_blank(rest.type, rest_of(*value.type));
    } else {
        rest.type = value.type;
    }
    return rest;
}

inline bool shows_external_data(const TensorProto& tensor) noexcept {
    return tensor.data_location == TensorProto::EXTERNAL && !tensor.external_data.empty();
}

/// What goes between a tensor's braces, and so comes back as the list that suits its type: that list,
/// whatever its length, or else `raw_data` if it fits the dims.
inline Payload shown_payload(const TensorProto& tensor) {
    Payload list{.type = tensor.data_type};
    if (!is_listed(tensor.data_type) || shows_external_data(tensor)) {
        return list;
    }
    point_at_typed_list(list, tensor);
    if (list.stored == 0 && tensor.raw_data.has_value() && tensor.data_location != TensorProto::EXTERNAL) {
        const Result<Payload> raw = checked_payload(tensor);
        return raw ? *raw : list;
    }
    return list;
}

inline std::size_t entry_count(const Payload& payload) noexcept {
    return static_cast<std::size_t>(payload.is_raw ? payload.stored / payload.stride : payload.stored);
}

template <Real T>
void keep_odd_nans(std::vector<T>& rest, const Payload& shown) {
    const std::size_t count = entry_count(shown);
    std::size_t sayable = 0;
    while (sayable < count && !has_nan_payload<T>(static_cast<BitsOf<T>>(shown.entry(sayable)))) {
        ++sayable;
    }
    if (sayable < count) {
        rest.resize(count);
        for (std::size_t i = 0; i < count; ++i) {
            set_bits(rest[i], static_cast<BitsOf<T>>(shown.entry(i)));
        }
    }
}

/// Only an initializer's name may be quoted.
inline TensorProto rest_of(const TensorProto& tensor, const Payload& shown, bool is_initializer) {
    constexpr FieldSet said = field_set<TensorProto>({"dims", "data_type", "name"});
    constexpr FieldSet external = field_set<TensorProto>({"external_data", "data_location"});
    const bool is_external = shows_external_data(tensor);
    TensorProto rest =
        all_except(tensor, said | (is_external ? external : field_set<TensorProto>({shown.field})));
    const String& name = tensor.name;
    keep_unless(is_initializer ? is_sayable(name) : name.empty() || is_identifier(name), rest.name, name);
    if (!is_listed(tensor.data_type)) {
        rest.data_type = tensor.data_type.value();
    }
    if (is_external) {
        rest.external_data = rest_of(tensor.external_data);
    } else if (shown.type == TensorProto::STRING) {
        keep_unsayable(rest.string_data, tensor.string_data);
    } else if (shown.type == TensorProto::FLOAT || shown.type == TensorProto::COMPLEX64) {
        keep_odd_nans(rest.float_data, shown);
    } else if (shown.type == TensorProto::DOUBLE || shown.type == TensorProto::COMPLEX128) {
        keep_odd_nans(rest.double_data, shown);
    }
    return rest;
}

/// The member that the text shows as an attribute's value. With none, it shows an empty list.
inline FieldSet shown_member(const AttributeProto& attribute) noexcept {
    constexpr auto member = [](std::string_view name) { return field_set<AttributeProto>({name}); };
    constexpr FieldSet reference = member("ref_attr_name");
    static constexpr FieldSet by_kind[] = {0,
                                           member("f"),
                                           member("i"),
                                           member("s"),
                                           member("t"),
                                           member("g"),
                                           member("floats"),
                                           member("ints"),
                                           member("strings"),
                                           member("tensors"),
                                           member("graphs"),
                                           0,
                                           0,
                                           member("tp"),
                                           member("type_protos")};
    static_assert(std::size(by_kind) == std::size(kind_names));
    if (!attribute.ref_attr_name.empty()) {
        return reference;
    }
    const Kind kind = attribute.type;
    const bool lacks_value = kind_name(kind).empty() ||  //
                             (kind == AttributeProto::TENSOR && !attribute.t.has_value()) ||
                             (kind == AttributeProto::GRAPH && !attribute.g.has_value()) ||
                             (kind == AttributeProto::TYPE_PROTO && !is_sayable(*attribute.tp)) ||
                             (kind == AttributeProto::TYPE_PROTOS && !is_sayable(attribute.type_protos));
    return lacks_value ? 0 : by_kind[kind];
}

/// The kind that the text shows.
inline Kind shown_kind(const AttributeProto& attribute, FieldSet shown) noexcept {
    if (kind_name(attribute.type).empty()) {
        return shown != 0 ? AttributeProto::UNDEFINED : AttributeProto::INTS;
    }
    return shown != 0 ? attribute.type.value() : list_kind(attribute.type);
}

inline AttributeProto rest_of(const AttributeProto& attribute, FieldSet shown) {
    constexpr FieldSet said = field_set<AttributeProto>({"name", "type"});
    AttributeProto rest = all_except(attribute, said | shown);
    keep_unless(is_identifier(attribute.name), rest.name, attribute.name);
    if (shown_kind(attribute, shown) != attribute.type) {
        rest.type = attribute.type.value();
    }
    keep_unsayable(rest.f, attribute.f);
    keep_unsayable(rest.s, attribute.s);
    keep_unsayable(rest.floats, attribute.floats);
    keep_unsayable(rest.strings, attribute.strings);
    keep_unsayable(rest.ref_attr_name, attribute.ref_attr_name);
    constexpr FieldSet one_type = field_set<AttributeProto>({"tp"});
    constexpr FieldSet types = field_set<AttributeProto>({"type_protos"});
    if (shown == one_type) {
        keep_unless_blank(rest.tp, rest_of(*attribute.tp));
    } else if (shown == types) {
        rest.type_protos = rest_of(attribute.type_protos);
    }
    return rest;
}

inline NodeProto rest_of(const NodeProto& node) {
    constexpr FieldSet said =
        field_set<NodeProto>({"input", "output", "name", "op_type", "attribute", "domain", "overload"});
    NodeProto rest = all_except(node, said);
    keep_unsayable(rest.input, node.input);
    keep_unsayable(rest.output, node.output);
    keep_unsayable(rest.name, node.name);
    keep_unless(is_identifier(node.op_type), rest.op_type, node.op_type);
    keep_unless(node.domain.empty() || is_dotted(node.domain), rest.domain, node.domain);
    keep_unless(node.overload.empty() || is_identifier(node.overload), rest.overload, node.overload);
    return rest;
}

/// Whether the reference takes this name, in an attribute, as the start of a graph. It refuses quotes
/// there, and reads `float` as a type and `inf_g` as a number.
inline bool is_subgraph_name(std::string_view name) {
    return is_identifier(name) && !is_type_word(name) && !is_number_word(name.substr(0, name.find('_')));
}

inline GraphProto rest_of(const GraphProto& graph, bool is_subgraph) {
    constexpr FieldSet said =
        field_set<GraphProto>({"node", "name", "initializer", "input", "output", "value_info"});
    GraphProto rest = all_except(graph, said);
    keep_unless(is_subgraph ? is_subgraph_name(graph.name) : is_sayable(graph.name), rest.name, graph.name);
    return rest;
}

inline FunctionProto rest_of(const FunctionProto& function) {
    constexpr FieldSet said =
        field_set<FunctionProto>({"name", "input", "output", "attribute", "node", "doc_string",
                                  "opset_import", "domain", "attribute_proto", "value_info", "overload"});
    FunctionProto rest = all_except(function, said);
    keep_unsayable(rest.name, function.name);
    keep_unsayable(rest.input, function.input);
    keep_unsayable(rest.output, function.output);
    keep_unsayable(rest.attribute, function.attribute);
    keep_unsayable(rest.doc_string, function.doc_string);
    keep_unsayable(rest.domain, function.domain);
    keep_unsayable(rest.overload, function.overload);
    rest.opset_import = rest_of(function.opset_import);
    return rest;
}

inline ModelProto rest_of(const ModelProto& model) {
    constexpr FieldSet said =
        field_set<ModelProto>({"ir_version", "producer_name", "producer_version", "domain", "model_version",
                               "doc_string", "graph", "opset_import", "metadata_props", "functions"});
    ModelProto rest = all_except(model, said);
    keep_unsayable(rest.producer_name, model.producer_name);
    keep_unsayable(rest.producer_version, model.producer_version);
    keep_unsayable(rest.domain, model.domain);
    keep_unsayable(rest.doc_string, model.doc_string);
    rest.opset_import = rest_of(model.opset_import);
    rest.metadata_props = rest_of(model.metadata_props);
    return rest;
}

}  // namespace onnxio::detail::onnxtxt
