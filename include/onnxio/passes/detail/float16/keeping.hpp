#pragma once

#include <algorithm>
#include <deque>
#include <vector>

#include "onnxio/passes/detail/float16/node_sites.hpp"

// What has to stay float: forwards from values that float16 cannot hold, and backwards from those that
// must be exact.
namespace onnxio::detail::half {

/// What a constant's range means for one of its readers.
inline Range range_of_constant(const HalfTensor& half, const ir::Use& use, Role role) {
    const ir::Node& node = *use.node;
    if (half.overflows()) {
        const bool is_bound = node.is("Clip") && use.index > 0;  // which works as well when it is infinite
        return is_bound ? Range::ordinary : Range::extreme;
    }
    const bool divides = (node.is("Div") && use.index == 1) || is_among(node.op_type(), "Log Pow Reciprocal");
    if (!half.is_tiny()) {
        return divides && half.seen.vanished != 0 ? Range::extreme : Range::ordinary;
    }
    const bool is_layer = role == Role::product || role == Role::bounding;
    const bool is_added = is_among(node.op_type(), "Add Sub Sum") || (is_layer && use.index >= 2);
    if (is_added && (half.count > 1 || is_layer)) {
        return Range::ordinary;  // a bias that is as good as zero
    }
    return divides || is_layer || is_among(node.op_type(), "Div Mul") ? Range::extreme : Range::statistic;
}

inline Range range_at(Plan& plan, const Site& site, const ir::Use& use) {
    const Facts& facts = plan[value_of(use)];
    return facts.narrowed ? range_of_constant(*facts.narrowed, use, site.role) : facts.range;
}

inline Range widest_input(Plan& plan, const Site& site) {
    Range widest = Range::ordinary;
    for (const ir::Use& use : site.inputs) {
        widest = (std::max)(widest, range_at(plan, site, use));
    }
    return widest;
}

/// The range of arithmetic on two computed values. A statistic has done its work once it scales another.
inline Range range_of_pair(const ir::Node& node, Range left, Range right) {
    const Range widest = (std::max)(left, right);
    const Range narrowest = (std::min)(left, right);
    const bool has_one_statistic = (left == Range::statistic) != (right == Range::statistic);
    if ((node.is("Div") && right >= Range::statistic) ||
        (node.is("Mul") && has_one_statistic && widest != Range::count)) {
        return Range::ordinary;
    }
    return widest == Range::count && narrowest <= Range::precise ? Range::precise : widest;
}

inline Range range_of_results(Plan& plan, const Site& site) {
    const Range widest = widest_input(plan, site);
    if (site.role == Role::bounding) {
        return Range::ordinary;
    }
    if (site.role == Role::product) {
        const Range passed = widest == Range::count ? Range::precise : Range::ordinary;
        return (std::max)(site.least, widest == Range::extreme ? widest : passed);
    }
    if (site.node->is("Sqrt") && widest >= Range::count) {
        return widest == Range::count ? Range::ordinary : Range::statistic;
    }
    const auto is_computed = [](const ir::Use& use) { return value_of(use).constant() == nullptr; };
    if (site.role == Role::arithmetic && site.inputs.size() == 2 && is_computed(site.inputs[0]) &&
        is_computed(site.inputs[1])) {
        const Range left = range_at(plan, site, site.inputs[0]);
        return (std::max)(site.least, range_of_pair(*site.node, left, range_at(plan, site, site.inputs[1])));
    }
    return (std::max)(site.least, widest);
}

/// A range only ever rises, so this ends in loops too.
inline void keep_wide_values(Plan& plan) {
    std::deque<Site*> pending;
    for (Site& site : plan.sites) {
        pending.push_back(&site);
    }
    for (; !pending.empty(); pending.pop_front()) {
        Site& site = *pending.front();
        const Range harmless = site.role == Role::product ? Range::precise : Range::ordinary;
        site.stays_float =
            site.stays_float || site.least != Range::ordinary || widest_input(plan, site) > harmless;
        const Range range = range_of_results(plan, site);
        for (const ir::Value* output : site.outputs) {
            if (range <= plan[*output].range) {
                continue;
            }
            plan[*output].range = range;
            for (const ir::Use& use : output->uses()) {
                if (Site* reader = plan.reader(use); reader != nullptr && !plan.takes_either(use)) {
                    pending.push_back(reader);
                }
            }
        }
    }
}

/// Exactness reaches back through light operators, up to the layer whose results they work on.
inline bool passes_exactness(Plan& plan, const Site& site) {
    if (site.role == Role::product) {
        return widest_input(plan, site) != Range::ordinary;
    }
    return site.role != Role::bounding || site.node->view().is(ops::Trait::elementwise);
}

inline void keep_exact_values(Plan& plan) {
    std::vector<Site*> pending;
    for (Site& site : plan.sites) {
        const auto is_exact = [&](const ir::Value* output) { return plan[*output].is_exact; };
        if (std::any_of(site.outputs.begin(), site.outputs.end(), is_exact)) {
            pending.push_back(&site);
        }
    }
    while (!pending.empty()) {
        Site& site = *pending.back();
        pending.pop_back();
        if (!passes_exactness(plan, site)) {
            continue;
        }
        site.stays_float = true;
        for (const ir::Use& use : site.inputs) {
            Facts& facts = plan[value_of(use)];
            if (!std::exchange(facts.is_exact, true) && facts.maker != nullptr) {
                pending.push_back(facts.maker);
            }
        }
    }
}

}  // namespace onnxio::detail::half
