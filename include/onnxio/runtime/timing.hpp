#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <numeric>
#include <vector>

#include "onnxio/runtime/session.hpp"

namespace onnxio::runtime {

/// How long one run took, in seconds. That includes passing the inputs and collecting the results.
struct Timing {
    std::size_t runs = 0;
    double fastest = 0;
    double median = 0;
    double mean = 0;
    double slowest = 0;
};

/// Times `runs` runs, after one more that lets ONNX Runtime allocate its memory.
inline Result<Timing> try_time_runs(const Session& session, const std::vector<Value>& inputs,
                                    std::size_t runs) {
    using Clock = std::chrono::steady_clock;
    if (runs == 0) {
        return Error(ErrorKind::invalid_argument, "at least one run must be timed");
    }
    std::vector<double> seconds;
    while (seconds.size() <= runs) {
        const Clock::time_point start = Clock::now();
        if (const Result<std::vector<Value>> results = session.try_run_values(inputs); !results) {
            return results.error();
        }
        seconds.push_back(std::chrono::duration<double>(Clock::now() - start).count());
    }
    seconds.erase(seconds.begin());
    std::sort(seconds.begin(), seconds.end());
    return Timing{
        .runs = runs,
        .fastest = seconds.front(),
        .median = (seconds[(runs - 1) / 2] + seconds[runs / 2]) / 2,
        .mean = std::accumulate(seconds.begin(), seconds.end(), 0.0) / static_cast<double>(runs),
        .slowest = seconds.back(),
    };
}

inline Timing time_runs(const Session& session, const std::vector<Value>& inputs, std::size_t runs) {
    return try_time_runs(session, inputs, runs).value();
}

}  // namespace onnxio::runtime
