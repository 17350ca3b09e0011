#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/graph/attribute.hpp"
#include "onnxio/ops/detail/scanner.hpp"
#include "onnxio/ops/detail/type_lists.hpp"
#include "onnxio/ops/detail/words.hpp"
#include "onnxio/ops/signature.hpp"

// The clauses of the notation, which docs/operators.md describes.
namespace onnxio::detail::signatures {

using Names = std::vector<std::string_view>;

/// Indexed by `ops::Trait`.
inline constexpr std::string_view trait_names[] = {"elementwise", "commutative", "random",
                                                   "reduction",   "extensible",  "unofficial"};

constexpr std::uint32_t bit_of(ops::Trait trait) noexcept {
    return 1U << static_cast<unsigned>(trait);
}

/// The position of the item with this name, or the size of the list.
template <class Item>
std::size_t position_of(const std::vector<Item>& items, std::string_view name) noexcept {
    std::size_t position = 0;
    while (position < items.size() && items[position].name != name) {
        ++position;
    }
    return position;
}

template <class Item>
bool erase_named(std::vector<Item>& items, std::string_view name) {
    const std::size_t position = position_of(items, name);
    if (position == items.size()) {
        return false;
    }
    items.erase(items.begin() + static_cast<std::ptrdiff_t>(position));
    return true;
}

/// Reads the clauses that change one version.
class ClauseReader {
public:
    ClauseReader(Scanner& scanner, ops::Signature& version) : scanner_(scanner), version_(version) {}

    void read() {
        if (scanner_.is_at("(")) {
            version_.inputs.clear();
            return read_parameters(version_.inputs);
        }
        if (scanner_.accept("->")) {
            version_.outputs.clear();
            return read_parameters(version_.outputs);
        }
        const Names names = take_names();
        const Names rest(names.begin() + 1, names.end());
        if (scanner_.accept(":")) {
            read_attributes(names);
        } else if (names[0] == "implies" && rest.size() == 1 && scanner_.accept("=")) {
            read_implied(rest[0]);
        } else if (scanner_.is_at("=") || scanner_.is_at("+=")) {
            read_variables(names);
        } else if (rest.size() >= 2 && rest[0] == "from") {
            read_sources(names[0], Names(rest.begin() + 1, rest.end()));
        } else {
            read_command(names[0], rest);
        }
    }

private:
    using Kind = Scanner::Kind;

    /// A list that ends in "or" goes on in the next line.
    Names take_names() {
        Names names;
        do {
            names.push_back(scanner_.take(Kind::name, "a name"));
        } while ((names.back() == "or" && scanner_.accept("\n")) || scanner_.kind() == Kind::name);
        return names;
    }

    /// An element type or a group is a variable too, which needs no definition.
    std::size_t variable(std::string_view name) {
        const std::size_t position = position_of(version_.variables, name);
        if (position == version_.variables.size()) {
            add_types(version_.variables.emplace_back(ops::TypeVariable{name}).types, name, {});
        }
        return position;
    }

    void read_parameters(std::vector<ops::Parameter>& list) {
        scanner_.expect("(");
        while (scanner_.kind() == Kind::name) {
            const Names names = take_names();
            scanner_.expect(":");
            ops::Parameter parameter{.variable = variable(scanner_.take(Kind::name, "a type"))};
            parameter.is_variadic = scanner_.accept("...");
            parameter.is_optional = scanner_.accept("?");
            parameter.is_mixed = parameter.is_variadic && scanner_.accept("mixed");
            if (parameter.is_optional && scanner_.accept("=")) {
                parameter.fallback = scanner_.take_number<double>();
            }
            for (const std::string_view name : names) {
                scanner_.require(list.empty() || !list.back().is_variadic, name, "follows a variadic one");
                parameter.name = name;
                list.push_back(parameter);
            }
            if (!scanner_.accept(",")) {
                break;
            }
        }
        scanner_.expect(")");
    }

    void read_variables(const Names& names) {
        const bool replaces = scanner_.take() == "=";
        ops::TypeSet listed;
        read_types(scanner_, listed, {});
        for (const std::string_view name : names) {
            const std::size_t position = variable(name);
            ops::TypeSet& types = version_.variables[position].types;
            types = replaces ? ops::TypeSet() : types;
            for (const ops::ValueType type : listed.members()) {
                types.insert(type);
            }
        }
    }

    void read_sources(std::string_view name, const Names& words) {
        const std::size_t position = variable(name);
        Names& sources = version_.variables[position].sources;
        sources.clear();
        for (const std::string_view word : words) {
            if (word != "or") {
                sources.push_back(word);
            }
        }
    }

    AttributeProto::AttributeType take_attribute_type() {
        const std::string_view name = scanner_.take(Kind::name, "an attribute's type");
        for (const EnumValue& type : EnumTable<AttributeProto::AttributeType>::values) {
            if (type.number != 0 && to_lower(type.name) == name) {
                return static_cast<AttributeProto::AttributeType>(type.number);
            }
        }
        scanner_.require(false, name, "is not a type of attribute");
        return AttributeProto::UNDEFINED;
    }

    void read_attributes(const Names& names) {
        ops::Attribute attribute{.type = take_attribute_type()};
        if (scanner_.accept("(")) {
            scanner_.require(
                attribute.type == AttributeProto::STRING || attribute.type == AttributeProto::STRINGS,
                names[0], "is no string, so it cannot list words");
            attribute.words = take_names();
            scanner_.expect(")");
        }
        const bool has_default = scanner_.accept("=");
        AttributeProto fallback = has_default ? take_value(attribute.type) : AttributeProto();
        scanner_.require(!stray_word(attribute, fallback), names[0],
                         "has a default that is not among its words");
        attribute.is_required = !has_default && !scanner_.accept("?");
        for (const std::string_view name : names) {
            forget(name);
            attribute.name = name;
            version_.attributes.push_back(attribute);
            if (has_default) {
                fallback.name = name;
                version_.defaults.attribute.push_back(fallback);
            }
        }
    }

    void read_implied(std::string_view name) {
        AttributeProto value =
            take_value(scanner_.kind() == Kind::number ? AttributeProto::INT : AttributeProto::STRING);
        value.name = name;
        set_attribute(version_.defaults, std::move(value));
    }

    AttributeProto take_value(AttributeProto::AttributeType type) {
        AttributeProto value{.type = type};
        if (type == AttributeProto::INT) {
            value.i = scanner_.take_number<std::int64_t>();
        } else if (type == AttributeProto::FLOAT) {
            value.f = scanner_.take_number<float>();
        } else if (type == AttributeProto::STRING) {
            value.s = scanner_.take(Kind::name, "a word");
        } else {
            take_list(value);
        }
        return value;
    }

    void take_list(AttributeProto& list) {
        scanner_.expect("(");
        while (scanner_.kind() != Kind::end && !scanner_.is_at(")")) {
            if (list.type == AttributeProto::INTS) {
                list.ints.push_back(scanner_.take_number<std::int64_t>());
            } else if (list.type == AttributeProto::FLOATS) {
                list.floats.push_back(scanner_.take_number<float>());
            } else if (list.type == AttributeProto::STRINGS) {
                list.strings.emplace_back(scanner_.take(Kind::name, "a word"));
            } else {
                scanner_.fail("only numbers, strings and lists of them can be defaults");
            }
        }
        scanner_.expect(")");
    }

    /// Says whether there was such an attribute.
    bool forget(std::string_view name) {
        erase_named(version_.defaults.attribute, name);
        return erase_named(version_.attributes, name);
    }

    void drop(std::string_view name) { scanner_.require(forget(name), name, "is not an attribute"); }

    void move(std::string_view from, std::string_view to) {
        drop(from);
        version_.moves.push_back({from, to, version_.since});
    }

    void add_trait(std::string_view name) {
        std::size_t trait = 0;
        while (trait < std::size(trait_names) && trait_names[trait] != name) {
            ++trait;
        }
        scanner_.require(trait < std::size(trait_names), name, "is not a trait");
        version_.traits |= bit_of(static_cast<ops::Trait>(trait));
    }

    void read_command(std::string_view command, const Names& names) {
        if (command == "add" && names.empty()) {
            read_parameters(version_.inputs);
        } else if (command == "yields" && names.empty()) {
            version_.output_counts.clear();
            do {
                version_.output_counts.push_back(scanner_.take_number<std::size_t>());
            } while (scanner_.accept("or"));
        } else if (command == "deprecated" && (names.empty() || (names.size() == 2 && names[0] == "for"))) {
            version_.traits |= bit_of(ops::Trait::deprecated);
            version_.successor = names.empty() ? std::string_view() : names[1];
        } else if (command == "move" && names.size() == 3 && names[1] == "to") {
            move(names[0], names[2]);
        } else {
            const bool takes_names = command == "move" || command == "drop" || command == "is";
            scanner_.require(takes_names && !names.empty(), command, "does not start a clause");
            for (const std::string_view name : names) {
                if (command == "move") {
                    move(name, name);
                } else if (command == "drop") {
                    drop(name);
                } else {
                    add_trait(name);
                }
            }
        }
    }

    Scanner& scanner_;
    ops::Signature& version_;
};

}  // namespace onnxio::detail::signatures
