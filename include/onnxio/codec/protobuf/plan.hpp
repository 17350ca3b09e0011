#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "onnxio/codec/options.hpp"
#include "onnxio/codec/protobuf/wire.hpp"
#include "onnxio/core/fields.hpp"
#include "onnxio/core/system/threads.hpp"

// The first of the writer's two passes. A length stands before what it measures, so a stream needs every
// length before it starts.
namespace onnxio::detail {
namespace wire {

/// A list's values with their type erased, so that every list shares the code that divides the work.
struct Values {
    const void* data;
    std::size_t count;
    std::size_t element_size;

    template <class Value>
    static Values of(const std::vector<Value>& list) noexcept {
        return {list.data(), list.size(), sizeof(Value)};
    }

    template <class Value>
    std::span<const Value> as() const noexcept {
        return {static_cast<const Value*>(data), count};
    }

    static constexpr std::size_t part_size = std::size_t{512} << 10U;

    bool is_long() const noexcept { return count * element_size >= 4 * part_size; }
    std::size_t part_count() const noexcept { return (count - 1) / (part_size / element_size) + 1; }
    Values part(std::size_t index) const noexcept {
        const std::size_t length = part_size / element_size;
        const auto* first = static_cast<const std::byte*>(data) + index * length * element_size;
        return {first, (std::min)(length, count - index * length), element_size};
    }
};

/// The length of each nested message, map entry and packed list, in the order they are written.
/// With threads, a long list is cut into parts, each with a plan of its own.
class Plan {
public:
    struct Part;

    explicit Plan(unsigned threads = 1, const StandIns* stand_ins = nullptr) noexcept;

    /// The message to write for `message`.
    template <class T>
    const T& stand_in(const T& message) const noexcept {
        if constexpr (requires { Table<T>::is_replaceable; }) {
            if (stand_ins_ != nullptr) [[unlikely]] {
                const auto found = stand_ins_->find(&message);
                return found != stand_ins_->end() ? *static_cast<const T*>(found->second) : message;
            }
        }
        return message;
    }

    /// Keeps a place for a length that is not known yet.
    std::size_t open() {
        if (opened_ == lengths_.size()) [[unlikely]] {
            grow();
        }
        return opened_++;
    }

    /// Fills the place, and returns the size of the length and what it measures.
    std::uint64_t close(std::size_t place, std::uint64_t length) noexcept {
        lengths_[place] = length;
        return varint_size(length) + length;
    }

    std::uint64_t next_length() noexcept { return lengths_[lengths_read_++]; }

    bool divides(const Values& values) const noexcept { return threads_ > 1 && values.is_long(); }
    std::vector<Part>& add_parts(std::size_t count);
    std::vector<Part>& next_parts() noexcept { return parts_[parts_read_++]; }

    [[gnu::noinline]] void share_out(std::size_t count, const std::function<void(std::size_t)>& task) const {
        std::atomic<std::size_t> next = 0;
        run_on_threads(static_cast<unsigned>((std::min<std::size_t>)(threads_, count)), [&] {
            for (std::size_t index = next++; index < count; index = next++) {
                task(index);
            }
        });
    }

    bool met_watched = false;

private:
    [[gnu::noinline]] void grow() { lengths_.resize(opened_ + std::clamp<std::size_t>(opened_, 64, 4096)); }

    unsigned threads_;
    const StandIns* stand_ins_;
    std::vector<std::uint64_t> lengths_;
    std::size_t opened_ = 0;
    std::size_t lengths_read_ = 0;
    std::vector<std::vector<Part>> parts_;
    std::size_t parts_read_ = 0;
};

/// On a cache line of its own, since threads work on neighbours.
struct alignas(64) Plan::Part {
    Plan plan;
    std::uint64_t offset = 0;  ///< From the start of the list.
    std::uint64_t size = 0;
};

inline Plan::Plan(unsigned threads, const StandIns* stand_ins) noexcept
    : threads_(threads), stand_ins_(stand_ins) {}

inline std::vector<Plan::Part>& Plan::add_parts(std::size_t count) {
    for (Part& part : parts_.emplace_back(count)) {
        part.plan.stand_ins_ = stand_ins_;
    }
    return parts_.back();
}

template <Message T>
std::uint64_t measure_fields(Plan& plan, const T& message);

/// The size of one value, without its tag.
template <FieldType Type, class Value>
std::uint64_t measure_value(Plan& plan, const Value& value) {
    if constexpr (Type == FieldType::message) {
        const std::size_t place = plan.open();
        return plan.close(place, measure_fields(plan, value));
    } else if constexpr (wire_type_of(Type) == WireType::delimited) {
        return varint_size(value.size()) + std::uint64_t{value.size()};
    } else if constexpr (wire_type_of(Type) == WireType::varint) {
        return varint_size(to_varint(value));
    } else {
        return sizeof value;
    }
}

template <FieldType Type, class Value>
std::uint64_t measure_values(Plan& plan, const Values& values) {
    std::uint64_t size = 0;
    for (const Value& value : values.as<Value>()) {
        size += measure_value<Type>(plan, value);
    }
    return size;
}

using MeasureValues = std::uint64_t (*)(Plan&, const Values&);

[[gnu::noinline]] inline std::uint64_t measure_parts(Plan& plan, MeasureValues measure, const Values& values,
                                                     std::uint64_t tag_size) {
    std::vector<Plan::Part>& parts = plan.add_parts(values.part_count());
    plan.share_out(parts.size(), [&](std::size_t index) {
        parts[index].size =
            tag_size * values.part(index).count + measure(parts[index].plan, values.part(index));
    });
    std::uint64_t size = 0;
    for (Plan::Part& part : parts) {
        part.offset = size;
        size += part.size;
        plan.met_watched = plan.met_watched || part.plan.met_watched;
    }
    return size;
}

[[gnu::noinline]] inline std::uint64_t measure_list(Plan& plan, MeasureValues measure, const Values& values,
                                                    std::uint64_t tag_size) {
    return plan.divides(values) ? measure_parts(plan, measure, values, tag_size)
                                : tag_size * values.count + measure(plan, values);
}

template <class F>
std::uint64_t measure_field(Plan& plan, const typename F::Owner& message) {
    constexpr std::uint64_t tag_size = varint_size(make_tag(F::number, WireType::varint));
    if (!F::present(message)) {
        return 0;
    }
    if constexpr ((F::row.traits & watched) != 0) {
        plan.met_watched = true;
    }
    const auto& member = F::member(message);
    if constexpr (F::is_map) {
        std::uint64_t size = 0;
        for (const auto& [key, value] : member) {
            const std::size_t place = plan.open();
            const std::uint64_t key_size = 1 + measure_value<F::row.key_type>(plan, key);
            size += tag_size + plan.close(place, key_size + 1 + measure_value<F::type>(plan, value));
        }
        return size;
    } else if constexpr (F::is_list) {
        constexpr MeasureValues measure = measure_values<F::type, typename F::Value>;
        const std::uint64_t size =
            measure_list(plan, measure, Values::of(member), F::is_packed ? 0 : tag_size);
        return F::is_packed ? tag_size + plan.close(plan.open(), size) : size;
    } else {
        return tag_size + measure_value<F::type>(plan, F::get(message));
    }
}

template <class T, std::size_t... Indices>
std::uint64_t measure_known_fields(Plan& plan, const T& message, std::index_sequence<Indices...> /*all*/) {
    std::uint64_t size = 0;
    ((size += measure_field<FieldOf<T, Indices>>(plan, message)), ...);
    return size;
}

template <Message T>
[[gnu::noinline]] std::uint64_t measure_fields(Plan& plan, const T& original) {
    const T& message = plan.stand_in(original);
    return measure_known_fields(plan, message, FieldIndices<T>()) + message.unknown_fields.size();
}

}  // namespace wire

template <Message T>
std::uint64_t protobuf_size(const T& message, const CodecOptions& options = {}) {
    wire::Plan plan(options.threads, options.stand_ins);
    return wire::measure_fields(plan, message);
}

}  // namespace onnxio::detail
