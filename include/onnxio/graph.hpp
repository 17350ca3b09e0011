#pragma once

// Walking, editing, building, checking and comparing models.

#include "onnxio/graph/attribute.hpp"
#include "onnxio/graph/finding.hpp"
#include "onnxio/graph/functions.hpp"
#include "onnxio/graph/index.hpp"
#include "onnxio/graph/lookup.hpp"
#include "onnxio/graph/make.hpp"
#include "onnxio/graph/shapes/infer.hpp"
#include "onnxio/graph/sort.hpp"
#include "onnxio/graph/unique_names.hpp"
#include "onnxio/graph/visit.hpp"
#include "onnxio/schema.hpp"
