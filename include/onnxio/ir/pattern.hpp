#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/ir/node.hpp"

namespace onnxio::ir {

/// A description of a value and of the nodes that make it. Build one with the functions below.
struct Pattern {
    enum class Kind : std::uint8_t { any, constant, scalar, op };

    Kind kind = Kind::any;
    String name{};  ///< The match has the value under it. Parts of one name must be one value.
    String op_type{};
    std::vector<Pattern> inputs{};
    double number = 0;

    [[nodiscard]] Pattern named(String new_name) const {
        Pattern copy = *this;
        copy.name = std::move(new_name);
        return copy;
    }
};

inline Pattern any_value(String name = {}) {
    return {.name = std::move(name)};
}

inline Pattern any_constant(String name = {}) {
    return {.kind = Pattern::Kind::constant, .name = std::move(name)};
}

/// A constant of one element, which is this number as nearly as its type allows.
inline Pattern scalar(double number) {
    return {.kind = Pattern::Kind::scalar, .number = number};
}

/// The first output of a standard operator whose first inputs are these, in either order if it is
/// commutative. A node that has further inputs matches too, unless it is commutative.
inline Pattern op(String op_type, std::vector<Pattern> inputs) {
    return {.kind = Pattern::Kind::op, .op_type = std::move(op_type), .inputs = std::move(inputs)};
}

struct Match {
    std::vector<Node*> nodes{};  ///< Each once, from the root on.
    std::vector<std::pair<String, Value*>> values{};

    /// The value of the part of this name, or null.
    ONNXIO_API Value* operator[](std::string_view name) const noexcept;
};

/// Finds the pattern at the first output of `root`. All the nodes lie in one block, and nothing else needs
/// what the inner ones make.
ONNXIO_API std::optional<Match> match(const Pattern& pattern, Node& root);

}  // namespace onnxio::ir
