#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "onnxio/codec/detail/protobuf/input.hpp"
#include "onnxio/codec/detail/protobuf/lists.hpp"
#include "onnxio/codec/detail/protobuf/wire.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/budget.hpp"
#include "onnxio/core/detail/system/memory.hpp"
#include "onnxio/core/detail/system/threads.hpp"

// Reading the strings or messages of a list that stand in a row, on one thread or several.
namespace onnxio::detail::wire {

struct ListReader {
    Extend extend;
    MessageReader element;  ///< Only a size where the elements are strings.
};

/// Sound, delimited fields of one tag. `begin` is just past the first tag.
struct Run {
    const char* begin = nullptr;
    const char* end = nullptr;
    std::size_t count = 0;
    const char* next = nullptr;  ///< Where the run goes on, if it was cut.
};

/// A run is cut into parts of about this many bytes, which threads take in turn.
inline constexpr std::size_t run_part_size = std::size_t{256} << 10U;

/// Each length depends on the last, so the CPU cannot run ahead by itself.
inline void fetch_ahead(const char* at, const char* end) noexcept {
    constexpr std::size_t lookahead = 2048;
    constexpr std::size_t line = 64;
    constexpr std::size_t lines = 4;
    for (std::size_t i = 0; i < lines && distance(at, end) > lookahead + lines * line; ++i) {
        prefetch(at + lookahead + i * line);
    }
}

/// Counting first means that a list is allocated once, and that no length is trusted.
template <bool IsLong>
ONNXIO_ALWAYS_INLINE inline Run measure_run(std::uint32_t tag, const char* begin, const char* end) noexcept {
    const char* last = begin;
    const char* next = begin;
    std::size_t count = 0;
    do {
        const Span value = read_delimited(next, end);
        if (value.end == nullptr) {
            next = nullptr;
            break;
        }
        if constexpr (IsLong) {
            fetch_ahead(value.end, end);
        }
        ++count;
        last = value.end;
        next = last != end ? skip_tag(tag, last, end) : nullptr;
    } while (next != nullptr && distance(begin, last) < run_part_size);
    return {begin, last, count, next};
}

template <bool AreStrings>
ONNXIO_ALWAYS_INLINE inline const char* read_elements(Input& input, const ListReader& type, Added added,
                                                      const char* at, const char* end) {
    auto* element = static_cast<std::byte*>(added.data);
    for (std::size_t index = added.index;; ++index, element += type.element.size) {
        const Span body = read_delimited(at, end);
        if constexpr (AreStrings) {
            at = input.read_string(*reinterpret_cast<String*>(element), body.begin, body.end);
        } else {
            at = input.read_message(type.element, element, body.begin, body.end);
        }
        if (at == end) {
            return at;
        }
        if (at == nullptr) [[unlikely]] {
            return input.fail_at_index(index);
        }
        at = read_prefix(at, end).next;
    }
}

// These two are out of line, so that they are compiled for speed although their callers are not.
ONNXIO_NOINLINE inline const char* read_part(Input& input, const ListReader& type, Added added,
                                             const char* at, const char* end) {
    return type.element.read_fields == nullptr ? read_elements<true>(input, type, added, at, end)
                                               : read_elements<false>(input, type, added, at, end);
}

ONNXIO_NOINLINE inline Run measure_part(std::uint32_t tag, const char* begin, const char* end) noexcept {
    return begin != nullptr ? measure_run<true>(tag, begin, end) : Run();
}

struct RunPart {
    Run run;
    std::size_t first;  ///< The index of its first element in the whole run.
};

/// Fails without saying why, since the first fault that a thread meets need not be the file's first.
ONNXIO_COLD inline bool read_parts_on_threads(Input& input, const ListReader& type, void* elements,
                                              const std::vector<RunPart>& parts) {
    const auto threads = static_cast<unsigned>((std::min<std::size_t>)(input.threads, parts.size()));
    const std::uint64_t share = input.budget.left() / threads;
    std::atomic<std::size_t> next = 0;
    std::atomic<std::uint64_t> spent = 0;
    std::atomic<bool> failed = false;
    std::atomic<bool> may_be_external = input.may_be_external;
    run_on_threads(threads, [&] {
        Input own{input.bytes, input.shared, input.limits, 1, Budget(share), input.depth};
        for (std::size_t index = next++; index < parts.size() && !failed; index = next++) {
            const RunPart& part = parts[index];
            void* first = static_cast<std::byte*>(elements) + part.first * type.element.size;
            if (read_part(own, type, {first, 0}, part.run.begin, part.run.end) == nullptr) {
                failed = true;
            }
        }
        spent += share - own.budget.left();
        if (own.may_be_external) {
            may_be_external = true;
        }
    });
    input.may_be_external = may_be_external;
    input.failed_on_threads = failed || !input.budget.take(spent);
    return !input.failed_on_threads;
}

ONNXIO_COLD ONNXIO_NOINLINE inline const char* read_long_run(Input& input, const ListReader& type, void* list,
                                                             const FieldCursor& cursor, Run first) {
    std::vector<RunPart> parts;
    Run whole{.begin = first.begin};
    for (Run part = first; part.count != 0; part = measure_part(cursor.tag, part.next, cursor.end)) {
        parts.push_back({part, whole.count});
        whole.count += part.count;
        whole.end = part.end;
    }
    if (!input.budget.take(std::uint64_t{whole.count} * type.element.size)) {
        return input.fail_budget(whole.begin);
    }
    const Added added = type.extend(list, whole.count, 0);
    if (input.threads <= 1 || distance(whole.begin, whole.end) < 4 * run_part_size) {
        return read_part(input, type, added, whole.begin, whole.end);
    }
    return read_parts_on_threads(input, type, added.data, parts) ? whole.end : nullptr;
}

/// Reads all the values that follow each other under the tag that was met.
template <bool AreStrings>
ONNXIO_ALWAYS_INLINE inline const char* read_run(Input& input, void* list, const FieldCursor& cursor,
                                                 const ListReader& type) {
    if (wire_type_in(cursor.tag) != WireType::delimited) [[unlikely]] {
        return cursor.start;
    }
    const Run run = measure_run<false>(cursor.tag, cursor.at, cursor.end);
    if (run.next != nullptr) [[unlikely]] {
        return read_long_run(input, type, list, cursor, run);
    }
    if (run.count == 0) [[unlikely]] {
        input.fail_value(WireType::delimited, cursor.at, cursor.end);
        return input.fail_at_index(type.extend(list, 1, 0).index);
    }
    if (!input.budget.take(std::uint64_t{run.count} * type.element.size)) [[unlikely]] {
        return input.fail_budget(cursor.at);
    }
    return read_elements<AreStrings>(input, type, type.extend(list, run.count, 0), run.begin, run.end);
}

}  // namespace onnxio::detail::wire
