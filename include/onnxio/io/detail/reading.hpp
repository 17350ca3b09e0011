#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <istream>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "onnxio/core/bytes.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/system/file.hpp"
#include "onnxio/core/detail/system/memory.hpp"
#include "onnxio/io/detail/meter.hpp"

// Files and streams as `Bytes`.
namespace onnxio::detail {

/// Below this size, reading a file costs less than mapping it.
inline constexpr std::uint64_t smallest_mapped_file = std::uint64_t{256} << 10U;

/// Collects input of any length. It grows with `realloc`, which moves large blocks without a copy, and
/// which fails without an exception.
class InputBuffer {
public:
    [[nodiscard]] bool reserve(std::uint64_t capacity) noexcept {
        const auto wanted = static_cast<std::size_t>(capacity);
        char* grown = wanted == capacity ? static_cast<char*>(std::realloc(data_.get(), wanted)) : nullptr;
        if (grown == nullptr) {
            return false;
        }
        static_cast<void>(data_.release());
        data_.reset(grown);
        capacity_ = wanted;
        return true;
    }

    [[nodiscard]] bool make_room() noexcept {
        constexpr std::uint64_t first_size = 64U << 10U;
        return size_ < capacity_ || reserve(std::uint64_t{capacity_} + capacity_ / 2 + first_size);
    }

    char* end() const noexcept { return data_.get() + size_; }
    std::size_t room() const noexcept { return (std::min)(capacity_ - size_, transfer_size); }
    std::size_t size() const noexcept { return size_; }
    void commit(std::size_t count) noexcept { size_ += count; }

    Bytes take() {
        if (size_ != 0 && size_ < capacity_) {
            static_cast<void>(reserve(size_));
        }
        const std::string_view contents(data_.get(), size_);
        return Bytes::borrow(contents, std::move(data_));
    }

private:
    struct Free {
        void operator()(char* data) const noexcept { std::free(data); }
    };

    std::unique_ptr<char, Free> data_;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

ONNXIO_COLD ONNXIO_NOINLINE inline Error input_error(const char* cause) {
    return {ErrorKind::io, cause};
}

/// A file that has been read. While it stays open, no other file can pass for it.
struct OpenedFile {
    File file;
    FileState state;
    bool is_mapped = false;
};

ONNXIO_NOINLINE inline Result<Bytes> read_file(const native::Char* path, bool may_map,
                                               const Progress* progress, OpenedFile& opened) {
    const File& file = opened.file = File(native::open_to_read(path));
    if (!file.is_open()) {
        return file_error("cannot open the file", path);
    }
    opened.state = native::state_of(file.handle());
    const std::uint64_t size = opened.state.size;  // zero: read to the end
    if (may_map && size >= smallest_mapped_file) {
        if (const std::optional<Mapping> mapping = file.map(path, opened.state)) {
            opened.is_mapped = true;
            return Bytes::borrow(mapping->contents, mapping->owner);
        }
    }
    InputBuffer buffer;
    Meter meter{progress, size};
    if (size != 0 && buffer.reserve(size)) {
        expect_writes(buffer.end(), static_cast<std::size_t>(size));
    } else if (size != 0) {
        return input_error("the file does not fit in memory");
    }
    while (size == 0 || buffer.size() < size) {
        if (!buffer.make_room()) {
            return input_error("the file does not fit in memory");
        }
        std::size_t count = buffer.room();
        if (!native::read(file.handle(), buffer.end(), count)) {
            return file_error("cannot read the file", path);
        }
        if (count == 0) {
            break;
        }
        buffer.commit(count);
        meter.advance(count);
    }
    return buffer.take();
}

inline Result<Bytes> read_file(const native::Char* path, bool may_map, const Progress* progress) {
    OpenedFile opened;
    return read_file(path, may_map, progress, opened);
}

/// Reads to the end. A stream that is set to throw on failure does not take that for one.
ONNXIO_COLD inline Result<Bytes> read_stream(std::istream& stream, const Progress* progress) {
    if (stream.fail()) {
        return input_error("the stream is not open, or has failed already");
    }
    const std::ios::iostate throwing = stream.exceptions();
    stream.exceptions(std::ios::goodbit);
    InputBuffer buffer;
    Meter meter{progress};
    while (stream.good() && buffer.make_room()) {
        stream.read(buffer.end(), static_cast<std::streamsize>(buffer.room()));
        buffer.commit(static_cast<std::size_t>(stream.gcount()));
        meter.advance(static_cast<std::uint64_t>(stream.gcount()));
    }
    const std::ios::iostate state = stream.rdstate();
    stream.clear(state & ~std::ios::failbit & ~throwing);
    stream.exceptions(throwing);
    if ((state & std::ios::badbit) != 0) {
        return input_error("cannot read the stream");
    }
    if (state == std::ios::goodbit) {
        return input_error("the stream does not fit in memory");
    }
    return buffer.take();
}

}  // namespace onnxio::detail
