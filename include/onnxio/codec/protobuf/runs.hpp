#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "onnxio/codec/protobuf/input.hpp"
#include "onnxio/codec/protobuf/wire.hpp"
#include "onnxio/core/system/memory.hpp"
#include "onnxio/core/system/threads.hpp"

// Reading the strings or messages of a list that stand in a row, on one thread or several.
namespace onnxio::detail::wire {

/// The elements that were appended to a list.
struct Added {
    void* data;
    std::size_t index;
};

/// A list's element type, erased, so that every list shares this code.
struct ListType {
    std::size_t element_size;
    Added (*extend)(void* list, std::size_t count);
    ReadBody read;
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

/// Counting first means that a list is allocated once, and that no length is trusted.
inline Run measure_run(std::uint32_t tag, const char* at, const char* end) noexcept {
    constexpr std::size_t lookahead = 1024;  // each length depends on the last, so the CPU cannot run ahead
    Run run{.begin = at, .end = at, .next = at};
    do {
        const Span value = read_delimited(run.next, end);
        if (value.end == nullptr) {
            run.next = nullptr;
            break;
        }
        prefetch(value.end + (std::min)(distance(value.end, end), lookahead));
        run = {at, value.end, run.count + 1, skip_tag(tag, value.end, end)};
    } while (run.next != nullptr && distance(at, run.end) < run_part_size);
    return run;
}

inline const char* read_elements(Input& input, const ListType& type, Added added, const Run& run) {
    auto* element = static_cast<std::byte*>(added.data);
    const char* at = run.begin;
    for (std::size_t index = added.index;; ++index, element += type.element_size) {
        const Span body = read_delimited(at, run.end);
        at = type.read(input, element, body.begin, body.end);
        if (at == run.end) {
            return at;
        }
        if (at == nullptr) [[unlikely]] {
            return input.fail_at_index(index);
        }
        at = read_prefix(at, run.end).next;
    }
}

struct RunPart {
    Run run;
    std::size_t first;  ///< The index of its first element in the whole run.
};

/// Fails without saying why, since the first fault that a thread meets need not be the file's first.
inline bool read_parts_on_threads(Input& input, const ListType& type, void* elements,
                                  const std::vector<RunPart>& parts) {
    const auto threads = static_cast<unsigned>((std::min<std::size_t>)(input.threads, parts.size()));
    const std::uint64_t share = input.budget.left() / threads;
    std::atomic<std::size_t> next = 0;
    std::atomic<std::uint64_t> spent = 0;
    std::atomic<bool> failed = false;
    std::atomic<bool> met_watched = input.met_watched;
    run_on_threads(threads, [&] {
        Input own{input.bytes, input.shared, input.limits, 1, Budget(share), input.depth};
        for (std::size_t index = next++; index < parts.size() && !failed; index = next++) {
            void* first = static_cast<std::byte*>(elements) + parts[index].first * type.element_size;
            if (read_elements(own, type, {first, 0}, parts[index].run) == nullptr) {
                failed = true;
            }
        }
        spent += share - own.budget.left();
        if (own.met_watched) {
            met_watched = true;
        }
    });
    input.met_watched = met_watched;
    input.failed_on_threads = failed || !input.budget.take(spent);
    return !input.failed_on_threads;
}

[[gnu::noinline]] inline const char* read_long_run(Input& input, const ListType& type, void* list,
                                                   std::uint32_t tag, const Run& first, const char* end) {
    std::vector<RunPart> parts;
    Run whole{.begin = first.begin};
    for (Run part = first; part.count != 0;
         part = part.next != nullptr ? measure_run(tag, part.next, end) : Run()) {
        parts.push_back({part, whole.count});
        whole.count += part.count;
        whole.end = part.end;
    }
    if (!input.budget.take(std::uint64_t{whole.count} * type.element_size)) {
        return input.fail_budget(whole.begin);
    }
    const Added added = type.extend(list, whole.count);
    if (input.threads <= 1 || distance(whole.begin, whole.end) < 4 * run_part_size) {
        return read_elements(input, type, added, whole);
    }
    return read_parts_on_threads(input, type, added.data, parts) ? whole.end : nullptr;
}

/// Reads all the values that follow each other under `tag`.
[[gnu::noinline]] inline const char* read_run(Input& input, const ListType& type, void* list,
                                              std::uint32_t tag, const char* at, const char* end) {
    const Run run = measure_run(tag, at, end);
    if (run.next != nullptr) [[unlikely]] {
        return read_long_run(input, type, list, tag, run, end);
    }
    if (run.count == 0) [[unlikely]] {
        input.fail_value(WireType::delimited, at, end);
        return input.fail_at_index(type.extend(list, 1).index);
    }
    if (!input.budget.take(std::uint64_t{run.count} * type.element_size)) [[unlikely]] {
        return input.fail_budget(at);
    }
    return read_elements(input, type, type.extend(list, run.count), run);
}

}  // namespace onnxio::detail::wire
