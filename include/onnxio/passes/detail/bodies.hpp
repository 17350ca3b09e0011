#pragma once

// The bodies of what `passes/` declares with ONNXIO_API for `graph.hpp`, but for `simplify`.

#include "onnxio/passes/detail/builder.hpp"
#include "onnxio/passes/detail/check.hpp"
#include "onnxio/passes/detail/extract.hpp"
#include "onnxio/passes/detail/inline_functions.hpp"
