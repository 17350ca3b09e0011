#pragma once

#include <vector>

#include "onnxio/core/walk.hpp"
#include "onnxio/schema/tensor.hpp"

// The tensors of any message as a plain list, which keeps the work on external data out of templates.
namespace onnxio::detail {

/// Where a tensor stands, from the place where most readers accept external data to those where fewest do.
enum class Place { initializer, attribute, elsewhere };

inline Place place_of(const FieldPath& path) noexcept {
    for (const FieldPath* step = &path; step != nullptr; step = step->parent) {
        if (step->name == "functions" || step->name == "training_info" || step->name.starts_with("sparse_")) {
            return Place::elsewhere;
        }
    }
    return path.name == "t" || path.name == "tensors" ? Place::attribute : Place::initializer;
}

struct TensorSlot {
    const TensorProto* tensor;
    Place place;
    bool is_in_data_file = false;    ///< In one of those that a save writes.
    Box<TensorProto> replacement{};  ///< What a save writes instead, if anything.
};

using TensorSlots = std::vector<TensorSlot>;

/// A named type, so that all kinds of message share one walk.
struct SlotCollector {
    TensorSlots& slots;

    [[gnu::noinline]] void operator()(const TensorProto& tensor, const FieldPath& path) const {
        slots.push_back({&tensor, place_of(path)});
    }
};

template <Message T>
TensorSlots tensor_slots([[maybe_unused]] const T& message) {
    TensorSlots slots;
    if constexpr (Reaches<T, TensorProto>) {
        walk<TensorProto>(message, SlotCollector{slots});
    }
    return slots;
}

/// Everything but the values and the reference to them.
[[gnu::cold, gnu::noinline]] inline Box<TensorProto> without_payload(const TensorProto& tensor) {
    Box<TensorProto> bare;
    TensorProto& copy = bare.edit();
    for_each_field<TensorProto>([&]<class F>(F) {
        if constexpr (!F::name.ends_with("_data") && F::name != "data_location") {
            F::member(copy) = F::member(tensor);
        }
    });
    copy.unknown_fields = tensor.unknown_fields;
    return bare;
}

/// An external tensor without its values, but with its reference.
[[gnu::cold, gnu::noinline]] inline Box<TensorProto> as_reference(
    const TensorProto& tensor, const std::vector<StringStringEntryProto>& entries) {
    Box<TensorProto> reference = without_payload(tensor);
    reference.edit().external_data = entries;
    reference.edit().data_location = TensorProto::EXTERNAL;
    return reference;
}

}  // namespace onnxio::detail
