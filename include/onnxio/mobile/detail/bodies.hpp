#pragma once

// The bodies of what `mobile/` declares with ONNXIO_API.

#include "onnxio/mobile/detail/analyze.hpp"
#include "onnxio/mobile/detail/explain.hpp"
#include "onnxio/mobile/detail/provider.hpp"
#include "onnxio/mobile/detail/rules.hpp"
