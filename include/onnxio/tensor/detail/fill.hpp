#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "onnxio/tensor/detail/number.hpp"

namespace onnxio::detail {

template <class Range>
using ElementOf = std::remove_cv_t<std::iter_value_t<decltype(std::begin(std::declval<const Range&>()))>>;

/// A tensor without values, after checking that `count` values of type `from` can fill it.
inline Result<TensorProto> start_tensor(String name, TensorProto::DataType type,
                                        std::vector<std::int64_t> dims, TensorProto::DataType from,
                                        std::size_t count) {
    TensorProto tensor{.dims = std::move(dims), .data_type = type, .name = std::move(name)};
    const Result<Payload> payload = locate_payload(tensor);
    if (!payload) {
        return payload.error();
    }
    if ((from == TensorProto::STRING) != (type == TensorProto::STRING)) {
        return conversion_error(tensor.name, from, type);
    }
    if (payload->elements != count) {
        return tensor_error(tensor.name,
                            concat("dims ", dims_text(tensor.dims), " need ",
                                   counted(payload->elements, "value"), ", not ", count),
                            ErrorKind::invalid_argument);
    }
    return tensor;
}

template <class Range>
Result<void> fill_raw_data(TensorProto& tensor, const Range& values) {
    using T = ElementOf<Range>;
    const TensorProto::DataType type = tensor.data_type;
    std::string raw(static_cast<std::size_t>(raw_size(type, std::size(values))), '\0');
    constexpr std::size_t width = entry_width(element_type_of<T>);
    std::size_t index = 0;
    for (const T& value : values) {
        if (type == element_type_of<T>) {
            copy_little(&raw[index * sizeof(T)], &value, sizeof(T) / width, width);
        } else if (!write_number(raw.data(), index, element_type(type), to_number(value))) {
            return misfit_error(tensor.name, index, type);
        }
        ++index;
    }
    tensor.raw_data = Bytes::adopt(std::move(raw));
    return {};
}

}  // namespace onnxio::detail
