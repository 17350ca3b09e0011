#pragma once

// The bodies of what `ir/` declares with ONNXIO_API.

#include "onnxio/ir/detail/cut.hpp"
#include "onnxio/ir/detail/graph.hpp"
#include "onnxio/ir/detail/node.hpp"
#include "onnxio/ir/detail/pattern.hpp"
#include "onnxio/ir/detail/rewrite.hpp"
