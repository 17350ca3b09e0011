#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "onnxio/core/log.hpp"
#include "onnxio/runtime/options.hpp"
#include "onnxio/runtime/timing.hpp"

// What a comparison of two models, called A and B, is asked and what it finds.
namespace onnxio::runtime {

struct CompareOptions {
    /// Two floats agree if `|a - b| <= atol + rtol * max(|a|, |b|)`, and two integers if `|a - b| <= atol`.
    double atol = 1e-5;
    double rtol = 1e-3;
    SessionOptions a{};  ///< Its `fetches` are the results that are compared.
    SessionOptions b{};
    /// Does not look for `Comparison::first_difference`, which takes the memory of all values at once.
    bool outputs_only = false;
    std::size_t timed_runs = 0;  ///< How many further runs of each model to time.
    Log log{};                   ///< Is told why the values inside the models could not be compared.
};

/// One value as the two models compute it. The figures of a container cover all its tensors.
struct ValueComparison {
    std::string name{};       ///< In A.
    std::string name_in_b{};  ///< Differs for an output that was paired by its position.
    std::string type{};       ///< Such as `float[1,10]`, in A.
    std::string mismatch{};   ///< Why there are no figures, such as two shapes. Otherwise it is empty.
    std::uint64_t elements = 0;
    std::uint64_t differing = 0;    ///< The elements beyond the tolerances.
    double max_absolute_error = 0;  ///< Infinite where a NaN, an infinity or a string is not matched.
    double max_relative_error = 0;  ///< As a share of the larger of the two numbers.
    double cosine_similarity = 1;   ///< Of the elements that are finite in both.

    bool agrees() const noexcept { return mismatch.empty() && differing == 0; }
};

/// Where two models part, and the node of A that computes that value.
struct FirstDifference {
    ValueComparison value{};
    std::size_t node_index = 0;  ///< In A's main graph.
    std::string node_name{};
    std::string op_type{};
};

struct Comparison {
    std::vector<ValueComparison> outputs{};  ///< Those that both models have, in A's order.
    std::vector<std::string> only_in_a{};    ///< Outputs that could not be compared.
    std::vector<std::string> only_in_b{};
    /// The first output of a node, in A's order, that both models have and that differs.
    /// There may be one although the outputs agree.
    std::optional<FirstDifference> first_difference{};
    Timing timing_a{};  ///< Of no runs, unless `CompareOptions::timed_runs` asks for some.
    Timing timing_b{};

    /// Whether all of `outputs` agree.
    bool agrees() const noexcept {
        for (const ValueComparison& output : outputs) {
            if (!output.agrees()) {
                return false;
            }
        }
        return true;
    }
};

}  // namespace onnxio::runtime
