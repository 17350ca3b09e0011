#pragma once

#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <utility>
#include <version>
#ifdef __cpp_lib_format
#include <format>
#endif

#include "onnxio/core/detail/bits.hpp"
#include "onnxio/core/detail/block.hpp"
#include "onnxio/core/detail/raise.hpp"
#include "onnxio/core/error.hpp"

namespace onnxio {

/// Anything that reads as text: a literal, `std::string`, `std::string_view` or `String`.
template <class T>
concept StringLike = std::convertible_to<const T&, std::string_view> && !std::same_as<T, std::nullptr_t>;

/// An immutable, shared string that may be absent, and then reads as "". Copies are cheap and safe
/// across threads. A view stays valid while any copy lives, however the `String` itself is moved.
class String {
public:
    using value_type = char;
    using size_type = std::size_t;
    using const_iterator = const char*;
    using iterator = const_iterator;
    static constexpr std::size_t npos = std::string_view::npos;

    constexpr String() noexcept = default;
    String(std::string_view text) : data_(allocate(text)) {}
    String(const std::string& text) : data_(allocate(text)) {}
    String(const char* text) : data_(allocate(text)) {}
    String(std::nullptr_t) = delete;

    String(const String& other) noexcept : data_(other.data_) {
        if (data_ != nullptr) {
            detail::retain(detail::block_of(data_));
        }
    }
    String(String&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}
    String& operator=(String other) noexcept {
        std::swap(data_, other.data_);
        return *this;
    }
    ~String() {
        if (data_ != nullptr) {
            detail::release_piece(data_);
        }
    }

    bool has_value() const noexcept { return data_ != nullptr; }
    void reset() noexcept { *this = String(); }

    std::string_view view() const noexcept { return {data(), size()}; }
    std::string str() const { return std::string(view()); }
    const char* c_str() const noexcept { return data(); }
    operator std::string_view() const noexcept { return view(); }
    operator std::string() const { return str(); }

    const char* data() const noexcept { return data_ != nullptr ? data_ : ""; }
    std::size_t size() const noexcept { return data_ != nullptr ? detail::header_of(data_).length : 0; }
    std::size_t length() const noexcept { return size(); }
    static constexpr std::size_t max_size() noexcept { return detail::max_of<std::uint32_t> - 64; }
    bool empty() const noexcept { return size() == 0; }

    const char* begin() const noexcept { return data(); }
    const char* end() const noexcept { return data() + size(); }
    const char* cbegin() const noexcept { return begin(); }
    const char* cend() const noexcept { return end(); }
    auto rbegin() const noexcept { return std::reverse_iterator(end()); }
    auto rend() const noexcept { return std::reverse_iterator(begin()); }
    const char& operator[](std::size_t index) const noexcept { return data()[index]; }
    const char& at(std::size_t index) const { return view().at(index); }
    const char& front() const noexcept { return view().front(); }
    const char& back() const noexcept { return view().back(); }

    std::string substr(std::size_t from = 0, std::size_t count = npos) const {
        return std::string(view().substr(from, count));
    }
    int compare(std::string_view other) const noexcept { return view().compare(other); }
    int compare(std::size_t from, std::size_t count, std::string_view other) const {
        return view().compare(from, count, other);
    }
    std::size_t copy(char* to, std::size_t count, std::size_t from = 0) const {
        return view().copy(to, count, from);
    }

    // Each search takes a string or a character.
    bool starts_with(const auto& prefix) const { return view().starts_with(prefix); }
    bool ends_with(const auto& suffix) const { return view().ends_with(suffix); }
    bool contains(const auto& part) const { return view().find(part) != npos; }
    std::size_t find(const auto& part, std::size_t from = 0) const { return view().find(part, from); }
    std::size_t rfind(const auto& part, std::size_t from = npos) const { return view().rfind(part, from); }
    std::size_t find_first_of(const auto& set, std::size_t from = 0) const {
        return view().find_first_of(set, from);
    }
    std::size_t find_first_not_of(const auto& set, std::size_t from = 0) const {
        return view().find_first_not_of(set, from);
    }
    std::size_t find_last_of(const auto& set, std::size_t from = npos) const {
        return view().find_last_of(set, from);
    }
    std::size_t find_last_not_of(const auto& set, std::size_t from = npos) const {
        return view().find_last_not_of(set, from);
    }

    /// Comparisons see the value alone, so an absent string equals an empty one.
    template <StringLike Other>
    bool operator==(const Other& other) const noexcept {
        return view() == std::string_view(other);
    }
    template <StringLike Other>
    std::strong_ordering operator<=>(const Other& other) const noexcept {
        return compare(other) <=> 0;
    }

    template <class Left, class Right>
        requires(std::same_as<Left, String> || std::same_as<Right, String>) &&
                (std::same_as<Left, char> || StringLike<Left>) &&
                (std::same_as<Right, char> || StringLike<Right>)
    friend std::string operator+(const Left& left, const Right& right) {
        return detail::concat(left, right);
    }

    /// Assigns a new, longer string, which the copies of this one do not see.
    template <class Suffix>
        requires std::same_as<Suffix, char> || StringLike<Suffix>
    String& operator+=(const Suffix& suffix) {
        return *this = detail::concat(*this, suffix);
    }

    template <class Traits>
    friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                                        const String& text) {
        return out << text.view();
    }

    /// Lets {fmt} print it.
    friend std::string_view format_as(const String& text) noexcept { return text.view(); }

private:
    friend detail::Pool;

    static const char* allocate(std::string_view text) {
        if (text.size() > max_size()) {
            detail::raise(Error(ErrorKind::unsupported, "a string cannot hold 4 GiB"));
        }
        const auto length = static_cast<std::uint32_t>(text.size());
        auto* piece = static_cast<char*>(detail::allocate_piece(text.size() + 1, length));
        piece[text.copy(piece, text.size())] = '\0';
        return piece;
    }

    const char* data_ = nullptr;
};

}  // namespace onnxio

template <>
struct std::hash<onnxio::String> : std::hash<std::string_view> {
    using is_transparent = void;
};

#ifdef __cpp_lib_format
template <>
struct std::formatter<onnxio::String> : std::formatter<std::string_view> {};
#endif
