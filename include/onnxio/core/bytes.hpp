#pragma once

#include <cstddef>
#include <filesystem>
#include <iterator>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/owning.hpp"
#include "onnxio/core/detail/raise.hpp"
#include "onnxio/core/detail/system/file.hpp"
#include "onnxio/core/error.hpp"
#include "onnxio/core/result.hpp"

namespace onnxio {
namespace detail {
class DataOrigin;
}

/// A contiguous range of plain values, such as a vector, string, array or span.
template <class Range>
concept PlainRange = requires(const Range& range) {
    std::size(range);
    requires std::is_trivially_copyable_v<std::remove_pointer_t<decltype(std::data(range))>>;
};

/// An immutable, shared slice of a buffer or a mapped file. It may be absent, and then reads as empty.
/// Its data has no particular alignment.
class Bytes {
public:
    Bytes() noexcept = default;

    /// A string literal is an array, so its terminator counts.
    template <PlainRange Range>
    ONNXIO_NOINLINE static Bytes copy(const Range& range) {
        return adopt(std::string(borrow(range).view()));
    }

    /// Takes over a container without copying its contents.
    template <PlainRange Container>
        requires(!std::is_reference_v<Container> && !std::is_const_v<Container> && detail::Owning<Container>)
    ONNXIO_NOINLINE static Bytes adopt(Container&& container) {
        const auto owner = std::make_shared<const Container>(std::forward<Container>(container));
        return borrow(*owner, owner);
    }

    /// The buffer must outlive every copy, or be kept alive by `owner`.
    template <PlainRange Range = std::span<const std::byte>>
    static Bytes borrow(const Range& range, const std::shared_ptr<const void>& owner = {}) noexcept {
        return {owner, std::data(range), std::size(range) * sizeof(*std::data(range))};
    }

    /// A temporary container would die first; `adopt` it.
    template <detail::Owning Container>
    static void borrow(const Container&&, const std::shared_ptr<const void>& = {}) = delete;

    /// Maps a regular file. No program may overwrite or shorten it in place while a copy lives.
    static Bytes map(const std::filesystem::path& path) { return try_map(path).value(); }
    static Result<Bytes> try_map(const std::filesystem::path& path);

    bool has_value() const noexcept { return data_ != nullptr; }
    void reset() noexcept {
        if (has_value()) {  // absent bytes may remember where they can be loaded from
            *this = Bytes();
        }
    }

    const std::byte* data() const noexcept { return data_.get(); }
    std::size_t size() const noexcept { return has_value() ? size_ : 0; }
    bool empty() const noexcept { return size() == 0; }
    const std::byte* begin() const noexcept { return data(); }
    const std::byte* end() const noexcept { return data() + size(); }
    std::span<const std::byte> span() const noexcept { return {data(), size()}; }
    std::string_view view() const noexcept { return {reinterpret_cast<const char*>(data()), size()}; }

    /// A part that shares the buffer. It must lie inside.
    Bytes slice(std::size_t offset, std::size_t count) const {
        if (offset > size() || count > size() - offset) {
            detail::raise(Error(ErrorKind::invalid_argument, "a slice lies outside its bytes"));
        }
        return {data_, data() + offset, count};
    }

    /// Compares contents, so absent bytes equal empty ones.
    friend bool operator==(const Bytes& a, const Bytes& b) noexcept {
        return a.size() == b.size() && (a.data() == b.data() || a.view() == b.view());
    }

private:
    friend detail::DataOrigin;  // lets absent bytes remember where they can be loaded from

    template <class Owner>
    Bytes(const std::shared_ptr<Owner>& owner, const void* data, std::size_t size) noexcept
        : data_(owner, static_cast<const std::byte*>(data != nullptr ? data : "")), size_(size) {}

    std::shared_ptr<const std::byte> data_;
    std::size_t size_ = 0;
};

inline Result<Bytes> Bytes::try_map(const std::filesystem::path& path) {
    const Result<detail::Mapping> mapping = detail::map_file(path);
    if (!mapping) {
        return mapping.error();
    }
    return borrow(mapping->contents, mapping->owner);
}

}  // namespace onnxio
