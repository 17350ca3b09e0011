#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/passes/detail/opsets/step.hpp"

// Pools, and the last window that `ceil_mode` gives them.
namespace onnxio::detail::opsets {

/// What `ceil_mode` adds at the end of one axis.
struct LastWindow {
    bool may_be_partial = false;             ///< It starts in the input, and reaches beyond the padding.
    bool may_be_empty = false;               ///< It starts in the padding, so that opset 22 drops it.
    std::optional<std::int64_t> overhang{};  ///< How far a partial one reaches beyond the padding.
};

inline std::vector<LastWindow> last_windows(Step& step) {
    if (step.integer("ceil_mode") == 0 || step.word("auto_pad").starts_with("SAME")) {
        return {};
    }
    const Ints kernel = step.integers("kernel_shape");
    const auto entry = [&](std::string_view name, std::size_t position, std::int64_t otherwise) {
        const Ints list = step.integers(name);
        return Dim(position < list.size() ? list[position] : otherwise);
    };
    std::vector<LastWindow> windows;
    for (std::size_t i = 0; i < kernel.size(); ++i) {
        const Dim stride = entry("strides", i, 1);
        const Dim extent = (Dim(kernel[i]) - 1) * entry("dilations", i, 1) + 1;
        const Dim end_pad = entry("pads", kernel.size() + i, 0);
        const Dim room =
            step.shape()[static_cast<std::int64_t>(i) + 2] + entry("pads", i, 0) + end_pad - extent;
        const Dim overhang = -room % stride;
        const Dim most = overhang.is_number() ? overhang : stride - 1;
        const bool may_be_empty = !(end_pad + most - extent).is_negative();
        const bool may_be_partial = most != 0 && !(may_be_empty && overhang.is_number());
        windows.push_back({may_be_partial, may_be_empty, may_be_partial ? overhang.number() : 0});
    }
    return windows;
}

inline bool has_any(const std::vector<LastWindow>& windows, bool LastWindow::* property) {
    return std::any_of(windows.begin(), windows.end(),
                       [&](const LastWindow& window) { return window.*property; });
}

/// On the way up a node stays as it is, since runtimes drop the empty window at any opset.
inline void pool_before_22(Step& step) {
    const std::vector<LastWindow> windows = last_windows(step);
    if (has_any(windows, &LastWindow::may_be_empty)) {
        step.require(!has_any(windows, &LastWindow::may_be_partial),
                     "dropping a last window that starts in the padding needs opset 22");
        step.drop("ceil_mode");
    }
}

inline void pool_without_dilations(Step& step) {
    const Ints dilations = step.integers("dilations");
    if (std::count(dilations.begin(), dilations.end(), 1) == std::ssize(dilations)) {
        step.drop("dilations");
    }
}

/// More padding does what `ceil_mode` does, unless an average counts it.
inline void pool_without_ceil_mode(Step& step) {
    pool_without_dilations(step);
    const std::vector<LastWindow> windows = last_windows(step);
    step.drop("ceil_mode");
    if (!has_any(windows, &LastWindow::may_be_partial)) {
        return;
    }
    Ints pads = step.integers("pads");
    pads.resize(2 * windows.size());
    for (std::size_t i = 0; i < windows.size(); ++i) {
        step.require(windows[i].overhang.has_value() && step.integer("count_include_pad") == 0,
                     concat("its 'ceil_mode' needs opset ", step.from.since));
        pads[windows.size() + i] =
            (Dim(pads[windows.size() + i]) + windows[i].overhang.value_or(0)).number().value_or(0);
    }
    step.drop("auto_pad");
    step.set(make_attribute("pads", std::move(pads)));
}

inline void pool_with_whole_power(Step& step) {
    const float power = step.real("p");
    const bool is_whole = power >= 1 && power < 1e6F && power == static_cast<float>(static_cast<int>(power));
    if (step.require(is_whole, "a power that is no whole number ends with opset 1")) {
        step.set(make_attribute("p", static_cast<std::int64_t>(power)));
    }
}

inline void drop_storage_order(Step& step) {
    step.drop("storage_order");
}

inline constexpr Adapter pool_adapters[] = {
    {"GlobalLpPool LpPool", 2, pool_with_whole_power, nullptr},
    {"MaxPool", 8, nullptr, drop_storage_order},
    {"AveragePool MaxPool", 10, nullptr, pool_without_ceil_mode},
    {"LpPool", 18, nullptr, pool_without_ceil_mode},
    {"AveragePool", 19, nullptr, pool_without_dilations},
    {"AveragePool MaxPool", 22, nullptr, pool_before_22},
};

}  // namespace onnxio::detail::opsets
