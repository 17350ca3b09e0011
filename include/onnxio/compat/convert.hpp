#pragma once

// Between the compatibility classes and the plain structs. This header needs C++20.

#include <concepts>
#include <type_traits>
#include <utility>

#include "onnxio/compat/detail/twin_types.hpp"
#include "onnxio/compat/detail/twins.hpp"
#include "onnxio/core/detail/walk.hpp"
#include "onnxio/io/external_reference.hpp"

namespace onnxio {

/// The struct with the same contents as an object of a compatibility class. From an object that is moved, it
/// takes over each `raw_data` without a copy.
template <class Class, Message Struct = typename compat::detail::Twin<std::remove_cvref_t<Class>>::Type>
Struct from_compat(Class&& message) {
    using compat::detail::RawData;
    Struct made;
    const bool is_moved = std::same_as<Class, std::remove_cvref_t<Class>>;
    compat::detail::fill_struct(&made, message, is_moved ? RawData::take : RawData::copy);
    return made;
}

/// The compatibility class with the same contents as a struct. An external tensor whose data has been loaded
/// becomes an ordinary one, as it does in `serialize`.
template <Message Struct, class Class = typename compat::detail::Twin<Struct>::Type>
Class to_compat(Struct message) {
    detail::walk<TensorProto>(message, [](TensorProto& tensor, const detail::FieldPath& /*path*/) {
        if (is_external(tensor) && !detail::is_deferred(tensor)) {
            tensor.external_data.clear();
            tensor.data_location.reset();
        }
    });
    Class made;
    compat::detail::merge_struct(made, &message);
    return made;
}

}  // namespace onnxio
