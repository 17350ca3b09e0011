#pragma once

// The bodies of what `cost.hpp` declares with ONNXIO_API.

#include "onnxio/graph/detail/statistics.hpp"
#include "onnxio/passes/detail/cost/count.hpp"
