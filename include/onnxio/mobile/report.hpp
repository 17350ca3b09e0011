#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/schema/model.hpp"

namespace onnxio::mobile {

/// Whether an accelerator is likely to beat the CPU. A later one is better.
enum class Verdict { no, maybe, yes };

constexpr std::string_view to_string(Verdict verdict) noexcept {
    if (verdict == Verdict::maybe) {
        return "MAYBE";
    }
    return verdict == Verdict::yes ? "YES" : "NO";
}

/// Nodes that run together on the accelerator, numbered in the order of `for_each_node` over the graph.
using Partition = std::vector<std::size_t>;

/// How the model would do if one unsupported operator were replaced by a supported one.
struct Replacement {
    std::string op{};
    std::size_t supported = 0;
    std::size_t partitions = 0;
    Verdict verdict = Verdict::no;
};

/// How one provider would split the model. Operators are named as in "ai.onnx:Conv".
struct Assessment {
    std::vector<Partition> partitions{};
    std::size_t supported = 0;  ///< Nodes, in all partitions.
    double percent = 0;         ///< Of all nodes, subgraphs included.
    Verdict verdict = Verdict::no;
    std::string reason{};

    std::map<std::string, std::size_t> unsupported_operators{};  ///< With their numbers of nodes.
    std::size_t refused_for_operator = 0;
    std::size_t refused_for_shape = 0;  ///< Nodes with an input that is not fixed.
    std::size_t refused_for_rank = 0;
    std::size_t assumed_fixed = 0;  ///< Supported nodes with an input of unknown rank, which counts as fixed.
    std::map<std::string, std::string> caveats{};  ///< Of the supported operators that the model has.
    std::vector<Replacement> replacements{};       ///< The greatest gain first.
};

struct ProviderReport {
    std::string name{};
    Assessment as_is{};
    /// With every shape taken as fixed, where an input is dynamic and the verdict is not YES already.
    /// If fixing the inputs proves to give a worse verdict than that, it is the count with fixed inputs.
    std::optional<Assessment> fixed{};

    /// The better of the two.
    Verdict verdict() const noexcept {
        return fixed ? (std::max)(as_is.verdict, fixed->verdict) : as_is.verdict;
    }
};

struct Report {
    ModelProto model{};     ///< As it was analysed: simplified, and with inferred shapes.
    std::size_t nodes = 0;  ///< Subgraphs included.
    std::size_t subgraphs = 0;
    std::size_t nodes_in_subgraphs = 0;
    std::vector<ValueInfoProto> dynamic_inputs{};
    std::vector<ProviderReport> providers{};

    /// The best of all providers.
    Verdict verdict() const noexcept {
        Verdict best = Verdict::no;
        for (const ProviderReport& provider : providers) {
            best = (std::max)(best, provider.verdict());
        }
        return best;
    }
};

}  // namespace onnxio::mobile
