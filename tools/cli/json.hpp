#pragma once

#include <concepts>
#include <string>
#include <string_view>

namespace onnxio::cli {

/// Prints one indented JSON document as it is described. Calls chain:
/// `json.begin_object().field("nodes", 3).key("names").begin_array().value("x").end().end()`.
class JsonWriter {
public:
    JsonWriter& begin_object() { return begin('{', '}'); }
    JsonWriter& begin_array() { return begin('[', ']'); }
    /// Closes the innermost object or array.
    JsonWriter& end();

    JsonWriter& key(std::string_view name);

    /// Any bytes stay text: one that is not UTF-8 becomes the four characters `\xNN`.
    JsonWriter& value(std::string_view text);
    /// Infinities and NaN, which JSON lacks, become null.
    JsonWriter& value(double number);
    /// An empty text becomes null.
    JsonWriter& value_or_null(std::string_view text) { return text.empty() ? null() : value(text); }
    JsonWriter& null() { return literal("null"); }

    template <std::integral T>
    JsonWriter& value(T number) {
        if constexpr (std::same_as<T, bool>) {
            return literal(number ? "true" : "false");
        } else {
            return literal(std::to_string(number));
        }
    }

    /// A whole array of strings or numbers.
    template <class Range>
    JsonWriter& values(const Range& range) {
        begin_array();
        for (const auto& element : range) {
            value(element);
        }
        return end();
    }

    template <class T>
    JsonWriter& field(std::string_view name, const T& content) {
        return key(name).value(content);
    }

private:
    JsonWriter& begin(char opener, char closer);
    JsonWriter& literal(std::string_view text);
    void break_line() const;

    /// What stands just before the next piece.
    enum class After { key, opener, value };

    std::string closers_;
    After after_ = After::key;
};

}  // namespace onnxio::cli
