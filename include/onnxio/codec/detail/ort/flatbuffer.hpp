#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "onnxio/core/box.hpp"
#include "onnxio/core/bytes.hpp"
#include "onnxio/core/detail/budget.hpp"
#include "onnxio/core/string.hpp"

// Reads FlatBuffers. Many offsets may lead to one object, so each visit is paid for, not each object.
namespace onnxio::detail::flat {

/// The bytes, with every access checked. After the first failure all reads give zeros, which makes every
/// field absent.
class Buffer {
public:
    Buffer(const Bytes& bytes, const Limits& limits)
        : bytes_(bytes), limits_(limits), budget_(limits, bytes.size()) {}

    const Result<void>& status() const noexcept { return status_; }

    void fail(std::uint64_t at, std::string_view cause, ErrorKind kind = ErrorKind::decode) {
        if (status_) {
            status_ = Error(kind, cause, {.offset = at});
        }
    }

    bool holds(std::uint64_t at, std::uint64_t size) {
        if (at > bytes_.size() || size > bytes_.size() - at) {
            fail(at, concat("the file is cut short or damaged: it ends at byte ", bytes_.size()));
        }
        return status_.has_value();
    }

    bool pays(std::uint64_t at, std::uint64_t bytes) {
        if (!budget_.take(bytes)) {
            fail(at, budget_.exceeded());
        }
        return status_.has_value();
    }

    bool allows_depth(std::uint64_t at, std::size_t depth) {
        if (depth > limits_.max_depth) {
            fail(at, too_deep(limits_));
        }
        return status_.has_value();
    }

    template <class T>
    T number(std::uint64_t at) {
        return holds(at, sizeof(T)) ? load_little<T>(bytes_.data() + static_cast<std::size_t>(at)) : T();
    }

    /// Where the offset that is stored at `at` leads.
    std::uint64_t follow(std::uint64_t at) { return at + number<std::uint32_t>(at); }

    struct Run {
        std::uint64_t first = 0;
        std::size_t count = 0;
    };

    /// The elements of the vector at `at`, each `width` bytes in the file and `cost` bytes once read.
    Run run(std::uint64_t at, std::size_t width, std::size_t cost) {
        const std::uint64_t count = number<std::uint32_t>(at);
        const std::uint64_t first = at + sizeof(std::uint32_t);
        return holds(first, count * width) && pays(at, count * cost)
                   ? Run{first, static_cast<std::size_t>(count)}
                   : Run();
    }

    /// A vector of bytes. It is shared, but paid for all the same, since a save would write every copy.
    Bytes bytes(std::uint64_t at) {
        const Run found = run(at, 1, 1);
        return bytes_.slice(static_cast<std::size_t>(found.first), found.count);
    }

    String string(std::uint64_t at) {
        constexpr std::size_t overhead = 32;
        const Bytes text = bytes(at);
        if (text.size() > String::max_size()) {
            fail(at, "a string is longer than 4 GiB");
        }
        return pays(at, overhead) ? String(text.view()) : String();
    }

private:
    const Bytes& bytes_;
    Limits limits_;
    Budget budget_;
    Result<void> status_;
};

/// An object whose fields are found by their positions in the schema, from 0. An absent table has no fields.
class Table {
public:
    /// The table that the buffer starts with. It stands above the root message, so the depths are protobuf's.
    static Table root(Buffer& buffer) { return {buffer, buffer.follow(0), 0}; }

    explicit operator bool() const noexcept { return at_ != 0; }

    void fail(std::string_view cause, ErrorKind kind = ErrorKind::decode) const {
        buffer_->fail(at_, cause, kind);
    }

    bool pays(std::uint64_t bytes) const { return buffer_->pays(at_, bytes); }

    template <class T>
    T number(unsigned field, T fallback = T()) const {
        const std::uint64_t at = find(field);
        return at != 0 ? buffer_->number<T>(at) : fallback;
    }

    String string(unsigned field) const {
        const std::uint64_t at = target(field);
        return at != 0 ? buffer_->string(at) : String();
    }

    Bytes bytes(unsigned field) const {
        const std::uint64_t at = target(field);
        return at != 0 ? buffer_->bytes(at) : Bytes();
    }

    Table table(unsigned field) const { return inner(target(field)); }

    /// What `read` makes of this table.
    template <class T>
    T as(T (&read)(const Table&)) const {
        return pays(sizeof(T)) ? read(*this) : T();
    }

    template <class T>
    Box<T> message(unsigned field, T (&read)(const Table&)) const {
        const Table found = table(field);
        return found ? Box<T>(found.as(read)) : Box<T>();
    }

    template <class T>
    std::vector<T> numbers(unsigned field) const {
        return list<T>(field, sizeof(T), [&](std::uint64_t at) { return buffer_->number<T>(at); });
    }

    std::vector<String> strings(unsigned field) const {
        return list<String>(field, offset_size,
                            [&](std::uint64_t at) { return buffer_->string(buffer_->follow(at)); });
    }

    std::vector<Table> tables(unsigned field) const {
        return list<Table>(field, offset_size, [&](std::uint64_t at) { return inner(buffer_->follow(at)); });
    }

    template <class T>
    std::vector<T> messages(unsigned field, T (&read)(const Table&)) const {
        return list<T>(field, offset_size,
                       [&](std::uint64_t at) { return read(inner(buffer_->follow(at))); });
    }

private:
    static constexpr std::size_t offset_size = sizeof(std::uint32_t);

    Table(Buffer& buffer, std::uint64_t at, std::size_t inner_depth) noexcept
        : buffer_(&buffer), at_(at), inner_depth_(inner_depth) {}

    Table inner(std::uint64_t at) const {
        return {*buffer_, at != 0 && buffer_->allows_depth(at, inner_depth_) ? at : 0, inner_depth_ + 1};
    }

    /// Where a field is stored, or zero. A table starts with the distance back to its list of fields, which
    /// has its own size, the table's size, and then each field's place in the table.
    std::uint64_t find(unsigned field) const {
        if (at_ == 0) {
            return 0;
        }
        const std::uint64_t places = at_ - static_cast<std::uint64_t>(buffer_->number<std::int32_t>(at_));
        const std::uint64_t entry = (2 + field) * sizeof(std::uint16_t);
        const bool is_listed = entry < buffer_->number<std::uint16_t>(places);
        const std::uint64_t place = is_listed ? buffer_->number<std::uint16_t>(places + entry) : 0U;
        return place != 0 ? at_ + place : 0;
    }

    /// Where a field's string, vector or table is, or zero.
    std::uint64_t target(unsigned field) const {
        const std::uint64_t at = find(field);
        return at != 0 ? buffer_->follow(at) : 0;
    }

    template <class T, class Read>
    std::vector<T> list(unsigned field, std::size_t width, Read read) const {
        const std::uint64_t at = target(field);
        const Buffer::Run run = at != 0 ? buffer_->run(at, width, sizeof(T)) : Buffer::Run();
        std::vector<T> values;
        values.reserve(run.count);
        for (std::size_t i = 0; i < run.count && buffer_->status(); ++i) {
            values.push_back(read(run.first + i * width));
        }
        return values;
    }

    Buffer* buffer_;
    std::uint64_t at_;
    std::size_t inner_depth_;
};

}  // namespace onnxio::detail::flat
