#pragma once

// The bodies of what `passes/convert_opset.hpp` declares with ONNXIO_API.

#include "onnxio/passes/detail/opsets/convert.hpp"
#include "onnxio/passes/detail/opsets/ir_version.hpp"
