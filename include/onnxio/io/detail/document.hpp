#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "onnxio/codec/detail/protobuf/reader.hpp"
#include "onnxio/codec/detail/protobuf/writer.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/io/detail/encoding.hpp"
#include "onnxio/io/detail/tensor_slots.hpp"
#include "onnxio/io/options.hpp"

// A message as saving sees it, whatever its type: its tensors, and a way to write it with others in their
// place. That keeps the caller's message unchanged, and the rest of saving out of templates.
namespace onnxio::detail {

class Document {
public:
    Document(const ChosenFormat& chosen, const SaveOptions& options)
        : chosen_(chosen), options_{options.limits, options.log, options.threads} {}
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;
    virtual ~Document() = default;

    Encoding encoding() const noexcept { return chosen_.encoding; }
    bool is_protobuf() const noexcept { return chosen_.encoding == Encoding::protobuf; }

    /// The tensors of the caller's message.
    virtual TensorSlots tensors() const = 0;
    /// The caller's message, if that is a model.
    virtual const ModelProto* model() const noexcept = 0;

    /// From now on, stands for the caller's message with these replacements, which must stay alive.
    ONNXIO_COLD void replace(const TensorSlots& slot_list) {
        stand_ins_.clear();
        for (const TensorSlot& slot : slot_list) {
            if (slot.replacement.has_value()) {
                stand_ins_.insert({slot.tensor, &*slot.replacement});
            }
        }
        options_.stand_ins = stand_ins_.empty() ? nullptr : &stand_ins_;
    }

    virtual std::uint64_t protobuf_size() const = 0;
    /// With `may_be_external`, it gives up on a message that may have external tensors, and says so there.
    virtual std::string protobuf(bool* may_be_external) const = 0;

    ONNXIO_COLD Result<void> write(Sink::Drain drain) const {
        Sink sink(std::move(drain));
        if (chosen_.encoding != Encoding::custom) {
            encode(sink);
        } else if (!chosen_.custom->from_protobuf) {
            sink.fail(format_error(chosen_.name, "cannot be written"));
        } else if (const Result<std::string> text = chosen_.custom->from_protobuf(protobuf(nullptr))) {
            sink.write(*text);
        } else {
            sink.fail(text.error());
        }
        return sink.finish();
    }

protected:
    virtual void encode(Sink& sink) const = 0;

    ChosenFormat chosen_;
    CodecOptions options_;

private:
    StandIns stand_ins_;
};

template <class Codecs, Message T>
class DocumentOf final : public Document {
public:
    DocumentOf(const T& message, const ChosenFormat& chosen, const SaveOptions& options)
        : Document(chosen, options), message_(message) {}

    TensorSlots tensors() const override { return tensor_slots(message_); }
    const ModelProto* model() const noexcept override {
        if constexpr (std::same_as<T, ModelProto>) {
            return &message_;
        } else {
            return nullptr;
        }
    }
    std::uint64_t protobuf_size() const override { return detail::protobuf_size(message_, options_); }
    std::string protobuf(bool* may_be_external) const override {
        return protobuf_string(message_, {.threads = options_.threads,
                                          .may_be_external = may_be_external,
                                          .stand_ins = options_.stand_ins});
    }

private:
    void encode(Sink& sink) const override {
        if constexpr (Codecs::has_text) {
            if (!is_protobuf()) {
                return encode_text(sink);
            }
        }
        write_protobuf(message_, sink, options_);
    }

    /// The text writers know no stand-ins, so they get a copy that has been through the binary codec.
    void encode_text(Sink& sink) const {
        if (options_.stand_ins == nullptr) {
            return Codecs::write_text(chosen_.encoding, message_, sink, options_);
        }
        const Limits unlimited{.max_depth = max_of<std::size_t>, .max_expansion = max_of<std::uint64_t>};
        const Result<T> copy = read_protobuf<T>(Bytes::adopt(protobuf(nullptr)), {.limits = unlimited});
        if (!copy) {
            return sink.fail(copy.error());
        }
        Codecs::write_text(chosen_.encoding, *copy, sink, {options_.limits, options_.log, options_.threads});
    }

    const T& message_;
};

}  // namespace onnxio::detail
