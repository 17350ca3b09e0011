#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "onnxio/codec/detail/protobuf/wire.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/io/detail/encoding.hpp"
#include "onnxio/io/model_info.hpp"
#include "onnxio/schema/model.hpp"

// Names what people bring by mistake. It only ever words an error: no format is chosen from content.
namespace onnxio::detail {

struct Signature {
    std::size_t offset;
    std::string_view bytes;
    const char* hint;
};

inline constexpr Signature file_signatures[] = {
    {0, "version https://git-lfs", "this is a Git LFS pointer, not the file itself; run 'git lfs pull'"},
    {0, "/annex/objects/", "this is a git-annex pointer, not the file itself; run 'git annex get'"},
    {0, "\x1F\x8B", "this is a gzip archive; unpack it first"},
    {0, "BZh", "this is a bzip2 archive; unpack it first"},
    {0, "\xFD\x37zXZ", "this is an xz archive; unpack it first"},
    {0, "\x28\xB5\x2F\xFD", "this is a zstd archive; unpack it first"},
    {0, "7z\xBC\xAF", "this is a 7z archive; unpack it first"},
    {0, "PK\x03\x04", "this is a zip archive; unpack it first"},
    {257, "ustar", "this is a tar archive; unpack it first"},
    {4, "ORTM", "this is an ORT-format model; pass format ort, which <onnxio/ort.hpp> gives"},
    {4, "TFL3", "this is a TensorFlow Lite model; convert it to ONNX first"},
    {0, "GGUF", "this is a GGUF model, not ONNX"},
    {0, "\x89HDF", "this is an HDF5 file, as Keras saves; convert it to ONNX first"},
    {0, "\x93NUMPY", "this is a NumPy array, not an ONNX message"},
    {5,
     {"\0\0\0{\"", 5},
     "this is a safetensors file, which holds weights but no graph; see 'onnxio weights'"},
};

constexpr bool contains(std::string_view text, std::string_view part) noexcept {
    return text.find(part) != std::string_view::npos;
}

/// A zip archive of pickles, or in older versions a bare pickle.
constexpr bool is_pytorch_checkpoint(std::string_view head) noexcept {
    if (head.starts_with("PK\x03\x04")) {
        return contains(head, "/data.pkl") || contains(head, "/data/0") || contains(head, "/constants.pkl");
    }
    return head.starts_with("\x80\x02\x8A\x0A\x6C\xFC\x9C\x46");
}

/// The start of a text in lower case, without its byte-order mark, the zeros of UTF-16 and its opening
/// comments. Empty if it is not text.
ONNXIO_COLD inline std::string opening_text(std::string_view head) {
    const bool is_utf16 = head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF");
    std::string text;
    bool in_comment = false;
    for (const char letter : head) {
        const auto byte = static_cast<unsigned char>(letter);
        const bool is_space = byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r';
        if (byte < ' ' && !is_space && !is_utf16) {
            return {};
        }
        in_comment = in_comment ? byte != '\n' : text.empty() && byte == '#';
        if (!in_comment && byte > ' ' && byte < 0x80) {
            text += to_lower(letter);
        }
    }
    return text;
}

/// A hint for text that is not in the encoding that it was read as.
ONNXIO_COLD inline const char* name_text(std::string_view text, Encoding read_as) noexcept {
    if (text.starts_with("<!doctype") || text.starts_with("<html") || text.starts_with("<head") ||
        text.starts_with("<!--")) {
        return "this is an HTML page, not the file itself; download it from its raw link";
    }
    if (text.starts_with("<?xml")) {
        return "this is an XML document, such as a server's error message";
    }
    const std::size_t after_word = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_");
    const std::string_view rest = text.substr((std::min)(after_word, text.size()));
    if (text.starts_with("{\"") || text == "{}") {
        return read_as == Encoding::json ? nullptr : "this looks like JSON; pass format json";
    }
    // Without a colon, `float {1}` is a scalar of onnxtxt.
    const bool opens_message = rest.starts_with('{') && (read_as != Encoding::onnxtxt || contains(rest, ":"));
    if (after_word != 0 && (rest.starts_with(':') || opens_message)) {
        return read_as == Encoding::textproto ? nullptr : "this looks like textproto; pass format textproto";
    }
    if ((text.starts_with('<') && contains(text, ":")) || (rest.starts_with('(') && contains(rest, ")=>("))) {
        return read_as == Encoding::onnxtxt ? nullptr : "this looks like onnxtxt; pass format onnxtxt";
    }
    return nullptr;
}

/// What bytes that failed to load as `read_as` seem to be instead, or null.
ONNXIO_COLD inline const char* name_contents(std::string_view bytes, Encoding read_as) {
    const std::string_view head = bytes.substr(0, 1024);
    if (is_pytorch_checkpoint(head)) {
        return "this is a PyTorch checkpoint; export it with torch.onnx.export first";
    }
    for (const Signature& signature : file_signatures) {
        if (head.size() > signature.offset && head.substr(signature.offset).starts_with(signature.bytes)) {
            return signature.hint;
        }
    }
    if (!head.empty() && head.find_first_not_of('\0') == std::string_view::npos) {
        return "it starts with nothing but zeros, as an unfinished download may";
    }
    const std::string text = opening_text(head);
    // A model starts with a number in field 1, and a graph with a node there, which has a string in field 2.
    const bool starts_as_protobuf =
        head.starts_with('\x08') || (head.starts_with('\x0A') && contains(head, "\x12"));
    if (text.empty() && read_as != Encoding::protobuf && starts_as_protobuf) {
        return "this looks like binary protobuf; pass format protobuf";
    }
    return name_text(text, read_as);
}

/// A hint for text that failed at `excerpt`, if that is a comment in the style of C++; or null.
ONNXIO_COLD inline const char* name_comment(std::string_view excerpt, Encoding read_as) noexcept {
    if (!excerpt.starts_with("//") && !excerpt.starts_with("/*")) {
        return nullptr;
    }
    return read_as == Encoding::json ? "JSON has no '//' or '/*' comments; remove them"
                                     : "a comment starts with '#' in this format, not with '//' or '/*'";
}

/// Passes over protobuf fields while they are as expected.
class FieldProbe {
public:
    explicit FieldProbe(std::string_view bytes) noexcept
        : at_(bytes.data()), end_(bytes.data() + bytes.size()) {}

    /// Passes a varint field, or enters a length-delimited one.
    ONNXIO_COLD ONNXIO_NOINLINE bool enter(std::uint32_t number, wire::WireType type) noexcept {
        const char* value = wire::skip_tag(wire::make_tag(number, type), at_, end_);
        const wire::Varint varint = value != nullptr ? wire::read_varint(value, end_) : wire::Varint();
        at_ = varint.next != nullptr ? varint.next : at_;
        last_ = varint.value;
        return varint.next != nullptr;
    }
    bool number(std::uint32_t field) noexcept { return enter(field, wire::WireType::varint); }
    bool message(std::uint32_t field) noexcept { return enter(field, wire::WireType::delimited); }
    ONNXIO_COLD ONNXIO_NOINLINE bool string(std::uint32_t field) noexcept {
        const bool fits = message(field) && last_ <= wire::distance(at_, end_);
        at_ += fits ? static_cast<std::size_t>(last_) : 0;
        return fits;
    }
    /// The string that was just passed.
    std::string_view text() const noexcept { return {at_ - last_, static_cast<std::size_t>(last_)}; }

private:
    const char* at_;
    const char* end_;
    std::uint64_t last_ = 0;
};

/// A first node with outputs and an operator, where TensorFlow would have a device such as "/cpu:0".
inline bool is_onnx_graph(std::string_view bytes) noexcept {
    FieldProbe graph(bytes);
    if (!graph.string(1)) {
        return false;
    }
    FieldProbe probe(graph.text());
    while (probe.string(1) || probe.string(2) || probe.string(3)) {
    }
    return probe.string(4) && !probe.text().empty() &&
           probe.text().find_first_of("/:") == std::string_view::npos;
}

/// A first node that has a name and an operator.
inline bool is_tensorflow_graph(std::string_view bytes) noexcept {
    FieldProbe probe(bytes);
    return probe.message(1) && probe.string(1) && probe.string(2);
}

/// A version, and a meta graph that starts with its description, then the graph.
inline bool is_saved_model(std::string_view bytes) noexcept {
    FieldProbe probe(bytes);
    return probe.number(1) && probe.message(2) && probe.string(1) && probe.message(2) && probe.message(1);
}

/// Dims, a type and something more.
inline bool is_onnx_tensor(std::string_view bytes) noexcept {
    FieldProbe probe(bytes);
    while (probe.number(1)) {
    }
    return probe.number(2) && (probe.string(8) || probe.string(9) || probe.string(4) || probe.string(5) ||
                               probe.string(6) || probe.string(10));
}

/// Any of the IR version and the fields that describe the model, and a graph that starts with a node.
inline bool is_onnx_model(std::string_view bytes) noexcept {
    FieldProbe probe(bytes);
    while (probe.number(1) || probe.string(2) || probe.string(3) || probe.string(4) || probe.number(5) ||
           probe.string(6)) {
    }
    return probe.message(7) && (probe.message(1) || probe.message(2));
}

/// Other protobuf messages often decode as a `T` without a fault. Specialize this to tell them apart.
template <class T>
struct WrongMessage {
    /// Whether a decoded message lacks what every real one has. It must be cheap.
    static bool suspects(const T& /*message*/) noexcept { return false; }
    /// What suspected or undecodable bytes are instead, or null.
    static const char* name(std::string_view /*bytes*/) noexcept { return nullptr; }
};

template <>
struct WrongMessage<ModelProto> {
    static bool suspects(const auto& model) noexcept { return !model.graph.has_value(); }

    ONNXIO_COLD static const char* name(std::string_view bytes) noexcept {
        if (is_onnx_graph(bytes)) {
            return "this is an ONNX graph without a model around it; load it as a GraphProto";
        }
        if (is_tensorflow_graph(bytes)) {
            return "this is a TensorFlow graph, not an ONNX model; see 'onnxio tf'";
        }
        if (is_saved_model(bytes)) {
            return "this is a TensorFlow SavedModel, not an ONNX model; see 'onnxio tf'";
        }
        return is_onnx_tensor(bytes) ? "this is a tensor, not a model; load it as a tensor" : nullptr;
    }
};

template <>
struct WrongMessage<ModelInfo> : WrongMessage<ModelProto> {};

template <>
struct WrongMessage<TensorProto> {
    static bool suspects(const TensorProto& tensor) noexcept { return !tensor.data_type.has_value(); }

    ONNXIO_COLD static const char* name(std::string_view bytes) noexcept {
        return is_onnx_model(bytes) ? "this is a model, not a tensor; load it as a model" : nullptr;
    }
};

}  // namespace onnxio::detail
