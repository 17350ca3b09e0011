#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <utility>
#include <vector>

#include "onnxio/codec/detail/protobuf/wire.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/system/memory.hpp"

// Growing a vector whose element type is erased, so that every list shares the code that fills it.
namespace onnxio::detail::wire {

/// The elements that were appended to a list.
struct Added {
    void* data;
    std::size_t index;
};

/// Appends `count` empty elements, and may set room aside for `spare` more: exactly, if `count` is zero.
using Extend = Added (*)(void* list, std::size_t count, std::size_t spare);

/// Makes an empty `T`. g++ sets it member by member only for a bare `new T`, and otherwise clears it with
/// an instruction that is slow to start. The optimiser drops the move.
template <class T>
struct Blank {
    ONNXIO_ALWAYS_INLINE ONNXIO_INLINE_CALLS operator T() const noexcept {
#ifdef __GLIBCXX__  // whose empty vectors own nothing, and so need no destructor
        alignas(T) std::byte room[sizeof(T)];
        return std::move(*::new (room) T);
#else
        return T();
#endif
    }
};

/// Room is exact for a list that arrives in one run, and grows geometrically for one that arrives in many.
template <class T, bool OftenLong>
ONNXIO_NOINLINE Added extend_list(void* erased, std::size_t count, [[maybe_unused]] std::size_t spare) {
    auto& list = *static_cast<std::vector<T>*>(erased);
    const std::size_t index = list.size();
    if constexpr (OftenLong || NumerousMessage<T>) {
        const bool is_long = OftenLong && (spare != 0 || count * sizeof(T) >= huge_page);
        if ((is_long || NumerousMessage<T>) && count + spare > list.capacity() - index) {
            list.reserve(index + (count == 0 ? spare : (std::max)(count + spare, index)));
            if (is_long) {
                expect_writes(list.data(), list.capacity() * sizeof(T));
            }
        }
    }
    // Both tests of the size always hold. They tell the compiler which of the vector's code is not needed.
    if constexpr (NumerousMessage<T>) {
        for (; count != 0 && list.size() != list.capacity(); --count) {
            list.emplace_back(Blank<T>());
        }
    } else if (index + count > list.size()) {
        list.resize(index + count);
    }
    return {list.data() + index, index};
}

/// The same for strings and numbers. Nearly all their lists are short and arrive whole, and making a vector
/// is quicker than growing one. With a low bound on `count`, g++ would clear it by the slow instruction.
template <class T>
inline Added extend_values(void* erased, std::size_t count, std::size_t spare) {
    auto& list = *static_cast<std::vector<T>*>(erased);
    if (count * sizeof(T) >= huge_page || spare != 0 || list.capacity() != 0) [[unlikely]] {
        return extend_list<T, true>(erased, count, spare);
    }
    list = std::vector<T>(count);
    return {list.data(), 0};
}

/// Gives back the room that was set aside in vain, if that is most of it.
template <class T>
ONNXIO_COLD void trim_list(void* erased) {
    auto& list = *static_cast<std::vector<T>*>(erased);
    if (list.capacity() / 4 > list.size()) {
        std::vector<T>(list).swap(list);
    }
}

}  // namespace onnxio::detail::wire
