#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "onnxio/codec/detail/options.hpp"
#include "onnxio/codec/detail/protobuf/wire.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/fields.hpp"
#include "onnxio/core/detail/system/threads.hpp"

// Shows the fields of a message to a pass, in the order in which they are written. The writer has two
// passes, `Plan` and `Output`, with the same functions:
//
//   varint, bytes, numbers   take one varint, one string or buffer, and numbers that stand side by side
//   enter, leave             stand around whatever has a length before it
//   divide                   takes a list that is long enough for threads
//
// With `no_tag` they take the contents alone: of the root, of a packed list, or unknown fields.
namespace onnxio::detail::wire {

/// What both passes have to agree on.
struct PassSettings {
    unsigned threads = 1;
    const StandIns* stand_ins = nullptr;
    bool may_be_external = false;

    /// What to write for a message.
    template <class T>
    const T& stand_in(const T& message) const noexcept {
        if constexpr (requires { Table<T>::is_replaceable; }) {
            if (stand_ins != nullptr) [[unlikely]] {
                const auto found = stand_ins->find(&message);
                return found != stand_ins->end() ? *static_cast<const T*>(found->second) : message;
            }
        }
        return message;
    }
};

/// Shows values that stand side by side, each under `tag`.
template <class Pass>
using Show = void (*)(Pass& pass, std::uint32_t tag, const void* first, std::size_t count);

/// A list with its type erased, and the parts that threads cut it into.
struct LongList {
    static constexpr std::size_t part_size = std::size_t{512} << 10U;

    static bool is_divided(std::size_t values, std::size_t size, unsigned threads) noexcept {
        return values >= 4 * part_size / size && threads > 1;
    }

    const void* first;
    std::size_t count;
    std::size_t element_size;

    std::size_t part_count() const noexcept { return (count - 1) / (part_size / element_size) + 1; }

    template <class Pass>
    void show_part(Pass& pass, Show<Pass> show, std::uint32_t tag, std::size_t index) const {
        const std::size_t length = part_size / element_size;
        const std::byte* start = static_cast<const std::byte*>(first) + index * length * element_size;
        show(pass, tag, start, (std::min)(length, count - index * length));
    }

    /// Calls `task` with the index of each part, on at most `threads` threads.
    template <class Task>
    void share_out(unsigned threads, const Task& task) const {
        std::atomic<std::size_t> next = 0;
        run_on_threads(static_cast<unsigned>((std::min<std::size_t>)(threads, part_count())), [&] {
            for (std::size_t index = next++; index < part_count(); index = next++) {
                task(index);
            }
        });
    }
};

/// A message that no file has very many of. It is compiled for size, and the others for speed.
template <class T>
concept RareMessage = Message<T> && !requires { Table<T>::is_numerous; };

template <class Pass, class T, std::size_t... Indices>
ONNXIO_ALWAYS_INLINE inline void show_fields(Pass& pass, const T& message,
                                             std::index_sequence<Indices...> all);

template <class Pass, class T>
ONNXIO_ALWAYS_INLINE inline void show_messages(Pass& pass, std::uint32_t tag, const T* message,
                                               std::size_t count) {
    for (; count != 0; --count, ++message) {
        const std::size_t mark = pass.enter(tag);
        show_fields(pass, pass.stand_in(*message), FieldIndices<T>());
        pass.leave(tag, mark);
    }
}

template <class Pass, WireType Type, class T>
    requires(!RareMessage<T>)
ONNXIO_NOINLINE void show_values(Pass& pass, std::uint32_t tag, const void* first, std::size_t count) {
    const T* values = static_cast<const T*>(first);
    if constexpr (Message<T>) {
        show_messages(pass, tag, values, count);
    } else if (LongList::is_divided(count, sizeof(T), pass.threads)) [[unlikely]] {
        pass.divide(show_values<Pass, Type, T>, tag, {first, count, sizeof(T)});
    } else if constexpr (Type == WireType::delimited) {
        for (std::size_t i = 0; i < count; ++i) {
            pass.bytes(tag, values[i].view());
        }
    } else {
        pass.template numbers<Type>(tag, values, count);
    }
}

template <class Pass, WireType Type, RareMessage T>
ONNXIO_COLD ONNXIO_NOINLINE void show_values(Pass& pass, std::uint32_t tag, const void* first,
                                             std::size_t count) {
    show_messages(pass, tag, static_cast<const T*>(first), count);
}

template <WireType Type, class Pass, class T>
inline void show_value(Pass& pass, std::uint32_t number, const T& value) {
    if constexpr (Type == WireType::varint) {
        pass.varint(make_tag(number, Type), to_varint(value));
    } else if constexpr (Type == WireType::delimited && !Message<T>) {
        pass.bytes(make_tag(number, Type), value.view());
    } else {
        show_values<Pass, Type, T>(pass, make_tag(number, Type), &value, 1);
    }
}

template <class Kind, class Pass>
inline void show_member(Pass& pass, std::uint32_t number, const typename Kind::Member& member) {
    constexpr WireType type = wire_type_of(Kind::type);
    [[maybe_unused]] const std::uint32_t delimited = make_tag(number, WireType::delimited);
    if constexpr (Kind::is_map) {
        for (const auto& entry : member) {
            const std::size_t mark = pass.enter(delimited);
            show_value<wire_type_of(Kind::key_type)>(pass, 1, entry.first);
            show_value<type>(pass, 2, entry.second);
            pass.leave(delimited, mark);
        }
    } else if constexpr (Kind::is_list) {
        constexpr Show<Pass> show = show_values<Pass, type, typename Kind::Value>;
        const std::size_t count = member.size();
        if (Kind::is_often_long && LongList::is_divided(count, sizeof(typename Kind::Value), pass.threads)) {
            pass.divide(show, delimited, {member.data(), count, sizeof(typename Kind::Value)});
        } else if (count != 0 && Kind::is_packed) {
            const std::size_t mark = pass.enter(delimited);
            show(pass, no_tag, member.data(), count);
            pass.leave(delimited, mark);
        } else if (count != 0) {
            show(pass, make_tag(number, type), member.data(), count);
        }
    } else if (Kind::is_set(member)) {
        if constexpr (Kind::marks_external) {
            pass.may_be_external = true;
        }
        show_value<type>(pass, number, Kind::set_value_in(member));
    }
}

template <class Pass, class T, std::size_t... Indices>
inline void show_fields(Pass& pass, const T& message, std::index_sequence<Indices...> /*all*/) {
    (show_member<KindOf<T, Indices>>(pass, row_of<T, Indices>.number, message.*row_of<T, Indices>.member),
     ...);
    if (message.unknown_fields.has_value()) {
        pass.bytes(no_tag, message.unknown_fields.view());
    }
}

template <class Pass, Message T>
void show_root(Pass& pass, const T& message) {
    show_values<Pass, WireType::delimited, T>(pass, no_tag, &message, 1);
}

}  // namespace onnxio::detail::wire
