#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/codec/protobuf/writer.hpp"
#include "onnxio/core/walk.hpp"
#include "onnxio/io/detail/encoding.hpp"
#include "onnxio/io/options.hpp"
#include "onnxio/schema/tensor.hpp"

// A message as saving sees it, whatever its type: its tensors, and a way to write it with others in their
// place. That keeps the caller's message unchanged, and the rest of saving out of templates.
namespace onnxio::detail {

/// Where a tensor stands, from the place where most readers accept external data to those where fewest do.
enum class Place { initializer, attribute, elsewhere };

inline Place place_of(const FieldPath& path) noexcept {
    for (const FieldPath* step = &path; step != nullptr; step = step->parent) {
        if (step->name == "functions" || step->name == "training_info" || step->name.starts_with("sparse_")) {
            return Place::elsewhere;
        }
    }
    return path.name == "t" || path.name == "tensors" ? Place::attribute : Place::initializer;
}

struct TensorSlot {
    const TensorProto* tensor;
    Place place;
    bool is_in_data_file = false;    ///< In one of those that this save writes.
    Box<TensorProto> replacement{};  ///< Absent where the tensor is written as it is.
};

/// Every tensor of a message, in the order of the walk.
using TensorSlots = std::vector<TensorSlot>;

/// A named type, so that all kinds of document share one walk.
struct SlotCollector {
    TensorSlots& slots;

    [[gnu::noinline]] void operator()(const TensorProto& tensor, const FieldPath& path) const {
        slots.push_back({&tensor, place_of(path)});
    }
};

/// Everything but the values and the reference to them.
[[gnu::noinline]] inline TensorProto without_payload(const TensorProto& tensor) {
    TensorProto bare{.unknown_fields = tensor.unknown_fields};
    for_each_field<TensorProto>([&]<class F>(F) {
        if constexpr (!F::name.ends_with("_data") && F::name != "data_location") {
            F::member(bare) = F::member(tensor);
        }
    });
    return bare;
}

/// Copies a message, taking each tensor from the next slot. A replaced payload is never copied.
template <Message T>
[[gnu::cold]] void copy_replacing(const T& from, T& to, const TensorSlot*& next) {
    if constexpr (std::same_as<T, TensorProto>) {
        const TensorSlot& slot = *next++;
        to = slot.replacement.has_value() ? *slot.replacement : from;
    } else {
        for_each_field<T>([&]<class F>(F) {
            if constexpr (Reaches<typename F::Value, TensorProto>) {
                for (const auto& value : F::values(from)) {
                    copy_replacing(value, F::add(to), next);
                }
            } else {
                F::member(to) = F::member(from);
            }
        });
        to.unknown_fields = from.unknown_fields;
    }
}

class Document {
public:
    Document(const ChosenFormat& chosen, const SaveOptions& options)
        : chosen_(chosen), options_{.log = options.log, .threads = options.threads} {}
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;
    virtual ~Document() = default;

    bool is_protobuf() const noexcept { return chosen_.encoding == Encoding::protobuf; }

    /// The tensors of the caller's message.
    virtual TensorSlots tensors() const = 0;

    /// From now on, stands for the caller's message with these replacements.
    void replace(const TensorSlots& slots) {
        for (const TensorSlot& slot : slots) {
            if (slot.replacement.has_value()) {
                return copy_with(slots.data());
            }
        }
        copy_with(nullptr);
    }

    virtual std::uint64_t protobuf_size() const = 0;
    virtual std::string protobuf() const = 0;

    Result<void> write(Sink::Drain drain) const {
        Sink sink(std::move(drain));
        if (chosen_.encoding != Encoding::custom) {
            encode(sink);
        } else if (!chosen_.format->from_protobuf) {
            sink.fail(format_error(*chosen_.format, "cannot be written"));
        } else if (const Result<std::string> text = chosen_.format->from_protobuf(protobuf())) {
            sink.write(*text);
        } else {
            sink.fail(text.error());
        }
        return sink.finish();
    }

protected:
    /// Null goes back to the caller's message.
    virtual void copy_with(const TensorSlot* slots) = 0;
    virtual void encode(Sink& sink) const = 0;

    ChosenFormat chosen_;
    CodecOptions options_;
};

template <class Codecs, Message T>
class DocumentOf final : public Document {
public:
    DocumentOf(const T& message, const ChosenFormat& chosen, const SaveOptions& options)
        : Document(chosen, options), original_(message) {}

    TensorSlots tensors() const override {
        TensorSlots slots;
        if constexpr (Reaches<T, TensorProto>) {
            walk<TensorProto>(original_, SlotCollector{slots});
        }
        return slots;
    }

    std::uint64_t protobuf_size() const override { return detail::protobuf_size(message()); }
    std::string protobuf() const override { return protobuf_string(message(), options_); }

private:
    const T& message() const noexcept { return copy_.has_value() ? *copy_ : original_; }

    void copy_with([[maybe_unused]] const TensorSlot* slots) override {
        copy_.reset();
        if constexpr (Reaches<T, TensorProto>) {
            if (slots != nullptr) {
                copy_replacing(original_, copy_.edit(), slots);
            }
        }
    }

    void encode(Sink& sink) const override {
        if constexpr (Codecs::has_text) {
            if (!is_protobuf()) {
                return Codecs::write_text(chosen_.encoding, message(), sink, options_);
            }
        }
        write_protobuf(message(), sink, options_);
    }

    const T& original_;
    Box<T> copy_;
};

}  // namespace onnxio::detail
