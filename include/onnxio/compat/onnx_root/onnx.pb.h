#pragma once

#include "onnxio/compat/onnx_root/onnx/onnx_pb.h"
