#pragma once

#include <string>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/mobile/report.hpp"

namespace onnxio::mobile {

/// The analysed model for Graphviz, with a colour for each partition that `provider`, one of the report's,
/// makes of it as it is. Nodes that stay on the CPU are grey.
ONNXIO_API std::string to_dot(const Report& report, const ProviderReport& provider);

}  // namespace onnxio::mobile
