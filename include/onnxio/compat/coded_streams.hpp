#pragma once

#include <climits>
#include <cstdint>
#include <string>

#include "onnxio/compat/message.hpp"
#include "onnxio/compat/streams.hpp"

// Stand-ins for protobuf's coded streams, with what it takes to set limits and to put a length before a
// message.
namespace onnxio {
namespace compat {

class CodedInputStream {
public:
    using Limit = int;

    explicit CodedInputStream(ZeroCopyInputStream* input) noexcept : input_(input) {}
    CodedInputStream(const std::uint8_t* data, int size) noexcept
        : at_(data), buffered_(size), limit_(size) {}
    CodedInputStream(const CodedInputStream&) = delete;
    CodedInputStream& operator=(const CodedInputStream&) = delete;
    /// Gives back to the stream what was not read.
    ~CodedInputStream();

    /// Makes the input end after this many bytes. Old releases of protobuf also take a size at which to warn.
    void SetTotalBytesLimit(int total, int /*warning_threshold*/ = -1) noexcept { total_limit_ = total; }
    void SetRecursionLimit(int limit) noexcept { recursion_limit_ = limit; }
    int RecursionBudget() const noexcept { return recursion_limit_; }

    /// Makes the input end `count` bytes from here, until `PopLimit` is given the result.
    Limit PushLimit(int count) noexcept;
    void PopLimit(Limit outer) noexcept;
    /// -1 where there is none.
    int BytesUntilLimit() const noexcept { return limit_ == INT_MAX ? -1 : limit_ - position_; }
    int CurrentPosition() const noexcept { return position_; }

    bool GetDirectBufferPointer(const void** data, int* size);
    bool Skip(int count) { return ReadRaw(nullptr, count); }
    bool ReadRaw(void* to, int count);
    bool ReadString(std::string* to, int count);
    bool ReadVarint32(std::uint32_t* value);
    bool ReadVarint64(std::uint64_t* value);
    bool ReadLittleEndian32(std::uint32_t* value);
    bool ReadLittleEndian64(std::uint64_t* value);

    /// Zero at the end, and after a failure.
    std::uint32_t ReadTag();
    /// Whether the last tag or message met the end of the input, or a limit.
    bool ConsumedEntireMessage() const noexcept { return has_ended_; }
    void SetConsumed() noexcept { has_ended_ = true; }

private:
    ZeroCopyInputStream* input_ = nullptr;
    const std::uint8_t* at_ = nullptr;
    int buffered_ = 0;
    int position_ = 0;
    int limit_ = INT_MAX;
    int total_limit_ = INT_MAX;
    int recursion_limit_ = detail::default_recursion_limit;
    bool has_ended_ = false;
};

/// It keeps no buffer of its own, and always writes equal messages as equal bytes.
class CodedOutputStream {
public:
    explicit CodedOutputStream(ZeroCopyOutputStream* output) noexcept : output_(*output) {}
    CodedOutputStream(const CodedOutputStream&) = delete;
    CodedOutputStream& operator=(const CodedOutputStream&) = delete;

    void WriteRaw(const void* data, int size);
    void WriteString(const std::string& text) { WriteRaw(text.data(), static_cast<int>(text.size())); }
    void WriteVarint32(std::uint32_t value) { WriteVarint64(value); }
    void WriteVarint64(std::uint64_t value);
    void WriteLittleEndian32(std::uint32_t value);
    void WriteLittleEndian64(std::uint64_t value);
    /// Null if the stream's next piece is shorter.
    std::uint8_t* GetDirectBufferForNBytesAndAdvance(int size);

    int ByteCount() const noexcept { return static_cast<int>(written_); }
    bool HadError() const noexcept { return has_failed_; }
    void SetSerializationDeterministic(bool /*always_so*/) noexcept {}
    void Trim() noexcept {}

private:
    ZeroCopyOutputStream& output_;
    std::int64_t written_ = 0;
    bool has_failed_ = false;
};

}  // namespace compat
}  // namespace onnxio
