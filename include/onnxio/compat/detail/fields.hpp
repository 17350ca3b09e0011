#pragma once

// The schema once more, for the preprocessor, which alone can spell `set_name`. A test holds these lists to
// the field tables of `schema/`.

// clang-format off

/// Each class, and the struct that holds the same message.
#define ONNXIO_COMPAT_MESSAGES(MESSAGE) \
    MESSAGE(StringStringEntryProto, StringStringEntryProto) \
    MESSAGE(OperatorSetIdProto, OperatorSetIdProto) \
    MESSAGE(TensorProto_Segment, TensorProto::Segment) \
    MESSAGE(TensorProto, TensorProto) \
    MESSAGE(SparseTensorProto, SparseTensorProto) \
    MESSAGE(TensorShapeProto_Dimension, TensorShapeProto::Dimension) \
    MESSAGE(TensorShapeProto, TensorShapeProto) \
    MESSAGE(TypeProto_Tensor, TypeProto::Tensor) \
    MESSAGE(TypeProto_Sequence, TypeProto::Sequence) \
    MESSAGE(TypeProto_Map, TypeProto::Map) \
    MESSAGE(TypeProto_Opaque, TypeProto::Opaque) \
    MESSAGE(TypeProto_SparseTensor, TypeProto::SparseTensor) \
    MESSAGE(TypeProto_Optional, TypeProto::Optional) \
    MESSAGE(TypeProto, TypeProto) \
    MESSAGE(ValueInfoProto, ValueInfoProto) \
    MESSAGE(IntIntListEntryProto, IntIntListEntryProto) \
    MESSAGE(SimpleShardedDimProto, SimpleShardedDimProto) \
    MESSAGE(ShardedDimProto, ShardedDimProto) \
    MESSAGE(ShardingSpecProto, ShardingSpecProto) \
    MESSAGE(NodeDeviceConfigurationProto, NodeDeviceConfigurationProto) \
    MESSAGE(DeviceConfigurationProto, DeviceConfigurationProto) \
    MESSAGE(AttributeProto, AttributeProto) \
    MESSAGE(NodeProto, NodeProto) \
    MESSAGE(TensorAnnotation, TensorAnnotation) \
    MESSAGE(GraphProto, GraphProto) \
    MESSAGE(FunctionProto, FunctionProto) \
    MESSAGE(TrainingInfoProto, TrainingInfoProto) \
    MESSAGE(ModelProto, ModelProto) \
    MESSAGE(MapProto, MapProto) \
    MESSAGE(OptionalProto, OptionalProto) \
    MESSAGE(SequenceProto, SequenceProto)

// The fields of each message in rising order: the number, two spellings of the name, the shape and the
// type of a value. A plural shape is a list, and so is PACKED. RARE is a string that most messages lack, and
// that takes no room until it is set. A CASE is a member of the oneof.

#define ONNXIO_FIELDS_StringStringEntryProto(FIELD, CASE) \
    FIELD(1, key, Key, STRING, std::string) \
    FIELD(2, value, Value, STRING, std::string)

#define ONNXIO_FIELDS_OperatorSetIdProto(FIELD, CASE) \
    FIELD(1, domain, Domain, STRING, std::string) \
    FIELD(2, version, Version, NUMBER, std::int64_t)

#define ONNXIO_FIELDS_TensorProto_Segment(FIELD, CASE) \
    FIELD(1, begin, Begin, NUMBER, std::int64_t) \
    FIELD(2, end, End, NUMBER, std::int64_t)

#define ONNXIO_FIELDS_TensorProto(FIELD, CASE) \
    FIELD(1, dims, Dims, NUMBERS, std::int64_t) \
    FIELD(2, data_type, DataType, NUMBER, std::int32_t) \
    FIELD(3, segment, Segment, MESSAGE, TensorProto_Segment) \
    FIELD(4, float_data, FloatData, PACKED, float) \
    FIELD(5, int32_data, Int32Data, PACKED, std::int32_t) \
    FIELD(6, string_data, StringData, STRINGS, std::string) \
    FIELD(7, int64_data, Int64Data, PACKED, std::int64_t) \
    FIELD(8, name, Name, STRING, std::string) \
    FIELD(9, raw_data, RawData, STRING, std::string) \
    FIELD(10, double_data, DoubleData, PACKED, double) \
    FIELD(11, uint64_data, Uint64Data, PACKED, std::uint64_t) \
    FIELD(12, doc_string, DocString, RARE, std::string) \
    FIELD(13, external_data, ExternalData, MESSAGES, StringStringEntryProto) \
    FIELD(14, data_location, DataLocation, ENUM, TensorProto_DataLocation) \
    FIELD(16, metadata_props, MetadataProps, MESSAGES, StringStringEntryProto)

#define ONNXIO_FIELDS_SparseTensorProto(FIELD, CASE) \
    FIELD(1, values, Values, MESSAGE, TensorProto) \
    FIELD(2, indices, Indices, MESSAGE, TensorProto) \
    FIELD(3, dims, Dims, NUMBERS, std::int64_t)

#define ONNXIO_FIELDS_TensorShapeProto_Dimension(FIELD, CASE) \
    CASE(1, dim_value, DimValue, NUMBER, std::int64_t) \
    CASE(2, dim_param, DimParam, STRING, std::string) \
    FIELD(3, denotation, Denotation, RARE, std::string)

#define ONNXIO_FIELDS_TensorShapeProto(FIELD, CASE) \
    FIELD(1, dim, Dim, MESSAGES, TensorShapeProto_Dimension)

#define ONNXIO_FIELDS_TypeProto_Tensor(FIELD, CASE) \
    FIELD(1, elem_type, ElemType, NUMBER, std::int32_t) \
    FIELD(2, shape, Shape, MESSAGE, TensorShapeProto)

#define ONNXIO_FIELDS_TypeProto_Sequence(FIELD, CASE) \
    FIELD(1, elem_type, ElemType, MESSAGE, TypeProto)

#define ONNXIO_FIELDS_TypeProto_Map(FIELD, CASE) \
    FIELD(1, key_type, KeyType, NUMBER, std::int32_t) \
    FIELD(2, value_type, ValueType, MESSAGE, TypeProto)

#define ONNXIO_FIELDS_TypeProto_Opaque(FIELD, CASE) \
    FIELD(1, domain, Domain, STRING, std::string) \
    FIELD(2, name, Name, STRING, std::string)

#define ONNXIO_FIELDS_TypeProto_SparseTensor(FIELD, CASE) \
    FIELD(1, elem_type, ElemType, NUMBER, std::int32_t) \
    FIELD(2, shape, Shape, MESSAGE, TensorShapeProto)

#define ONNXIO_FIELDS_TypeProto_Optional(FIELD, CASE) \
    FIELD(1, elem_type, ElemType, MESSAGE, TypeProto)

#define ONNXIO_FIELDS_TypeProto(FIELD, CASE) \
    CASE(1, tensor_type, TensorType, MESSAGE, TypeProto_Tensor) \
    CASE(4, sequence_type, SequenceType, MESSAGE, TypeProto_Sequence) \
    CASE(5, map_type, MapType, MESSAGE, TypeProto_Map) \
    FIELD(6, denotation, Denotation, RARE, std::string) \
    CASE(7, opaque_type, OpaqueType, MESSAGE, TypeProto_Opaque) \
    CASE(8, sparse_tensor_type, SparseTensorType, MESSAGE, TypeProto_SparseTensor) \
    CASE(9, optional_type, OptionalType, MESSAGE, TypeProto_Optional)

#define ONNXIO_FIELDS_ValueInfoProto(FIELD, CASE) \
    FIELD(1, name, Name, STRING, std::string) \
    FIELD(2, type, Type, MESSAGE, TypeProto) \
    FIELD(3, doc_string, DocString, RARE, std::string) \
    FIELD(4, metadata_props, MetadataProps, MESSAGES, StringStringEntryProto)

#define ONNXIO_FIELDS_IntIntListEntryProto(FIELD, CASE) \
    FIELD(1, key, Key, NUMBER, std::int64_t) \
    FIELD(2, value, Value, NUMBERS, std::int64_t)

#define ONNXIO_FIELDS_SimpleShardedDimProto(FIELD, CASE) \
    CASE(1, dim_value, DimValue, NUMBER, std::int64_t) \
    CASE(2, dim_param, DimParam, STRING, std::string) \
    FIELD(3, num_shards, NumShards, NUMBER, std::int64_t)

#define ONNXIO_FIELDS_ShardedDimProto(FIELD, CASE) \
    FIELD(1, axis, Axis, NUMBER, std::int64_t) \
    FIELD(2, simple_sharding, SimpleSharding, MESSAGES, SimpleShardedDimProto)

#define ONNXIO_FIELDS_ShardingSpecProto(FIELD, CASE) \
    FIELD(1, tensor_name, TensorName, STRING, std::string) \
    FIELD(2, device, Device, NUMBERS, std::int64_t) \
    FIELD(3, index_to_device_group_map, IndexToDeviceGroupMap, MESSAGES, IntIntListEntryProto) \
    FIELD(4, sharded_dim, ShardedDim, MESSAGES, ShardedDimProto)

#define ONNXIO_FIELDS_NodeDeviceConfigurationProto(FIELD, CASE) \
    FIELD(1, configuration_id, ConfigurationId, STRING, std::string) \
    FIELD(2, sharding_spec, ShardingSpec, MESSAGES, ShardingSpecProto) \
    FIELD(3, pipeline_stage, PipelineStage, NUMBER, std::int32_t)

#define ONNXIO_FIELDS_DeviceConfigurationProto(FIELD, CASE) \
    FIELD(1, name, Name, STRING, std::string) \
    FIELD(2, num_devices, NumDevices, NUMBER, std::int32_t) \
    FIELD(3, device, Device, STRINGS, std::string)

#define ONNXIO_FIELDS_AttributeProto(FIELD, CASE) \
    FIELD(1, name, Name, STRING, std::string) \
    FIELD(2, f, F, NUMBER, float) \
    FIELD(3, i, I, NUMBER, std::int64_t) \
    FIELD(4, s, S, RARE, std::string) \
    FIELD(5, t, T, MESSAGE, TensorProto) \
    FIELD(6, g, G, MESSAGE, GraphProto) \
    FIELD(7, floats, Floats, NUMBERS, float) \
    FIELD(8, ints, Ints, NUMBERS, std::int64_t) \
    FIELD(9, strings, Strings, STRINGS, std::string) \
    FIELD(10, tensors, Tensors, MESSAGES, TensorProto) \
    FIELD(11, graphs, Graphs, MESSAGES, GraphProto) \
    FIELD(13, doc_string, DocString, RARE, std::string) \
    FIELD(14, tp, Tp, MESSAGE, TypeProto) \
    FIELD(15, type_protos, TypeProtos, MESSAGES, TypeProto) \
    FIELD(20, type, Type, ENUM, AttributeProto_AttributeType) \
    FIELD(21, ref_attr_name, RefAttrName, RARE, std::string) \
    FIELD(22, sparse_tensor, SparseTensor, MESSAGE, SparseTensorProto) \
    FIELD(23, sparse_tensors, SparseTensors, MESSAGES, SparseTensorProto)

#define ONNXIO_FIELDS_NodeProto(FIELD, CASE) \
    FIELD(1, input, Input, STRINGS, std::string) \
    FIELD(2, output, Output, STRINGS, std::string) \
    FIELD(3, name, Name, STRING, std::string) \
    FIELD(4, op_type, OpType, STRING, std::string) \
    FIELD(5, attribute, Attribute, MESSAGES, AttributeProto) \
    FIELD(6, doc_string, DocString, RARE, std::string) \
    FIELD(7, domain, Domain, RARE, std::string) \
    FIELD(8, overload, Overload, RARE, std::string) \
    FIELD(9, metadata_props, MetadataProps, MESSAGES, StringStringEntryProto) \
    FIELD(10, device_configurations, DeviceConfigurations, MESSAGES, NodeDeviceConfigurationProto)

#define ONNXIO_FIELDS_TensorAnnotation(FIELD, CASE) \
    FIELD(1, tensor_name, TensorName, STRING, std::string) \
    FIELD(2, quant_parameter_tensor_names, QuantParameterTensorNames, MESSAGES, StringStringEntryProto)

#define ONNXIO_FIELDS_GraphProto(FIELD, CASE) \
    FIELD(1, node, Node, MESSAGES, NodeProto) \
    FIELD(2, name, Name, STRING, std::string) \
    FIELD(5, initializer, Initializer, MESSAGES, TensorProto) \
    FIELD(10, doc_string, DocString, RARE, std::string) \
    FIELD(11, input, Input, MESSAGES, ValueInfoProto) \
    FIELD(12, output, Output, MESSAGES, ValueInfoProto) \
    FIELD(13, value_info, ValueInfo, MESSAGES, ValueInfoProto) \
    FIELD(14, quantization_annotation, QuantizationAnnotation, MESSAGES, TensorAnnotation) \
    FIELD(15, sparse_initializer, SparseInitializer, MESSAGES, SparseTensorProto) \
    FIELD(16, metadata_props, MetadataProps, MESSAGES, StringStringEntryProto)

#define ONNXIO_FIELDS_FunctionProto(FIELD, CASE) \
    FIELD(1, name, Name, STRING, std::string) \
    FIELD(4, input, Input, STRINGS, std::string) \
    FIELD(5, output, Output, STRINGS, std::string) \
    FIELD(6, attribute, Attribute, STRINGS, std::string) \
    FIELD(7, node, Node, MESSAGES, NodeProto) \
    FIELD(8, doc_string, DocString, RARE, std::string) \
    FIELD(9, opset_import, OpsetImport, MESSAGES, OperatorSetIdProto) \
    FIELD(10, domain, Domain, STRING, std::string) \
    FIELD(11, attribute_proto, AttributeProto, MESSAGES, AttributeProto) \
    FIELD(12, value_info, ValueInfo, MESSAGES, ValueInfoProto) \
    FIELD(13, overload, Overload, RARE, std::string) \
    FIELD(14, metadata_props, MetadataProps, MESSAGES, StringStringEntryProto)

#define ONNXIO_FIELDS_TrainingInfoProto(FIELD, CASE) \
    FIELD(1, initialization, Initialization, MESSAGE, GraphProto) \
    FIELD(2, algorithm, Algorithm, MESSAGE, GraphProto) \
    FIELD(3, initialization_binding, InitializationBinding, MESSAGES, StringStringEntryProto) \
    FIELD(4, update_binding, UpdateBinding, MESSAGES, StringStringEntryProto)

#define ONNXIO_FIELDS_ModelProto(FIELD, CASE) \
    FIELD(1, ir_version, IrVersion, NUMBER, std::int64_t) \
    FIELD(2, producer_name, ProducerName, STRING, std::string) \
    FIELD(3, producer_version, ProducerVersion, STRING, std::string) \
    FIELD(4, domain, Domain, STRING, std::string) \
    FIELD(5, model_version, ModelVersion, NUMBER, std::int64_t) \
    FIELD(6, doc_string, DocString, RARE, std::string) \
    FIELD(7, graph, Graph, MESSAGE, GraphProto) \
    FIELD(8, opset_import, OpsetImport, MESSAGES, OperatorSetIdProto) \
    FIELD(14, metadata_props, MetadataProps, MESSAGES, StringStringEntryProto) \
    FIELD(20, training_info, TrainingInfo, MESSAGES, TrainingInfoProto) \
    FIELD(25, functions, Functions, MESSAGES, FunctionProto) \
    FIELD(26, configuration, Configuration, MESSAGES, DeviceConfigurationProto)

#define ONNXIO_FIELDS_MapProto(FIELD, CASE) \
    FIELD(1, name, Name, STRING, std::string) \
    FIELD(2, key_type, KeyType, NUMBER, std::int32_t) \
    FIELD(3, keys, Keys, NUMBERS, std::int64_t) \
    FIELD(4, string_keys, StringKeys, STRINGS, std::string) \
    FIELD(5, values, Values, MESSAGE, SequenceProto)

#define ONNXIO_FIELDS_OptionalProto(FIELD, CASE) \
    FIELD(1, name, Name, STRING, std::string) \
    FIELD(2, elem_type, ElemType, NUMBER, std::int32_t) \
    FIELD(3, tensor_value, TensorValue, MESSAGE, TensorProto) \
    FIELD(4, sparse_tensor_value, SparseTensorValue, MESSAGE, SparseTensorProto) \
    FIELD(5, sequence_value, SequenceValue, MESSAGE, SequenceProto) \
    FIELD(6, map_value, MapValue, MESSAGE, MapProto) \
    FIELD(7, optional_value, OptionalValue, MESSAGE, OptionalProto)

#define ONNXIO_FIELDS_SequenceProto(FIELD, CASE) \
    FIELD(1, name, Name, STRING, std::string) \
    FIELD(2, elem_type, ElemType, NUMBER, std::int32_t) \
    FIELD(3, tensor_values, TensorValues, MESSAGES, TensorProto) \
    FIELD(4, sparse_tensor_values, SparseTensorValues, MESSAGES, SparseTensorProto) \
    FIELD(5, sequence_values, SequenceValues, MESSAGES, SequenceProto) \
    FIELD(6, map_values, MapValues, MESSAGES, MapProto) \
    FIELD(7, optional_values, OptionalValues, MESSAGES, OptionalProto)

// The values of each enum, which are numbered from zero without a gap.

#define ONNXIO_VALUES_Version(VALUE, E) \
    VALUE(E, _START_VERSION) VALUE(E, IR_VERSION_2017_10_10) VALUE(E, IR_VERSION_2017_10_30) \
    VALUE(E, IR_VERSION_2017_11_3) VALUE(E, IR_VERSION_2019_1_22) VALUE(E, IR_VERSION_2019_3_18) \
    VALUE(E, IR_VERSION_2019_9_19) VALUE(E, IR_VERSION_2020_5_8) VALUE(E, IR_VERSION_2021_7_30) \
    VALUE(E, IR_VERSION_2023_5_5) VALUE(E, IR_VERSION_2024_3_25) VALUE(E, IR_VERSION_2025_05_12) \
    VALUE(E, IR_VERSION_2025_08_26) VALUE(E, IR_VERSION)

#define ONNXIO_VALUES_OperatorStatus(VALUE, E) \
    VALUE(E, EXPERIMENTAL) VALUE(E, STABLE)

#define ONNXIO_VALUES_TensorProto_DataType(VALUE, E) \
    VALUE(E, UNDEFINED) VALUE(E, FLOAT) VALUE(E, UINT8) VALUE(E, INT8) VALUE(E, UINT16) VALUE(E, INT16) \
    VALUE(E, INT32) VALUE(E, INT64) VALUE(E, STRING) VALUE(E, BOOL) VALUE(E, FLOAT16) VALUE(E, DOUBLE) \
    VALUE(E, UINT32) VALUE(E, UINT64) VALUE(E, COMPLEX64) VALUE(E, COMPLEX128) VALUE(E, BFLOAT16) \
    VALUE(E, FLOAT8E4M3FN) VALUE(E, FLOAT8E4M3FNUZ) VALUE(E, FLOAT8E5M2) VALUE(E, FLOAT8E5M2FNUZ) \
    VALUE(E, UINT4) VALUE(E, INT4) VALUE(E, FLOAT4E2M1) VALUE(E, FLOAT8E8M0) VALUE(E, UINT2) \
    VALUE(E, INT2) VALUE(E, FLOAT6E2M3) VALUE(E, FLOAT6E3M2)

#define ONNXIO_VALUES_TensorProto_DataLocation(VALUE, E) \
    VALUE(E, DEFAULT) VALUE(E, EXTERNAL)

#define ONNXIO_VALUES_AttributeProto_AttributeType(VALUE, E) \
    VALUE(E, UNDEFINED) VALUE(E, FLOAT) VALUE(E, INT) VALUE(E, STRING) VALUE(E, TENSOR) VALUE(E, GRAPH) \
    VALUE(E, FLOATS) VALUE(E, INTS) VALUE(E, STRINGS) VALUE(E, TENSORS) VALUE(E, GRAPHS) \
    VALUE(E, SPARSE_TENSOR) VALUE(E, SPARSE_TENSORS) VALUE(E, TYPE_PROTO) VALUE(E, TYPE_PROTOS)

#define ONNXIO_VALUES_OptionalProto_DataType(VALUE, E) \
    VALUE(E, UNDEFINED) VALUE(E, TENSOR) VALUE(E, SPARSE_TENSOR) VALUE(E, SEQUENCE) VALUE(E, MAP) \
    VALUE(E, OPTIONAL)

#define ONNXIO_VALUES_SequenceProto_DataType(VALUE, E) \
    VALUE(E, UNDEFINED) VALUE(E, TENSOR) VALUE(E, SPARSE_TENSOR) VALUE(E, SEQUENCE) VALUE(E, MAP) \
    VALUE(E, OPTIONAL)

// clang-format on
