#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "onnxio/runtime/comparison.hpp"
#include "onnxio/runtime/detail/contender.hpp"

namespace onnxio::runtime {

/// Two models, A and B, that are ready to run on the same inputs, any number of times.
/// Their inputs and outputs are paired by name, and the rest by position if each model has as many left.
class Comparer {
public:
    Comparer(ModelProto a, ModelProto b, const CompareOptions& options = {})
        : Comparer(try_create(std::move(a), std::move(b), options).value()) {}

    static Result<Comparer> try_create(ModelProto a, ModelProto b, const CompareOptions& options = {}) {
        if (!(options.atol >= 0 && options.rtol >= 0)) {
            return Error(ErrorKind::invalid_argument, "a tolerance must be a number that is not negative");
        }
        Result<Contender> first = Contender::start("A", std::move(a), options.a);
        if (!first) {
            return first.error();
        }
        Result<Contender> second = Contender::start("B", std::move(b), options.b);
        if (!second) {
            return second.error();
        }
        Comparer comparer(options, *std::move(first), *std::move(second));
        if (comparer.outputs_.only_in_a.size() == comparer.a_.session.fetches().size()) {
            return comparer.nothing_in_common();
        }
        return comparer;
    }

    /// The inputs of A, with the sizes that either model fixes, and then those that only B has.
    const std::vector<ValueInfoProto>& inputs() const noexcept { return inputs_.required(); }

    /// Each value is for the input of its name or, if it has none, of its position in `inputs()`.
    /// B gets the numbers in the element types that it declares.
    Comparison run(const std::vector<Value>& values) const { return try_run(values).value(); }

    Result<Comparison> try_run(const std::vector<Value>& values) const {
        const Feeds feeds = inputs_.split(values);
        Result<Comparison> comparison = compare_outputs(feeds);
        if (!comparison) {
            return comparison;
        }
        const Result<Timing> timing_a = a_.time_runs(feeds.a, options_.timed_runs);
        const Result<Timing> timing_b = b_.time_runs(feeds.b, options_.timed_runs);
        if (!timing_a || !timing_b) {
            return (timing_a ? timing_b : timing_a).error();
        }
        comparison->timing_a = *timing_a;
        comparison->timing_b = *timing_b;
        if (!options_.outputs_only) {
            comparison->first_difference = first_difference(feeds, comparison->outputs);
        }
        return comparison;
    }

private:
    using Contender = detail::ort::Contender;
    using Feeds = detail::ort::SharedInputs::Feeds;

    Comparer(CompareOptions options, Contender a, Contender b)
        : options_(std::move(options)),
          a_(std::move(a)),
          b_(std::move(b)),
          inputs_(*a_.proto.graph, *b_.proto.graph),
          outputs_(a_.session.fetches(), b_.session.fetches()) {}

    detail::Tolerance tolerance() const noexcept { return {options_.atol, options_.rtol}; }

    Error nothing_in_common() const {
        const auto listed = [](const Contender& model) {
            return detail::join(detail::ort::names_of(model.session.fetches()), ", ");
        };
        return {ErrorKind::invalid_argument, detail::concat("the models have no output in common: A has ",
                                                            listed(a_), "; B has ", listed(b_))};
    }

    Result<Comparison> compare_outputs(const Feeds& feeds) const {
        const Result<std::vector<Value>> ours = a_.run(feeds.a);
        if (!ours) {
            return ours.error();
        }
        const Result<std::vector<Value>> theirs = b_.run(feeds.b);
        if (!theirs) {
            return theirs.error();
        }
        Comparison comparison;
        for (std::size_t i = 0; i < ours->size(); ++i) {
            if (const std::optional<std::size_t> partner = outputs_.partners[i]) {
                comparison.outputs.push_back(
                    detail::ort::measure((*ours)[i], (*theirs)[*partner], tolerance()));
            } else {
                comparison.only_in_a.emplace_back(name_of((*ours)[i]));
            }
        }
        for (const std::size_t j : outputs_.only_in_b) {
            comparison.only_in_b.emplace_back(name_of((*theirs)[j]));
        }
        return comparison;
    }

    /// The outputs are candidates too: they may have other names in B, or differ only where nodes are fused.
    std::optional<FirstDifference> first_difference(const Feeds& feeds,
                                                    std::vector<ValueComparison> candidates) const {
        const Result<std::optional<ValueComparison>> inside =
            detail::ort::search_inside(a_, b_, feeds, tolerance());
        if (!inside) {
            options_.log.warning("the values inside the models could not be compared: " +
                                 inside.error().cause());
            return std::nullopt;
        }
        if (const std::optional<ValueComparison>& found = *inside) {
            candidates.push_back(*found);
        }
        return detail::ort::earliest_difference(*a_.proto.graph, candidates);
    }

    CompareOptions options_;
    Contender a_;
    Contender b_;
    detail::ort::SharedInputs inputs_;
    detail::ort::Pairing outputs_;
};

/// Runs both models once on `inputs`, and says how their results differ.
inline Result<Comparison> try_compare(ModelProto a, ModelProto b, const std::vector<Value>& inputs,
                                      const CompareOptions& options = {}) {
    const Result<Comparer> comparer = Comparer::try_create(std::move(a), std::move(b), options);
    return comparer ? comparer->try_run(inputs) : comparer.error();
}

inline Comparison compare(ModelProto a, ModelProto b, const std::vector<Value>& inputs,
                          const CompareOptions& options = {}) {
    return try_compare(std::move(a), std::move(b), inputs, options).value();
}

}  // namespace onnxio::runtime
