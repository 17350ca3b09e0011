#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "onnxio/core/bytes.hpp"
#include "onnxio/core/limits.hpp"
#include "onnxio/core/log.hpp"
#include "onnxio/io/registry.hpp"

namespace onnxio {

/// A layout for data files other than raw bytes. `safetensors_data_format()` gives one.
struct DataFormat;

/// Gives the whole data file that a location names, as from an archive, or absent bytes if there is none.
/// It is asked once for each location.
using DataProvider = std::function<Result<Bytes>(std::string_view location)>;

struct LoadOptions {
    std::string format{};                ///< Where empty, a path's extension decides, and else protobuf.
    std::optional<Registry> registry{};  ///< In place of the default one.

    bool load_external_data = true;       ///< If false, no data file is opened until it is needed.
    std::filesystem::path data_folder{};  ///< Where the data files are, if not beside the model.
    DataProvider data_provider{};         ///< In place of any folder.
    bool allow_outside_folder = false;    ///< Lets the model name any file: only for models that you trust.

    bool map_files = true;  ///< If false, large files are read into memory too.
    unsigned threads = 1;
    Limits limits{};
    Log log{};
    Progress progress{};  ///< The total is zero where it is not known.
};

/// Where saving puts the values of tensors.
enum class Weights {
    automatic,  ///< External ones stay external, and inline ones stay inline while the model fits in 2 GiB.
    keep,       ///< External references are written as they are, and no data file is touched.
    inlined,    ///< All go into the model.
    external,   ///< Those of `size_threshold` bytes and more go to data files.
    verbatim,   ///< As `keep`, but a tensor that has both a reference and `raw_data` is written with both.
};

struct SaveOptions {
    std::string format{};                ///< Where empty, a path's extension decides, and else protobuf.
    std::optional<Registry> registry{};  ///< In place of the default one.

    Weights weights = Weights::automatic;
    std::uint64_t size_threshold = 1024;  ///< Smaller tensors are not moved out of the model.
    bool move_attributes = false;         ///< Whether `external` moves attributes as well as initializers.
    std::string data_file{};              ///< In the model's folder; by default its name plus ".data".
    bool file_per_tensor = false;
    std::uint64_t max_shard_size = 0;  ///< Of a data file, unless one tensor is larger; zero for no limit.
    std::uint64_t alignment = 4096;    ///< Of each tensor's offset in its data file.

    bool sync = true;  ///< Waits for the disk before renaming, so that a power cut leaves a whole model too.
    unsigned threads = 1;
    Limits limits{};  ///< On the nesting that a text format writes.
    Log log{};
    Progress progress{};  ///< The total is zero where it is not known.

    /// What data files are: bare values where it is null, or `safetensors_data_format()` of
    /// `safetensors.hpp`.
    const DataFormat* data_format = nullptr;
};

}  // namespace onnxio
