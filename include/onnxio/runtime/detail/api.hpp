#pragma once

#if __has_include(<onnxruntime_c_api.h>)
#include <onnxruntime_c_api.h>
#elif __has_include(<core/session/onnxruntime_c_api.h>)
#include <core/session/onnxruntime_c_api.h>
#elif __has_include(<onnxruntime/onnxruntime_c_api.h>)
#include <onnxruntime/onnxruntime_c_api.h>
#elif __has_include(<onnxruntime/core/session/onnxruntime_c_api.h>)
#include <onnxruntime/core/session/onnxruntime_c_api.h>
#else
#error "onnxio/runtime.hpp needs ONNX Runtime: put the folder of onnxruntime_c_api.h on the include path"
#endif

#include <optional>
#include <string>
#include <utility>

#include "onnxio/core/result.hpp"
#include "onnxio/schema/tensor.hpp"

static_assert(ORT_API_VERSION >= 22, "onnxio/runtime.hpp needs ONNX Runtime 1.22 or later");

// ONNX Runtime's C API, with ownership and our errors.
namespace onnxio::detail::ort {

/// Null where the library is older than its header.
inline const OrtApi* find_api() noexcept {
    static const OrtApi* const found = OrtGetApiBase()->GetApi(ORT_API_VERSION);
    return found;
}

/// Valid once `check_version` has passed.
inline const OrtApi& api() noexcept {
    return *find_api();
}

inline Result<void> check_version() {
    if (find_api() == nullptr) {
        return Error(ErrorKind::unsupported, concat("this program needs ONNX Runtime 1.", ORT_API_VERSION,
                                                    ", but found ", OrtGetApiBase()->GetVersionString()));
    }
    return {};
}

/// Owns an object that the API's function `Release` frees.
template <class T, auto Release>
class Handle {
public:
    Handle() = default;
    explicit Handle(T* object) noexcept : object_(object) {}
    Handle(Handle&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
    Handle& operator=(Handle other) noexcept {
        std::swap(object_, other.object_);
        return *this;
    }
    ~Handle() {
        if (object_ != nullptr) {
            (api().*Release)(object_);
        }
    }

    T* get() const noexcept { return object_; }
    /// For the call that creates the object.
    T** out() noexcept { return &object_; }

private:
    T* object_ = nullptr;
};

using EnvHandle = Handle<OrtEnv, &OrtApi::ReleaseEnv>;
using OptionsHandle = Handle<OrtSessionOptions, &OrtApi::ReleaseSessionOptions>;
using SessionHandle = Handle<OrtSession, &OrtApi::ReleaseSession>;
using ValueHandle = Handle<OrtValue, &OrtApi::ReleaseValue>;

/// Some of ONNX Runtime's messages span lines, and ours do not.
inline std::string one_line(std::string message) {
    for (char& letter : message) {
        letter = letter == '\n' || letter == '\r' || letter == '\t' ? ' ' : letter;
    }
    message.erase(message.find_last_not_of(' ') + 1);
    return printable(message);
}

/// Chains calls up to the first failure: `if (!ok(first()) || !ok(second())) return ok.error();`.
class Calls {
public:
    bool operator()(OrtStatus* returned) {
        const Handle<OrtStatus, &OrtApi::ReleaseStatus> status(returned);
        if (returned != nullptr) {
            message_ = one_line(api().GetErrorMessage(returned));
        }
        return returned == nullptr;
    }

    Error error() const { return {ErrorKind::runtime, "ONNX Runtime: " + message_}; }

private:
    std::string message_;
};

inline Result<void> result_of(OrtStatus* returned) {
    Calls ok;
    return ok(returned) ? Result<void>() : ok.error();
}

/// Its header tells whether a release has this type, since the enumerator is no macro.
template <class Theirs = ONNXTensorElementDataType>
constexpr Theirs float8e8m0_or_undefined() noexcept {
    if constexpr (requires { Theirs::ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT8E8M0; }) {
        return Theirs::ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT8E8M0;
    }
    return ONNX_TENSOR_ELEMENT_DATA_TYPE_UNDEFINED;
}

/// The two enums agree up to int4. After it ONNX Runtime has gaps, so its numbers differ.
inline constexpr std::pair<TensorProto::DataType, ONNXTensorElementDataType> later_types[] = {
    {TensorProto::INT4, ONNX_TENSOR_ELEMENT_DATA_TYPE_INT4},
#if ORT_API_VERSION >= 24
    {TensorProto::FLOAT4E2M1, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT4E2M1},
    {TensorProto::UINT2, ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT2},
    {TensorProto::INT2, ONNX_TENSOR_ELEMENT_DATA_TYPE_INT2},
#endif
    {TensorProto::FLOAT8E8M0, float8e8m0_or_undefined()},
};

/// Nothing for a type of which the C API cannot make a tensor.
inline std::optional<ONNXTensorElementDataType> runtime_type(TensorProto::DataType type) noexcept {
    for (const auto& [ours, theirs] : later_types) {
        if (ours == type && theirs != ONNX_TENSOR_ELEMENT_DATA_TYPE_UNDEFINED) {
            return theirs;
        }
    }
    const bool is_complex = type == TensorProto::COMPLEX64 || type == TensorProto::COMPLEX128;
    if (type <= TensorProto::UNDEFINED || type > TensorProto::INT4 || is_complex) {
        return std::nullopt;
    }
    return static_cast<ONNXTensorElementDataType>(type);
}

inline TensorProto::DataType schema_type(ONNXTensorElementDataType type) noexcept {
    for (const auto& [ours, theirs] : later_types) {
        if (theirs == type && theirs != ONNX_TENSOR_ELEMENT_DATA_TYPE_UNDEFINED) {
            return ours;
        }
    }
    return type < ONNX_TENSOR_ELEMENT_DATA_TYPE_INT4 ? static_cast<TensorProto::DataType>(type)
                                                     : TensorProto::UNDEFINED;
}

}  // namespace onnxio::detail::ort
