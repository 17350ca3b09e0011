#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/core/detail/walk.hpp"
#include "onnxio/graph/detail/text.hpp"
#include "onnxio/graph/detail/unique_names.hpp"
#include "onnxio/graph/lookup.hpp"
#include "onnxio/graph/make.hpp"
#include "onnxio/passes/merge.hpp"
#include "onnxio/shapes/detail/declarations.hpp"
#include "onnxio/shapes/infer.hpp"

// Which values of the first model feed the second, and what that says of the second's sizes.
namespace onnxio::detail::merging {

using shapes::Dim;
using shapes::Type;

inline Error refusal(std::string_view cause) {
    return {ErrorKind::invalid_argument, concat("cannot merge the models: ", cause)};
}

inline const ValueInfoProto* find_named(const std::vector<ValueInfoProto>& infos, std::string_view name) {
    const auto found = std::find_if(infos.begin(), infos.end(),
                                    [&](const ValueInfoProto& info) { return info.name == name; });
    return found != infos.end() ? &*found : nullptr;
}

inline Result<void> require_named(const std::vector<ValueInfoProto>& infos, std::string_view name,
                                  std::string_view lack) {
    std::vector<std::string_view> known;
    known.reserve(infos.size());
    for (const ValueInfoProto& info : infos) {
        known.push_back(info.name);
    }
    return find_named(infos, name) != nullptr ? Result<void>()
                                              : refusal(concat(lack, quote(name), suggestion(name, known)));
}

inline Result<std::vector<Connection>> connections_of(const GraphProto& first, const GraphProto& second,
                                                      std::vector<Connection> given) {
    NameTable fed;
    for (const Connection& connection : given) {
        Result<void> known = require_named(first.output, connection.output, "the first has no output ");
        known = known ? require_named(second.input, connection.input, "the second has no input ") : known;
        if (!known) {
            return known.error();
        }
        if (!fed.insert(connection.input).second) {
            return refusal(concat("the input ", quote(connection.input), " is connected twice"));
        }
    }
    if (!given.empty()) {
        return given;
    }
    const std::vector<ValueInfoProto> inputs = real_inputs(second);
    for (const ValueInfoProto& input : inputs) {
        if (find_named(first.output, input.name) != nullptr) {
            given.push_back({input.name, input.name});
        }
    }
    if (given.empty() && first.output.size() == 1 && inputs.size() == 1) {
        given.push_back({first.output[0].name, inputs[0].name});
    }
    if (given.empty()) {
        return refusal(concat("the first has ", counted(first.output.size(), "output"), " and the second ",
                              counted(inputs.size(), "input"),
                              ", with no name in common; say which to connect (--connect in the command)"));
    }
    return given;
}

/// What the symbols of the second model stand for in the first.
class Sizes {
public:
    /// False, and learns nothing, if a value of the type `given` cannot be fed to an input of type `wanted`.
    bool fit(const Type& given, const Type& wanted) {
        std::vector<shapes::Binding> known = bindings_;
        if (!inference::meet(given, wanted) || !bind(given, wanted, known)) {
            return false;
        }
        bindings_ = std::move(known);
        return true;
    }

    /// A runtime takes one symbol for one size, so any other that both models use must differ.
    void rewrite(GraphProto& second, const GraphProto& first) const {
        UniqueNames names;
        NameTable firsts;
        for_each_symbol(first, [&](const Dimension& dim) { firsts.insert(dim.dim_param()); });
        for (const GraphProto* graph : {&first, &std::as_const(second)}) {
            for_each_symbol(*graph, [&](const Dimension& dim) { names.take(dim.dim_param()); });
        }
        NameMap<DimSpec> changes;
        std::vector<String> seen;  // Keeps alive the names that `changes` views.
        for (const auto& [symbol, size] : bindings_) {
            changes[symbol] = size.is_number() ? DimSpec(*size.number()) : DimSpec(size.symbol());
        }
        for_each_symbol(std::as_const(second), [&](const Dimension& dim) {
            const String symbol = seen.emplace_back(dim.dim_param());
            if (!changes.contains(symbol) && firsts.contains(symbol)) {
                const bool is_formula = symbol.view().find_first_of(operators) != std::string_view::npos;
                changes[symbol] = is_formula ? DimSpec() : DimSpec(names.make(symbol));
            }
        });
        for_each_symbol(second, [&](Dimension& dim) {
            if (const DimSpec* change = changes.find(dim.dim_param())) {
                dim.value = change->proto().value;
            } else if (is_outdated(dim.dim_param(), changes)) {
                dim.value = DimSpec().proto().value;
            }
        });
    }

private:
    using Dimension = TensorShapeProto::Dimension;

    static constexpr std::string_view operators = " +-*/%(),";

    /// Whether a formula speaks of a symbol that changes.
    static bool is_outdated(std::string_view formula, const NameMap<DimSpec>& changes) {
        while (!formula.empty()) {
            const std::string_view symbol = take_until(formula, operators);
            const DimSpec* change = changes.find(symbol);
            if (change != nullptr && change->proto().dim_param().view() != symbol) {
                return true;
            }
        }
        return false;
    }

    template <class Graph, class Visit>
    static void for_each_symbol(Graph& graph, Visit visit) {
        walk<Dimension>(graph, [&](auto& dim, const FieldPath& /*path*/) {
            if (is_symbol(dim)) {
                visit(dim);
            }
        });
    }

    static bool bind(const Type& given, const Type& wanted, std::vector<shapes::Binding>& known) {
        for (std::int64_t axis = 0; axis < wanted.shape.size(); ++axis) {
            const Dim size = given.shape[axis];
            if (!wanted.shape[axis].is_symbol() || (!size.is_number() && !size.is_symbol())) {
                continue;
            }
            const String symbol = wanted.shape[axis].symbol();
            const auto earlier = std::find_if(known.begin(), known.end(), [&](const shapes::Binding& other) {
                return other.symbol == symbol;
            });
            if (earlier == known.end()) {
                known.push_back({symbol, size});
            } else if (!inference::meet(earlier->value, size)) {
                return false;
            }
        }
        return !wanted.held || bind(given.item(), wanted.item(), known);
    }

    std::vector<shapes::Binding> bindings_;
};

/// The connections, followed by the inputs that both models have and can share. It rewrites the symbols of
/// `second`.
inline Result<std::vector<Connection>> link(const ModelProto& first, GraphProto& second,
                                            std::vector<Connection> links) {
    const InferredValues values(first);
    Sizes sizes;
    NameTable fed;
    for (const auto& [output, input] : links) {
        const Type& given = values[output].type;
        const Type wanted = inference::declared_type(*find_named(second.input, input)->type);
        if (!sizes.fit(given, wanted)) {
            return refusal(concat("the output ", quote(output), " is ", printable(given.str()),
                                  ", and the input ", quote(input), " takes ", printable(wanted.str())));
        }
        fed.insert(input);
    }
    const std::vector<ValueInfoProto> firsts = real_inputs(*first.graph);
    for (const ValueInfoProto& input : real_inputs(second)) {
        if (!fed.contains(input.name) && find_named(firsts, input.name) != nullptr &&
            sizes.fit(values[input.name].type, inference::declared_type(*input.type))) {
            links.push_back({input.name, input.name});
        }
    }
    sizes.rewrite(second, *first.graph);
    return links;
}

}  // namespace onnxio::detail::merging
