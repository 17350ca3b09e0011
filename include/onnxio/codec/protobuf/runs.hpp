#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "onnxio/codec/protobuf/input.hpp"
#include "onnxio/codec/protobuf/wire.hpp"
#include "onnxio/core/system/memory.hpp"
#include "onnxio/core/system/threads.hpp"

// Reading the strings or messages of a list that stand in a row, on one thread or several.
namespace onnxio::detail::wire {

/// A list's element type, erased, so that every list shares this code.
struct ListType {
    std::size_t element_size;
    /// Appends `count` empty elements and returns the first of those.
    void* (*extend)(void* list, std::size_t count);
    const char* (*read)(Input& input, void* element, const char* at, const char* end);
};

/// Sound, delimited fields of one tag. `begin` is just past the first tag.
struct Run {
    const char* begin = nullptr;
    const char* end = nullptr;
    std::size_t count = 0;
    const char* next = nullptr;  ///< Where the run goes on, if it was cut.
};

/// Counting first means that a list is allocated once, and that no length is trusted.
inline Run measure_run(std::uint32_t tag, const char* at, const char* end, std::size_t most_bytes) noexcept {
    Run run{.begin = at, .end = at, .next = at};
    do {
        const Span value = read_delimited(run.next, end);
        if (value.end == nullptr) {
            run.next = nullptr;
            break;
        }
        prefetch(value.end + (std::min<std::size_t>)(distance(value.end, end), 1024));
        run = {at, value.end, run.count + 1, skip_tag(tag, value.end, end)};
    } while (run.next != nullptr && distance(at, run.end) < most_bytes);
    return run;
}

/// Returns how many were read before a failure.
inline std::size_t read_elements(Input& input, const ListType& type, std::byte* elements, const Run& run) {
    const char* at = run.begin;
    for (std::size_t index = 0;; ++index) {
        at = type.read(input, elements + index * type.element_size, at, run.end);
        if (at == nullptr || at == run.end) {
            return at == nullptr ? index : run.count;
        }
        at = read_prefix(at, run.end).next;
    }
}

/// A long run, cut into parts that threads take in turn.
class SharedRun {
public:
    static constexpr std::size_t part_size = std::size_t{256} << 10U;

    SharedRun(Input& input, const ListType& type, std::uint32_t tag, const Run& first, const char* end)
        : input_(input), type_(type), parts_{{first, 0}} {
        while (parts_.back().run.next != nullptr) {
            const Run next = measure_run(tag, parts_.back().run.next, end, part_size);
            if (next.count == 0) {
                break;
            }
            parts_.push_back({next, whole().count});
        }
    }

    Run whole() const noexcept {
        const Part& last = parts_.back();
        return {parts_.front().run.begin, last.run.end, last.first + last.run.count};
    }

    /// False if anything went wrong, without saying what.
    bool read(std::byte* elements) {
        const auto threads = static_cast<unsigned>((std::min<std::size_t>)(input_.threads, parts_.size()));
        run_on_threads(threads, [&] { read_parts(elements, input_.budget.left() / threads); });
        input_.met_watched = input_.met_watched || met_watched_;
        return !failed_ && input_.budget.take(spent_);
    }

private:
    struct Part {
        Run run;
        std::size_t first;
    };

    void read_parts(std::byte* elements, std::uint64_t share) {
        Input own{input_.bytes, input_.shared, input_.limits, 1, Budget(share), input_.levels_left};
        for (std::size_t index = next_++; index < parts_.size() && !failed_; index = next_++) {
            const Part& part = parts_[index];
            std::byte* first = elements + part.first * type_.element_size;
            if (read_elements(own, type_, first, part.run) != part.run.count) {
                failed_ = true;
            }
        }
        spent_ += share - own.budget.left();
        if (own.met_watched) {
            met_watched_ = true;
        }
    }

    Input& input_;
    const ListType& type_;
    std::vector<Part> parts_;
    std::atomic<std::size_t> next_{0};
    std::atomic<std::uint64_t> spent_{0};
    std::atomic<bool> failed_{false};
    std::atomic<bool> met_watched_{false};
};

/// A list field as it was met: `size` elements so far, and more at the cursor.
struct MetList {
    const ListType& type;
    void* list;
    std::size_t size;
    std::string_view name;

    std::byte* extend(std::size_t count) const { return static_cast<std::byte*>(type.extend(list, count)); }

    const char* fail_in(Input& input, std::size_t added) const {
        const std::size_t index = size + added;
        return input.fail_in(name, &index);
    }

    bool afford(Input& input, const Run& run) const {
        const bool afforded = input.budget.take(std::uint64_t{run.count} * type.element_size);
        return afforded || input.fail_budget(run.begin) != nullptr;
    }

    const char* read(Input& input, const Run& run) const {
        const std::size_t done = read_elements(input, type, extend(run.count), run);
        return done == run.count ? run.end : fail_in(input, done);
    }
};

[[gnu::noinline]] inline const char* read_long_run(Input& input, const MetList& met, std::uint32_t tag,
                                                   const Run& first, const char* end) {
    SharedRun shared(input, met.type, tag, first, end);
    const Run run = shared.whole();
    if (!met.afford(input, run)) {
        return met.fail_in(input, 0);
    }
    const bool is_large = distance(run.begin, run.end) >= 4 * SharedRun::part_size;
    if (input.threads <= 1 || !is_large) {
        return met.read(input, run);
    }
    input.failed_on_threads = !shared.read(met.extend(run.count));
    return input.failed_on_threads ? nullptr : run.end;
}

/// Reads all the values that follow each other under `tag`.
[[gnu::noinline]] inline const char* read_run(Input& input, const MetList& met, std::uint32_t tag,
                                              const char* at, const char* end) {
    const Run run = measure_run(tag, at, end, SharedRun::part_size);
    if (run.next != nullptr) [[unlikely]] {
        return read_long_run(input, met, tag, run, end);
    }
    if (run.count == 0) [[unlikely]] {
        input.fail_value(WireType::delimited, at, end);
        return met.fail_in(input, 0);
    }
    return met.afford(input, run) ? met.read(input, run) : met.fail_in(input, 0);
}

}  // namespace onnxio::detail::wire
