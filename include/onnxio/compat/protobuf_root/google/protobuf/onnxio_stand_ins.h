#pragma once

// What code that reads ONNX takes from `google/protobuf`. Each name is an alias, so the program gets no
// symbol that could clash with those of a libprotobuf in one of its libraries.

#include <cstdint>

#include "onnxio/compat/coded_streams.hpp"
#include "onnxio/compat/lists.hpp"
#include "onnxio/compat/message.hpp"
#include "onnxio/compat/streams.hpp"
#include "onnxio/compat/text.hpp"

// The last release whose interface names nothing of Abseil's.
#define GOOGLE_PROTOBUF_VERSION 3021012
// There is no library whose version could differ.
#define GOOGLE_PROTOBUF_VERIFY_VERSION static_cast<void>(0)

namespace google {
namespace protobuf {

using int8 = std::int8_t;
using int16 = std::int16_t;
using int32 = std::int32_t;
using int64 = std::int64_t;
using uint8 = std::uint8_t;
using uint16 = std::uint16_t;
using uint32 = std::uint32_t;
using uint64 = std::uint64_t;

using ::onnxio::compat::Message;
using MessageLite = Message;
using ::onnxio::compat::RepeatedField;
using ::onnxio::compat::RepeatedFieldBackInserter;
using ::onnxio::compat::RepeatedPtrField;
using ::onnxio::compat::RepeatedPtrFieldBackInserter;
using ::onnxio::compat::ShutdownProtobufLibrary;
using ::onnxio::compat::TextFormat;

namespace io {
using ::onnxio::compat::ArrayInputStream;
using ::onnxio::compat::ArrayOutputStream;
using ::onnxio::compat::CodedInputStream;
using ::onnxio::compat::CodedOutputStream;
using ::onnxio::compat::FileInputStream;
using ::onnxio::compat::FileOutputStream;
using ::onnxio::compat::IstreamInputStream;
using ::onnxio::compat::OstreamOutputStream;
using ::onnxio::compat::StringOutputStream;
using ::onnxio::compat::ZeroCopyInputStream;
using ::onnxio::compat::ZeroCopyOutputStream;
}  // namespace io

namespace util {
using ::onnxio::compat::JsonParseOptions;
using ::onnxio::compat::JsonPrintOptions;
using JsonOptions = JsonPrintOptions;
using Status = ::onnxio::compat::JsonStatus;
using ::onnxio::compat::JsonStringToMessage;
using ::onnxio::compat::MessageToJsonString;
}  // namespace util

namespace json {
using ParseOptions = ::onnxio::compat::JsonParseOptions;
using PrintOptions = ::onnxio::compat::JsonPrintOptions;
using ::onnxio::compat::JsonStringToMessage;
using ::onnxio::compat::MessageToJsonString;
}  // namespace json

}  // namespace protobuf
}  // namespace google
