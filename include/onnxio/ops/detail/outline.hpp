#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "onnxio/graph/detail/name_table.hpp"
#include "onnxio/ops/detail/scanner.hpp"

namespace onnxio::detail::signatures {

/// The operators and pieces that some texts define, each with its block, which is not parsed yet.
class Outline {
public:
    static constexpr std::size_t none = max_of<std::size_t>;

    struct Entry {
        std::string_view domain;  ///< Empty for a piece, which serves all domains.
        std::string_view name;
        std::string_view block;
        std::size_t namesake = none;  ///< An entry of the same name in another domain.

        bool is_piece() const noexcept { return name.starts_with('@'); }
    };

    void read(std::string_view domain, std::string_view text, Mistake& mistake) {
        using Kind = Scanner::Kind;
        for (Scanner scanner(text, mistake); scanner.kind() != Kind::end;) {
            if (scanner.accept("\n")) {
                continue;
            }
            const std::size_t first = entries_.size();
            do {
                const bool is_piece = scanner.kind() == Kind::piece;
                const Entry entry{is_piece ? "" : domain,
                                  scanner.take(is_piece ? Kind::piece : Kind::name, "an operator's name"),
                                  {}};
                scanner.require(add(entry), entry.name, "is defined twice");
            } while (scanner.kind() == Kind::name);
            const std::string_view block = scanner.take_block();
            for (std::size_t i = first; i < entries_.size(); ++i) {
                entries_[i].block = block;
            }
        }
    }

    const std::vector<Entry>& entries() const noexcept { return entries_; }

    /// The entry's position, or `none`.
    std::size_t find(std::string_view domain, std::string_view name) const noexcept {
        const std::size_t* last = positions_.find(name);
        std::size_t position = last != nullptr ? *last : none;
        while (position != none && entries_[position].domain != domain) {
            position = entries_[position].namesake;
        }
        return position;
    }

private:
    bool add(Entry entry) {
        if (find(entry.domain, entry.name) != none) {
            return false;
        }
        std::size_t& last = *positions_.insert(entry.name, none).first;
        entry.namesake = last;
        last = entries_.size();
        entries_.push_back(entry);
        return true;
    }

    std::vector<Entry> entries_;
    NameMap<std::size_t> positions_;
};

}  // namespace onnxio::detail::signatures
