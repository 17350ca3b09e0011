#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "command.hpp"

// Options that several commands share.
namespace onnxio::cli {

/// `--json`.
Parameter json_flag();

/// `--dim NAME=N`, which `given_dims` reads.
Parameter dim_option();
std::map<std::string, std::int64_t> given_dims(const Arguments& arguments);

/// Reads a decimal number that is not negative, or fails in the name of `option`.
std::int64_t parse_count(std::string_view option, std::string_view text);

}  // namespace onnxio::cli
