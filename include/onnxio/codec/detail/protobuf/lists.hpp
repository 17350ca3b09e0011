#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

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

/// Room is exact for a list that arrives in one run, and grows geometrically for one that arrives in many.
template <class T, bool OftenLong>
Added extend_list(void* erased, std::size_t count, [[maybe_unused]] std::size_t spare) {
    auto& list = *static_cast<std::vector<T>*>(erased);
    const std::size_t index = list.size();
    if constexpr (OftenLong) {
        const bool is_long = spare != 0 || count * sizeof(T) >= huge_page;
        if (is_long && count + spare > list.capacity() - index) {
            list.reserve(index + (count == 0 ? spare : (std::max)(count + spare, index)));
            expect_writes(list.data(), list.capacity() * sizeof(T));
        }
    }
    if (index + count > list.size()) {  // tells the compiler that no code to shrink the list is needed
        list.resize(index + count);
    }
    return {list.data() + index, index};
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
