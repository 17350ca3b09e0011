#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/core/result.hpp"
#include "onnxio/ops/detail/built_in.hpp"
#include "onnxio/ops/detail/history.hpp"
#include "onnxio/ops/detail/parser.hpp"

namespace onnxio::detail::signatures {

/// The built-in operators, or those of one addition to a catalogue. Each is parsed when it is first asked
/// for.
class Shelf {
public:
    static const Shelf& built_in() {
        static const Shelf shelf;
        return shelf;
    }

    /// An addition, which is of use only if `parse_all` succeeds.
    Shelf(std::string_view domain, std::string_view text, std::shared_ptr<const Shelf> earlier)
        : domain_(domain), text_(text), earlier_(std::move(earlier)) {
        outline_.read(domain_, text_, mistake_);
        parsed_ = std::vector<Slot>(outline_.entries().size());
    }

    Result<void> parse_all() {
        for (std::size_t i = 0; i < parsed_.size() && mistake_.place == nullptr; ++i) {
            for (const ops::Signature& version : parse(i, mistake_)) {
                newest_ = (std::max)(newest_, version.since);
            }
        }
        return mistake_.place != nullptr ? error() : Result<void>();
    }

    /// The shelf that this one hides; null for the built-in one.
    const Shelf* below() const {
        if (earlier_ != nullptr) {
            return earlier_.get();
        }
        return this != &built_in() ? &built_in() : nullptr;
    }

    const std::vector<Outline::Entry>& entries() const noexcept { return outline_.entries(); }

    /// The highest version that an addition states for a domain, or zero.
    std::int64_t newest(std::string_view domain) const noexcept { return domain == domain_ ? newest_ : 0; }

    History find(std::string_view domain, std::string_view op_type) const {
        const std::size_t position = outline_.find(domain, op_type);
        if (position == Outline::none) {
            return {};
        }
        if (const Versions* versions = parsed_[position].versions.load(std::memory_order_acquire)) {
            return *versions;
        }
        Mistake mistake;  // A test shows that the built-in texts have none.
        return parse(position, mistake);
    }

private:
    using Versions = std::vector<ops::Signature>;

    struct Slot {
        mutable std::atomic<const Versions*> versions{nullptr};
        ~Slot() { delete versions.load(); }
    };

    Shelf() {
        for (const Family& family : families) {
            outline_.read(family.domain, family.text, mistake_);
        }
        parsed_ = std::vector<Slot>(outline_.entries().size());
    }

    /// Threads may parse the same operator at once. All get the result of the first to finish.
    History parse(std::size_t position, Mistake& mistake) const {
        const Outline::Entry& entry = entries()[position];
        if (entry.is_piece()) {
            return {};
        }
        Versions versions = HistoryReader(outline_, entry, mistake).read();
        if (this == &built_in() && entry.domain == microsoft_domain) {
            for (ops::Signature& version : versions) {
                version.traits |= bit_of(ops::Trait::unofficial);
            }
        }
        const Versions* own = new Versions(std::move(versions));
        const Versions* first = nullptr;
        if (parsed_[position].versions.compare_exchange_strong(first, own)) {
            return *own;
        }
        delete own;
        return *first;
    }

    ONNXIO_COLD Error error() const {
        Location location{.line = 1, .column = 1};
        for (const char* letter = text_.data(); letter < mistake_.place; ++letter) {
            location.line += *letter == '\n' ? 1U : 0U;
            location.column = *letter == '\n' ? 1 : location.column + 1;
        }
        return {ErrorKind::parse, mistake_.cause, location};
    }

    std::string domain_;
    std::string text_;
    std::shared_ptr<const Shelf> earlier_;
    Outline outline_;
    Mistake mistake_;
    std::vector<Slot> parsed_;  ///< One for each entry.
    std::int64_t newest_ = 0;
};

}  // namespace onnxio::detail::signatures
