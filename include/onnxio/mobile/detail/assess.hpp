#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "onnxio/mobile/detail/outline.hpp"
#include "onnxio/mobile/report.hpp"
#include "onnxio/mobile/rules.hpp"

// Splits an outline between one provider and the CPU, and judges the result.
namespace onnxio::detail::partitioning {

struct Judgement {
    mobile::Verdict verdict;
    std::string_view reason;
};

inline Judgement judge(std::size_t partitions, std::uint64_t supported, std::uint64_t nodes) noexcept {
    using mobile::Verdict;
    const bool covers_most = 4 * supported > 3 * nodes;
    if (partitions == 0) {
        return {Verdict::no, nodes == 0 ? "the model has no nodes" : "it can run none of the nodes"};
    }
    if (partitions > 2) {
        return {Verdict::no, "copying between the CPU and over two partitions outweighs the gain"};
    }
    if (partitions == 2) {
        return covers_most ? Judgement{Verdict::maybe, "two partitions hold over 75% of the nodes"}
                           : Judgement{Verdict::no, "two partitions hold at most 75% of the nodes"};
    }
    if (covers_most) {
        return {Verdict::yes, "one partition holds over 75% of the nodes"};
    }
    return 2 * supported > nodes
               ? Judgement{Verdict::maybe, "one partition holds over half of the nodes"}
               : Judgement{Verdict::no, "the only partition holds at most half of the nodes"};
}

enum class Shapes { as_declared, ignored };

class Assessor {
public:
    Assessor(const Outline& outline, const mobile::Provider& provider, mobile::Rules rules, Shapes shapes)
        : outline_(outline), provider_(provider), rules_(rules), shapes_(shapes) {
        for (const std::string& op : outline.operators) {
            runs_.push_back(provider.operators.contains(op));
        }
    }

    mobile::Assessment assess() {
        mobile::Assessment result{.partitions = partition()};
        result.supported = total_size(result.partitions);
        if (outline_.nodes != 0) {
            result.percent =
                100 * static_cast<double>(result.supported) / static_cast<double>(outline_.nodes);
        }
        const Judgement judgement = judge(result.partitions.size(), result.supported, outline_.nodes);
        result.verdict = judgement.verdict;
        result.reason = judgement.reason;

        std::vector<std::size_t> uses(runs_.size());
        for (const std::vector<NodeFacts>& graph : graphs()) {
            for (const NodeFacts& node : graph) {
                ++uses[node.op];
                count_refusals(node, result);
            }
        }
        list_operators(uses, result);
        result.replacements = rank_replacements(uses);
        return result;
    }

private:
    /// In 2022, subgraphs only added to the total.
    std::span<const std::vector<NodeFacts>> graphs() const noexcept {
        return {outline_.graphs.data(), rules_ == mobile::Rules::v2022 ? 1 : outline_.graphs.size()};
    }

    bool takes_shape(const NodeFacts& node) const noexcept {
        return shapes_ == Shapes::ignored || !node.has_dynamic_input;
    }
    bool takes_rank(const NodeFacts& node) const noexcept {
        const std::size_t rank = shapes_ == Shapes::ignored ? node.rank_without_main : node.rank;
        return !provider_.max_rank || rank <= *provider_.max_rank;
    }
    bool takes(const NodeFacts& node) const noexcept {
        return runs_[node.op] && takes_shape(node) && takes_rank(node);
    }

    /// A node's level is the most times that a path to it returns from the accelerator to the CPU.
    /// The supported nodes of one level can all run in one go, connected or not.
    std::vector<mobile::Partition> partition() const {
        std::vector<mobile::Partition> partitions;
        for (const std::vector<NodeFacts>& graph : graphs()) {
            const std::size_t first = partitions.size();
            std::vector<std::size_t> levels(graph.size());
            for (std::size_t i = 0; i < graph.size(); ++i) {
                const bool is_taken = takes(graph[i]);
                for (const std::size_t producer : graph[i].producers) {
                    const bool returns = !is_taken && takes(graph[producer]);
                    levels[i] = (std::max)(levels[i], levels[producer] + (returns ? 1 : 0));
                }
                if (is_taken) {
                    partitions.resize((std::max)(partitions.size(), first + levels[i] + 1));
                    partitions[first + levels[i]].push_back(graph[i].number);
                }
            }
        }
        return partitions;
    }

    static std::size_t total_size(const std::vector<mobile::Partition>& partitions) noexcept {
        std::size_t total = 0;
        for (const mobile::Partition& nodes : partitions) {
            total += nodes.size();
        }
        return total;
    }

    /// In 2022 a node had one reason; now it counts under each that applies.
    void count_refusals(const NodeFacts& node, mobile::Assessment& result) const noexcept {
        const bool counts_shape = runs_[node.op] || rules_ != mobile::Rules::v2022;
        const bool is_assumed = takes(node) && node.has_unranked_input && shapes_ == Shapes::as_declared;
        result.refused_for_operator += runs_[node.op] ? 0U : 1U;
        result.refused_for_shape += counts_shape && !takes_shape(node) ? 1U : 0U;
        result.refused_for_rank += takes_rank(node) ? 0U : 1U;
        result.assumed_fixed += is_assumed ? 1U : 0U;
    }

    void list_operators(const std::vector<std::size_t>& uses, mobile::Assessment& result) const {
        for (std::size_t op = 0; op < uses.size(); ++op) {
            const std::string& name = outline_.operators[op];
            if (uses[op] != 0 && !runs_[op]) {
                result.unsupported_operators[name] = uses[op];
            } else if (uses[op] != 0 && !provider_.operators.at(name).empty()) {
                result.caveats[name] = provider_.operators.at(name);
            }
        }
    }

    /// The verdict, then the nodes that each trip to the accelerator serves, then the nodes in all.
    static auto merit(const mobile::Replacement& replacement) noexcept {
        const std::uint64_t trips = (std::max)(replacement.partitions, std::size_t{1});
        const std::uint64_t thousandths = std::uint64_t{1000} * replacement.supported / trips;
        return std::make_tuple(replacement.verdict, thousandths, replacement.supported);
    }

    /// Each try partitions the whole model again, so only the most used operators are tried.
    std::vector<mobile::Replacement> rank_replacements(const std::vector<std::size_t>& uses) {
        constexpr std::size_t most_tries = 64;
        std::vector<std::size_t> missing;
        for (std::size_t op = 0; op < uses.size(); ++op) {
            if (uses[op] != 0 && !runs_[op]) {
                missing.push_back(op);
            }
        }
        std::sort(missing.begin(), missing.end(), [&](std::size_t a, std::size_t b) {
            return uses[a] != uses[b] ? uses[a] > uses[b] : a < b;
        });
        missing.resize((std::min)(missing.size(), most_tries));

        std::vector<mobile::Replacement> replacements;
        for (const std::size_t op : missing) {
            runs_[op] = true;
            const std::vector<mobile::Partition> partitions = partition();
            runs_[op] = false;
            const std::size_t supported = total_size(partitions);
            replacements.push_back({outline_.operators[op], supported, partitions.size(),
                                    judge(partitions.size(), supported, outline_.nodes).verdict});
        }
        std::sort(replacements.begin(), replacements.end(), [](const auto& a, const auto& b) {
            return merit(a) != merit(b) ? merit(a) > merit(b) : a.op < b.op;
        });
        return replacements;
    }

    const Outline& outline_;
    const mobile::Provider& provider_;
    mobile::Rules rules_;
    Shapes shapes_;
    std::vector<bool> runs_;  ///< By operator.
};

}  // namespace onnxio::detail::partitioning
