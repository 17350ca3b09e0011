#pragma once

// The bodies of the passes that `convert.hpp` adds to `graph.hpp`.
#include "onnxio/passes/detail/float16.hpp"
