#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "onnxio/io/detail/distinct_names.hpp"
#include "onnxio/io/detail/safetensors/shards.hpp"
#include "onnxio/io/safetensors.hpp"

namespace onnxio {
namespace detail::safetensors {

/// The model keeps each tensor's name, type and dims, so a header may bend them: it numbers a name that comes
/// twice, and describes what the format cannot as bytes.
inline Result<void> store_tensors(TensorSlots& slot_list, DataFiles& files, const SaveOptions& options) {
    std::vector<Entry> entries;
    std::vector<std::pair<TensorSlot*, std::size_t>> entry_of_slot;
    std::map<std::pair<const void*, std::size_t>, std::size_t> entry_of_range;  // tensors may share one
    for (TensorSlot& slot : slot_list) {
        if (!slot.is_in_data_file) {
            continue;
        }
        const TensorProto& tensor = *slot.tensor;
        const Result<Bytes> values = movable_bytes(tensor);
        if (!values) {
            return values.error();
        }
        std::size_t index = entries.size();
        if (is_external(tensor) && !has_typed_values(tensor)) {
            index = entry_of_range.insert({{values->data(), values->size()}, index}).first->second;
        }
        if (index == entries.size()) {
            const std::string name = is_utf8(tensor.name) ? tensor.name.str() : printable(tensor.name);
            entries.push_back(
                {&tensor, name.empty() ? "unnamed" : name, values->size(), !obstacle(tensor).empty()});
        }
        entry_of_slot.emplace_back(&slot, index);
    }
    make_names_distinct(entries, {std::string(metadata_key)});
    const Result<std::vector<ExternalReference>> references = write_shards(entries, {}, files, options);
    if (!references) {
        return references.error();
    }
    for (const auto& [slot, index] : entry_of_slot) {
        slot->replacement = reference_to(*slot->tensor, (*references)[index]);
    }
    return {};
}

inline constexpr DataFormat data_format{extension, store_tensors};

}  // namespace detail::safetensors

ONNXIO_API const DataFormat* safetensors_data_format() {
    return &detail::safetensors::data_format;
}

}  // namespace onnxio
