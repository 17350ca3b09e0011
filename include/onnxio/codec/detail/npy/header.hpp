#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "onnxio/core/result.hpp"
#include "onnxio/tensor/payload.hpp"

// NumPy's .npy files start with a magic string, a version, a length, and a Python dictionary that long:
// {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }
namespace onnxio::detail::npy {

inline constexpr std::string_view magic = "\x93NUMPY";
inline constexpr std::size_t most_dims = 64;

/// The numeric types that NumPy and ONNX share, by NumPy's kind and size in bytes.
inline constexpr std::pair<std::string_view, TensorProto::DataType> type_codes[] = {
    {"b1", TensorProto::BOOL},      {"i1", TensorProto::INT8},        {"i2", TensorProto::INT16},
    {"i4", TensorProto::INT32},     {"i8", TensorProto::INT64},       {"u1", TensorProto::UINT8},
    {"u2", TensorProto::UINT16},    {"u4", TensorProto::UINT32},      {"u8", TensorProto::UINT64},
    {"f2", TensorProto::FLOAT16},   {"f4", TensorProto::FLOAT},       {"f8", TensorProto::DOUBLE},
    {"c8", TensorProto::COMPLEX64}, {"c16", TensorProto::COMPLEX128},
};

struct Header {
    TensorProto::DataType type{};
    std::uint64_t item_size = 0;  ///< Strings too have one size, and are padded with zeros.
    std::size_t word_size = 1;    ///< What byte order applies to: 4 in Unicode strings, 1 in byte strings.
    bool is_big_endian = false;
    bool is_column_major = false;
    std::vector<std::int64_t> dims{};
    std::size_t data_offset = 0;
};

inline Error error_at(std::size_t offset, std::string_view cause) {
    return DecodeError(cause, {.offset = offset});
}

/// Reads a type such as "<f4" or "|S10" into the header.
inline bool read_descr(std::string_view descr, Header& header) {
    const bool has_order = descr.find_first_of("<>|=") == 0;
    header.is_big_endian = descr.starts_with('>') || (!descr.starts_with('<') && !is_little_endian);
    descr.remove_prefix(has_order ? 1 : 0);
    for (const auto& [code, type] : type_codes) {
        if (descr == code) {
            header.type = type;
            header.item_size = bit_width(type) / 8;
            header.word_size = entry_width(type);
            return true;
        }
    }
    if (!descr.starts_with('U') && !descr.starts_with('S')) {
        return false;
    }
    std::uint32_t length = 0;
    const char* end = descr.data() + descr.size();
    const std::from_chars_result read = std::from_chars(descr.data() + 1, end, length);
    header.type = TensorProto::STRING;
    header.word_size = descr.starts_with('U') ? 4 : 1;
    header.item_size = std::uint64_t{length} * header.word_size;
    return read.ec == std::errc() && read.ptr == end;
}

/// Parses the dictionary, which is all of `text` from `start` on.
class HeaderParser {
public:
    HeaderParser(std::string_view text, std::size_t start) : text_(text), at_(start) {}

    Result<Header> parse() {
        if (!accept("{")) {
            return expected("'{'");
        }
        while (!accept("}")) {
            if (const Result<void> entry = read_entry(); !entry) {
                return entry.error();
            }
            if (!accept(",") && !next_is("}")) {
                return expected("',' or '}'");
            }
        }
        if (!rest().empty()) {
            return expected("nothing after '}'");
        }
        if (header_.type == TensorProto::UNDEFINED || !has_order_ || !has_shape_) {
            return expected("all of 'descr', 'fortran_order' and 'shape'");
        }
        header_.data_offset = text_.size();
        return header_;
    }

private:
    Result<void> read_entry() {
        const std::optional<std::string_view> key = read_string();
        if (!key || !accept(":")) {
            return expected("a quoted key and ':'");
        }
        if (*key == "descr") {
            return read_type();
        }
        if (*key == "shape") {
            return read_shape();
        }
        if (*key != "fortran_order") {
            return error_at(at_, concat("the .npy header has the unknown key ", quote(*key)));
        }
        header_.is_column_major = accept("True");
        has_order_ = header_.is_column_major || accept("False");
        return has_order_ ? Result<void>() : expected("True or False");
    }

    Result<void> read_type() {
        if (next_is("[")) {
            return error_at(at_, "a structured array is not a tensor; save one of its fields");
        }
        const std::optional<std::string_view> descr = read_string();
        if (!descr) {
            return expected("a quoted type");
        }
        if (descr->starts_with("|O")) {
            return error_at(at_,
                            "an array of Python objects is a pickle, not a tensor; save array.astype(str)");
        }
        if (!read_descr(*descr, header_)) {
            return error_at(at_, concat("ONNX has no element type for NumPy's ", quote(*descr)));
        }
        return {};
    }

    Result<void> read_shape() {
        has_shape_ = accept("(");
        if (!has_shape_) {
            return expected("'('");
        }
        header_.dims.clear();
        while (!accept(")")) {
            const std::string_view digits = rest();
            std::int64_t dim = 0;
            const auto read = std::from_chars(digits.data(), digits.data() + digits.size(), dim);
            if (read.ec != std::errc() || dim < 0) {
                return expected("a size from 0 to 2^63 - 1");
            }
            if (header_.dims.size() == most_dims) {
                return expected(concat("at most ", most_dims, " dimensions"));
            }
            header_.dims.push_back(dim);
            at_ += static_cast<std::size_t>(read.ptr - digits.data());
            accept("L");  // Python 2 marked its long integers.
            if (!accept(",") && !next_is(")")) {
                return expected("',' or ')'");
            }
        }
        return {};
    }

    std::optional<std::string_view> read_string() {
        const std::string_view text = rest();
        const std::size_t end =
            next_is("'") || next_is("\"") ? text.find(text[0], 1) : std::string_view::npos;
        if (end == std::string_view::npos) {
            return std::nullopt;
        }
        at_ += end + 1;
        return text.substr(1, end - 1);
    }

    /// Skips white space.
    std::string_view rest() {
        at_ = (std::min)(text_.find_first_not_of(" \t\r\n", at_), text_.size());
        return text_.substr(at_);
    }

    bool next_is(std::string_view token) { return rest().starts_with(token); }

    bool accept(std::string_view token) {
        const bool found = next_is(token);
        at_ += found ? token.size() : 0;
        return found;
    }

    Error expected(std::string_view what) const {
        return error_at(at_, concat("the .npy header needs ", what));
    }

    std::string_view text_;
    std::size_t at_;
    Header header_;
    bool has_order_ = false;
    bool has_shape_ = false;
};

inline Result<Header> read_header(std::string_view file) {
    if (file.starts_with("PK")) {
        return error_at(0, "this looks like an .npz archive; unzip it and pass one of its .npy files");
    }
    if (!file.starts_with(magic)) {
        return error_at(0, file.empty() ? "the file is empty" : "this does not start as an .npy file does");
    }
    const Error cut_short = error_at(file.size(), "the file ends within its .npy header");
    constexpr std::size_t length_offset = 8;
    if (file.size() < length_offset + 4) {
        return cut_short;
    }
    const auto version = static_cast<unsigned char>(file[magic.size()]);
    if (version < 1 || version > 3) {
        return error_at(magic.size(),
                        concat("version ", version, " of .npy is unknown; 1, 2 and 3 can be read"));
    }
    const std::size_t start = length_offset + (version == 1 ? 2 : 4);
    const std::size_t length = version == 1 ? load_little<std::uint16_t>(&file[length_offset])
                                            : load_little<std::uint32_t>(&file[length_offset]);
    if (length > file.size() - start) {
        return cut_short;
    }
    return HeaderParser(file.substr(0, start + length), start).parse();
}

/// A version 1 header, padded so that the data starts at a multiple of 64 bytes.
inline std::string header_text(std::string_view descr, const std::vector<std::int64_t>& dims) {
    std::string dictionary = concat("{'descr': '", descr, "', 'fortran_order': False, 'shape': (",
                                    join(dims, ", "), dims.size() == 1 ? "," : "", "), }");
    std::string start = concat(magic, '\1', '\0', "..");
    dictionary.append(63 - (start.size() + dictionary.size()) % 64, ' ') += '\n';
    store_little(&start[start.size() - 2], static_cast<std::uint16_t>(dictionary.size()));
    return start + dictionary;
}

}  // namespace onnxio::detail::npy
