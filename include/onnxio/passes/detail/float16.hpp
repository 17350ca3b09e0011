#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "onnxio/graph/lookup.hpp"
#include "onnxio/passes/detail/float16/choosing.hpp"
#include "onnxio/passes/detail/float16/keeping.hpp"
#include "onnxio/passes/detail/float16/rewriter.hpp"
#include "onnxio/passes/detail/float16/sites.hpp"
#include "onnxio/passes/float16.hpp"

namespace onnxio::detail::half {

/// One conversion. All that can fail comes before the first change.
class Conversion {
public:
    Conversion(ir::Graph& graph, const Float16Options& options) : graph_(graph), options_(options) {}

    Result<Float16Report> run() {
        Result<void> planned = refuse_unsuitable();
        planned = planned ? find_sites() : planned;
        planned = planned ? narrow_sources() : planned;
        if (!planned) {
            return planned.error();
        }
        if (options_.weights_only) {
            choose_weights(plan_);
        } else {
            keep_wide_values(plan_);
            keep_exact_values(plan_);
            choose_border();
            choose_sites(plan_);
            choose_constants(plan_);
        }
        Float16Report report = describe();
        warn(report);
        std::vector<ir::Value*> sources = plan_.constants;
        sources.insert(sources.end(), inputs_.begin(), inputs_.end());
        report.added_casts = Rewriter(graph_, plan_).apply(sources);
        if (report.added_casts != 0) {
            graph_.import_domain(graph_.main_block(), "", 13);
        }
        return report;
    }

private:
    Result<void> refuse_unsuitable() const {
        if (options_.weights_only && options_.inputs_and_outputs) {
            return Error(ErrorKind::invalid_argument,
                         "a conversion of the weights alone cannot change the inputs and outputs");
        }
        if (graph_.flaw()) {
            return *graph_.flaw();
        }
        if (!graph_.model().training_info.empty()) {
            return Error(ErrorKind::unsupported, "a model with training information cannot become float16");
        }
        if (const std::int64_t opset = find_opset(graph_.model(), "").value_or(6); opset < 6) {
            return Error(ErrorKind::unsupported, concat("float16 needs opset 6 or later, and the model has ",
                                                        opset, "; convert its opset first"));
        }
        return {};
    }

    Result<void> find_sites() {
        SiteFinder finder(plan_, options_);
        finder.add_block(graph_.main_block(), false);
        for (const std::string& name : options_.keep_nodes) {
            if (!finder.has_found(name)) {
                return Error(ErrorKind::invalid_argument,
                             concat("there is no node ", quote(name), " to keep"));
            }
        }
        for (const std::string& name : options_.keep_operators) {
            if (!finder.has_found(name)) {
                options_.log.warning(concat("the model has no operator ", quote(name), " to keep"));
            }
        }
        if (options_.weights_only) {
            keep_exact_values(plan_);
            std::erase_if(plan_.constants, [&](const ir::Value* value) {
                return plan_[*value].is_exact || value->constant()->dims.size() < 2;
            });
        }
        if (options_.inputs_and_outputs) {
            inputs_ = graph_.main_block().inputs();
            std::erase_if(inputs_, [](const ir::Value* value) { return !is_float(value); });
        }
        return {};
    }

    /// Narrows each constant and default. Only then is its range known, so some are narrowed in vain.
    Result<void> narrow_sources() {
        std::vector<std::pair<const ir::Value*, const TensorProto*>> sources;
        for (const ir::Value* value : plan_.constants) {
            sources.emplace_back(value, value->constant());
        }
        for (const ir::Value* value : inputs_) {
            if (value->initializer() != nullptr && value->initializer()->data_type == TensorProto::FLOAT) {
                sources.emplace_back(value, value->initializer());
            }
        }
        Meter meter{&options_.progress};
        for (const auto& source : sources) {
            meter.total += payload_size(*source.second);
        }
        for (const auto& [value, tensor] : sources) {
            Result<HalfTensor> half = narrow_tensor(*tensor);
            if (!half) {
                return half.error();
            }
            meter.advance(std::uint64_t{half->count} * 4);
            plan_[*value].narrowed = std::move(*half);
        }
        return {};
    }

    /// With `inputs_and_outputs`, the model's exit is a site like any other.
    void choose_border() {
        if (!options_.inputs_and_outputs) {
            return;
        }
        for (const ir::Value* value : inputs_) {
            Facts& facts = plan_[*value];
            facts.is_half = !facts.narrowed || !(facts.narrowed->overflows() || facts.narrowed->is_tiny());
        }
        Site exit{.node = &graph_.main_block().exit(), .is_passage = true};
        for (std::size_t i = 0; i < exit.node->inputs().size(); ++i) {
            const ir::Value* output = exit.node->input(i);
            if (is_float(output) && (!output->is_input() || plan_[*output].is_half)) {
                exit.inputs.push_back({exit.node, i});
            }
        }
        plan_.add(std::move(exit));
    }

    Float16Report describe() {
        Float16Report report;
        for (const Site& site : plan_.sites) {
            if (!site.is_passage && !is_cast(*site.node)) {
                ++(site.is_half ? report.converted_nodes : report.float_nodes);
            }
        }
        for (const ir::Value* value : plan_.constants) {
            const Facts& facts = plan_[*value];
            const HalfTensor& half = *facts.narrowed;
            report.converted_constants += facts.is_half ? 1U : 0U;
            if (half.overflows() || half.is_tiny() || half.seen.vanished != 0) {
                report.out_of_range.push_back(
                    {value->name(), half.seen.largest(), half.seen.vanished, facts.is_half});
            }
        }
        return report;
    }

    void warn(const Float16Report& report) const {
        const Log& log = options_.log;
        std::vector<std::string> kept;
        std::uint64_t vanished = 0;
        for (const OutOfRangeConstant& constant : report.out_of_range) {
            const std::string name = quote(constant.name);
            log.info(concat("constant ", name, constant.is_converted ? " is converted" : " stays float",
                            constant.largest > 65504 ? "; it passes 65504" : "", "; it has ",
                            counted(constant.vanishing, "value"), " too small for float16"));
            vanished += constant.is_converted ? constant.vanishing : 0;
            if (!constant.is_converted) {
                kept.push_back(name);
            }
        }
        if (const std::size_t count = kept.size(); count != 0) {
            kept.resize((std::min)(count, std::size_t{3}));
            log.warning(
                concat("kept as float, because of values that would overflow or vanish: ", join(kept, ", "),
                       count > kept.size() ? concat(" and ", count - kept.size(), " more") : ""));
        }
        if (vanished != 0) {
            log.warning(concat(counted(vanished, "value"), " in the constants became zero"));
        }
        warn_of_limits();
    }

    void warn_of_limits() const {
        if (!graph_.model().functions.empty() && !options_.weights_only) {
            options_.log.warning("the model's functions stay float; inline them first to convert them");
        }
        const auto is_float_default = [&](const ir::Value* value) {
            return value->is_input() && value->initializer() != nullptr && is_float(value);
        };
        const std::vector<ir::Value*> initializers = graph_.main_block().initializers();
        if (!options_.inputs_and_outputs &&
            std::any_of(initializers.begin(), initializers.end(), is_float_default)) {
            options_.log.warning(
                "initializers that are also inputs of the model stay float, as its inputs do");
        }
    }

    ir::Graph& graph_;
    const Float16Options& options_;
    Plan plan_;
    std::vector<ir::Value*> inputs_;  ///< The model's inputs that are to become float16.
};

}  // namespace onnxio::detail::half

namespace onnxio {

ONNXIO_API Result<Float16Report> try_convert_to_float16(ModelProto& model, const Float16Options& options) {
    // The graph gets a copy, which shares the weights, because the log and the progress callback may throw.
    ir::Graph graph(model, {.catalogue = options.catalogue, .trust_declarations = true});
    Result<Float16Report> report = detail::half::Conversion(graph, options).run();
    if (report) {
        model = graph.finish();
    }
    return report;
}

}  // namespace onnxio
