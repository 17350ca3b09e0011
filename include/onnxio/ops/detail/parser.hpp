#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/ops/detail/clauses.hpp"
#include "onnxio/ops/detail/outline.hpp"

namespace onnxio::detail::signatures {

/// Reads the block of one operator, in which each version starts as a copy of the one before.
class HistoryReader {
public:
    HistoryReader(const Outline& outline, const Outline::Entry& entry, Mistake& mistake)
        : outline_(outline), entry_(entry), mistake_(mistake) {}

    std::vector<ops::Signature> read() && {
        Scanner scanner(entry_.block, mistake_);
        read_block(scanner, 0);
        scanner.require(!versions_.empty(), entry_.name, "has no version");
        std::vector<ops::Move> moves;
        for (ops::Signature& version : versions_) {
            check_variables(scanner, version);
            for (ops::Move move : version.moves) {
                move.input = version.input_position(move.to);
                scanner.require(move.input || version.attribute(move.to) != nullptr, move.to,
                                "is neither an input nor an attribute");
                moves.push_back(move);
            }
        }
        for (std::size_t i = versions_.size(); i-- > 0;) {
            versions_[i].moves = moves;
            if (i + 1 < versions_.size()) {
                share_defaults(versions_[i + 1], versions_[i]);
            }
        }
        return std::move(versions_);
    }

private:
    using Kind = Scanner::Kind;

    /// How far pieces may stand within pieces, which also stops one that uses itself.
    static constexpr int deepest = 4;

    void read_block(Scanner& scanner, int depth) {
        while (scanner.kind() != Kind::end) {
            if (scanner.accept(";") || scanner.accept("\n")) {
                continue;
            }
            if (scanner.kind() == Kind::number) {
                start_version(scanner);
            } else if (scanner.kind() == Kind::piece) {
                read_piece(scanner, depth);
            } else if (versions_.empty()) {
                scanner.fail("expected a version, such as '1:'");
            } else {
                ClauseReader(scanner, versions_.back()).read();
            }
        }
    }

    void read_piece(Scanner& scanner, int depth) {
        const std::string_view name = scanner.take();
        const std::size_t position = outline_.find("", name);
        scanner.require(depth < deepest, name, "stands too deep within other pieces");
        scanner.require(position != Outline::none, name, "is not defined");
        if (position != Outline::none) {
            Scanner inner(outline_.entries()[position].block, mistake_);
            read_block(inner, depth + 1);
        }
    }

    void start_version(Scanner& scanner) {
        ops::Signature version{.domain = entry_.domain, .name = entry_.name};
        if (versions_.empty()) {
            version.defaults.op_type = entry_.name;
        } else {
            version = versions_.back();
        }
        const std::int64_t since = scanner.take_number<std::int64_t>();
        if (since <= version.since) {
            scanner.fail(concat("the version must be above ", version.since));
        }
        scanner.expect(":");
        version.since = since;
        version.traits &= ~(bit_of(ops::Trait::unofficial) | bit_of(ops::Trait::deprecated));
        version.successor = {};
        version.moves.clear();
        versions_.push_back(std::move(version));
    }

    static void check_variables(Scanner& scanner, const ops::Signature& version) {
        for (const ops::TypeVariable& variable : version.variables) {
            scanner.require(variable.types != ops::TypeSet(), variable.name,
                            "is not a type, and the version does not define it");
            for (const std::string_view source : variable.sources) {
                const bool is_known = version.attribute(source) != nullptr || find_type(source) ||
                                      position_of(version.variables, source) < version.variables.size();
                scanner.require(is_known, source, "is not an attribute, a variable or an element type");
            }
        }
    }

    /// Unless a version says otherwise, it works as the next one does with its defaults.
    static void share_defaults(const ops::Signature& next, ops::Signature& version) {
        for (const AttributeProto& fallback : next.defaults.attribute) {
            const ops::Attribute* own = version.attribute(fallback.name);
            const bool suits = own == nullptr || (!own->is_required && own->type == fallback.type);
            if (suits && find_attribute(version.defaults, fallback.name) == nullptr) {
                version.defaults.attribute.push_back(fallback);
            }
        }
    }

    const Outline& outline_;
    const Outline::Entry& entry_;
    Mistake& mistake_;
    std::vector<ops::Signature> versions_;
};

}  // namespace onnxio::detail::signatures
