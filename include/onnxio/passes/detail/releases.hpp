#pragma once

#include <cstdint>
#include <string_view>

#include "onnxio/graph/domain.hpp"
#include "onnxio/schema/model.hpp"

namespace onnxio::detail {

/// The IR version of the ONNX release that brought an opset.
constexpr std::int64_t ir_version_for(std::string_view domain, std::int64_t opset) noexcept {
    struct Release {
        std::int64_t ir_version;
        std::int64_t last_opset;
        std::int64_t last_ml_opset;
    };
    constexpr Release releases[] = {{3, 8, 1},  {4, 9, 1},   {5, 10, 1},  {6, 11, 2},  {7, 14, 2}, {8, 18, 3},
                                    {9, 20, 4}, {10, 22, 5}, {11, 23, 5}, {12, 24, 5}, {13, 27, 5}};
    for (const Release& release : releases) {
        if (is_default_domain(domain) ? opset <= release.last_opset
                                      : domain != "ai.onnx.ml" || opset <= release.last_ml_opset) {
            return release.ir_version;
        }
    }
    return IR_VERSION_NEWEST;
}

}  // namespace onnxio::detail
