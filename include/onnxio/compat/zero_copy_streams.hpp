#pragma once

#include <cstdint>

// Stand-ins for the bases of protobuf's streams, which lend their buffers: `Next` gives the next piece, and
// `BackUp` returns the end of that piece unused.
namespace onnxio {
namespace compat {

class ZeroCopyInputStream {
public:
    ZeroCopyInputStream() = default;
    ZeroCopyInputStream(const ZeroCopyInputStream&) = delete;
    ZeroCopyInputStream& operator=(const ZeroCopyInputStream&) = delete;
    virtual ~ZeroCopyInputStream() = default;

    virtual bool Next(const void** data, int* size) = 0;
    virtual void BackUp(int count) = 0;
    virtual std::int64_t ByteCount() const = 0;

    virtual bool Skip(int count) {
        const void* data = nullptr;
        for (int size = 0; count > 0; count -= size) {
            if (!Next(&data, &size)) {
                return false;
            }
            if (size > count) {
                BackUp(size - count);
            }
        }
        return true;
    }
};

class ZeroCopyOutputStream {
public:
    ZeroCopyOutputStream() = default;
    ZeroCopyOutputStream(const ZeroCopyOutputStream&) = delete;
    ZeroCopyOutputStream& operator=(const ZeroCopyOutputStream&) = delete;
    virtual ~ZeroCopyOutputStream() = default;

    virtual bool Next(void** data, int* size) = 0;
    virtual void BackUp(int count) = 0;
    virtual std::int64_t ByteCount() const = 0;
};

}  // namespace compat
}  // namespace onnxio
