#pragma once

#include <filesystem>
#include <ostream>
#include <string>
#include <string_view>

#include "onnxio/codec/detail/text/output.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/io/detail/declarations.hpp"
#include "onnxio/io/detail/document.hpp"
#include "onnxio/io/detail/model_files.hpp"

namespace onnxio::detail {

/// A stream that is set to throw on failure gets an `Error` like any other.
ONNXIO_COLD inline Result<void> write_stream(const Document& document, std::ostream& stream, Meter& meter) {
    const auto outcome = [](bool succeeded) {
        return succeeded ? Result<void>() : Error(ErrorKind::io, "cannot write to the stream");
    };
    if (stream.fail()) {
        return outcome(false);
    }
    const std::ios::iostate throwing = stream.exceptions();
    stream.exceptions(std::ios::goodbit);
    const Result<void> written = document.write([&](std::string_view bytes) {
        for (std::size_t at = 0; at < bytes.size() && !stream.fail(); at += transfer_size) {
            const std::string_view piece = bytes.substr(at, transfer_size);
            stream.write(piece.data(), static_cast<std::streamsize>(piece.size()));
            meter.advance(piece.size());
        }
        return outcome(!stream.fail());
    });
    const bool flushed = !stream.flush().fail();
    stream.clear(stream.rdstate() & ~throwing);
    stream.exceptions(throwing);
    return written ? outcome(flushed) : written;
}

ONNXIO_COLD inline Result<void> write_device(const Document& document, const std::filesystem::path& path,
                                             Meter& meter) {
    const File file(native::open_device(path));
    if (!file.is_open()) {
        return file_error("cannot open the file", path);
    }
    return document.write([&](std::string_view bytes) { return write_all(file, bytes, path, meter); });
}

ONNXIO_COLD inline Result<void> write_string(const Document& document, std::string& text, Meter& meter) {
    if (document.is_protobuf()) {
        text = document.protobuf(nullptr);
        meter.advance(text.size());
        return {};
    }
    return document.write([&](std::string_view bytes) {
        append_output(text, bytes);
        meter.advance(bytes.size());
        return Result<void>();
    });
}

/// Saves to a string, a stream or a device, none of which has a folder for data files.
ONNXIO_COLD inline Result<void> save_in_one_piece(Document& document, const Target& target,
                                                  const SaveOptions& options) {
    if (options.weights == Weights::external) {
        return Error(ErrorKind::invalid_argument, "external weights need a regular file to stand beside");
    }
    if (target.text != nullptr && document.is_protobuf() && !options.progress) {
        bool may_be_external = false;  // drafting finds that out, which spares most models a walk
        *target.text = document.protobuf(&may_be_external);
        if (!may_be_external) {
            warn_if_too_large(document, target.text->size(), options.log);
            return {};
        }
    }
    TensorSlots slot_list = document.tensors();
    if (Result<void> placed = place_the_rest(slot_list, options.weights, false); !placed) {
        return placed;
    }
    document.replace(slot_list);
    Meter meter = meter_for(document, options);
    Result<void> written;
    if (target.text != nullptr) {
        written = write_string(document, *target.text, meter);
    } else if (target.stream != nullptr) {
        written = write_stream(document, *target.stream, meter);
    } else {
        written = write_device(document, *target.path(), meter);
    }
    warn_if_too_large(document, meter.done, options.log);
    return written;
}

ONNXIO_COLD inline Result<void> save_document(Document& document, const Target& target,
                                              const SaveOptions& options) {
    const bool is_file = target.path() != nullptr && !native::is_device(*target.path());
    const Result<void> saved = is_file ? ModelFiles(*target.path(), options).save(document)
                                       : save_in_one_piece(document, target, options);
    return saved ? saved : target.named(saved.error());
}

template <class Codecs, Message T>
Result<void> save_with(const T& message, const Target& target, const SaveOptions& options) {
    const Result<ChosenFormat> chosen =
        choose_format(options.format, options.registry, target.name(), Codecs::has_text);
    if (!chosen) {
        return target.named(chosen.error());
    }
    DocumentOf<Codecs, T> document(message, *chosen, options);
    return save_document(document, target, options);
}

}  // namespace onnxio::detail
