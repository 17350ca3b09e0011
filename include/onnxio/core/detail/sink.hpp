#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/result.hpp"

namespace onnxio::detail {

/// Where every writer puts its output: a buffer in front of a file, a stream or a string.
/// After the first failure it drops everything, and `finish` returns that failure.
class Sink {
public:
    using Drain = std::function<Result<void>(std::string_view)>;

    /// The most that one `reserve` may ask for.
    static constexpr std::size_t capacity = std::size_t{64} << 10U;

    explicit Sink(Drain drain) : drain_(std::move(drain)) {}

    /// Room for `size` bytes. Fill what you need, and pass the end of that to `commit`.
    char* reserve(std::size_t size) {
        if (size > room()) {
            flush();
        }
        return cursor_;
    }
    void commit(char* end) noexcept { cursor_ = end; }

    void put(char letter) {
        *reserve(1) = letter;
        ++cursor_;
    }

    /// Long pieces go to the drain without a copy.
    void write(std::string_view bytes) {
        if (bytes.size() <= room()) {
            cursor_ += bytes.copy(cursor_, bytes.size());
        } else {
            write_past_buffer(bytes);
        }
    }

    /// Records a failure of the writer's own, unless there is one already.
    void fail(const Error& error) {
        if (status_) {
            status_ = error;
        }
    }
    bool failed() const noexcept { return !status_; }

    ONNXIO_NOINLINE void flush() {
        send({buffer_.get(), capacity - room()});
        cursor_ = buffer_.get();
    }

    Result<void> finish() {
        flush();
        return status_;
    }

private:
    std::size_t room() const noexcept { return static_cast<std::size_t>(buffer_.get() + capacity - cursor_); }

    void send(std::string_view bytes) {
        if (status_ && !bytes.empty()) {
            status_ = drain_(bytes);
        }
    }

    ONNXIO_NOINLINE void write_past_buffer(std::string_view bytes) {
        flush();
        if (bytes.size() >= capacity) {
            send(bytes);
        } else {
            cursor_ += bytes.copy(cursor_, bytes.size());
        }
    }

    Drain drain_;
    std::unique_ptr<char[]> buffer_{new char[capacity]};
    char* cursor_ = buffer_.get();
    Result<void> status_;
};

}  // namespace onnxio::detail
