#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "onnxio/shapes/infer.hpp"
#include "run_sizes.hpp"

// The sizes at which the operands of one node might agree.
namespace onnxio::cli {

using Names = std::set<std::string>;

inline Sizes changed(Sizes sizes, const Names& names, std::int64_t size) {
    for (const std::string& name : names) {
        sizes[name] = size;
    }
    return sizes;
}

inline std::optional<std::int64_t> evaluate(const shapes::Dim& dim, const Sizes& sizes) {
    std::vector<shapes::Binding> bindings;
    for (const auto& [name, size] : sizes) {
        bindings.push_back({name, size});
    }
    return dim.evaluate(bindings).number();
}

/// Those of `names` on which one of `dims` depends.
inline Names involved_in(const std::vector<shapes::Dim>& dims, Names names) {
    std::erase_if(names, [&](const std::string& name) {
        return std::all_of(dims.begin(), dims.end(),
                           [&](const shapes::Dim& dim) { return dim.evaluate({{name, 1}}) == dim; });
    });
    return names;
}

/// Most operators need some size of one operand to equal some size of another. This tries every such pair,
/// and so needs to know no operator.
class NodeEquations {
public:
    NodeEquations(const NodeProto& node, const InferredValues& expressions) {
        constexpr std::size_t most_operands = 4;
        std::vector<shapes::Dim> earlier;
        for (std::size_t i = 0; i < (std::min)(node.input.size(), most_operands); ++i) {
            const std::vector<shapes::Dim> own = quantities_of(expressions[node.input[i]]);
            for (const shapes::Dim& quantity : own) {
                for (const shapes::Dim& other : earlier) {
                    add_gap(quantity - other);
                }
            }
            earlier.insert(earlier.end(), own.begin(), own.end());
        }
        quantities_ = std::move(earlier);
    }

    const std::vector<shapes::Dim>& quantities() const { return quantities_; }

    /// The values for all of `group` that make some pair equal, while the other `sizes` stay.
    std::set<std::int64_t> solutions(const Names& group, const Sizes& sizes) const {
        std::set<std::int64_t> found;
        for (const shapes::Dim& gap : gaps_) {
            if (const std::optional<std::int64_t> size = least_zero(gap, group, sizes)) {
                found.insert(*size);
            }
        }
        return found;
    }

private:
    /// A value's sizes and their product and, as for the target of a `Reshape`, those of its elements.
    static std::vector<shapes::Dim> quantities_of(const shapes::Value& value) {
        constexpr std::size_t most_elements = 8;
        std::vector<shapes::Dim> all(value.type.shape.begin(), value.type.shape.end());
        all.push_back(value.type.shape.count());
        if (value.elements.empty() || value.elements.size() > most_elements) {
            return all;
        }
        shapes::Dim product = 1;
        for (const auto& element : value.elements) {
            if (const auto* dim = std::get_if<shapes::Dim>(&element);
                dim && !dim->is_negative() && *dim != 0) {
                all.push_back(*dim);
                product = product * *dim;
            }
        }
        all.push_back(product);
        return all;
    }

    /// Searches down from the largest size, since sizes that are too small for a window can be negative
    /// and still have the right product.
    static std::optional<std::int64_t> least_zero(const shapes::Dim& gap, const Names& group,
                                                  const Sizes& sizes) {
        const auto gap_at = [&](std::int64_t size) { return evaluate(gap, changed(sizes, group, size)); };
        std::int64_t high = 1 << 20;
        while (high > 1 && !gap_at(high)) {  // It overflows.
            high /= 2;
        }
        const std::int64_t far_gap = gap_at(high).value_or(0);
        const auto is_enough = [&](std::int64_t size) {
            const std::optional<std::int64_t> here = gap_at(size);
            return here && (*here == 0 || (*here > 0) == (far_gap > 0));
        };
        while (high > 1 && is_enough(high / 2)) {
            high /= 2;
        }
        for (std::int64_t low = high / 2; high - low > 1;) {
            const std::int64_t middle = low + (high - low) / 2;
            (is_enough(middle) ? high : low) = middle;
        }
        return far_gap != 0 && gap_at(high) == 0 ? std::optional(high) : std::nullopt;
    }

    void add_gap(const shapes::Dim& gap) {
        if (gap.is_known() && !gap.is_number() && std::find(gaps_.begin(), gaps_.end(), gap) == gaps_.end()) {
            gaps_.push_back(gap);
        }
    }

    std::vector<shapes::Dim> quantities_;
    std::vector<shapes::Dim> gaps_;  ///< Each is the difference of two quantities.
};

}  // namespace onnxio::cli
