#include "run_sizes.hpp"

#include <algorithm>
#include <compare>
#include <set>

#include "onnxio/core/detail/numbers.hpp"
#include "onnxio/core/detail/walk.hpp"
#include "onnxio/shapes/infer.hpp"
#include "run_equations.hpp"

namespace onnxio::cli {
namespace {

using Dimension = TensorShapeProto::Dimension;

/// What strides, windows and patches usually ask for.
constexpr std::int64_t usual_sizes[] = {2,  3,  4,  5,  6,   7,   8,   10,  12,  14,  16,   24,   28,   32,
                                        48, 56, 64, 96, 112, 128, 224, 256, 384, 512, 1024, 4096, 16384};
/// Where the search starts again when inference sees no obstacle and the runtime does.
constexpr std::int64_t starting_sizes[] = {1, 2, 4, 8, 16, 32, 64, 128, 224, 256};
constexpr int most_inferences = 400;
constexpr double most_elements = 1 << 24;

/// The node of the main graph that a finding is about, or that calls the function which it is about.
std::optional<std::size_t> node_of(const Finding& finding) {
    constexpr std::string_view start = "graph.node[";
    const std::string_view text = finding.path.starts_with(start) ? finding.path : finding.message;
    const std::size_t found = text.find(start);
    if (found == std::string_view::npos) {
        return std::nullopt;
    }
    const std::string_view rest = text.substr(found + start.size());
    std::size_t index = 0;
    const bool is_number = detail::parse_integer(rest.substr(0, rest.find(']')), index) == detail::Parsed::ok;
    return is_number ? std::optional(index) : std::nullopt;
}

/// Only the inputs may speak of sizes, since an exporter's other declarations may hold for its example alone.
ModelProto with_inputs(ModelProto model, const std::vector<ValueInfoProto>& inputs) {
    GraphProto& graph = model.graph.edit();
    graph.input = inputs;
    graph.value_info.clear();
    graph.output.clear();
    return model;
}

/// A node that may not run. A greater obstacle is nearer to a model that runs.
struct Obstacle {
    std::size_t node = 0;
    /// Inference finds no error, but loses a size. That is all that it says of a window that does not fit.
    bool is_silent = false;

    friend auto operator<=>(const Obstacle&, const Obstacle&) = default;
};

/// Moves the first node that cannot run further and further down the graph.
class SizeSearch {
public:
    SizeSearch(ModelProto model, const std::vector<ValueInfoProto>& inputs)
        : general_(with_inputs(std::move(model), inputs)), expressions_(general_), trial_(general_) {
        for (const ValueInfoProto& input : inputs) {
            detail::walk<TensorShapeProto>(input, [&](const TensorShapeProto& shape, const auto& /*path*/) {
                for (std::size_t axis = 0; axis < shape.dim.size(); ++axis) {
                    if (!shape.dim[axis].dim_param().empty()) {
                        note_size(shape.dim[axis].dim_param(), axis);
                    }
                }
            });
        }
        for (const Finding& finding : expressions_.findings()) {
            if (const auto node = node_of(finding); node && finding.severity == Severity::error) {
                hopeless_.insert(*node);
            }
        }
    }

    /// The places to start from, the smallest first.
    std::vector<Sizes> starts() const {
        std::vector<Sizes> all;
        const Sizes ones = changed({}, names_, 1);
        for (const std::int64_t size : starting_sizes) {
            all.push_back(changed(ones, without_batch(names_), size));
        }
        all.push_back(changed(ones, names_, 2));
        return all;
    }

    /// Changes the sizes until inference sees no obstacle that they can remove.
    Sizes repaired(Sizes sizes) {
        while (inferences_ < most_inferences) {
            const Obstacle obstacle = first_obstacle(sizes);
            if (obstacle.node == node_count()) {
                break;
            }
            if (std::optional<Sizes> better = sizes_past(obstacle, sizes)) {
                sizes = *std::move(better);
            } else {
                hopeless_.insert(obstacle.node);
            }
        }
        return sizes;
    }

    bool is_promising(const Sizes& sizes) { return first_obstacle(sizes).node == node_count(); }

    bool is_affordable(const Sizes& sizes) const {
        for (const ValueInfoProto& input : general_.graph->input) {
            double growth = 1;
            double elements = 1;
            detail::walk<Dimension>(input, [&](const Dimension& dim, const auto& /*path*/) {
                const auto open = sizes.find(dim.dim_param());
                growth *= open != sizes.end() ? static_cast<double>(open->second) : 1;
                elements *= open != sizes.end() ? 1 : static_cast<double>(dim.dim_value());
            });
            if (growth > 1 && growth * elements > most_elements) {
                return false;
            }
        }
        return true;
    }

private:
    void note_size(const std::string& name, std::size_t axis) {
        names_.insert(name);
        if (axis == 0) {
            batches_.insert(name);
        }
    }

    std::size_t node_count() const { return general_.graph->node.size(); }

    /// A batch is rarely the obstacle, unless nothing else is open.
    Names without_batch(const Names& names) const {
        Names rest = names;
        std::erase_if(rest, [&](const std::string& name) { return batches_.contains(name); });
        return rest.empty() ? names : rest;
    }

    bool loses_a_size(const NodeProto& node, const InferredValues& values, const Sizes& sizes) const {
        return std::any_of(node.output.begin(), node.output.end(), [&](const String& output) {
            return !values[output].type.shape.count().is_number() &&
                   evaluate(expressions_[output].type.shape.count(), sizes).has_value();
        });
    }

    /// Its node is `node_count()` where there is none.
    Obstacle first_obstacle(const Sizes& sizes) {
        ++inferences_;
        trial_.graph.edit().input = with_sizes(general_.graph->input, sizes);
        const InferredValues values(trial_);
        std::set<std::optional<std::size_t>> failing;
        for (const Finding& finding : values.findings()) {
            if (finding.severity == Severity::error) {
                failing.insert(node_of(finding));
            }
        }
        for (std::size_t index = 0; index < node_count(); ++index) {
            if (!hopeless_.contains(index) &&
                (failing.contains(index) || loses_a_size(general_.graph->node[index], values, sizes))) {
                return {index, !failing.contains(index)};
            }
        }
        return {node_count()};
    }

    /// The sizes to change together: all that `dims` depend on, as for a square image, or one of them.
    std::vector<Names> groups_for(const std::vector<shapes::Dim>& dims) const {
        Names involved = involved_in(dims, names_);
        if (involved.empty()) {
            involved = names_;
        }
        std::vector<Names> groups{without_batch(involved)};
        for (const std::string& name : involved) {
            if (groups.front() != Names{name}) {
                groups.push_back({name});
            }
        }
        return groups;
    }

    std::optional<Sizes> sizes_past(const Obstacle& obstacle, const Sizes& sizes) {
        const NodeProto& node = general_.graph->node[obstacle.node];
        const NodeEquations equations(node, expressions_);
        const std::vector<Names> groups = obstacle.is_silent
                                              ? groups_for({expressions_[node.output[0]].type.shape.count()})
                                              : groups_for(equations.quantities());
        std::vector<Sizes> candidates;
        for (const Names& group : groups) {
            for (const std::int64_t size : equations.solutions(group, sizes)) {
                candidates.push_back(changed(sizes, group, size));
            }
        }
        for (const Names& group : groups) {
            for (const std::int64_t size : usual_sizes) {
                if (size > sizes.at(*group.begin())) {
                    candidates.push_back(changed(sizes, group, size));
                }
            }
        }
        for (const Sizes& candidate : candidates) {
            if (inferences_ < most_inferences && is_affordable(candidate) &&
                first_obstacle(candidate) > obstacle) {
                return candidate;
            }
        }
        return std::nullopt;
    }

    const ModelProto general_;
    const InferredValues expressions_;
    ModelProto trial_;
    Names names_;
    Names batches_;  ///< Those on a first axis.
    std::set<std::size_t>
        hopeless_;  ///< Nodes that no sizes have helped, and that the runtime may still run.
    int inferences_ = 0;
};

}  // namespace

std::vector<ValueInfoProto> with_sizes(std::vector<ValueInfoProto> inputs, const Sizes& sizes) {
    for (ValueInfoProto& input : inputs) {
        detail::walk<Dimension>(input, [&](Dimension& dim, const auto& /*path*/) {
            if (const auto found = sizes.find(dim.dim_param()); found != sizes.end()) {
                dim.value = found->second;
            }
        });
    }
    return inputs;
}

std::optional<Sizes> find_sizes(ModelProto model, const std::vector<ValueInfoProto>& inputs,
                                const std::function<bool(const Sizes&)>& runs) {
    SizeSearch search(std::move(model), inputs);
    const std::vector<Sizes> starts = search.starts();
    std::set<Sizes> tried{starts.front()};
    const auto accepts = [&](const Sizes& sizes) {
        return search.is_affordable(sizes) && tried.insert(sizes).second && runs(sizes);
    };
    for (const Sizes& start : starts) {
        Sizes sizes = search.repaired(start);
        if (!accepts(sizes)) {
            continue;
        }
        for (const auto& [name, one] : starts.front()) {
            const Sizes smaller = changed(sizes, {name}, one);
            if (!tried.contains(smaller) && search.is_promising(smaller) && accepts(smaller)) {
                sizes = smaller;
            }
        }
        return sizes;
    }
    return std::nullopt;
}

}  // namespace onnxio::cli
