#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "onnxio/codec/protobuf/reader.hpp"
#include "onnxio/core/walk.hpp"
#include "onnxio/io/detail/data_origin.hpp"
#include "onnxio/io/detail/encoding.hpp"
#include "onnxio/io/detail/reading.hpp"
#include "onnxio/io/detail/wrong_file.hpp"
#include "onnxio/io/operations.hpp"

namespace onnxio::detail {

/// A named type, so that all kinds of message share one walk.
struct ExternalCollector {
    std::vector<TensorProto*>& tensors;

    [[gnu::noinline]] void operator()(TensorProto& tensor, const FieldPath& /*path*/) const {
        if (is_external(tensor)) {
            tensors.push_back(&tensor);
        }
    }
};

template <Message T>
std::vector<TensorProto*> external_tensors(T& message) {
    std::vector<TensorProto*> tensors;
    walk<TensorProto>(message, ExternalCollector{tensors});
    return tensors;
}

inline bool names_data_origin(const LoadOptions& options) noexcept {
    return options.data_provider || !options.data_folder.empty();
}

/// Loads or defers the external tensors of a message that has just been read. Those from a stream, a pipe
/// or a buffer stay as they are, unless the options say where their data is.
[[gnu::cold]] inline Result<void> attach_data(const std::vector<TensorProto*>& tensors, const Source& source,
                                              const LoadOptions& options) {
    if (tensors.empty()) {
        return {};
    }
    const bool is_file = source.path() != nullptr && !native::is_device(*source.path());
    if (!is_file && !names_data_origin(options)) {
        return {};
    }
    const auto origin = std::make_shared<DataOrigin>(is_file ? *source.path() : "", options);
    for (TensorProto* tensor : tensors) {
        if (options.load_external_data) {
            Result<Bytes> bytes = origin->load(*tensor);
            if (!bytes) {
                return bytes.error();
            }
            tensor->raw_data = std::move(*bytes);
        } else if (is_deferred(*tensor)) {
            DataOrigin::defer(*tensor, origin);
        }
    }
    return {};
}

/// Loads all the tensors that are deferred, or on failure none.
[[gnu::cold]] inline Result<void> load_tensors(const std::vector<TensorProto*>& tensors,
                                               const LoadOptions& options) {
    const auto origin = names_data_origin(options) ? std::make_unique<DataOrigin>("", options) : nullptr;
    std::vector<Bytes> loaded;
    for (const TensorProto* tensor : tensors) {
        Result<Bytes> bytes =
            origin && is_deferred(*tensor) ? origin->load(*tensor) : external_bytes(*tensor);
        if (!bytes) {
            return bytes.error();
        }
        loaded.push_back(std::move(*bytes));
    }
    for (std::size_t i = 0; i < tensors.size(); ++i) {
        tensors[i]->raw_data = std::move(loaded[i]);
    }
    return {};
}

template <Message T>
Result<void> load_deferred(T& message, const LoadOptions& options) {
    return load_tensors(external_tensors(message), options);
}

/// A source's contents, ready for a codec.
struct Contents {
    Encoding encoding;  ///< Never `custom`, which has become protobuf by now.
    Bytes bytes;
    bool may_share;  ///< False where the bytes last only for the call.
};

[[gnu::cold]] inline Result<Contents> convert_contents(const Format& format, std::string_view bytes) {
    if (!format.to_protobuf) {
        return format_error(format, "cannot be read");
    }
    Result<std::string> protobuf = format.to_protobuf(bytes);
    if (!protobuf) {
        return protobuf.error();
    }
    return Contents{Encoding::protobuf, Bytes::adopt(std::move(*protobuf)), true};
}

inline Result<Bytes> read_source(const Source& source, const LoadOptions& options) {
    if (source.path() != nullptr) {
        return read_file(*source.path(), options.map_files, &options.progress);
    }
    if (source.stream != nullptr) {
        return read_stream(*source.stream, &options.progress);
    }
    return source.shared != nullptr ? *source.shared : Bytes::borrow(source.text);
}

[[gnu::cold]] inline Error empty_input(const Source& source, Encoding encoding) {
    const bool is_binary = encoding == Encoding::protobuf || encoding == Encoding::custom;
    return {is_binary ? ErrorKind::decode : ErrorKind::parse,
            source.path() != nullptr ? "the file is empty" : "the stream is empty",
            {.offset = 0}};
}

inline Result<Contents> read_contents(const Source& source, const LoadOptions& options,
                                      bool has_text_codecs) {
    const Result<ChosenFormat> chosen =
        choose_format(options.format, options.registry, source.path(), has_text_codecs);
    if (!chosen) {
        return chosen.error();
    }
    Result<Bytes> bytes = read_source(source, options);
    if (!bytes) {
        return bytes.error();
    }
    if (bytes->empty() && !source.is_in_memory()) {
        return empty_input(source, chosen->encoding);
    }
    if (chosen->encoding == Encoding::custom) {
        return convert_contents(*chosen->format, bytes->view());
    }
    return Contents{chosen->encoding, std::move(*bytes), !source.is_in_memory() || source.shared != nullptr};
}

/// A codec's error, led by what the contents seem to be instead. `wrong_message` may be null.
[[gnu::cold]] inline Error explain(const Error& error, const Contents& contents, const char* wrong_message) {
    if (error.kind() != ErrorKind::decode && error.kind() != ErrorKind::parse) {
        return error;
    }
    const char* hint = name_contents(contents.bytes.view(), contents.encoding);
    if (hint == nullptr && contents.encoding == Encoding::protobuf) {
        hint = wrong_message;
    }
    return hint == nullptr ? error
                           : Error(error.kind(), concat(hint, " (", error.cause(), ')'), error.location());
}

/// Refuses suspected contents that decoded without a fault, if we can say what they are.
[[gnu::cold]] inline Result<void> refuse_known(const Contents& contents, const char* wrong_message) {
    const char* hint = name_contents(contents.bytes.view(), contents.encoding);
    if (hint == nullptr && wrong_message == nullptr) {
        return {};
    }
    return Error(ErrorKind::decode, hint != nullptr ? hint : wrong_message, {.offset = 0});
}

template <class Codecs, Message T>
Result<T> decode(const Contents& contents, const CodecOptions& options) {
    if constexpr (Codecs::has_text) {
        if (contents.encoding != Encoding::protobuf) {
            return Codecs::template read_text<T>(contents.encoding, contents.bytes.view(), options);
        }
    }
    return wire::read_root<T>(contents.bytes.view(), contents.may_share ? &contents.bytes : nullptr, options);
}

/// Checks a message that has been decoded, or explains why none was, and sees to its external tensors.
template <Message T>
Result<void> complete(Result<T>& message, const Contents& contents, bool may_be_external,
                      const Source& source, const LoadOptions& options) {
    if (!message) {
        return explain(message.error(), contents, WrongMessage<T>::name(contents.bytes.view()));
    }
    if (contents.encoding == Encoding::protobuf && WrongMessage<T>::suspects(*message)) {
        if (Result<void> known = refuse_known(contents, WrongMessage<T>::name(contents.bytes.view()));
            !known) {
            return known;
        }
    }
    if constexpr (Reaches<T, TensorProto>) {
        if (may_be_external) {
            return attach_data(external_tensors(*message), source, options);
        }
    }
    return {};
}

template <class Codecs, Message T>
Result<T> load_with(const Source& source, const LoadOptions& options) {
    const Result<Contents> contents = read_contents(source, options, Codecs::has_text);
    if (!contents) {
        return source.named(contents.error());
    }
    bool may_be_external = true;  // the binary reader knows better, which spares most models a walk
    Result<T> message =
        decode<Codecs, T>(*contents, {options.limits, options.log, options.threads, &may_be_external});
    const Result<void> completed = complete(message, *contents, may_be_external, source, options);
    if (!completed) {
        return source.named(completed.error());
    }
    return message;
}

}  // namespace onnxio::detail
