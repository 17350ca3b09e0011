#pragma once

// The ONNX messages as classes with the interface that protoc generates. It compiles as C++11 and later.

// Programs lean on the standard headers that protobuf's own bring along.
#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <climits>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <sstream>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "onnxio/compat/detail/members.hpp"

// They also name `google::protobuf` with no include of their own, so the stand-ins come along if they are
// there.
#if __has_include(<google/protobuf/onnxio_stand_ins.h>)
#include <google/protobuf/onnxio_stand_ins.h>
#endif

#ifndef ONNX_NAMESPACE
#define ONNX_NAMESPACE onnx
#endif

// `<windows.h>` defines this enumerator's name.
#pragma push_macro("OPTIONAL")
#undef OPTIONAL

// Every compiler gives `offsetof` for a class without virtual bases. g++ says that parameters shadow the
// user's globals.
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Winvalid-offsetof"
#pragma GCC diagnostic ignored "-Wshadow"
#endif

namespace ONNX_NAMESPACE {

// clang-format off
ONNXIO_ENUM(Version, Version, ONNXIO_AS_PLAIN)
ONNXIO_ENUM(OperatorStatus, OperatorStatus, ONNXIO_AS_PLAIN)
ONNXIO_NESTED_ENUM(TensorProto_DataType, DataType)
ONNXIO_NESTED_ENUM(TensorProto_DataLocation, DataLocation)
ONNXIO_NESTED_ENUM(AttributeProto_AttributeType, AttributeType)
ONNXIO_NESTED_ENUM(OptionalProto_DataType, DataType)
ONNXIO_NESTED_ENUM(SequenceProto_DataType, DataType)

#define ONNXIO_DECLARE(Class, Struct) class Class;
ONNXIO_COMPAT_MESSAGES(ONNXIO_DECLARE)
#undef ONNXIO_DECLARE

#define ONNXIO_CLASS(Class) class Class final : public ::onnxio::compat::Message { ONNXIO_MEMBERS(Class); }
ONNXIO_CLASS(StringStringEntryProto);
ONNXIO_CLASS(OperatorSetIdProto);
ONNXIO_CLASS(TensorProto_Segment);
ONNXIO_CLASS(SparseTensorProto);
ONNXIO_CLASS(TypeProto_Tensor);
ONNXIO_CLASS(TypeProto_Sequence);
ONNXIO_CLASS(TypeProto_Map);
ONNXIO_CLASS(TypeProto_Opaque);
ONNXIO_CLASS(TypeProto_SparseTensor);
ONNXIO_CLASS(TypeProto_Optional);
ONNXIO_CLASS(ValueInfoProto);
ONNXIO_CLASS(IntIntListEntryProto);
ONNXIO_CLASS(ShardedDimProto);
ONNXIO_CLASS(ShardingSpecProto);
ONNXIO_CLASS(NodeDeviceConfigurationProto);
ONNXIO_CLASS(DeviceConfigurationProto);
ONNXIO_CLASS(NodeProto);
ONNXIO_CLASS(TensorAnnotation);
ONNXIO_CLASS(GraphProto);
ONNXIO_CLASS(FunctionProto);
ONNXIO_CLASS(TrainingInfoProto);
ONNXIO_CLASS(ModelProto);
ONNXIO_CLASS(MapProto);
#undef ONNXIO_CLASS
// clang-format on

// The classes with a oneof or with nested names.

class TensorProto final : public ::onnxio::compat::Message,
                          public TensorProto_DataType_Nested<>,
                          public TensorProto_DataLocation_Nested<> {
    ONNXIO_MEMBERS(TensorProto);
    using Segment = TensorProto_Segment;
};

class TensorShapeProto_Dimension final : public ::onnxio::compat::Message {
    ONNXIO_MEMBERS(TensorShapeProto_Dimension);
    ONNXIO_ONEOF(TensorShapeProto_Dimension, value, ValueCase, VALUE_NOT_SET);
};

class TensorShapeProto final : public ::onnxio::compat::Message {
    ONNXIO_MEMBERS(TensorShapeProto);
    using Dimension = TensorShapeProto_Dimension;
};

class TypeProto final : public ::onnxio::compat::Message {
    ONNXIO_MEMBERS(TypeProto);
    ONNXIO_ONEOF(TypeProto, value, ValueCase, VALUE_NOT_SET);
    using Tensor = TypeProto_Tensor;
    using Sequence = TypeProto_Sequence;
    using Map = TypeProto_Map;
    using Opaque = TypeProto_Opaque;
    using SparseTensor = TypeProto_SparseTensor;
    using Optional = TypeProto_Optional;
};

class SimpleShardedDimProto final : public ::onnxio::compat::Message {
    ONNXIO_MEMBERS(SimpleShardedDimProto);
    ONNXIO_ONEOF(SimpleShardedDimProto, dim, DimCase, DIM_NOT_SET);
};

class AttributeProto final : public ::onnxio::compat::Message, public AttributeProto_AttributeType_Nested<> {
    ONNXIO_MEMBERS(AttributeProto);
};

class OptionalProto final : public ::onnxio::compat::Message, public OptionalProto_DataType_Nested<> {
    ONNXIO_MEMBERS(OptionalProto);
};

class SequenceProto final : public ::onnxio::compat::Message, public SequenceProto_DataType_Nested<> {
    ONNXIO_MEMBERS(SequenceProto);
};

}  // namespace ONNX_NAMESPACE

#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif

#pragma pop_macro("OPTIONAL")
