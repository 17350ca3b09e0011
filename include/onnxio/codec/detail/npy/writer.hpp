#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "onnxio/codec/detail/npy/header.hpp"
#include "onnxio/core/detail/sink.hpp"

namespace onnxio::detail {
namespace npy {

/// Empty for strings, and for a type that NumPy lacks.
inline std::string_view code_of(TensorProto::DataType wanted) {
    for (const auto& [code, type] : type_codes) {
        if (type == wanted) {
            return code;
        }
    }
    return {};
}

/// Why an .npy file cannot hold this tensor exactly, or nothing if it can.
inline std::string obstacle(const TensorProto& tensor) {
    if (tensor.dims.size() > most_dims) {
        return concat("NumPy allows at most ", most_dims, " dimensions");
    }
    if (tensor.data_type != TensorProto::STRING) {
        return code_of(tensor.data_type).empty() ? concat("NumPy has no ", type_name(tensor.data_type)) : "";
    }
    const auto looks_padded = [](const String& text) { return text.ends_with('\0'); };
    const bool loses = std::any_of(tensor.string_data.begin(), tensor.string_data.end(), looks_padded);
    return loses ? "NumPy would drop the zero bytes at the end of a string" : "";
}

inline std::string to_utf32(std::string_view utf8) {
    std::string wide;
    while (!utf8.empty()) {
        const CodePoint next = first_code_point(utf8);
        wide.append(4, '\0');
        store_little(&wide[wide.size() - 4], next.value);
        utf8.remove_prefix(next.length);
    }
    return wide;
}

/// Unicode strings, or byte strings if any of them is not UTF-8.
inline void write_strings(const TensorProto& tensor, Sink& sink) {
    const auto& strings = tensor.string_data;
    const bool unicode = std::all_of(strings.begin(), strings.end(), is_utf8);
    const auto encode = [unicode](const String& text) { return unicode ? to_utf32(text) : text.str(); };
    std::size_t item_size = unicode ? 4 : 1;
    for (const String& text : strings) {
        item_size = (std::max)(item_size, encode(text).size());
    }
    sink.write(header_text(unicode ? concat("<U", item_size / 4) : concat("|S", item_size), tensor.dims));
    for (std::size_t i = 0; i < strings.size() && !sink.failed(); ++i) {
        std::string item = encode(strings[i]);
        item.resize(item_size, '\0');
        sink.write(item);
    }
}

}  // namespace npy

inline void write_npy(const TensorProto& tensor, Sink& sink) {
    if (const Result<void> sound = try_check_payload(tensor); !sound) {
        return sink.fail(sound.error());
    }
    if (const std::string obstacle = npy::obstacle(tensor); !obstacle.empty()) {
        return sink.fail(tensor_error(tensor.name, obstacle, ErrorKind::unsupported));
    }
    if (tensor.data_type == TensorProto::STRING) {
        return npy::write_strings(tensor, sink);
    }
    const char order = bit_width(tensor.data_type) == 8 ? '|' : '<';
    const Bytes data = raw_bytes(tensor);
    sink.write(npy::header_text(concat(order, npy::code_of(tensor.data_type)), tensor.dims));
    sink.write(data.view());
}

}  // namespace onnxio::detail
