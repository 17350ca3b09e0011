#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "onnxio/graph/detail/weights.hpp"
#include "onnxio/graph/statistics.hpp"
#include "onnxio/graph/visit.hpp"
#include "onnxio/tensor/detail/number.hpp"
#include "onnxio/tensor/type_text.hpp"

namespace onnxio::detail {

class ValueTally {
public:
    void add(const Number& number) noexcept {
        if (std::isnan(number.real) || std::isnan(number.imaginary)) {
            ++nans_;
        } else if (std::isinf(number.real) || std::isinf(number.imaginary)) {
            ++infinities_;
        } else {
            ++finite_;
            zeros_ += number.real == 0 && number.imaginary == 0 ? 1U : 0U;
            lowest_ = (std::min)(lowest_, number.real);
            highest_ = (std::max)(highest_, number.real);
            scaled_sum_ += number.real * scale;
        }
    }

    void write(WeightStatistics& weight, bool has_order) const noexcept {
        weight.zeros = zeros_;
        weight.nans = nans_;
        weight.infinities = infinities_;
        if (has_order && finite_ != 0) {
            weight.minimum = lowest_;
            weight.maximum = highest_;
            weight.mean = std::clamp(scaled_sum_ / static_cast<double>(finite_) / scale, lowest_, highest_);
        }
    }

private:
    /// Keeps a sum of the largest doubles finite. As a power of two it costs no precision.
    static constexpr double scale = 0x1p-64;

    double lowest_ = HUGE_VAL;
    double highest_ = -HUGE_VAL;
    double scaled_sum_ = 0;
    std::uint64_t finite_ = 0;
    std::uint64_t zeros_ = 0;
    std::uint64_t nans_ = 0;
    std::uint64_t infinities_ = 0;
};

class WeightReader {
public:
    WeightReader(const ModelProto& model, const Progress& progress) : progress_(progress) {
        const auto list = [this](const String& name, const auto& tensor) {
            weights_.emplace_back(name, &stored_values(tensor));
        };
        for_each_graph(model, [&](const GraphProto& graph) { for_each_weight(graph, list); });
        for_each_node(model, [&](const NodeProto& node) { for_each_weight(node, list); });
    }

    Result<std::vector<WeightStatistics>> read() {
        std::vector<Payload> payloads;
        for (const auto& [name, tensor] : weights_) {
            const Result<Payload> payload = checked_payload(*tensor);
            if (!payload) {
                return tensor->name == name ? payload.error() : tensor_error(name, payload.error().cause());
            }
            payloads.push_back(*payload);
            total_ += raw_size(payload->type, payload->elements);
        }
        std::vector<WeightStatistics> result;
        for (std::size_t i = 0; i < weights_.size(); ++i) {
            result.push_back({weights_[i].first, type_of(*weights_[i].second), payloads[i].elements});
            if (payloads[i].type != TensorProto::STRING) {
                tally(payloads[i])
                    .write(result.back(), element_type(payloads[i].type).kind != ElementKind::complex);
            }
        }
        return result;
    }

private:
    static const TensorProto& stored_values(const TensorProto& tensor) noexcept { return tensor; }
    static const TensorProto& stored_values(const SparseTensorProto& tensor) noexcept {
        return *tensor.values;
    }

    ValueTally tally(const Payload& payload) {
        constexpr std::size_t step = std::size_t{1} << 20U;
        ValueTally values;
        const auto count = static_cast<std::size_t>(payload.elements);
        for (std::size_t next = 0; next < count;) {
            const std::size_t size = (std::min)(step, count - next);
            for (const std::size_t end = next + size; next < end; ++next) {
                values.add(read_number(payload, next));
            }
            done_ += raw_size(payload.type, size);
            if (progress_) {
                progress_(done_, total_);
            }
        }
        return values;
    }

    const Progress& progress_;
    std::vector<std::pair<String, const TensorProto*>> weights_;
    std::uint64_t done_ = 0;
    std::uint64_t total_ = 0;
};

}  // namespace onnxio::detail

namespace onnxio {

ONNXIO_API Result<std::vector<WeightStatistics>> try_weight_statistics(const ModelProto& model,
                                                                       const Progress& progress) {
    return detail::WeightReader(model, progress).read();
}

}  // namespace onnxio
