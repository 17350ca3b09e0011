#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>

#include "onnxio/compat/detail/streams.hpp"
#include "onnxio/compat/zero_copy_streams.hpp"

// Stand-ins for protobuf's streams over arrays, standard streams, file descriptors and strings.
namespace onnxio {
namespace compat {

using ArrayInputStream = detail::ArrayStream<ZeroCopyInputStream, const void, const char>;
using ArrayOutputStream = detail::ArrayStream<ZeroCopyOutputStream, void, char>;
using IstreamInputStream = detail::BufferedInput<std::istream*>;
using OstreamOutputStream = detail::BufferedOutput<std::ostream*>;
using FileInputStream = detail::FileStream<detail::BufferedInput<int>>;
using FileOutputStream = detail::FileStream<detail::BufferedOutput<int>>;

/// Appends to a string.
class StringOutputStream final : public ZeroCopyOutputStream {
public:
    explicit StringOutputStream(std::string* target) : target_(*target) {}

    bool Next(void** data, int* size) override {
        *size = 1024;
        const std::size_t start = target_.size();
        target_.append(static_cast<std::size_t>(*size), '\0');
        *data = &target_[start];
        return true;
    }
    void BackUp(int count) override { target_.resize(target_.size() - static_cast<std::size_t>(count)); }
    std::int64_t ByteCount() const override { return static_cast<std::int64_t>(target_.size()); }

private:
    std::string& target_;
};

}  // namespace compat
}  // namespace onnxio
