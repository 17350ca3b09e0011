#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <system_error>
#include <utility>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/io/detail/data_origin.hpp"
#include "onnxio/io/detail/document.hpp"
#include "onnxio/io/detail/early_operands.hpp"
#include "onnxio/io/external_reference.hpp"
#include "onnxio/tensor/payload.hpp"

// Decides where each tensor's values go: inline, in a new data file, or wherever they are.
namespace onnxio::detail {

/// The largest message that libprotobuf reads.
inline constexpr std::uint64_t largest_protobuf = max_of<std::int32_t>;

/// The bytes that a tensor would take in a data file; zero if it cannot go to one.
ONNXIO_NOINLINE inline std::uint64_t movable_size(const TensorProto& tensor) {
    if (is_external(tensor) && !has_typed_values(tensor)) {
        return is_deferred(tensor) ? expected_size(tensor).value_or(1) : tensor.raw_data.size();
    }
    if (is_newer_type(tensor.data_type)) {
        return tensor.raw_data.size();
    }
    const Result<Payload> payload = locate_payload(tensor);
    return payload && payload->stored == payload->needed ? raw_size(payload->type, payload->elements) : 0;
}

/// Those bytes, which fit the tensor's type and dims as far as we can tell.
ONNXIO_COLD inline Result<Bytes> movable_bytes(const TensorProto& tensor) {
    if (!is_external(tensor)) {
        const bool is_opaque = is_newer_type(tensor.data_type) && tensor.raw_data.has_value();
        return is_opaque ? tensor.raw_data : try_raw_bytes(tensor);
    }
    Result<Bytes> bytes = external_bytes(tensor);
    if (const Result<void> fits = bytes ? DataOrigin::check_size(tensor, bytes->size()) : Result<void>();
        !fits) {
        return tensor_error(tensor.name, fits.error().cause());
    }
    return bytes;
}

ONNXIO_COLD ONNXIO_NOINLINE inline void set_entry(StringStringEntryProto& entry, std::string_view key,
                                                  std::string_view value) {
    entry.key = key;
    entry.value = value;
}

/// An external tensor whose values are in `range`.
ONNXIO_COLD inline Box<TensorProto> reference_to(const TensorProto& tensor, const ExternalReference& range) {
    std::vector<StringStringEntryProto> entries(3);
    set_entry(entries[0], "location", range.location);
    set_entry(entries[1], "offset", concat(range.offset));
    set_entry(entries[2], "length", concat(range.length.value_or(0)));
    return as_reference(tensor, std::move(entries));
}

inline bool is_worth_moving(const TensorProto& tensor, const SaveOptions& options) {
    const std::uint64_t size = movable_size(tensor);
    return size != 0 && size >= options.size_threshold;
}

/// An external tensor as an inline one.
ONNXIO_COLD inline Result<Box<TensorProto>> inlined(const TensorProto& tensor) {
    const Result<Bytes> bytes = external_bytes(tensor);
    if (!bytes) {
        return bytes.error();
    }
    Box<TensorProto> plain = without_payload(tensor);
    plain.edit().raw_data = *bytes;
    return plain;
}

/// Replaces the external tensors that go to no new data file. Loaded ones become inline, or with `keep`
/// bare references. Deferred ones stay references, unless `must_load` and their origin is known.
/// Derived ones have no reference to keep, and always become inline.
ONNXIO_COLD inline Result<void> place_the_rest(TensorSlots& slot_list, Weights weights, bool must_load) {
    for (TensorSlot& slot : slot_list) {
        const TensorProto& tensor = *slot.tensor;
        if (slot.is_in_data_file || slot.replacement.has_value() || !is_external(tensor)) {
            continue;
        }
        if ((weights == Weights::keep || weights == Weights::verbatim) && !is_derived(tensor)) {
            if (weights == Weights::keep && (!tensor.raw_data.empty() || has_typed_values(tensor))) {
                slot.replacement = as_reference(tensor, tensor.external_data);
            }
        } else if (!is_deferred(tensor) || weights == Weights::inlined ||
                   (must_load && DataOrigin::of(tensor) != nullptr)) {
            Result<Box<TensorProto>> plain = inlined(tensor);
            if (!plain) {
                return plain.error();
            }
            slot.replacement = std::move(*plain);
        }
    }
    return {};
}

/// Whether the model would pass 2 GiB with the tensors that are still inline. Measuring it costs a pass,
/// which most models are spared.
ONNXIO_COLD inline bool is_too_large(Document& document, TensorSlots& slot_list) {
    constexpr std::uint64_t surely_small = largest_protobuf / 8;
    constexpr std::uint64_t reference_size = 512;
    std::uint64_t payloads = 0;
    std::uint64_t references = 0;
    for (TensorSlot& slot : slot_list) {
        const TensorProto& tensor = *slot.tensor;
        if (slot.is_in_data_file) {
            slot.replacement = without_payload(tensor);
            references += reference_size;
        } else {
            const std::uint64_t entries = tensor.float_data.size() + tensor.int32_data.size() +
                                          tensor.int64_data.size() + tensor.double_data.size() +
                                          tensor.uint64_data.size();
            payloads += tensor.raw_data.size() + entries * wire::longest_varint;
        }
    }
    if (payloads <= surely_small) {
        return false;
    }
    document.replace(slot_list);
    return document.protobuf_size() + references > largest_protobuf;
}

/// Marks the tensors that go to new data files beside a model in `folder`, and says whether deferred ones
/// have to be loaded: because their files are elsewhere, or because new ones may take their names.
ONNXIO_COLD inline bool choose_data_tensors(Document& document, TensorSlots& slot_list,
                                            const std::filesystem::path& folder, const SaveOptions& options,
                                            bool has_data_files) {
    const bool is_automatic = options.weights == Weights::automatic;
    bool must_load = has_data_files || !is_automatic;
    const ModelProto* unsearched = document.model();  // most saves move nothing, and are spared the search
    const auto move_out = [&](TensorSlot& slot) {
        if (unsearched != nullptr) {
            EarlyOperands::mark(*std::exchange(unsearched, nullptr), slot_list);
        }
        slot.is_in_data_file = !slot.must_be_inline;
        must_load = true;
    };
    const auto choose = [&](auto is_chosen) {
        for (TensorSlot& slot : slot_list) {
            if (!slot.is_in_data_file && is_chosen(*slot.tensor, slot.place)) {
                move_out(slot);
            }
        }
    };
    for (TensorSlot& slot : slot_list) {
        if (slot.is_in_data_file) {  // ahead of its model, which may turn out to need it inline
            move_out(slot);
        }
    }
    const auto keeps_out = [&](const TensorProto& tensor) {
        return is_automatic ? movable_size(tensor) != 0 : is_worth_moving(tensor, options);
    };

    choose([&](const TensorProto& tensor, Place /*place*/) {
        return is_external(tensor) && !is_deferred(tensor) && keeps_out(tensor);
    });
    for (const Place last : {Place::initializer, Place::attribute, Place::elsewhere}) {
        const bool is_asked =
            last == Place::initializer || (last == Place::attribute && options.move_attributes);
        if ((is_automatic || !is_asked) && !is_too_large(document, slot_list)) {
            break;
        }
        choose([&](const TensorProto& tensor, Place place) {
            return place == last && !is_external(tensor) && is_worth_moving(tensor, options);
        });
    }
    const DataOrigin* checked = nullptr;
    for (const TensorSlot& slot : slot_list) {
        DataOrigin* origin = is_external(*slot.tensor) ? DataOrigin::of(*slot.tensor) : nullptr;
        if (origin != nullptr && origin != checked) {
            must_load = must_load || !origin->serves(folder);
            checked = origin;
        }
    }
    choose([&](const TensorProto& tensor, Place /*place*/) {
        return must_load && is_external(tensor) && DataOrigin::of(tensor) != nullptr && keeps_out(tensor);
    });
    return must_load;
}

/// Whether the options leave the layout of the data to us.
inline bool has_default_layout(const SaveOptions& options) {
    const SaveOptions plain;
    return options.weights == plain.weights && options.size_threshold == plain.size_threshold &&
           !options.move_attributes && options.data_file.empty() && !options.file_per_tensor &&
           options.max_shard_size == 0 && options.alignment == plain.alignment &&
           options.data_format == nullptr;
}

/// The file in memory that has an external tensor's values where its reference says, at `location`; or null.
ONNXIO_COLD inline const LoadedDataFile* file_holding(const TensorProto& tensor,
                                                      const std::string& location) {
    const Result<ExternalReference> reference = try_external_reference(tensor);
    if (!reference || (reference->location != location && reference->location != concat("./", location))) {
        return nullptr;
    }
    const Result<Bytes> values = external_bytes(tensor);
    if (!values || !DataOrigin::check_size(tensor, values->size())) {
        return nullptr;
    }
    const LoadedDataFile* file = LoadedDataFile::find(*values, reference->offset);
    const bool is_whole = file != nullptr && reference->length.value_or(file->state().size -
                                                                        reference->offset) == values->size();
    return is_whole ? file : nullptr;
}

/// The name of a model's own data file: "NAME.data", or the "NAME.2.data" that it got when that was taken.
ONNXIO_COLD inline std::string own_location(const TensorSlots& slot_list, const std::string& name) {
    for (const TensorSlot& slot : slot_list) {
        const std::string location = external_value(*slot.tensor, "location");
        if (location.starts_with(concat(name, '.')) && location.ends_with(".data") &&
            location.find_first_not_of("0123456789", name.size() + 1) == location.rfind('.')) {
            return location;
        }
    }
    return concat(name, ".data");
}

/// Whether the chosen tensors are unchanged since they were loaded from what is the own data file of `model`
/// now, and none of that file's is gone. A link does not count: it may lead where a load would not go.
ONNXIO_COLD inline bool is_data_in_place(const TensorSlots& slot_list, const std::filesystem::path& model) {
    const std::string location = own_location(slot_list, native::to_utf8(model.filename()));
    const std::filesystem::path path = model.parent_path() / native::from_utf8(location);
    const FileState state = native::state_of(path.c_str());
    std::size_t unchanged = 0;
    std::size_t loaded = 1;
    for (const TensorSlot& slot : slot_list) {
        const bool may_be_there = state.is_regular && is_external(*slot.tensor);
        const LoadedDataFile* file = may_be_there ? file_holding(*slot.tensor, location) : nullptr;
        if (file != nullptr && file->state() == state) {
            ++unchanged;
            loaded = (std::max)(loaded, file->tensors());
        } else if (slot.is_in_data_file) {
            return false;
        }
    }
    std::error_code error;
    return unchanged >= loaded && !std::filesystem::is_symlink(path, error);
}

}  // namespace onnxio::detail
