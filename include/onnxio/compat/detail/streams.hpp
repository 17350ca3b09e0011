#pragma once

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <string>

#include "onnxio/compat/detail/endpoints.hpp"
#include "onnxio/compat/zero_copy_streams.hpp"

namespace onnxio {
namespace compat {
namespace detail {

/// Lends an array in pieces, to read or to write.
template <class Base, class Void, class Byte>
class ArrayStream : public Base {
public:
    ArrayStream(Void* data, int size, int block_size = -1)
        : data_(static_cast<Byte*>(data)), size_(size), block_size_(block_size > 0 ? block_size : size) {}

    bool Next(Void** data, int* size) override {
        if (position_ >= size_) {
            return false;
        }
        *data = data_ + position_;
        *size = (std::min)(block_size_, size_ - position_);
        position_ += *size;
        return true;
    }
    void BackUp(int count) override { position_ -= count; }
    std::int64_t ByteCount() const override { return position_; }

private:
    Byte* data_;
    int size_;
    int block_size_;
    int position_ = 0;
};

inline std::string make_block(int block_size) {
    return std::string(static_cast<std::size_t>(block_size > 0 ? block_size : 1 << 16), '\0');
}

/// Reads a `std::istream*` or a file descriptor through a buffer.
template <class Handle>
class BufferedInput : public ZeroCopyInputStream {
public:
    explicit BufferedInput(Handle handle, int block_size = -1)
        : handle_(handle), block_(make_block(block_size)) {}

    bool Next(const void** data, int* size) override {
        if (unread_ == 0) {
            filled_ = read_from(handle_, &block_[0], static_cast<int>(block_.size()));
            if (filled_ <= 0) {
                error_ = filled_ < 0 ? errno : 0;
                return false;
            }
            unread_ = filled_;
            total_ += filled_;
        }
        *data = block_.data() + (filled_ - unread_);
        *size = unread_;
        unread_ = 0;
        return true;
    }
    void BackUp(int count) override { unread_ = count; }
    std::int64_t ByteCount() const override { return total_ - unread_; }

protected:
    Handle handle_;
    int error_ = 0;

private:
    std::string block_;
    int filled_ = 0;
    int unread_ = 0;
    std::int64_t total_ = 0;
};

/// Writes to a `std::ostream*` or a file descriptor through a buffer.
template <class Handle>
class BufferedOutput : public ZeroCopyOutputStream {
public:
    explicit BufferedOutput(Handle handle, int block_size = -1)
        : handle_(handle), block_(make_block(block_size)) {}
    ~BufferedOutput() override { Flush(); }

    bool Next(void** data, int* size) override {
        const auto capacity = static_cast<int>(block_.size());
        if (failed_ || (filled_ == capacity && !Flush())) {
            return false;
        }
        *data = &block_[0] + filled_;
        *size = capacity - filled_;
        filled_ = capacity;
        return true;
    }
    void BackUp(int count) override { filled_ -= count; }
    std::int64_t ByteCount() const override { return total_ + filled_; }

    bool Flush() {
        if (!failed_ && filled_ != 0 && !write_to(handle_, block_.data(), filled_)) {
            failed_ = true;
            error_ = errno;
        }
        total_ += filled_;
        filled_ = 0;
        return !failed_;
    }

protected:
    Handle handle_;
    int error_ = 0;

private:
    std::string block_;
    int filled_ = 0;
    bool failed_ = false;
    std::int64_t total_ = 0;
};

/// What a stream over a file descriptor has besides.
template <class Buffered>
class FileStream : public Buffered {
public:
    using Buffered::Buffered;
    ~FileStream() override {
        if (closes_) {
            Close();
        }
    }

    bool Close() {
        const bool is_flushed = flush(*this);
        closes_ = false;
        if (!close_descriptor(this->handle_)) {
            this->error_ = errno;
            return false;
        }
        return is_flushed;
    }
    void SetCloseOnDelete(bool closes) { closes_ = closes; }
    int GetErrno() const { return this->error_; }

private:
    static bool flush(BufferedInput<int>& /*input*/) { return true; }
    static bool flush(BufferedOutput<int>& output) { return output.Flush(); }

    bool closes_ = false;
};

}  // namespace detail
}  // namespace compat
}  // namespace onnxio
