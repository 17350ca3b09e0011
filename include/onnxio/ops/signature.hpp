#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "onnxio/ops/types.hpp"
#include "onnxio/schema/graph.hpp"

namespace onnxio::ops {

/// A choice among types, which a node makes once for all the inputs and outputs that share it.
struct TypeVariable {
    std::string_view name{};
    TypeSet types{};
    /// Where no input decides it, the first of these that a node has does: an attribute, another variable,
    /// or an element type.
    std::vector<std::string_view> sources{};
};

/// An input or an output.
struct Parameter {
    std::string_view name{};
    std::size_t variable = 0;          ///< Its position in `Signature::variables`.
    bool is_optional = false;          ///< It may be left out, or given as "".
    bool is_variadic = false;          ///< It is the last, and stands for all further values.
    bool is_mixed = false;             ///< The values of a variadic one may differ in type.
    std::optional<double> fallback{};  ///< The scalar that stands in for an omitted input.
};

struct Attribute {
    std::string_view name{};
    AttributeProto::AttributeType type = AttributeProto::UNDEFINED;
    bool is_required = false;
    std::vector<std::string_view> words{};  ///< What a string may be; empty if anything.
};

/// An attribute that became an input, or got another name.
struct Move {
    std::string_view from{};
    std::string_view to{};
    std::int64_t since = 0;              ///< The first version with the new form.
    std::optional<std::size_t> input{};  ///< The new input's position; nothing if it stayed an attribute.
};

enum class Trait : std::uint8_t {
    elementwise,  ///< Each element of the result depends only on the matching elements of the inputs.
    commutative,  ///< The order of the inputs does not matter.
    random,       ///< The same inputs may give another result.
    reduction,    ///< It reduces along `axes`, and keeps them or not as `keepdims` says.
    extensible,   ///< Attributes that it does not list are ignored.
    unofficial,   ///< ONNX Runtime defines it, and extends it without a new version.
    deprecated,   ///< It may not be used at this version.
};

/// One version of an operator. Its views live as long as the catalogue, or any copy of it.
struct Signature {
    std::string_view domain{};  ///< Empty for the standard one.
    std::string_view name{};
    std::int64_t since = 0;  ///< The opset that brought this version.
    std::vector<Parameter> inputs{};
    std::vector<Parameter> outputs{};
    std::vector<Attribute> attributes{};
    std::vector<TypeVariable> variables{};
    /// A node with every default as its attributes. An attribute that only other versions have is among
    /// them too, with the value that describes this version.
    NodeProto defaults{};
    std::vector<Move> moves{};                 ///< Those of all versions, oldest first.
    std::vector<std::size_t> output_counts{};  ///< Empty unless only some counts are allowed.
    std::string_view successor{};              ///< The operator to use in place of a deprecated one, if any.
    std::uint32_t traits = 0;                  ///< A bit for each `Trait`.

    bool is(Trait trait) const noexcept { return (traits >> static_cast<unsigned>(trait) & 1U) != 0; }

    /// What a node's input or output at this position is; null beyond the last.
    const Parameter* input(std::size_t position) const noexcept { return at(inputs, position); }
    const Parameter* output(std::size_t position) const noexcept { return at(outputs, position); }

    const TypeSet& types(const Parameter& parameter) const noexcept {
        return variables[parameter.variable].types;
    }

    std::optional<std::size_t> input_position(std::string_view input_name) const noexcept {
        for (std::size_t position = 0; position < inputs.size(); ++position) {
            if (inputs[position].name == input_name) {
                return position;
            }
        }
        return std::nullopt;
    }

    /// Null if this version has no such attribute.
    const Attribute* attribute(std::string_view attribute_name) const noexcept {
        for (const Attribute& candidate : attributes) {
            if (candidate.name == attribute_name) {
                return &candidate;
            }
        }
        return nullptr;
    }

private:
    static const Parameter* at(const std::vector<Parameter>& list, std::size_t position) noexcept {
        if (position < list.size()) {
            return &list[position];
        }
        return !list.empty() && list.back().is_variadic ? &list.back() : nullptr;
    }
};

}  // namespace onnxio::ops
