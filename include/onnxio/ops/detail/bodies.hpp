#pragma once

// The bodies of what `ops/` declares with ONNXIO_API.

#include "onnxio/ops/detail/catalogue.hpp"
#include "onnxio/ops/detail/node_view.hpp"
#include "onnxio/ops/detail/types.hpp"
