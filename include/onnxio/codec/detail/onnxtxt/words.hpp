#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <string>
#include <string_view>

#include "onnxio/codec/detail/text/descriptor.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/numbers.hpp"
#include "onnxio/schema/model.hpp"
#include "onnxio/tensor/element_type.hpp"

// The vocabulary that the onnxtxt reader and writer share.
namespace onnxio::detail::onnxtxt {

/// The messages that a whole text can be.
template <class T>
concept Root = std::same_as<T, ModelProto> || std::same_as<T, GraphProto> || std::same_as<T, FunctionProto> ||
               std::same_as<T, NodeProto> || std::same_as<T, TensorProto>;

inline Error not_a_root(std::string_view message_name) {
    return {ErrorKind::unsupported, concat("onnxtxt holds a model, graph, function, node or tensor, but no ",
                                           message_name, "; use protobuf, textproto or json")};
}

inline constexpr std::array<bool, 256> word_letters = [] {
    std::array<bool, 256> table{};
    for (char letter = '0'; letter <= 'z'; ++letter) {
        const char lower = to_lower(letter);
        table[static_cast<unsigned char>(letter)] =
            is_digit(letter) || letter == '_' || (lower >= 'a' && lower <= 'z');
    }
    return table;
}();

constexpr bool is_word_letter(char letter) noexcept {
    return word_letters[static_cast<unsigned char>(letter)];
}

/// The C identifier that `text` starts with, if any.
constexpr std::string_view leading_identifier(std::string_view text) noexcept {
    std::size_t length = 0;
    if (!text.empty() && !is_digit(text[0])) {
        while (length < text.size() && is_word_letter(text[length])) {
            ++length;
        }
    }
    return {text.data(), length};
}

constexpr bool is_identifier(std::string_view text) noexcept {
    return !text.empty() && leading_identifier(text).size() == text.size();
}

/// Identifiers joined by dots, such as `ai.onnx.ml`.
constexpr bool is_dotted(std::string_view text) noexcept {
    for (std::size_t dot = text.find('.'); dot != std::string_view::npos; dot = text.find('.')) {
        if (!is_identifier(text.substr(0, dot))) {
            return false;
        }
        text.remove_prefix(dot + 1);
    }
    return is_identifier(text);
}

using Words = std::span<const std::string_view>;

/// The position of `word` in `words`, or their number.
constexpr std::size_t index_in(Words words, std::string_view word) noexcept {
    std::size_t index = 0;
    while (index < words.size() && words[index] != word) {
        ++index;
    }
    return index;
}

constexpr bool is_in(Words words, std::string_view word) noexcept {
    return index_in(words, word) < words.size();
}

/// "; did you mean 'a'?", or nothing.
ONNXIO_COLD ONNXIO_NOINLINE inline std::string suggestion_in(Words words, std::string_view wrong) {
    return suggestion(wrong, {words.begin(), words.end()});
}

inline constexpr std::string_view compound_types[] = {"seq", "optional", "map", "sparse_tensor", "opaque"};

constexpr bool is_type_word(std::string_view word) noexcept {
    return find_type(word).has_value() || is_in(compound_types, word);
}

constexpr bool is_listed(TensorProto::DataType type) noexcept {
    return element_type(type).kind != ElementKind::undefined;
}

/// The only NaNs with a spelling are `nan` and `-nan`.
template <Real T>
constexpr bool has_nan_payload(BitsOf<T> bits) noexcept {
    const BitsOf<T> magnitude = bits & ~FloatBits<T>::sign;
    return magnitude > FloatBits<T>::infinity && magnitude != FloatBits<T>::nan;
}

inline bool has_nan_payloads(const FieldInfo& field, ValueRun run) noexcept {
    for (std::size_t index = 0; is_real(field.type) && index < run.count; ++index) {
        const void* const value = field.at(run, index);
        if (field.type == FieldType::float32 ? has_nan_payload<float>(load_native<std::uint32_t>(value))
                                             : has_nan_payload<double>(load_native<std::uint64_t>(value))) {
            return true;
        }
    }
    return false;
}

using Kind = AttributeProto::AttributeType;

/// Indexed by `Kind`.
inline constexpr std::string_view kind_names[] = {
    "",        "float",   "int",    "string",        "tensor",         "graph",      "floats",     "ints",
    "strings", "tensors", "graphs", "sparse_tensor", "sparse_tensors", "type_proto", "type_protos"};

/// Empty for `UNDEFINED` and for a kind that the schema does not list.
constexpr std::string_view kind_name(Kind kind) noexcept {
    const auto index = static_cast<std::uint32_t>(kind);
    return kind_names[index < std::size(kind_names) ? index : 0];
}

/// `INTS` for `INT`, and so on; any other kind is itself.
constexpr Kind list_kind(Kind kind) noexcept {
    if (kind >= AttributeProto::FLOAT && kind <= AttributeProto::GRAPH) {
        return static_cast<Kind>(kind + (AttributeProto::FLOATS - AttributeProto::FLOAT));
    }
    const bool precedes_its_list =
        kind == AttributeProto::SPARSE_TENSOR || kind == AttributeProto::TYPE_PROTO;
    return precedes_its_list ? static_cast<Kind>(kind + 1) : kind;
}

/// The fields that stand between `<` and `>` before a model or function, in the order they are written.
template <class T>
struct Header;
template <>
struct Header<ModelProto> {
    static constexpr std::string_view keys[] = {"ir_version",       "opset_import",  "producer_name",
                                                "producer_version", "domain",        "model_version",
                                                "doc_string",       "metadata_props"};
};
template <>
struct Header<FunctionProto> {
    static constexpr std::string_view keys[] = {"domain", "overload", "opset_import", "doc_string"};
};

/// The version of the `#@` notes that this release writes, and the newest that it reads.
inline constexpr std::string_view notes_version = "1";

/// The words that may follow `#@`.
inline constexpr std::string_view note_labels[] = {"version",   "no_graph", "model",  "function", "graph",
                                                   "attribute", "node",     "tensor", "value"};

template <class T>
inline constexpr std::string_view label_of{};
template <>
inline constexpr std::string_view label_of<ModelProto> = "model";
template <>
inline constexpr std::string_view label_of<FunctionProto> = "function";
template <>
inline constexpr std::string_view label_of<GraphProto> = "graph";
template <>
inline constexpr std::string_view label_of<NodeProto> = "node";
template <>
inline constexpr std::string_view label_of<AttributeProto> = "attribute";
template <>
inline constexpr std::string_view label_of<TensorProto> = "tensor";
template <>
inline constexpr std::string_view label_of<ValueInfoProto> = "value";

}  // namespace onnxio::detail::onnxtxt
