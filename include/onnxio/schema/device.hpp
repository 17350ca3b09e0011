#pragma once

#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

#include "onnxio/schema/common.hpp"

// How a model is spread over several devices.
namespace onnxio {

struct IntIntListEntryProto {
    Field<std::int64_t> key{};
    std::vector<std::int64_t> value{};
    String unknown_fields{};
};

template <>
struct detail::Table<IntIntListEntryProto> {
    using M = IntIntListEntryProto;
    static constexpr std::string_view name = "onnx.IntIntListEntryProto";
    static constexpr auto rows = make_rows(        //
        row(1, "key", &M::key, FieldType::int64),  //
        row(2, "value", &M::value, FieldType::int64));
};

struct SimpleShardedDimProto {
    std::variant<std::monostate, std::int64_t, String> dim{};
    Field<std::int64_t> num_shards{};
    String unknown_fields{};

    bool has_dim_value() const noexcept { return dim.index() == 1; }
    std::int64_t dim_value() const noexcept { return detail::read_alternative<1>(dim); }

    bool has_dim_param() const noexcept { return dim.index() == 2; }
    const String& dim_param() const noexcept { return detail::read_alternative<2>(dim); }
};

template <>
struct detail::Table<SimpleShardedDimProto> {
    using M = SimpleShardedDimProto;
    static constexpr std::string_view name = "onnx.SimpleShardedDimProto";
    static constexpr auto rows = make_rows(                        //
        oneof_row(1, "dim_value", &M::dim, 1, FieldType::int64),   //
        oneof_row(2, "dim_param", &M::dim, 2, FieldType::string),  //
        row(3, "num_shards", &M::num_shards, FieldType::int64));
};

struct ShardedDimProto {
    Field<std::int64_t> axis{};
    std::vector<SimpleShardedDimProto> simple_sharding{};
    String unknown_fields{};
};

template <>
struct detail::Table<ShardedDimProto> {
    using M = ShardedDimProto;
    static constexpr std::string_view name = "onnx.ShardedDimProto";
    static constexpr auto rows = make_rows(          //
        row(1, "axis", &M::axis, FieldType::int64),  //
        row(2, "simple_sharding", &M::simple_sharding, FieldType::message));
};

struct ShardingSpecProto {
    String tensor_name{};
    std::vector<std::int64_t> device{};
    std::vector<IntIntListEntryProto> index_to_device_group_map{};
    std::vector<ShardedDimProto> sharded_dim{};
    String unknown_fields{};
};

template <>
struct detail::Table<ShardingSpecProto> {
    using M = ShardingSpecProto;
    static constexpr std::string_view name = "onnx.ShardingSpecProto";
    static constexpr auto rows = make_rows(                                                      //
        row(1, "tensor_name", &M::tensor_name, FieldType::string),                               //
        row(2, "device", &M::device, FieldType::int64),                                          //
        row(3, "index_to_device_group_map", &M::index_to_device_group_map, FieldType::message),  //
        row(4, "sharded_dim", &M::sharded_dim, FieldType::message));
};

struct NodeDeviceConfigurationProto {
    String configuration_id{};
    std::vector<ShardingSpecProto> sharding_spec{};
    Field<std::int32_t> pipeline_stage{};
    String unknown_fields{};
};

template <>
struct detail::Table<NodeDeviceConfigurationProto> {
    using M = NodeDeviceConfigurationProto;
    static constexpr std::string_view name = "onnx.NodeDeviceConfigurationProto";
    static constexpr auto rows = make_rows(                                   //
        row(1, "configuration_id", &M::configuration_id, FieldType::string),  //
        row(2, "sharding_spec", &M::sharding_spec, FieldType::message),       //
        row(3, "pipeline_stage", &M::pipeline_stage, FieldType::int32));
};

struct DeviceConfigurationProto {
    String name{};
    Field<std::int32_t> num_devices{};
    std::vector<String> device{};
    String unknown_fields{};
};

template <>
struct detail::Table<DeviceConfigurationProto> {
    using M = DeviceConfigurationProto;
    static constexpr std::string_view name = "onnx.DeviceConfigurationProto";
    static constexpr auto rows = make_rows(                        //
        row(1, "name", &M::name, FieldType::string),               //
        row(2, "num_devices", &M::num_devices, FieldType::int32),  //
        row(3, "device", &M::device, FieldType::string));
};

}  // namespace onnxio
