#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/codec/detail/npy/header.hpp"
#include "onnxio/core/detail/budget.hpp"
#include "onnxio/core/limits.hpp"

namespace onnxio::detail {
namespace npy {

/// Reorders items so that the last index runs fastest, not the first. `data` is not empty.
inline std::string to_row_major(std::string_view data, const Header& header) {
    struct Axis {
        std::size_t size;
        std::size_t stride;  ///< In `data`.
        std::size_t index;
    };
    const auto item_size = static_cast<std::size_t>(header.item_size);
    std::vector<Axis> axes;
    std::size_t stride = item_size;
    for (const std::int64_t dim : header.dims) {
        axes.push_back({static_cast<std::size_t>(dim), stride, 0});
        stride *= axes.back().size;
    }

    std::string ordered;
    ordered.reserve(data.size());
    for (std::size_t source = 0; ordered.size() < data.size();) {
        ordered += data.substr(source, item_size);
        for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
            source += axis->stride;
            if (++axis->index < axis->size) {
                break;
            }
            source -= axis->size * axis->stride;
            axis->index = 0;
        }
    }
    return ordered;
}

/// The data in row-major order and little-endian; shared if it is so already.
inline Bytes normalize(const Bytes& data, const Header& header) {
    const bool reorder = header.is_column_major && header.dims.size() > 1;
    const bool swap = header.is_big_endian && header.word_size > 1;
    if (data.empty() || (!reorder && !swap)) {
        return data;
    }
    std::string plain = reorder ? to_row_major(data.view(), header) : std::string(data.view());
    for (std::size_t at = 0; swap && at < plain.size(); at += header.word_size) {
        std::reverse(plain.data() + at, plain.data() + at + header.word_size);
    }
    return Bytes::adopt(std::move(plain));
}

/// One string without its padding, in UTF-8 if it was Unicode. False for a code that is no character.
inline bool decode_string(std::string_view item, std::size_t word_size, std::string& text) {
    text = word_size == 1 ? item : "";
    for (std::size_t at = 0; word_size == 4 && at < item.size(); at += 4) {
        const auto code = load_little<std::uint32_t>(&item[at]);
        if (code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) {
            return false;
        }
        append_utf8(text, code);
    }
    text.erase(text.find_last_not_of('\0') + 1);
    return true;
}

inline Result<void> read_strings(std::string_view data, const Header& header, std::uint64_t count,
                                 Budget budget, std::vector<String>& strings) {
    // Strings of no length take no room in the file, however many there are.
    constexpr std::uint64_t string_cost = 48;
    if (!budget.take(count * string_cost) || count > max_of<std::size_t> / string_cost) {
        return error_at(header.data_offset, budget.exceeded());
    }
    if (header.item_size > String::max_size()) {
        return error_at(header.data_offset, "a string cannot hold 4 GiB");
    }
    const auto item_size = static_cast<std::size_t>(header.item_size);
    std::string text;
    for (std::size_t i = 0; i < count; ++i) {
        if (!decode_string(data.substr(i * item_size, item_size), header.word_size, text)) {
            return error_at(header.data_offset, concat("string ", i, " holds a code that is not Unicode"));
        }
        strings.emplace_back(text);
    }
    return {};
}

}  // namespace npy

/// An unnamed tensor, which shares the file's bytes where their layout is that of `raw_data`.
inline Result<TensorProto> read_npy(const Bytes& file, const Limits& limits) {
    const Result<npy::Header> header = npy::read_header(file.view());
    if (!header) {
        return header.error();
    }
    const Result<std::uint64_t> count = try_element_count(header->dims);
    if (!count) {
        return npy::error_at(header->data_offset, count.error().cause());
    }
    const std::uint64_t needed = saturating_multiply(*count, header->item_size);
    const std::size_t stored = file.size() - header->data_offset;
    if (needed != stored) {
        return npy::error_at(header->data_offset,
                             concat(type_name(header->type), dims_text(header->dims), " needs ",
                                    counted(needed, "byte"), " of data, but the file has ", stored));
    }

    const Bytes data = npy::normalize(file.slice(header->data_offset, stored), *header);
    TensorProto tensor{.dims = header->dims, .data_type = header->type};
    if (header->type != TensorProto::STRING) {
        tensor.raw_data = data;
        return tensor;
    }
    const Result<void> read =
        npy::read_strings(data.view(), *header, *count, Budget(limits, file.size()), tensor.string_data);
    if (!read) {
        return read.error();
    }
    return tensor;
}

}  // namespace onnxio::detail
