#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "onnxio/core/limits.hpp"
#include "onnxio/io/detail/tensor_slots.hpp"

// Keeps a save from replacing a file that an input, or another model in the folder, needs.
namespace onnxio::cli {

/// The files that make up a model.
struct StoredModel {
    /// `tensors` are the model's, whose locations start at `data_folder`.
    StoredModel(std::filesystem::path model, const std::filesystem::path& data_folder,
                const detail::TensorSlots& tensors);

    std::filesystem::path file;
    std::set<std::filesystem::path> data_files;
};

/// The models that must survive a save to `target`. Files count by their identity, however they are spelled.
class OtherModels {
public:
    OtherModels(std::filesystem::path target, const std::vector<StoredModel>& inputs, const Limits& limits);

    /// Whether the target is an input, which the save then replaces on purpose.
    bool is_in_place() const noexcept { return is_in_place_; }

    /// Why the model may not be written, such as "the input keeps its weights in 'm.onnx.data'"; or nothing.
    std::string objection_to_target();

    /// Likewise for a data file.
    std::string objection_to_data(const std::filesystem::path& file);

private:
    /// From a file's device and number to the start of the objection.
    using Uses = std::map<std::pair<std::uint64_t, std::uint64_t>, std::string>;

    static void add(Uses& uses, const std::filesystem::path& file, const std::string& objection);
    static std::string objection_in(const Uses& uses, const std::filesystem::path& file);

    void protect(const StoredModel& model, const std::string& name);
    void search(const std::filesystem::path& folder);

    std::filesystem::path target_;
    Limits limits_;
    Uses against_target_;
    Uses against_data_;
    std::set<std::filesystem::path> searched_;
    bool is_in_place_ = false;
};

}  // namespace onnxio::cli
