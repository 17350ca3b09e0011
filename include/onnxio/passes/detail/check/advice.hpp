#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/graph/detail/text.hpp"
#include "onnxio/graph/lookup.hpp"
#include "onnxio/ops/catalogue.hpp"
#include "onnxio/ops/detail/history.hpp"
#include "onnxio/ops/detail/words.hpp"

// What to tell the author of a node that does not fit its signature. The operator's other versions often
// show what was meant.
namespace onnxio::detail::advice {

using signatures::History;

/// The versions after this one, which is among `versions`.
inline History after(const ops::Signature& signature, History versions) noexcept {
    return versions.subspan(static_cast<std::size_t>(&signature - versions.data()) + 1);
}

/// "1", "1 or 5", "a, b or c".
inline std::string alternatives(std::vector<std::string> choices) {
    const std::string last = choices.back();
    choices.pop_back();
    return choices.empty() ? last : concat(join(choices, ", "), " or ", last);
}

/// Old models still have these, which are no misspellings.
inline constexpr std::string_view former_experiments[] = {"ATen",
                                                          "Affine",
                                                          "ConstantFill",
                                                          "Crop",
                                                          "DynamicSlice",
                                                          "GRUUnit",
                                                          "GivenTensorFill",
                                                          "ImageScaler",
                                                          "ParametricSoftplus",
                                                          "Scale",
                                                          "ScaledTanh"};

inline std::string unknown_operator(const ops::Catalogue& catalogue, const NodeProto& node, bool may_search) {
    std::string text =
        concat("domain ", quote(domain_text(node.domain)), " has no operator ", quote(node.op_type));
    for (const std::string_view name : former_experiments) {
        if (is_op(node, name)) {
            return text + "; it was experimental, and the standard has dropped it";
        }
    }
    if (!may_search) {
        return text;
    }
    for (const std::string_view domain : catalogue.domains()) {
        if (!catalogue.versions(domain, node.op_type).empty()) {
            return concat(text, "; it belongs to domain ", quote(domain_text(domain)));
        }
    }
    // Among so many names, one that differs in half its letters is mere chance.
    std::vector<std::string_view> similar;
    for (const std::string_view name : catalogue.op_types(node.domain)) {
        if (node.op_type.size() < 2 * name.size() && 3 * edit_distance(node.op_type, name) <= name.size()) {
            similar.push_back(name);
        }
    }
    return text + suggestion(node.op_type, similar);
}

inline std::string unofficial(const ops::Signature& signature, History versions) {
    const History later = after(signature, versions);
    return later.empty() ? concat(signature.name, " is no standard operator; it is ONNX Runtime's own")
                         : concat(signature.name, " needs opset ", later.front().since,
                                  "; before that it is ONNX Runtime's own");
}

inline std::string deprecated(const ops::Signature& signature, History versions) {
    std::string text = concat(signature.name, " is deprecated from opset ", signature.since, " on");
    if (!signature.successor.empty()) {
        return concat(text, "; use ", signature.successor);
    }
    const History later = after(signature, versions);
    return later.empty() ? text : concat(text, "; opset ", later.front().since, " has a new version");
}

inline std::string unknown_attribute(const ops::Signature& signature, History versions,
                                     std::string_view name) {
    for (const ops::Move& move : signature.moves) {
        if (move.from == name && move.since <= signature.since) {
            return concat(quote(name), " is ", move.input ? "an input" : "an attribute", " of ",
                          signature.name, move.to != name ? concat(", called ", quote(move.to), ',') : "",
                          " from opset ", move.since, " on");
        }
    }
    std::string text = concat(signature.name, " has no attribute ", quote(name));
    for (const ops::Signature& later : after(signature, versions)) {
        if (later.attribute(name) != nullptr) {
            return concat(text, " before opset ", later.since);
        }
    }
    for (std::size_t i = versions.size(); i-- > 1;) {
        if (versions[i - 1].attribute(name) != nullptr) {
            return concat(text, " from opset ", versions[i].since, " on");
        }
    }
    if (signature.input_position(name)) {
        return text + "; it is an input";
    }
    std::vector<std::string_view> names;
    for (const ops::Attribute& attribute : signature.attributes) {
        names.push_back(attribute.name);
    }
    return text + suggestion(name, names);
}

inline std::string wrong_word(const ops::Signature& signature, History versions,
                              const ops::Attribute& attribute, std::string_view word) {
    std::vector<std::string> words;
    for (const std::string_view allowed : attribute.words) {
        words.push_back(quote(allowed));
    }
    std::string text = concat("attribute ", quote(attribute.name), " of ", signature.name, " is ",
                              quote(word), ", but must be ", alternatives(words));
    for (const ops::Signature& later : after(signature, versions)) {
        if (const ops::Attribute* same = later.attribute(attribute.name);
            same != nullptr && signatures::allows(*same, word)) {
            return concat(text, "; opset ", later.since, " allows it");
        }
    }
    return text;
}

/// Which inputs or outputs of a signature are meant.
struct Side {
    std::string_view noun;
    std::vector<ops::Parameter> ops::Signature::* parameters;
};

inline constexpr Side inputs{"input", &ops::Signature::inputs};
inline constexpr Side outputs{"output", &ops::Signature::outputs};

inline std::string too_many(const ops::Signature& signature, History versions, const Side& side,
                            std::size_t count) {
    const std::size_t most = (signature.*side.parameters).size();
    std::string text =
        concat(signature.name, " has at most ", counted(most, side.noun), ", but the node lists ", count);
    for (const ops::Move& move : signature.moves) {
        if (&side == &inputs && move.since > signature.since && move.input == count - 1) {
            return concat(text, "; ", quote(move.from), " is an attribute before opset ", move.since);
        }
    }
    for (const ops::Signature& later : after(signature, versions)) {
        if ((later.*side.parameters).size() >= count) {
            return concat(text, "; opset ", later.since, " allows that");
        }
    }
    return text;
}

/// `value` is the name of the node's input or output.
inline std::string wrong_type(const ops::Signature& signature, History versions, const Side& side,
                              const ops::Parameter& parameter, std::string_view value, ops::ValueType type) {
    constexpr std::size_t most_listed = 12;
    std::vector<std::string> allowed;
    for (const ops::ValueType member : signature.types(parameter).members()) {
        allowed.push_back(to_string(member));
    }
    std::string text = concat(
        side.noun, ' ', quote(value), " is ", to_string(type), ", but ", quote(parameter.name), " of ",
        signature.name, allowed.size() > most_listed ? " cannot be" : " must be " + alternatives(allowed));
    for (const ops::Signature& later : after(signature, versions)) {
        for (const ops::Parameter& same : later.*side.parameters) {
            if (same.name == parameter.name && later.types(same).contains(type)) {
                return concat(text, "; opset ", later.since, " allows it");
            }
        }
    }
    return text;
}

}  // namespace onnxio::detail::advice
