#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/graph/detail/name_table.hpp"
#include "onnxio/graph/detail/text.hpp"
#include "onnxio/graph/lookup.hpp"
#include "onnxio/tensor/detail/messages.hpp"
#include "onnxio/tensor/detail/number.hpp"
#include "onnxio/tensor/type_text.hpp"

// The words in a drawing.
namespace onnxio::detail {

/// One line of text inside a DOT string, cut to a length that can be drawn.
inline std::string dot_line(std::string_view text, std::size_t longest = 60) {
    const std::string shown = printable(text.substr(0, 4 * longest + 4));
    std::string_view rest = shown;
    std::string line;
    for (std::size_t count = 0; !rest.empty() && count < longest; ++count) {
        const std::string_view letter = rest.substr(0, first_code_point(rest).length);
        line += letter == "\"" || letter == "\\" ? "\\" : "";
        line += letter == "&" ? "&amp;" : letter;  // Graphviz expands entities in any label.
        rest.remove_prefix(letter.size());
    }
    return rest.empty() ? line : line + "...";
}

inline std::string operator_label(const NodeProto& node) {
    return dot_line(is_default_domain(node.domain) ? node.op_type.str()
                                                   : concat(node.domain, '.', node.op_type));
}

inline std::string number_label(const Number& number) {
    if (number.is_integer) {
        return number.is_negative ? concat(static_cast<std::int64_t>(number.integer))
                                  : concat(number.integer);
    }
    char text[32];
    std::snprintf(text, sizeof text, "%g", number.real);
    return text;
}

/// "int64[2] {1, -1}" for a few real numbers, and otherwise the name and the type.
inline std::string constant_label(const TensorProto& tensor) {
    constexpr std::uint64_t most_shown = 6;
    const std::string type = dot_line(to_string(type_of(tensor)));
    const Result<Payload> payload = checked_payload(tensor);
    if (!payload || payload->elements > most_shown || payload->type == TensorProto::STRING ||
        element_type(payload->type).kind == ElementKind::complex) {
        return concat(dot_line(tensor.name), ": ", type);
    }
    std::string values;
    for (std::size_t i = 0; i < payload->elements; ++i) {
        values += concat(i == 0 ? "" : ", ", number_label(read_number(*payload, i)));
    }
    return concat(type, " {", values, '}');
}

/// The end of the scope, which tells it from its neighbours, and the most frequent operators in it.
inline std::string fold_label(std::string_view scope, const std::vector<const NodeProto*>& nodes) {
    constexpr std::size_t longest = 60;
    constexpr std::size_t most_listed = 4;
    while (scope.size() > longest && scope.find('/') != std::string_view::npos) {
        take_until(scope, "/");
    }
    struct Tally {
        std::string_view op_type{};
        std::size_t count = 0;
    };
    NameMap<Tally> tallies;
    for (const NodeProto* node : nodes) {
        ++tallies.insert(node->op_type, {node->op_type}).first->count;
    }
    std::string label = concat(dot_line(scope, longest), "\\n", counted(nodes.size(), "node"));
    for (std::size_t i = 0; i < (std::min)(most_listed, tallies.size()); ++i) {
        Tally& most = *std::max_element(tallies.values().begin(), tallies.values().end(),
                                        [](const Tally& a, const Tally& b) { return a.count < b.count; });
        label += concat(i == 0 ? ": " : ", ", most.count, ' ', dot_line(most.op_type));
        most.count = 0;
    }
    return tallies.size() > most_listed ? label + ", ..." : label;
}

}  // namespace onnxio::detail
