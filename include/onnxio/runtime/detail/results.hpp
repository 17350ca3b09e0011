#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "onnxio/runtime/detail/api.hpp"
#include "onnxio/runtime/detail/inputs.hpp"
#include "onnxio/tensor/access.hpp"

// From ONNX Runtime's values to ours.
namespace onnxio::detail::ort {

/// A tensor with the value's type and dims, and no payload yet.
inline Result<TensorProto> describe_tensor(const OrtValue* value) {
    Calls ok;
    Handle<OrtTensorTypeAndShapeInfo, &OrtApi::ReleaseTensorTypeAndShapeInfo> info;
    ONNXTensorElementDataType type{};
    std::size_t rank = 0;
    if (!ok(api().GetTensorTypeAndShape(value, info.out())) ||
        !ok(api().GetTensorElementType(info.get(), &type)) ||
        !ok(api().GetDimensionsCount(info.get(), &rank))) {
        return ok.error();
    }
    TensorProto tensor{.dims = std::vector<std::int64_t>(rank), .data_type = schema_type(type)};
    if (!ok(api().GetDimensions(info.get(), tensor.dims.data(), rank))) {
        return ok.error();
    }
    if (tensor.data_type == TensorProto::UNDEFINED) {
        return Error(ErrorKind::unsupported, "ONNX Runtime's C API does not tell its element type");
    }
    return tensor;
}

inline Result<void> read_strings(const OrtValue* value, std::size_t count, std::vector<String>& strings) {
    Calls ok;
    std::string text;
    for (std::size_t i = 0; i < count; ++i) {
        std::size_t length = 0;
        if (!ok(api().GetStringTensorElementLength(value, i, &length))) {
            return ok.error();
        }
        text.resize(length);
        if (!ok(api().GetStringTensorElement(value, length, i, text.data()))) {
            return ok.error();
        }
        strings.emplace_back(text);
    }
    return {};
}

/// A map from the two tensors that ONNX Runtime shows it as.
inline MapProto zip_columns(TensorProto keys, const TensorProto& values) {
    MapProto map{.key_type = keys.data_type, .string_keys = std::move(keys.string_data)};
    if (map.key_type != TensorProto::STRING) {
        map.keys = to_vector<std::int64_t>(keys);
    }
    SequenceProto& scalars = map.values.edit();
    scalars.elem_type = SequenceProto::TENSOR;
    const std::size_t width = entry_width(values.data_type);
    for (std::size_t i = 0; i < map.keys.size() + map.string_keys.size(); ++i) {
        TensorProto& scalar = scalars.tensor_values.emplace_back(TensorProto{.data_type = values.data_type});
        if (values.data_type == TensorProto::STRING) {
            scalar.string_data = {values.string_data[i]};
        } else {
            scalar.raw_data = values.raw_data.slice(i * width, width);
        }
    }
    return map;
}

/// Converts the results of one run. A tensor keeps ONNX Runtime's buffer, and may outlive the session.
class Collector {
public:
    Collector(std::shared_ptr<const EnvHandle> env, std::vector<std::string_view> lent)
        : env_(std::move(env)), lent_(std::move(lent)) {}

    /// `type` is what the graph declares, if anything. Only it can tell that a present value is optional.
    Result<runtime::Value> convert(ValueHandle value, const TypeProto& type) const {
        int is_present = 0;
        if (Calls ok; value.get() != nullptr && !ok(api().HasValue(value.get(), &is_present))) {
            return ok.error();
        }
        const TypeProto& held = held_type(type);
        OptionalProto optional;
        if (type.has_optional_type()) {
            optional.elem_type = held.has_sequence_type() ? OptionalProto::SEQUENCE : OptionalProto::TENSOR;
        }
        if (is_present == 0) {
            return runtime::Value(std::move(optional));
        }
        Result<runtime::Value> plain = read(std::move(value), held);
        if (!plain || !type.has_optional_type()) {
            return plain;
        }
        if (auto* tensor = std::get_if<TensorProto>(&*plain)) {
            optional.tensor_value = std::move(*tensor);
        } else if (auto* sequence = std::get_if<SequenceProto>(&*plain)) {
            optional.sequence_value = std::move(*sequence);
        } else {
            return plain;
        }
        return runtime::Value(std::move(optional));
    }

private:
    /// The environment owns the code that frees a provider's buffers, so it is released last.
    struct Owner {
        std::shared_ptr<const EnvHandle> env;
        ValueHandle value;
    };

    Result<runtime::Value> read(ValueHandle value, const TypeProto& type) const {
        ONNXType kind{};
        if (Calls ok; !ok(api().GetValueType(value.get(), &kind))) {
            return ok.error();
        }
        if (kind == ONNX_TYPE_TENSOR) {
            return read_tensor(std::move(value));
        }
        if (kind != ONNX_TYPE_SEQUENCE && kind != ONNX_TYPE_MAP) {
            return Error(ErrorKind::unsupported, "a sparse or opaque value cannot be fetched");
        }
        SequenceProto parts;
        if (const Result<void> done = read_parts(value.get(), parts); !done) {
            return done.error();
        }
        if (kind == ONNX_TYPE_MAP) {
            return runtime::Value(zip_columns(std::move(parts.tensor_values[0]), parts.tensor_values[1]));
        }
        const bool of_maps = !parts.map_values.empty() || type.sequence_type().elem_type->has_map_type();
        parts.elem_type = of_maps ? SequenceProto::MAP : SequenceProto::TENSOR;
        return runtime::Value(std::move(parts));
    }

    /// The elements of a sequence, or the keys and the values of a map.
    Result<void> read_parts(const OrtValue* container, SequenceProto& parts) const {
        Calls ok;
        OrtAllocator* allocator = nullptr;
        std::size_t count = 0;
        if (!ok(api().GetAllocatorWithDefaultOptions(&allocator)) ||
            !ok(api().GetValueCount(container, &count))) {
            return ok.error();
        }
        for (std::size_t i = 0; i < count; ++i) {
            ValueHandle handle;
            if (!ok(api().GetValue(container, static_cast<int>(i), allocator, handle.out()))) {
                return ok.error();
            }
            Result<runtime::Value> part = read(std::move(handle), {});
            if (!part) {
                return part.error();
            }
            if (auto* tensor = std::get_if<TensorProto>(&*part)) {
                parts.tensor_values.push_back(std::move(*tensor));
            } else if (auto* map = std::get_if<MapProto>(&*part)) {
                parts.map_values.push_back(std::move(*map));
            } else {
                return Error(ErrorKind::unsupported, "a sequence of sequences cannot be fetched");
            }
        }
        return {};
    }

    Result<runtime::Value> read_tensor(ValueHandle value) const {
        Result<TensorProto> tensor = describe_tensor(value.get());
        const Result<Payload> payload = tensor ? locate_payload(*tensor) : tensor.error();
        if (!payload) {
            return payload.error();
        }
        const Result<void> done =
            payload->type == TensorProto::STRING
                ? read_strings(value.get(), static_cast<std::size_t>(payload->elements), tensor->string_data)
                : read_numbers(std::move(value), *payload, tensor->raw_data);
        if (!done) {
            return done.error();
        }
        return runtime::Value(*std::move(tensor));
    }

    Result<void> read_numbers(ValueHandle value, const Payload& payload, Bytes& raw) const {
        void* data = nullptr;
        if (Calls ok; !ok(api().GetTensorMutableData(value.get(), &data))) {
            return ok.error();
        }
        const auto size = static_cast<std::size_t>(raw_size(payload.type, payload.elements));
        const std::string_view bytes(static_cast<const char*>(data), size);
        if (is_little_endian && !is_lent(bytes.data())) {
            raw = Bytes::borrow(bytes, std::make_shared<const Owner>(Owner{env_, std::move(value)}));
        } else {
            std::string copy(size, '\0');
            copy_little(copy.data(), data, size / entry_width(payload.type), entry_width(payload.type));
            raw = Bytes::adopt(std::move(copy));
        }
        return {};
    }

    /// A result that is an input passed through points into the caller's memory.
    bool is_lent(const char* data) const {
        return std::any_of(lent_.begin(), lent_.end(), [data](std::string_view input) {
            return !std::less<>()(data, input.data()) && std::less<>()(data, input.data() + input.size());
        });
    }

    std::shared_ptr<const EnvHandle> env_;
    std::vector<std::string_view> lent_;
};

}  // namespace onnxio::detail::ort
