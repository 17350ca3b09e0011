#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "command.hpp"
#include "onnxio/core/limits.hpp"

// Options that several commands share.
namespace onnxio::cli {

/// `--json`.
Parameter json_flag();

/// `--dim NAME=N`, which `given_dims` reads.
Parameter dim_option();
std::map<std::string, std::int64_t> given_dims(const Arguments& arguments);

/// `--max-depth`, `--max-expansion` and `--base-bytes`, which `given_limits` reads.
std::vector<Parameter> limit_options();
Limits given_limits(const Arguments& arguments);

struct Setting {
    std::string name;
    std::string value;
};

/// Each `NAME=VALUE` that was given for `parameter`. A name may hold equals signs too.
std::vector<Setting> given_settings(const Arguments& arguments, const Parameter& parameter);

/// Bytes, or with K, M, G or T their powers of 1024. "KiB" says the same, and "KB" means 1000.
std::uint64_t given_size(const Arguments& arguments, std::string_view option, std::uint64_t fallback);

/// Reads a decimal number that is not negative, or fails in the name of `option`.
std::int64_t parse_count(std::string_view option, std::string_view text);

}  // namespace onnxio::cli
