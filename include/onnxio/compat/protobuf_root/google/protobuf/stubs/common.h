#pragma once

#include <google/protobuf/onnxio_stand_ins.h>
