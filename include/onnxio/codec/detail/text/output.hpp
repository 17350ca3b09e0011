#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/sink.hpp"
#include "onnxio/core/detail/system/memory.hpp"

// A writer's output as a string, whose size is not known beforehand.
namespace onnxio::detail {

/// `text += piece`, but on huge pages: faulting in small ones costs more than printing does.
ONNXIO_NOINLINE inline void append_output(std::string& text, std::string_view piece) {
    if (piece.size() > text.capacity() - text.size() && !text.empty()) {
        std::string larger;
        larger.reserve(text.size() + (std::max)(text.size(), piece.size()));
        expect_writes(larger.data(), larger.capacity());
        text.swap(larger.append(text));
    }
    text += piece;
}

/// What `write(sink)` writes.
template <class Write>
Result<std::string> written_text(Write write) {
    std::string text;
    Sink sink([&text](std::string_view piece) {
        append_output(text, piece);
        return Result<void>();
    });
    write(sink);
    if (const Result<void> status = sink.finish(); !status) {
        return status.error();
    }
    return text;
}

}  // namespace onnxio::detail
