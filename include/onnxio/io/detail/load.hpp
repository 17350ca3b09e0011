#pragma once

#include <concepts>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "onnxio/codec/detail/protobuf/reader.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/io/detail/data_origin.hpp"
#include "onnxio/io/detail/declarations.hpp"
#include "onnxio/io/detail/encoding.hpp"
#include "onnxio/io/detail/load_attempts.hpp"
#include "onnxio/io/detail/reading.hpp"
#include "onnxio/io/detail/tensor_slots.hpp"
#include "onnxio/io/detail/wrong_file.hpp"

namespace onnxio::detail {

/// The walk is compiled once, for const messages; those of loading are not const.
inline TensorProto& editable(const TensorSlot& slot) noexcept {
    return const_cast<TensorProto&>(*slot.tensor);
}

inline bool names_data_origin(const LoadOptions& options) noexcept {
    return options.data_provider || !options.data_folder.empty();
}

ONNXIO_COLD inline Result<void> load_or_defer(const TensorSlots& external,
                                              const std::shared_ptr<DataOrigin>& origin, bool loads) {
    for (const TensorSlot& slot : external) {
        if (loads) {
            const Result<Bytes> bytes = origin->load(*slot.tensor);
            if (!bytes) {
                return bytes.error();
            }
            editable(slot).raw_data = *bytes;
        } else if (is_unloaded(*slot.tensor)) {
            DataOrigin::defer(editable(slot), origin);
        }
    }
    return {};
}

/// Loads or defers the external tensors of a message that has just been read. Those from a stream, a pipe
/// or a buffer stay as they are, unless the options say where their data is.
ONNXIO_COLD inline Result<void> attach_data(const TensorSlots& slot_list, const Source& source,
                                            const LoadOptions& options, LoadAttempts& attempts) {
    TensorSlots external;
    for (const TensorSlot& slot : slot_list) {
        if (is_external(*slot.tensor)) {
            external.push_back({slot.tensor, slot.place});
        }
    }
    const bool is_file = !external.empty() && source.path() != nullptr && !native::is_device(*source.path());
    if (external.empty() || (!is_file && !names_data_origin(options))) {
        return {};
    }
    const auto origin =
        std::make_shared<DataOrigin>(is_file ? *source.path() : std::filesystem::path(), options);
    for (const TensorSlot& slot : external) {
        origin->expect(*slot.tensor, !options.load_external_data);
    }
    Result<void> attached = load_or_defer(external, origin, options.load_external_data);
    if (!is_file || options.data_provider) {
        return attached;
    }
    const String first = external_value(*external.front().tensor, "location");
    return attempts.conclude(attached, *source.path(), std::string_view(first).ends_with(".tmp"));
}

/// Loads all the tensors that are deferred, or on failure none.
ONNXIO_COLD inline Result<void> load_tensors(TensorSlots slot_list, const LoadOptions& options) {
    std::erase_if(slot_list, [](const TensorSlot& slot) { return !is_deferred(*slot.tensor); });
    const auto origin = names_data_origin(options) ? std::make_unique<DataOrigin>("", options) : nullptr;
    std::vector<Bytes> loaded;
    for (const TensorSlot& slot : slot_list) {
        const Result<Bytes> bytes = origin ? origin->load(*slot.tensor) : external_bytes(*slot.tensor);
        if (!bytes) {
            return bytes.error();
        }
        loaded.push_back(*bytes);
    }
    for (std::size_t i = 0; i < slot_list.size(); ++i) {
        editable(slot_list[i]).raw_data = loaded[i];
    }
    return {};
}

template <Message T>
Result<void> load_deferred(T& message, const LoadOptions& options) {
    return load_tensors(tensor_slots(message), options);
}

/// A source's contents, ready for a codec.
struct Contents {
    Encoding
        encoding;  ///< A `custom` one has become protobuf by now, unless its format reads the model itself.
    Bytes bytes;
    bool may_share;  ///< False where the bytes last only for the call.
    const Format* custom = nullptr;
};

ONNXIO_COLD inline Result<Contents> convert_contents(const Format& format, std::string_view bytes) {
    if (!format.to_protobuf) {
        return format_error(format.name, "cannot be read");
    }
    Result<std::string> protobuf = format.to_protobuf(bytes);
    if (!protobuf) {
        return protobuf.error();
    }
    return Contents{Encoding::protobuf, Bytes::adopt(std::move(*protobuf)), true};
}

inline Result<Bytes> read_source(const Source& source, const LoadOptions& options, OpenedFile& opened) {
    if (source.name() != nullptr) {
        return read_file(source.name(), options.map_files, &options.progress, opened);
    }
    if (source.stream != nullptr) {
        return read_stream(*source.stream, &options.progress);
    }
    return source.shared != nullptr ? *source.shared : Bytes::borrow(source.text);
}

ONNXIO_COLD inline Error empty_input(const Source& source, Encoding encoding) {
    const bool is_binary = encoding == Encoding::protobuf || encoding == Encoding::custom;
    return {is_binary ? ErrorKind::decode : ErrorKind::parse,
            source.path() != nullptr ? "the file is empty" : "the stream is empty",
            {.offset = 0}};
}

inline Result<Contents> read_contents(const Source& source, const LoadOptions& options, bool has_text_codecs,
                                      bool wants_model, OpenedFile& opened) {
    const Result<ChosenFormat> chosen =
        choose_format(options.format, options.registry, source.name(), has_text_codecs);
    if (!chosen) {
        return chosen.error();
    }
    Result<Bytes> bytes = read_source(source, options, opened);
    if (!bytes) {
        return bytes.error();
    }
    if (bytes->empty() && !source.is_in_memory()) {
        return empty_input(source, chosen->encoding);
    }
    Contents contents{chosen->encoding, std::move(*bytes), !source.is_in_memory() || source.shared != nullptr,
                      chosen->custom};
    if (contents.encoding == Encoding::custom) {
        const Format& format = *contents.custom;
        if (format.recognizes != nullptr && !format.recognizes(contents.bytes.view())) {
            contents.encoding = Encoding::protobuf;
        } else if (!wants_model || format.to_model == nullptr) {
            return convert_contents(format, contents.bytes.view());
        }
    }
    return contents;
}

/// A codec's error, led by what the contents seem to be instead. `wrong_message` may be null.
ONNXIO_COLD inline Error explain(const Error& error, const Contents& contents, const char* wrong_message) {
    if ((error.kind() != ErrorKind::decode && error.kind() != ErrorKind::parse) ||
        contents.encoding == Encoding::custom) {
        return error;
    }
    const char* hint = name_contents(contents.bytes.view(), contents.encoding);
    if (hint == nullptr && contents.encoding == Encoding::protobuf) {
        hint = wrong_message;
    }
    if (hint == nullptr) {
        hint = name_comment(error.location().excerpt, contents.encoding);
    }
    return hint == nullptr ? error
                           : Error(error.kind(), concat(hint, " (", error.cause(), ')'), error.location());
}

/// Refuses suspected contents that decoded without a fault, if we can say what they are.
ONNXIO_COLD inline Result<void> refuse_known(const Contents& contents, const char* wrong_message) {
    const char* hint = name_contents(contents.bytes.view(), contents.encoding);
    if (hint == nullptr && wrong_message == nullptr) {
        return {};
    }
    return Error(ErrorKind::decode, hint != nullptr ? hint : wrong_message, {.offset = 0});
}

template <class Codecs, Message T>
Result<T> decode(const Contents& contents, const CodecOptions& options) {
    if constexpr (std::same_as<T, ModelProto>) {
        if (contents.encoding == Encoding::custom) {
            return contents.custom->to_model(
                contents.may_share ? contents.bytes : Bytes::copy(contents.bytes), options.limits);
        }
    }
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
                      const Source& source, const LoadOptions& options, LoadAttempts& attempts) {
    if (!message) {
        return explain(message.error(), contents, WrongMessage<T>::name(contents.bytes.view()));
    }
    if (contents.encoding == Encoding::protobuf && WrongMessage<T>::suspects(*message)) {
        if (Result<void> known = refuse_known(contents, WrongMessage<T>::name(contents.bytes.view()));
            !known) {
            return known;
        }
    }
    return may_be_external ? attach_data(tensor_slots(*message), source, options, attempts) : Result<void>();
}

template <class Codecs, Message T>
Result<T> load_with(const Source& source, const LoadOptions& options) {
    for (LoadAttempts attempts;;) {
        const Result<Contents> contents =
            read_contents(source, options, Codecs::has_text, std::same_as<T, ModelProto>, attempts.model);
        if (!contents) {
            return source.named(contents.error());
        }
        bool may_be_external = true;  // the binary reader knows better, which spares most models a walk
        Result<T> message =
            decode<Codecs, T>(*contents, {options.limits, options.log, options.threads, &may_be_external});
        const Result<void> completed =
            complete(message, *contents, may_be_external, source, options, attempts);
        if (attempts.must_repeat()) {
            continue;
        }
        if (!completed) {
            return source.named(completed.error());
        }
        return message;
    }
}

}  // namespace onnxio::detail
