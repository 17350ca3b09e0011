#pragma once

#include <concepts>
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/fields.hpp"
#include "onnxio/schema/data.hpp"
#include "onnxio/schema/model.hpp"

// The tensors of any message as a plain list, which keeps the work on external data out of templates.
namespace onnxio::detail {

/// Where a tensor stands, from the place where most readers accept external data to those where fewest do.
enum class Place { initializer, attribute, elsewhere };

struct TensorSlot {
    const TensorProto* tensor;
    Place place;
    bool must_be_inline = false;     ///< Because runtimes read it while they load the model.
    bool is_in_data_file = false;    ///< In one of those that a save writes.
    Box<TensorProto> replacement{};  ///< What a save writes instead, if anything.
};

using TensorSlots = std::vector<TensorSlot>;

/// A number for each name. Saving uses this one type of map for all such jobs, since each is slow to compile.
using NumberedNames = std::map<std::string, std::size_t>;

template <class T, class... Ts>
concept OneOf = (std::same_as<T, Ts> || ...);

/// The messages that are worth a look. Asking the tables, as `walk` does, is slow to compile, so a test
/// does that instead.
template <class T>
concept HoldsTensors =
    OneOf<T, TensorProto, SparseTensorProto, AttributeProto, NodeProto, GraphProto, FunctionProto,
          TrainingInfoProto, ModelProto, SequenceProto, MapProto, OptionalProto>;

template <class T, std::size_t... Indices>
void collect_fields(TensorSlots& slot_list, const T& message, Place place,
                    std::index_sequence<Indices...> all);

template <HoldsTensors T>
ONNXIO_NOINLINE void collect(TensorSlots& slot_list, const T* messages, std::size_t count, Place outer) {
    for (std::size_t i = 0; i < count; ++i) {
        if constexpr (std::same_as<T, TensorProto>) {
            slot_list.push_back({messages + i, outer});
        } else {
            constexpr Place own = std::same_as<T, AttributeProto> ? Place::attribute : Place::initializer;
            collect_fields(slot_list, messages[i], outer == Place::elsewhere ? outer : own,
                           FieldIndices<T>());
        }
    }
}

template <class Kind>
void collect_member([[maybe_unused]] TensorSlots& slot_list,
                    [[maybe_unused]] const typename Kind::Member& member, [[maybe_unused]] Place place) {
    using Value = typename Kind::Value;
    if constexpr (OneOf<Value, FunctionProto, TrainingInfoProto, SparseTensorProto>) {
        place = Place::elsewhere;
    }
    if constexpr (HoldsTensors<Value> && Kind::is_list) {
        collect(slot_list, member.data(), member.size(), place);
    } else if constexpr (HoldsTensors<Value>) {
        if (Kind::is_set(member)) {
            collect(slot_list, &Kind::set_value_in(member), 1, place);
        }
    }
}

template <class T, std::size_t... Indices>
void collect_fields(TensorSlots& slot_list, const T& message, Place place,
                    std::index_sequence<Indices...> /*all*/) {
    (collect_member<KindOf<T, Indices>>(slot_list, message.*row_of<T, Indices>.member, place), ...);
}

/// In field order.
template <Message T>
TensorSlots tensor_slots([[maybe_unused]] const T& message) {
    TensorSlots slot_list;
    if constexpr (HoldsTensors<T>) {
        collect(slot_list, &message, 1, Place::initializer);
    }
    return slot_list;
}

/// Everything but the values and the reference to them.
ONNXIO_COLD ONNXIO_NOINLINE inline Box<TensorProto> without_payload(const TensorProto& tensor) {
    Box<TensorProto> bare;
    TensorProto& copy = bare.edit();
    for_each_field<TensorProto>([&]<class F>(F) {
        if constexpr (!F::name.ends_with("_data") && F::name != "data_location") {
            copy.*F::row.member = tensor.*F::row.member;
        }
    });
    copy.unknown_fields = tensor.unknown_fields;
    return bare;
}

/// An external tensor without its values, but with its reference.
ONNXIO_COLD ONNXIO_NOINLINE inline Box<TensorProto> as_reference(
    const TensorProto& tensor, std::vector<StringStringEntryProto> entries) {
    Box<TensorProto> reference = without_payload(tensor);
    reference.edit().external_data = std::move(entries);
    reference.edit().data_location = TensorProto::EXTERNAL;
    return reference;
}

}  // namespace onnxio::detail
