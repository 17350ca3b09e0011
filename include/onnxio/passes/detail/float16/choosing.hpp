#pragma once

#include <algorithm>

#include "onnxio/passes/detail/float16/plan.hpp"

// Which of the sites and constants that may be float16 become it.
namespace onnxio::detail::half {

inline bool has_half_reader(const Plan& plan, const ir::Value& value) {
    const auto wants_half = [&](const ir::Use& use) { return plan.wants_half(use); };
    return std::any_of(value.uses().begin(), value.uses().end(), wants_half);
}

inline void make_half(Plan& plan, Site& site) {
    site.is_half = true;
    for (const ir::Value* output : site.outputs) {
        plan[*output].is_half = true;
    }
}

/// A site that follows takes the type of its inputs. Where those are constants, it takes that of its readers.
inline void choose_sites(Plan& plan) {
    const auto arrives_half = [&](const ir::Use& use) {
        return plan[value_of(use)].is_half || plan.widened.contains(&value_of(use));
    };
    const auto is_open = [&](const ir::Use& use) {
        const Facts& facts = plan[value_of(use)];
        return facts.narrowed || (facts.maker != nullptr && facts.maker->is_open);
    };
    for (Site& site : plan.sites) {
        if (site.stays_float) {
            continue;
        }
        if (!site.follows || std::any_of(site.inputs.begin(), site.inputs.end(), arrives_half)) {
            make_half(plan, site);
        } else {
            site.is_open = std::all_of(site.inputs.begin(), site.inputs.end(), is_open);
        }
    }
    const auto is_wanted = [&](const ir::Value* output) { return has_half_reader(plan, *output); };
    for (auto site = plan.sites.rbegin(); site != plan.sites.rend(); ++site) {
        if (site->is_open && std::any_of(site->outputs.begin(), site->outputs.end(), is_wanted)) {
            make_half(plan, *site);
        }
    }
    // What reads such a site, and has only float readers itself, may as well work on the narrow values.
    for (Site& site : plan.sites) {
        if (site.follows && !site.stays_float &&
            std::any_of(site.inputs.begin(), site.inputs.end(), arrives_half)) {
            make_half(plan, site);
        }
    }
}

/// A constant is stored as float16 unless something needs it as float.
inline void choose_constants(Plan& plan) {
    const auto accepts_half = [&](const ir::Use& use) {
        return plan.wants_half(use) || plan.takes_either(use);
    };
    for (const ir::Value* value : plan.constants) {
        Facts& facts = plan[*value];
        const bool is_idle = !value->is_used() && !facts.narrowed->overflows() && !facts.narrowed->is_tiny();
        facts.is_half = !facts.is_exact && (is_idle || has_half_reader(plan, *value)) &&
                        std::all_of(value->uses().begin(), value->uses().end(), accepts_half);
    }
}

/// Without any other change, each constant that has been narrowed and has come through it.
inline void choose_weights(Plan& plan) {
    for (const ir::Value* value : plan.constants) {
        Facts& facts = plan[*value];
        const auto is_divisor = [](const ir::Use& use) { return use.node->is("Div") && use.index == 1; };
        const bool divides_by_zero = facts.narrowed->seen.vanished != 0 &&
                                     std::any_of(value->uses().begin(), value->uses().end(), is_divisor);
        facts.is_half = !facts.narrowed->overflows() && !facts.narrowed->is_tiny() && !divides_by_zero;
    }
}

}  // namespace onnxio::detail::half
