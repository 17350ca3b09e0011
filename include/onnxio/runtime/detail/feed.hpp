#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "onnxio/codec/detail/protobuf/writer.hpp"
#include "onnxio/runtime/detail/api.hpp"
#include "onnxio/runtime/detail/inputs.hpp"
#include "onnxio/schema/model.hpp"
#include "onnxio/tensor/make_tensor.hpp"

// From our values to ONNX Runtime's.
namespace onnxio::detail::ort {

/// The payload's memory, where it is laid out as this machine's array of its type; else nothing.
inline std::string_view native_bytes(const Payload& payload) {
    const bool is_array = payload.type != TensorProto::STRING && payload.stride == entry_width(payload.type);
    if (!is_array || (payload.is_raw && !is_little_endian)) {
        return {};
    }
    return {static_cast<const char*>(payload.data),
            static_cast<std::size_t>(raw_size(payload.type, payload.elements))};
}

/// What to ask for, to get a tensor of `type`. Where its numbers differ from ONNX's, ONNX Runtime 1.24
/// reports its own but expects ONNX's, so an empty tensor has to show which this version takes.
inline ONNXTensorElementDataType type_to_request(ONNXTensorElementDataType type) {
    const auto as_in_onnx = static_cast<ONNXTensorElementDataType>(schema_type(type));
    if (as_in_onnx == type) {
        return type;
    }
    Calls ok;
    OrtAllocator* allocator = nullptr;
    const std::int64_t size = 0;
    ValueHandle trial;
    Handle<OrtTensorTypeAndShapeInfo, &OrtApi::ReleaseTensorTypeAndShapeInfo> info;
    ONNXTensorElementDataType made{};
    const bool is_made = ok(api().GetAllocatorWithDefaultOptions(&allocator)) &&
                         ok(api().CreateTensorAsOrtValue(allocator, &size, 1, type, trial.out())) &&
                         ok(api().GetTensorTypeAndShape(trial.get(), info.out())) &&
                         ok(api().GetTensorElementType(info.get(), &made));
    return is_made && made == type ? type : as_in_onnx;
}

/// A tensor that points to `bytes`. ONNX Runtime only reads it.
inline Result<ValueHandle> borrowing_tensor(std::string_view bytes, const std::vector<std::int64_t>& dims,
                                            ONNXTensorElementDataType type) {
    Calls ok;
    Handle<OrtMemoryInfo, &OrtApi::ReleaseMemoryInfo> memory;
    ValueHandle value;
    if (!ok(api().CreateCpuMemoryInfo(OrtDeviceAllocator, OrtMemTypeDefault, memory.out())) ||
        !ok(api().CreateTensorWithDataAsOrtValue(memory.get(), const_cast<char*>(bytes.data()), bytes.size(),
                                                 dims.data(), dims.size(), type_to_request(type),
                                                 value.out()))) {
        return ok.error();
    }
    return value;
}

inline Result<void> fill_strings(OrtValue* value, const std::vector<String>& strings) {
    Calls ok;
    for (std::size_t i = 0; i < strings.size(); ++i) {
        char* buffer = nullptr;  // Unlike the simpler calls, this one keeps what follows a zero byte.
        if (!ok(api().GetResizedStringTensorElementBuffer(value, i, strings[i].size(), &buffer))) {
            return ok.error();
        }
        strings[i].view().copy(buffer, strings[i].size());
    }
    return {};
}

inline Result<void> fill_numbers(OrtValue* value, const TensorProto& tensor) {
    const Result<Bytes> raw = try_raw_bytes(tensor);
    if (!raw) {
        return raw.error();
    }
    void* data = nullptr;
    Result<void> found = result_of(api().GetTensorMutableData(value, &data));
    if (found) {
        const std::size_t width = entry_width(tensor.data_type);
        copy_little(data, raw->data(), raw->size() / width, width);
    }
    return found;
}

/// A tensor with its own copy of a payload that has been checked.
inline Result<ValueHandle> owning_tensor(const TensorProto& tensor, ONNXTensorElementDataType type) {
    Calls ok;
    OrtAllocator* allocator = nullptr;
    ValueHandle value;
    if (!ok(api().GetAllocatorWithDefaultOptions(&allocator)) ||
        !ok(api().CreateTensorAsOrtValue(allocator, tensor.dims.data(), tensor.dims.size(),
                                         type_to_request(type), value.out()))) {
        return ok.error();
    }
    const Result<void> filled = tensor.data_type == TensorProto::STRING
                                    ? fill_strings(value.get(), tensor.string_data)
                                    : fill_numbers(value.get(), tensor);
    if (!filled) {
        return filled.error();
    }
    return value;
}

inline Result<ValueHandle> container_of(const std::vector<ValueHandle>& parts, ONNXType kind) {
    std::vector<const OrtValue*> pointers;
    for (const ValueHandle& part : parts) {
        pointers.push_back(part.get());
    }
    Calls ok;
    ValueHandle value;
    if (!ok(api().CreateValue(pointers.data(), pointers.size(), kind, value.out()))) {
        return ok.error();
    }
    return value;
}

/// The C API refuses to make an empty sequence, but a model of one node can.
inline Result<ValueHandle> empty_sequence(const OrtEnv* env, TensorProto::DataType element) {
    const char* const output = "sequence";
    ModelProto model{.ir_version = 8, .opset_import = {{.version = 11}}};
    GraphProto& graph = model.graph.edit();
    graph.output.push_back({.name = output});
    graph.node.push_back({.output = {output}, .op_type = "SequenceEmpty"});
    graph.node[0].attribute.push_back({.name = "dtype", .i = +element, .type = AttributeProto::INT});
    const std::string bytes = protobuf_string(model);

    Calls ok;
    OptionsHandle options;
    SessionHandle session;
    ValueHandle value;
    if (!ok(api().CreateSessionOptions(options.out())) || !ok(api().SetIntraOpNumThreads(options.get(), 1)) ||
        !ok(api().CreateSessionFromArray(env, bytes.data(), bytes.size(), options.get(), session.out())) ||
        !ok(api().Run(session.get(), nullptr, nullptr, nullptr, 0, &output, 1, value.out()))) {
        return ok.error();
    }
    return value;
}

/// The scalars of a map, side by side in one tensor.
inline Result<TensorProto> joined_scalars(const std::vector<TensorProto>& scalars,
                                          TensorProto::DataType type) {
    TensorProto joined{.dims = {static_cast<std::int64_t>(scalars.size())}, .data_type = type};
    std::string raw;
    for (const TensorProto& scalar : scalars) {
        const Result<Payload> payload = checked_payload(scalar);
        if (!payload) {
            return payload.error();
        }
        if (payload->elements != 1) {
            return Error(ErrorKind::invalid_argument,
                         "each value of a map must be one element, not " + to_string(type_of(scalar)));
        }
        if (type == TensorProto::STRING) {
            joined.string_data.push_back(scalar.string_data.front());
        } else {
            const Bytes bytes = raw_bytes(scalar);
            raw += bytes.view();
        }
    }
    joined.raw_data = Bytes::adopt(std::move(raw));
    return joined;
}

/// Converts the inputs of one run, which must outlive what it returns and must fit their types.
class Feeder {
public:
    explicit Feeder(const OrtEnv* env) : env_(env) {}

    /// An empty optional gives a null handle: it is fed by leaving it out.
    Result<ValueHandle> convert(const runtime::Value& value, const TypeProto& type) {
        return std::visit([&](const auto& message) { return feed(message, held_type(type)); }, value);
    }

    /// The inputs' memory that ONNX Runtime uses in place.
    const std::vector<std::string_view>& lent() const noexcept { return lent_; }

private:
    enum class Copy { where_needed, always };

    Result<ValueHandle> feed_tensor(const TensorProto& tensor, Copy copy) {
        const Result<Payload> payload = checked_payload(tensor);
        if (!payload) {
            return payload.error();
        }
        const auto type = runtime_type(payload->type);
        if (!type) {
            return Error(ErrorKind::unsupported,
                         concat("ONNX Runtime's C API takes no tensors of ", type_name(payload->type)));
        }
        const std::string_view bytes = native_bytes(*payload);
        if (copy == Copy::always || bytes.empty() ||
            reinterpret_cast<std::uintptr_t>(bytes.data()) % payload->stride != 0) {
            return owning_tensor(tensor, *type);
        }
        lent_.push_back(bytes);
        return borrowing_tensor(bytes, tensor.dims, *type);
    }

    Result<ValueHandle> feed(const TensorProto& tensor, const TypeProto& /*type*/) {
        return feed_tensor(tensor, Copy::where_needed);
    }

    template <class Element>
    Result<ValueHandle> feed_list(const std::vector<Element>& elements, const TypeProto& type) {
        std::vector<ValueHandle> parts;
        for (const Element& element : elements) {
            Result<ValueHandle> part = feed(element, type);
            if (!part) {
                return part;
            }
            parts.push_back(*std::move(part));
        }
        return container_of(parts, ONNX_TYPE_SEQUENCE);
    }

    Result<ValueHandle> feed(const SequenceProto& sequence, const TypeProto& type) {
        const TypeProto& element = *type.sequence_type().elem_type;
        if (!sequence.tensor_values.empty()) {
            return feed_list(sequence.tensor_values, element);
        }
        if (!sequence.map_values.empty()) {
            return feed_list(sequence.map_values, element);
        }
        if (!element.has_tensor_type()) {
            return Error(ErrorKind::unsupported, "ONNX Runtime's C API takes no empty " + to_string(type));
        }
        return empty_sequence(env_, element.tensor_type().elem_type);
    }

    Result<ValueHandle> feed(const MapProto& map, const TypeProto& type) {
        const bool by_string = map.key_type == TensorProto::STRING;
        const std::size_t count = by_string ? map.string_keys.size() : map.keys.size();
        const std::vector<TensorProto>& scalars = map.values->tensor_values;
        if (count != scalars.size()) {
            return Error(ErrorKind::invalid_argument, concat("a map has ", counted(count, "key"), " but ",
                                                             counted(scalars.size(), "value")));
        }
        const std::vector<std::int64_t> dims{static_cast<std::int64_t>(count)};
        std::vector<ValueHandle> parts;
        for (const Result<TensorProto>& column :
             {by_string ? try_make_tensor("", dims, map.string_keys) : try_make_tensor("", dims, map.keys),
              joined_scalars(scalars, type.map_type().value_type->tensor_type().elem_type)}) {
            Result<ValueHandle> part = column ? feed_tensor(*column, Copy::always) : column.error();
            if (!part) {
                return part;
            }
            parts.push_back(*std::move(part));
        }
        return container_of(parts, ONNX_TYPE_MAP);
    }

    Result<ValueHandle> feed(const OptionalProto& optional, const TypeProto& held) {
        if (optional.tensor_value.has_value()) {
            return feed(*optional.tensor_value, held);
        }
        if (optional.sequence_value.has_value()) {
            return feed(*optional.sequence_value, held);
        }
        return ValueHandle();
    }

    const OrtEnv* env_;
    std::vector<std::string_view> lent_;
};

}  // namespace onnxio::detail::ort
