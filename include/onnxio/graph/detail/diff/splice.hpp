#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include "onnxio/graph/detail/name_table.hpp"
#include "onnxio/schema/graph.hpp"

namespace onnxio::detail {

/// The nodes that only one of two graphs has. Putting a node on an edge also renames an input of the
/// next node or an output of the one before, and that is part of the same difference.
class Splices {
public:
    void add(const NodeProto& node) {
        constexpr std::size_t most_inputs = 16;  // Keeps each question quick.
        if (node.input.size() <= most_inputs) {
            for (const String& output : node.output) {
                producers_.insert(output, &node);
            }
        }
    }

    /// Whether one of these nodes reads `from` and makes `to`.
    bool leads(std::string_view from, std::string_view to) const {
        const NodeProto* const* node = to.empty() || from.empty() ? nullptr : producers_.find(to);
        return node != nullptr &&
               std::find((*node)->input.begin(), (*node)->input.end(), from) != (*node)->input.end();
    }

private:
    NameMap<const NodeProto*> producers_;
};

/// Whether the lists differ only where a node of `forward` leads from the first name to the second, or
/// one of `backward` from the second to the first.
inline bool differ_by_splices(const std::vector<String>& first, const std::vector<String>& second,
                              const Splices& forward, const Splices& backward) {
    return std::equal(first.begin(), first.end(), second.begin(), second.end(),
                      [&](const String& a, const String& b) {
                          return a == b || forward.leads(a, b) || backward.leads(b, a);
                      });
}

}  // namespace onnxio::detail
