#pragma once

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <istream>
#include <ostream>
#include <string>
#include <string_view>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include "onnxio/compat/detail/stream_reader.hpp"
#include "onnxio/compat/detail/writer.hpp"

// A part of `compat.cpp`: parsing and serializing.
namespace onnxio::compat {
namespace detail {

int read_from(std::istream* stream, char* to, int most) {
    const auto count = static_cast<int>(stream->read(to, most).gcount());
    return count != 0 || stream->eof() ? count : -1;
}

bool write_to(std::ostream* stream, const char* data, int size) {
    return stream->write(data, size).good();
}

// Windows has the same three functions for descriptors, and differs only in the type of the count.
int read_from(int descriptor, char* to, int most) {
    while (true) {
        const auto count = static_cast<int>(::read(descriptor, to, static_cast<unsigned>(most)));
        if (count >= 0 || errno != EINTR) {
            return count;
        }
    }
}

bool write_to(int descriptor, const char* data, int size) {
    for (int done = 0; done < size;) {
        const auto count =
            static_cast<int>(::write(descriptor, data + done, static_cast<unsigned>(size - done)));
        if (count < 0 && errno != EINTR) {
            return false;
        }
        done += (std::max)(count, 0);
    }
    return true;
}

bool close_descriptor(int descriptor) {
    return ::close(descriptor) == 0;
}

/// A `std::istream*` or a file descriptor.
template <class Handle>
class HandleSource final : public Source {
public:
    explicit HandleSource(Handle handle) : handle_(handle) {}
    int read(char* to, int most) override { return read_from(handle_, to, most); }

private:
    Handle handle_;
};

template <class Handle>
class HandleTarget final : public Target {
public:
    explicit HandleTarget(Handle handle) : handle_(handle) {}
    bool write(const char* data, int size) override { return write_to(handle_, data, size); }

private:
    Handle handle_;
};

}  // namespace detail

bool Message::MergeFromString(detail::Text bytes) {
    return bytes.size <= INT_MAX &&
           detail::Reader(detail::default_recursion_limit).read(*this, {bytes.data, bytes.size}, 0);
}

bool Message::ParseFromString(detail::Text bytes) {
    Clear();
    return MergeFromString(bytes);
}

bool Message::ParseFromArray(const void* data, int size) {
    return size >= 0 && ParseFromString({static_cast<const char*>(data), static_cast<std::size_t>(size)});
}

bool Message::merge_from(detail::Source& source, int recursion_limit) {
    return detail::StreamReader(source, recursion_limit).read(*this);
}

bool Message::ParseFromIstream(std::istream* input) {
    Clear();
    detail::HandleSource source(input);
    return merge_from(source, detail::default_recursion_limit);
}

bool Message::ParseFromFileDescriptor(int descriptor) {
    Clear();
    detail::HandleSource source(descriptor);
    return merge_from(source, detail::default_recursion_limit);
}

std::size_t Message::ByteSizeLong() const {
    return detail::encoded_size(*this);
}

bool Message::AppendToString(std::string* output) const {
    return detail::Writer(*this).append_to(*output);
}

bool Message::SerializeToString(std::string* output) const {
    output->clear();
    return AppendToString(output);
}

std::string Message::SerializeAsString() const {
    std::string bytes;
    AppendToString(&bytes);
    return bytes;
}

bool Message::SerializeToArray(void* data, int size) const {
    detail::Writer writer(*this);
    const bool has_room = size >= 0 && writer.fits() && writer.size() <= static_cast<std::size_t>(size);
    if (has_room) {
        writer.copy_to(static_cast<char*>(data));
    }
    return has_room;
}

std::uint8_t* Message::SerializeWithCachedSizesToArray(std::uint8_t* data) const {
    return reinterpret_cast<std::uint8_t*>(detail::Writer(*this).copy_to(reinterpret_cast<char*>(data)));
}

bool Message::write_to(detail::Target& target) const {
    return detail::Writer(*this).write_to([&target](std::string_view piece) {
        const bool is_written = target.write(piece.data(), static_cast<int>(piece.size()));
        return is_written ? Result<void>() : Error(ErrorKind::io, "the output failed");
    });
}

bool Message::SerializeToOstream(std::ostream* output) const {
    detail::HandleTarget target(output);
    return write_to(target) && output->good();
}

bool Message::SerializeToFileDescriptor(int descriptor) const {
    detail::HandleTarget target(descriptor);
    return write_to(target);
}

}  // namespace onnxio::compat
