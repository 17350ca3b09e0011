#pragma once

// The ONNX structs and their equality.

#include "onnxio/core/version.hpp"
#include "onnxio/schema/data.hpp"
#include "onnxio/schema/model.hpp"
