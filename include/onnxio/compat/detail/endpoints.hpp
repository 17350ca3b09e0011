#pragma once

#include <algorithm>
#include <cstring>
#include <iosfwd>

// Where a message's bytes come from and go to. The adapters of protobuf's streams are templates, so that they
// take libprotobuf's own streams as well as the stand-ins.
namespace onnxio {
namespace compat {
namespace detail {

/// Levels of messages below the root, unless a coded stream sets another limit.
constexpr int default_recursion_limit = 100;

class Source {
public:
    virtual ~Source() = default;
    /// Reads up to `most` bytes, and returns their count: zero at the end, and negative after a failure.
    virtual int read(char* to, int most) = 0;
};

class Target {
public:
    virtual ~Target() = default;
    virtual bool write(const char* data, int size) = 0;
};

int read_from(std::istream* stream, char* to, int most);
int read_from(int descriptor, char* to, int most);
bool write_to(std::ostream* stream, const char* data, int size);
bool write_to(int descriptor, const char* data, int size);
bool close_descriptor(int descriptor);

template <class Stream>
class ZeroCopySource final : public Source {
public:
    explicit ZeroCopySource(Stream& stream) : stream_(stream) {}

    int read(char* to, int most) override {
        const void* data = nullptr;
        int size = 0;
        while (size == 0) {
            if (!stream_.Next(&data, &size)) {
                return 0;
            }
        }
        const int count = (std::min)(size, most);
        std::memcpy(to, data, static_cast<std::size_t>(count));
        stream_.BackUp(size - count);
        return count;
    }

private:
    Stream& stream_;
};

template <class Stream>
class CodedSource final : public Source {
public:
    explicit CodedSource(Stream& stream) : stream_(stream) {}

    int read(char* to, int most) override {
        const void* data = nullptr;
        int size = 0;
        if (!stream_.GetDirectBufferPointer(&data, &size)) {
            stream_.SetConsumed();
            return 0;
        }
        const int count = (std::min)(size, most);
        return stream_.ReadRaw(to, count) ? count : -1;
    }

private:
    Stream& stream_;
};

template <class Stream>
class ZeroCopyTarget final : public Target {
public:
    explicit ZeroCopyTarget(Stream& stream) : stream_(stream) {}

    bool write(const char* data, int size) override {
        while (size != 0) {
            void* buffer = nullptr;
            int room = 0;
            if (!stream_.Next(&buffer, &room)) {
                return false;
            }
            const int count = (std::min)(size, room);
            std::copy(data, data + count, static_cast<char*>(buffer));
            stream_.BackUp(room - count);
            data += count;
            size -= count;
        }
        return true;
    }

private:
    Stream& stream_;
};

template <class Stream>
class CodedTarget final : public Target {
public:
    explicit CodedTarget(Stream& stream) : stream_(stream) {}

    bool write(const char* data, int size) override {
        stream_.WriteRaw(data, size);
        return !stream_.HadError();
    }

private:
    Stream& stream_;
};

}  // namespace detail
}  // namespace compat
}  // namespace onnxio
