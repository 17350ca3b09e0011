#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "onnxio/codec/detail/onnxtxt/overlay.hpp"
#include "onnxio/codec/detail/onnxtxt/words.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/tensor/payload.hpp"

// What the grammar can say of each element, and the rest: a message of the same type, for its note.
// A field is part of the rest unless it is named here, so one that the schema gains is never lost.
namespace onnxio::detail::onnxtxt {

constexpr FieldSet field_set(const MessageInfo& type, Words names) noexcept {
    FieldSet set = 0;
    for (const FieldInfo& field : type.fields) {
        set |= is_in(names, field.name) ? field.bit : 0;
    }
    return set;
}

template <Message T>
constexpr FieldSet field_set(std::initializer_list<std::string_view> names) noexcept {
    return field_set(Description<T>::info, {names.begin(), names.size()});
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

/// Whether every string and number of a field has a spelling.
inline bool is_sayable(const FieldInfo& field, ValueRun run) noexcept {
    if (!is_text(field.type) || field.is_buffer) {
        return !has_nan_payloads(field, run);
    }
    for (std::size_t index = 0; index < run.count; ++index) {
        if (!is_sayable(text_of(field, field.at(run, index)))) {
            return false;
        }
    }
    return true;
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

inline bool is_sayable(const std::vector<TypeProto>& types) noexcept {
    return std::all_of(types.begin(), types.end(), [](const TypeProto& type) { return is_sayable(type); });
}

/// Whether a field holds more than a zero or an empty string, whose presence onnxtxt does not keep.
inline bool matters(const FieldInfo& field, ValueRun run) noexcept {
    return field.is_repeated || field.is_buffer || field.rivals != 0 || !is_zero(field, run.first);
}

/// Copies what the text does not say: the fields that are not `said`, and those that have no spelling.
ONNXIO_NOINLINE inline void copy_unsaid(const MessageInfo& type, void* rest, const void* message,
                                        FieldSet said) {
    FieldSet unsaid = 0;
    for (const FieldInfo& field : type.fields_set_in(message)) {
        const ValueRun run = field.values(message);
        const bool is_kept = (field.bit & said) != 0 ? !is_sayable(field, run) : matters(field, run);
        unsaid |= is_kept ? field.bit : 0;
    }
    if (unsaid != 0 || !type.unknown_fields(message).empty()) {
        copy_fields(type, rest, message, unsaid);
    }
}

template <Message T>
T all_except(const T& message, FieldSet said) {
    T rest;
    copy_unsaid(describe<T>(), &rest, &message, said);
    return rest;
}

template <Message T>
bool is_blank(const T& rest) noexcept {
    return rest.unknown_fields.empty() && describe<T>().present(&rest) == 0;
}

/// For a string that must be a bare word. An empty one is kept as present, to replace its stand-in.
ONNXIO_NOINLINE inline void keep_unless(bool is_said, String& rest, const String& text) {
    if (!is_said) {
        rest = text.view();
    }
}

template <Message T>
void keep_unless_blank(Box<T>& rest, const T& message) {
    if (!is_blank(message)) {
        copy_message(rest.edit(), message);
    }
}

inline StringStringEntryProto rest_of(const StringStringEntryProto& entry) {
    constexpr FieldSet said = field_set<StringStringEntryProto>({"key", "value"});
    return all_except(entry, said);
}

inline OperatorSetIdProto rest_of(const OperatorSetIdProto& opset) {
    constexpr FieldSet said = field_set<OperatorSetIdProto>({"domain", "version"});
    return all_except(opset, said);
}

inline TensorShapeProto::Dimension rest_of(const TensorShapeProto::Dimension& dim) {
    constexpr FieldSet said = field_set<TensorShapeProto::Dimension>({"dim_value", "dim_param"});
    return all_except(dim, said);
}

/// Of a type that `is_sayable`.
inline TypeProto rest_of(const TypeProto& type);

/// Keeps the rest of each entry, up to the last that has one.
template <Message T>
void keep_rests(std::vector<T>& rests, const std::vector<T>& list) {
    for (std::size_t i = 0; i < list.size(); ++i) {
        if (const T rest = rest_of(list[i]); !is_blank(rest)) {
            rests.resize(i + 1);
            copy_message(rests[i], rest);
        }
    }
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
        keep_rests(shape.dim, form.shape->dim);
        keep_unless_blank(rest.shape, shape);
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
                const typename F::Value form = rest_of_form(F::get(type));
                if (!is_blank(form)) {
                    copy_message(F::add(rest), form);
                }
            }
        }
    });
    return rest;
}

inline ValueInfoProto rest_of(const ValueInfoProto& value) {
    constexpr FieldSet said = field_set<ValueInfoProto>({"name", "type"});
    ValueInfoProto rest = all_except(value, said);
    if (is_sayable(*value.type)) {
        keep_unless_blank(rest.type, rest_of(*value.type));
    } else if (value.type.has_value()) {
        copy_message(rest.type.edit(), *value.type);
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
    if (payload.is_raw && straddles_bytes(payload.type)) {
        return static_cast<std::size_t>(payload.elements);
    }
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
    keep_unless(is_initializer || tensor.name.empty() || is_identifier(tensor.name), rest.name, tensor.name);
    if (!is_listed(tensor.data_type)) {
        rest.data_type = tensor.data_type.value();
    }
    if (is_external) {
        keep_rests(rest.external_data, tensor.external_data);
    } else if (shown.is_raw && (shown.type == TensorProto::FLOAT || shown.type == TensorProto::COMPLEX64)) {
        keep_odd_nans(rest.float_data, shown);
    } else if (shown.is_raw && (shown.type == TensorProto::DOUBLE || shown.type == TensorProto::COMPLEX128)) {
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
    constexpr FieldSet one_type = field_set<AttributeProto>({"tp"});
    constexpr FieldSet types = field_set<AttributeProto>({"type_protos"});
    if (shown == one_type) {
        keep_unless_blank(rest.tp, rest_of(*attribute.tp));
    } else if (shown == types) {
        keep_rests(rest.type_protos, attribute.type_protos);
    }
    return rest;
}

inline NodeProto rest_of(const NodeProto& node) {
    constexpr FieldSet said =
        field_set<NodeProto>({"input", "output", "name", "op_type", "attribute", "domain", "overload"});
    NodeProto rest = all_except(node, said);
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
    keep_unless(!is_subgraph || is_subgraph_name(graph.name), rest.name, graph.name);
    return rest;
}

inline FunctionProto rest_of(const FunctionProto& function) {
    constexpr FieldSet said =
        field_set<FunctionProto>({"name", "input", "output", "attribute", "node", "doc_string",
                                  "opset_import", "domain", "attribute_proto", "value_info", "overload"});
    FunctionProto rest = all_except(function, said);
    keep_rests(rest.opset_import, function.opset_import);
    return rest;
}

inline ModelProto rest_of(const ModelProto& model) {
    constexpr FieldSet said =
        field_set<ModelProto>({"ir_version", "producer_name", "producer_version", "domain", "model_version",
                               "doc_string", "graph", "opset_import", "metadata_props", "functions"});
    ModelProto rest = all_except(model, said);
    keep_rests(rest.opset_import, model.opset_import);
    keep_rests(rest.metadata_props, model.metadata_props);
    return rest;
}

}  // namespace onnxio::detail::onnxtxt
