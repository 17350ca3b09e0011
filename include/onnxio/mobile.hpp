#pragma once

// Whether a model suits NNAPI, Core ML or another accelerator.

#include "onnxio/graph/dimensions.hpp"
#include "onnxio/mobile/analyze.hpp"
#include "onnxio/mobile/draw.hpp"
#include "onnxio/mobile/explain.hpp"
#include "onnxio/schema.hpp"
