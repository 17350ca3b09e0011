#pragma once

// The bodies of the passes that `edit.hpp` adds to `graph.hpp`.

#include "onnxio/passes/detail/edit/batch.hpp"
#include "onnxio/passes/detail/edit/merge.hpp"
#include "onnxio/passes/detail/edit/model_edits.hpp"
