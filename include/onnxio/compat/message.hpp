#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>

#include "onnxio/compat/detail/endpoints.hpp"
#include "onnxio/compat/detail/layout.hpp"

namespace onnxio {
namespace compat {
namespace detail {

struct Access;

}  // namespace detail

/// The base of the compatibility classes, with the methods of protobuf's `Message` that need no reflection.
/// As there, a message of 2 GiB or more is neither parsed nor serialized.
class Message {
public:
    Message(const Message&) = delete;
    Message& operator=(const Message&) = delete;
    virtual ~Message() = default;

    /// An empty message of the same class, for the caller to delete.
    Message* New() const { return static_cast<Message*>(layout().create()); }
    /// Such as "onnx.TypeProto.Tensor".
    std::string GetTypeName() const;
    /// The schema requires no field.
    bool IsInitialized() const noexcept { return true; }

    void Clear() noexcept;
    /// These two abort if `other` is of another class.
    void CopyFrom(const Message& other);
    void MergeFrom(const Message& other);

    /// The fields that the schema does not know, as they stood in the input.
    const std::string& unknown_fields() const noexcept {
        return unknown_ ? *unknown_ : detail::empty_string();
    }
    std::string* mutable_unknown_fields();
    void DiscardUnknownFields() noexcept;

    std::string DebugString() const;
    std::string ShortDebugString() const;
    std::string Utf8DebugString() const { return DebugString(); }
    void PrintDebugString() const;

    bool ParseFromString(detail::Text bytes);
    bool ParseFromArray(const void* data, int size);
    bool ParseFromIstream(std::istream* input);
    bool ParseFromFileDescriptor(int descriptor);
    template <class Stream>
    bool ParseFromZeroCopyStream(Stream* input) {
        Clear();
        detail::ZeroCopySource<Stream> source(*input);
        return merge_from(source, detail::default_recursion_limit);
    }
    template <class Stream>
    bool ParseFromCodedStream(Stream* input) {
        Clear();
        return MergeFromCodedStream(input);
    }
    bool MergeFromString(detail::Text bytes);
    template <class Stream>
    bool MergeFromCodedStream(Stream* input) {
        detail::CodedSource<Stream> source(*input);
        return merge_from(source, input->RecursionBudget());
    }

    std::size_t ByteSizeLong() const;
    int ByteSize() const { return static_cast<int>(ByteSizeLong()); }
    int GetCachedSize() const { return ByteSize(); }

    /// Empty after a failure.
    std::string SerializeAsString() const;
    bool SerializeToString(std::string* output) const;
    bool AppendToString(std::string* output) const;
    bool SerializeToArray(void* data, int size) const;
    bool SerializeToOstream(std::ostream* output) const;
    bool SerializeToFileDescriptor(int descriptor) const;
    template <class Stream>
    bool SerializeToZeroCopyStream(Stream* output) const {
        detail::ZeroCopyTarget<Stream> target(*output);
        return write_to(target);
    }
    template <class Stream>
    bool SerializeToCodedStream(Stream* output) const {
        detail::CodedTarget<Stream> target(*output);
        return write_to(target);
    }
    template <class Stream>
    void SerializeWithCachedSizes(Stream* output) const {
        SerializeToCodedStream(output);
    }
    /// `data` has room for `ByteSizeLong()` bytes. Returns their end.
    std::uint8_t* SerializeWithCachedSizesToArray(std::uint8_t* data) const;

    // With no required field, a partial message is a whole one.
    bool ParsePartialFromString(detail::Text bytes) { return ParseFromString(bytes); }
    bool ParsePartialFromArray(const void* data, int size) { return ParseFromArray(data, size); }
    bool ParsePartialFromIstream(std::istream* input) { return ParseFromIstream(input); }
    template <class Stream>
    bool ParsePartialFromZeroCopyStream(Stream* input) {
        return ParseFromZeroCopyStream(input);
    }
    template <class Stream>
    bool ParsePartialFromCodedStream(Stream* input) {
        return ParseFromCodedStream(input);
    }
    std::string SerializePartialAsString() const { return SerializeAsString(); }
    bool SerializePartialToString(std::string* output) const { return SerializeToString(output); }
    bool SerializePartialToArray(void* data, int size) const { return SerializeToArray(data, size); }
    bool SerializePartialToOstream(std::ostream* output) const { return SerializeToOstream(output); }

protected:
    Message() = default;

    // These name a field by its row in the layout.

    bool is_present(int row) const noexcept { return (present_ & detail::bit_of(row)) != 0; }

    /// A field that is one of `oneof` takes the place of the others.
    void make_present(int row, detail::FieldSet oneof) noexcept {
        const detail::FieldSet bit = detail::bit_of(row);
        if ((oneof & bit) != 0 && (present_ & oneof & ~bit) != 0) {
            clear_fields(oneof & ~bit);
        }
        present_ |= bit;
    }

    /// The singular string or message, made present.
    void* edit_field(int row);
    std::string* release_string(int row);
    void adopt_string(int row, std::string* text);
    void* release_message(int row) noexcept;
    void adopt_message(int row, void* message) noexcept;

    /// The number of the field that is present, or zero.
    int which_of(detail::FieldSet oneof) const noexcept;
    void clear_fields(detail::FieldSet fields) noexcept;
    void swap_fields(Message& other) noexcept;

private:
    friend struct detail::Access;

    virtual const detail::Layout& layout() const noexcept = 0;

    bool merge_from(detail::Source& source, int recursion_limit);
    bool write_to(detail::Target& target) const;

    std::unique_ptr<std::string> unknown_;
    /// A list stays in here once it has been handed out, because its holder may fill it at any time.
    detail::FieldSet present_ = 0;
};

/// It has nothing to do, and the classes still work afterwards.
inline void ShutdownProtobufLibrary() {}

}  // namespace compat
}  // namespace onnxio
