#pragma once

#include <cstdint>
#include <string_view>

#include "onnxio/core/equality.hpp"

// What the other ONNX messages share.
namespace onnxio {

/// The values of `ModelProto::ir_version`.
enum Version : std::int32_t {
    _START_VERSION = 0,  // NOLINT(bugprone-reserved-identifier): the schema's spelling
    IR_VERSION_2017_10_10 = 1,
    IR_VERSION_2017_10_30 = 2,
    IR_VERSION_2017_11_3 = 3,
    IR_VERSION_2019_1_22 = 4,
    IR_VERSION_2019_3_18 = 5,
    IR_VERSION_2019_9_19 = 6,
    IR_VERSION_2020_5_8 = 7,
    IR_VERSION_2021_7_30 = 8,
    IR_VERSION_2023_5_5 = 9,
    IR_VERSION_2024_3_25 = 10,
    IR_VERSION_2025_05_12 = 11,
    IR_VERSION_2025_08_26 = 12,
    IR_VERSION_2025_11_06 = 13,
    IR_VERSION = 13,         ///< For new models. It is the last version that ONNX Runtime 1.24 loads.
    IR_VERSION_NEWEST = 14,  ///< The last version that this library knows, that of ONNX 1.23.
};

template <>
struct detail::EnumTable<Version> {
    static constexpr std::string_view name = "onnx.Version";
    static constexpr EnumValue values[] = {
        {_START_VERSION, "_START_VERSION"},
        {IR_VERSION_2017_10_10, "IR_VERSION_2017_10_10"},
        {IR_VERSION_2017_10_30, "IR_VERSION_2017_10_30"},
        {IR_VERSION_2017_11_3, "IR_VERSION_2017_11_3"},
        {IR_VERSION_2019_1_22, "IR_VERSION_2019_1_22"},
        {IR_VERSION_2019_3_18, "IR_VERSION_2019_3_18"},
        {IR_VERSION_2019_9_19, "IR_VERSION_2019_9_19"},
        {IR_VERSION_2020_5_8, "IR_VERSION_2020_5_8"},
        {IR_VERSION_2021_7_30, "IR_VERSION_2021_7_30"},
        {IR_VERSION_2023_5_5, "IR_VERSION_2023_5_5"},
        {IR_VERSION_2024_3_25, "IR_VERSION_2024_3_25"},
        {IR_VERSION_2025_05_12, "IR_VERSION_2025_05_12"},
        {IR_VERSION_2025_08_26, "IR_VERSION_2025_08_26"},
        {IR_VERSION, "IR_VERSION"},
    };
};

enum OperatorStatus : std::int32_t { EXPERIMENTAL = 0, STABLE = 1 };

template <>
struct detail::EnumTable<OperatorStatus> {
    static constexpr std::string_view name = "onnx.OperatorStatus";
    static constexpr EnumValue values[] = {
        {EXPERIMENTAL, "EXPERIMENTAL"},
        {STABLE, "STABLE"},
    };
};

struct StringStringEntryProto {
    String key{};
    String value{};
    String unknown_fields{};
};

template <>
struct detail::Table<StringStringEntryProto> {
    using M = StringStringEntryProto;
    static constexpr std::string_view name = "onnx.StringStringEntryProto";
    static constexpr bool is_numerous = true;
    static constexpr auto rows = make_rows(         //
        row(1, "key", &M::key, FieldType::string),  //
        row(2, "value", &M::value, FieldType::string));
};

struct OperatorSetIdProto {
    String domain{};  ///< Empty, absent and "ai.onnx" all mean the standard operators.
    Field<std::int64_t> version{};
    String unknown_fields{};
};

template <>
struct detail::Table<OperatorSetIdProto> {
    using M = OperatorSetIdProto;
    static constexpr std::string_view name = "onnx.OperatorSetIdProto";
    static constexpr auto rows = make_rows(               //
        row(1, "domain", &M::domain, FieldType::string),  //
        row(2, "version", &M::version, FieldType::int64));
};

}  // namespace onnxio
