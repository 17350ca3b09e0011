#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

// How a class describes itself to `compat.cpp`. That file names no class, so it is the same whatever
// ONNX_NAMESPACE is, and one copy of it serves several namespaces.
namespace onnxio {
namespace compat {
namespace detail {

enum class Kind : std::uint8_t { int32, int64, float32, float64, enumeration, string, message };

/// How a member holds its values: as itself, in a `std::unique_ptr`, or in a list that may be written packed.
enum class Label : std::uint8_t { plain, boxed, list, packed };

template <class Number>
constexpr Kind kind_of() {
    return std::is_floating_point<Number>::value ? (sizeof(Number) == 4 ? Kind::float32 : Kind::float64)
                                                 : (sizeof(Number) == 4 ? Kind::int32 : Kind::int64);
}

/// Makes an empty string or message. A class starts with its `Message`, so the two share an address.
using Create = void* (*)();

template <class T>
void* create() {
    return new T;
}

/// Some of one message's fields, with a bit for each row of its `Layout`.
using FieldSet = std::uint32_t;

constexpr FieldSet bit_of(int row) {
    return FieldSet{1} << row;
}

struct Field {
    std::uint8_t number;
    std::uint8_t row;
    Kind kind;
    Label label;
    std::uint16_t offset;   ///< Of the member.
    Create create;          ///< For strings and messages that are not plain.
    bool (*is_valid)(int);  ///< For enums.
};

struct Layout {
    const char* package;
    const char* name;  ///< Of the class.
    const Field* fields;
    std::size_t field_count;
    FieldSet oneof;
    Create create;

    const Field* begin() const noexcept { return fields; }
    const Field* end() const noexcept { return fields + field_count; }
};

/// Text as an argument: a literal, or anything with `data` and `size`.
struct Text {
    Text(const char* text) : data(text), size(std::strlen(text)) {}
    Text(const char* text, std::size_t length) : data(text), size(length) {}
    template <class String, class = decltype(std::declval<const String&>().size())>
    Text(const String& text) : data(text.data()), size(text.size()) {}

    const char* data;
    std::size_t size;
};

/// The names of an enum's values, from zero up.
class EnumNames {
public:
    EnumNames(std::initializer_list<const char*> names);

    /// Empty for a number that has no name.
    const std::string& name_of(int number) const noexcept;

    template <class Enum>
    bool parse(Text name, Enum* value) const {
        const int number = find(name);
        if (number >= 0) {
            *value = static_cast<Enum>(number);
        }
        return number >= 0;
    }

private:
    int find(Text name) const noexcept;

    std::vector<std::string> names_;
};

const std::string& empty_string() noexcept;

/// Reports that `count` elements from `start` are not all in a list, and aborts.
[[noreturn]] void fail_range(int start, int count, int size) noexcept;

/// Like `assert`, it does nothing under NDEBUG.
inline void expect_range(int start, int count, int size) noexcept {
#ifdef NDEBUG
    constexpr bool is_checked = false;
#else
    constexpr bool is_checked = true;
#endif
    if (is_checked && (start < 0 || count < 0 || count > size - start)) {
        fail_range(start, count, size);
    }
}

}  // namespace detail
}  // namespace compat
}  // namespace onnxio
