#pragma once

#include <concepts>
#include <string>
#include <string_view>

#include "onnxio/codec/detail/json/reader.hpp"
#include "onnxio/codec/detail/json/setting.hpp"
#include "onnxio/codec/detail/json/writer.hpp"
#include "onnxio/codec/detail/onnxtxt/reader.hpp"
#include "onnxio/codec/detail/onnxtxt/writer.hpp"
#include "onnxio/codec/detail/protobuf/reader.hpp"
#include "onnxio/codec/detail/protobuf/writer.hpp"
#include "onnxio/codec/detail/text/source.hpp"
#include "onnxio/codec/detail/textproto/reader.hpp"
#include "onnxio/codec/detail/textproto/writer.hpp"
#include "onnxio/io/detail/encoding.hpp"
#include "onnxio/io/model_info.hpp"

namespace onnxio::detail {
inline namespace ONNXIO_JSON_NAMESPACE {

/// Calls the text codecs. Each template that has this as an argument exists once for each JSON setting.
struct AllCodecs {
    static constexpr bool has_text = true;

    template <Message T>
    static Result<T> read_text(Encoding encoding, std::string_view bytes, const CodecOptions& options) {
        if constexpr (std::same_as<T, ModelInfo>) {
            // Text cannot be skipped, so read it all and let the binary reader pick the parts.
            using Model = std::conditional_t<std::same_as<T, ModelInfo>, ModelProto, T>;
            const Result<Model> model = read_text<Model>(encoding, bytes, options);
            return model ? read_protobuf<T>(protobuf_string(*model), options) : model.error();
        } else {
            std::string storage;
            const Result<std::string_view> text = decode_source(bytes, storage);
            return text ? parse<T>(encoding, *text, options) : text.error();
        }
    }

    template <Message T>
    static void write_text(Encoding encoding, const T& message, Sink& sink, const CodecOptions& options) {
        switch (encoding) {
            case Encoding::json:
                return write_json(message, sink, options);
            case Encoding::textproto:
                return write_textproto(message, sink, options);
            default:
                return write_onnxtxt(message, sink, options);
        }
    }

private:
    template <Message T>
    static Result<T> parse(Encoding encoding, std::string_view text, const CodecOptions& options) {
        switch (encoding) {
            case Encoding::json:
                return read_json<T>(text, options);
            case Encoding::textproto:
                return read_textproto<T>(text, options);
            default:
                return read_onnxtxt<T>(text, options);
        }
    }
};

}  // namespace ONNXIO_JSON_NAMESPACE
}  // namespace onnxio::detail
