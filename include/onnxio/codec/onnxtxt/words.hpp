#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <type_traits>

#include "onnxio/core/numbers.hpp"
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

/// The position of `word` in `words`, or their number.
template <std::size_t Size>
constexpr std::size_t index_in(const std::string_view (&words)[Size], std::string_view word) noexcept {
    return static_cast<std::size_t>(std::find(words, words + Size, word) - words);
}

template <std::size_t Size>
constexpr bool is_in(const std::string_view (&words)[Size], std::string_view word) noexcept {
    return index_in(words, word) < Size;
}

inline constexpr std::string_view compound_types[] = {"seq", "optional", "map", "sparse_tensor", "opaque"};

constexpr bool is_type_word(std::string_view word) noexcept {
    return find_type(word).has_value() || is_in(compound_types, word);
}

constexpr bool is_listed(TensorProto::DataType type) noexcept {
    return element_type(type).kind != ElementKind::undefined;
}

/// `inf`, `infinity` or `nan`, in any letter case.
inline bool is_number_word(std::string_view word) {
    if (word.size() != 3 && word.size() != 8) {
        return false;
    }
    const std::string lower = to_lower(word);
    return lower == "inf" || lower == "infinity" || lower == "nan";
}

/// The only NaNs with a spelling are `nan` and `-nan`.
template <Real T>
constexpr bool has_nan_payload(BitsOf<T> bits) noexcept {
    const BitsOf<T> magnitude = bits & ~FloatBits<T>::sign;
    return magnitude > FloatBits<T>::infinity && magnitude != FloatBits<T>::nan;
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

/// Calls `visit` on the member that a header's key names.
template <class T, class Visit>
void visit_setting(T& message, std::string_view key, Visit visit) {
    using Plain = std::remove_const_t<T>;
    for_each_field<Plain>([&]<class F>(F) {
        if constexpr (is_in(Header<Plain>::keys, F::name)) {
            if (key == F::name) {
                visit(F::member(message));
            }
        }
    });
}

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
