#pragma once

#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/core/result.hpp"
#include "onnxio/schema/model.hpp"

// Small edits by name. One that fails leaves the model as it was.
namespace onnxio {

struct Renaming {
    String from{};
    String to{};
};

/// Renames values of the main graph or its subgraphs, wherever they are read, declared or annotated. All
/// change at once, so two may swap their names. Where several subgraphs each define the old name, all but
/// the first get a number after the new one.
ONNXIO_API Result<void> try_rename_values(ModelProto& model, const std::vector<Renaming>& renamings);

inline void rename_values(ModelProto& model, const std::vector<Renaming>& renamings) {
    try_rename_values(model, renamings).value();
}

/// Makes values of the main graph its last outputs, unless they are outputs already.
ONNXIO_API Result<void> try_add_outputs(ModelProto& model, const std::vector<String>& names);

inline void add_outputs(ModelProto& model, const std::vector<String>& names) {
    try_add_outputs(model, names).value();
}

/// Leaves one entry of this key in `metadata_props`.
ONNXIO_API void set_metadata(ModelProto& model, const String& key, const String& value);

/// False if there was no such entry.
ONNXIO_API bool remove_metadata(ModelProto& model, const String& key);

}  // namespace onnxio
