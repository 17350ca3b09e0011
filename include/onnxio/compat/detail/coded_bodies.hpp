#pragma once

#include <algorithm>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "onnxio/codec/detail/protobuf/wire.hpp"
#include "onnxio/compat/coded_streams.hpp"

// A part of `compat.cpp`: the coded streams.
namespace onnxio::compat {
namespace detail {

namespace wire = onnxio::detail::wire;

template <class Bits>
bool read_little(CodedInputStream& input, Bits* value) {
    char bytes[sizeof(Bits)] = {};
    const bool is_read = input.ReadRaw(bytes, sizeof bytes);
    *value = onnxio::detail::load_little<Bits>(bytes);
    return is_read;
}

template <class Bits>
void write_little(CodedOutputStream& output, Bits value) {
    char bytes[sizeof(Bits)];
    onnxio::detail::store_little(bytes, value);
    output.WriteRaw(bytes, sizeof bytes);
}

}  // namespace detail

CodedInputStream::~CodedInputStream() {
    if (input_ != nullptr && buffered_ != 0) {
        input_->BackUp(buffered_);
    }
}

CodedInputStream::Limit CodedInputStream::PushLimit(int count) noexcept {
    return std::exchange(limit_, count >= 0 && count < limit_ - position_ ? position_ + count : limit_);
}

void CodedInputStream::PopLimit(Limit outer) noexcept {
    limit_ = outer;
    has_ended_ = false;
}

bool CodedInputStream::GetDirectBufferPointer(const void** data, int* size) {
    const int allowed = (std::min)(limit_, total_limit_) - position_;
    while (allowed > 0 && buffered_ == 0) {
        const void* piece = nullptr;
        int count = 0;
        if (input_ == nullptr || !input_->Next(&piece, &count)) {
            return false;
        }
        at_ = static_cast<const std::uint8_t*>(piece);
        buffered_ = count;
    }
    *data = at_;
    *size = (std::min)(buffered_, allowed);
    return allowed > 0;
}

bool CodedInputStream::ReadRaw(void* to, int count) {
    for (int done = 0, size = 0; done < count; done += size) {
        const void* data = nullptr;
        if (!GetDirectBufferPointer(&data, &size)) {
            return false;
        }
        size = (std::min)(size, count - done);
        if (to != nullptr) {
            std::copy_n(at_, size, static_cast<std::uint8_t*>(to) + done);
        }
        at_ += size;
        buffered_ -= size;
        position_ += size;
    }
    return count >= 0;
}

bool CodedInputStream::ReadString(std::string* to, int count) {
    to->clear();
    for (int size = 0; count > 0; count -= size) {
        const void* data = nullptr;
        if (!GetDirectBufferPointer(&data, &size)) {
            return false;
        }
        size = (std::min)(size, count);
        to->append(static_cast<const char*>(data), static_cast<std::size_t>(size));
        Skip(size);
    }
    return count == 0;
}

bool CodedInputStream::ReadVarint64(std::uint64_t* value) {
    char bytes[detail::wire::longest_varint];
    for (char* end = bytes; end != std::end(bytes) && ReadRaw(end, 1);) {
        if (const detail::wire::Varint found = detail::wire::read_varint(bytes, ++end);
            found.next != nullptr) {
            *value = found.value;
            return true;
        }
    }
    return false;
}

bool CodedInputStream::ReadVarint32(std::uint32_t* value) {
    std::uint64_t wide = 0;
    const bool is_read = ReadVarint64(&wide);
    *value = static_cast<std::uint32_t>(wide);
    return is_read;
}

bool CodedInputStream::ReadLittleEndian32(std::uint32_t* value) {
    return detail::read_little(*this, value);
}

bool CodedInputStream::ReadLittleEndian64(std::uint64_t* value) {
    return detail::read_little(*this, value);
}

std::uint32_t CodedInputStream::ReadTag() {
    const void* data = nullptr;
    int size = 0;
    has_ended_ = !GetDirectBufferPointer(&data, &size);
    std::uint32_t tag = 0;
    return ReadVarint32(&tag) ? tag : 0;
}

void CodedOutputStream::WriteRaw(const void* data, int size) {
    has_failed_ = has_failed_ || !detail::ZeroCopyTarget(output_).write(static_cast<const char*>(data), size);
    written_ += size;
}

void CodedOutputStream::WriteVarint64(std::uint64_t value) {
    char bytes[detail::wire::longest_varint];
    WriteRaw(bytes, static_cast<int>(detail::wire::write_varint(bytes, value) - bytes));
}

void CodedOutputStream::WriteLittleEndian32(std::uint32_t value) {
    detail::write_little(*this, value);
}

void CodedOutputStream::WriteLittleEndian64(std::uint64_t value) {
    detail::write_little(*this, value);
}

std::uint8_t* CodedOutputStream::GetDirectBufferForNBytesAndAdvance(int size) {
    void* data = nullptr;
    int room = 0;
    if (!output_.Next(&data, &room)) {
        return nullptr;
    }
    const bool has_room = size <= room;
    output_.BackUp(has_room ? room - size : room);
    written_ += has_room ? size : 0;
    return has_room ? static_cast<std::uint8_t*>(data) : nullptr;
}

}  // namespace onnxio::compat
