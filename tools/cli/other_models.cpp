#include "other_models.hpp"

#include <fstream>
#include <system_error>

#include "onnxio/io/detail/folder_lock.hpp"
#include "onnxio/io/detail/staged_file.hpp"
#include "onnxio/onnxio.hpp"
#include "platform.hpp"

namespace onnxio::cli {
namespace {

using detail::concat;
using detail::folder_of;
namespace fs = std::filesystem;

std::string name_of(const fs::path& file) {
    return detail::native::to_utf8(file.filename());
}

/// Whether both are one name in one folder. Two hard links are not.
bool is_same_name(const fs::path& a, const fs::path& b) {
    std::error_code error;
    const bool differs_in_case_alone =
        detail::to_lower(name_of(a)) == detail::to_lower(name_of(b)) && fs::equivalent(a, b, error);
    return (a.filename() == b.filename() || differs_in_case_alone) &&
           fs::equivalent(folder_of(a), folder_of(b), error);
}

/// Whether `path` leads to whatever has the name `target`: it is that name, or a link to it.
bool leads_to(fs::path path, const fs::path& target) {
    constexpr int most_links = 40;
    std::error_code error;
    for (int links = 0; links < most_links && !is_same_name(path, target) && fs::is_symlink(path, error);
         ++links) {
        path = path.parent_path() / fs::read_symlink(path, error);
    }
    return is_same_name(path, target);
}

bool has_model_extension(std::string_view name) {
    for (const Format& format : default_registry().formats()) {
        for (const std::string& extension : format.extensions) {
            if (detail::has_extension(name, extension)) {
                return true;
            }
        }
    }
    return false;
}

/// A binary model starts with the tag of `ir_version`. So do some other files, which then fail to load.
bool starts_like_model(const fs::path& file) {
    return std::ifstream(file, std::ios::binary).get() == 0x08;
}

/// A backup under any name counts too, but not the temporary file of a save.
bool may_be_model(const fs::path& file) {
    const std::string name = name_of(file);
    return detail::native::state_of(file.c_str()).is_regular && detail::target_of_temporary(name).empty() &&
           (has_model_extension(name) || starts_like_model(file));
}

/// Spares the search where a save replaces an earlier output. Data may have a name such as "weights.pb".
bool may_be_data(const fs::path& file) {
    const bool is_text = default_registry().for_path(file).name != "protobuf";
    return detail::native::state_of(file.c_str()).is_regular && !is_text &&
           !(has_model_extension(name_of(file)) && starts_like_model(file));
}

}  // namespace

StoredModel::StoredModel(fs::path model, const fs::path& data_folder, const detail::TensorSlots& tensors)
    : file(std::move(model)) {
    for (const detail::TensorSlot& slot : tensors) {
        if (is_external(*slot.tensor)) {
            data_files.insert(data_folder /
                              to_path(detail::external_value(*slot.tensor, "location")).lexically_normal());
        }
    }
}

OtherModels::OtherModels(fs::path target, const std::vector<StoredModel>& inputs, const Limits& limits)
    : target_(std::move(target)), limits_(limits) {
    for (const StoredModel& input : inputs) {
        is_in_place_ = is_in_place_ || leads_to(input.file, target_);
        protect(input, "the input");
    }
}

std::string OtherModels::objection_to_target() {
    if (may_be_data(target_)) {
        search(folder_of(target_));
    }
    return objection_in(against_target_, target_);
}

std::string OtherModels::objection_to_data(const fs::path& file) {
    std::error_code error;
    if (fs::exists(file, error)) {
        search(folder_of(target_));
        search(folder_of(file));
    }
    return objection_in(against_data_, file);
}

void OtherModels::add(Uses& uses, const fs::path& file, const std::string& objection) {
    if (const detail::FileState state = detail::native::state_of(file.c_str()); state.is_regular) {
        uses.insert({{state.device, state.number}, objection});
    }
}

std::string OtherModels::objection_in(const Uses& uses, const fs::path& file) {
    const detail::FileState state = detail::native::state_of(file.c_str());
    const auto found = state.is_regular ? uses.find({state.device, state.number}) : uses.end();
    return found != uses.end() ? concat(found->second, detail::quote(name_of(file))) : "";
}

void OtherModels::protect(const StoredModel& model, const std::string& name) {
    add(against_data_, model.file, concat(name, " is the file "));
    const bool stays = !leads_to(model.file, target_);
    const std::string objection = concat(name, " keeps its weights in ");
    for (const fs::path& file : model.data_files) {
        add(against_target_, file, objection);
        if (stays) {
            add(against_data_, file, objection);
        }
    }
}

void OtherModels::search(const fs::path& folder) {
    if (!searched_.insert(folder).second) {
        return;
    }
    std::set<fs::path> files;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        const fs::path& file = entry->path();
        if (may_be_model(file) && !leads_to(file, target_)) {
            files.insert(file);
        }
    }
    for (const fs::path& file : files) {
        const Result<ModelProto> model =
            try_load<ModelProto>(file, {.load_external_data = false, .limits = limits_});
        if (model && model->graph.has_value()) {
            protect({file, folder, detail::tensor_slots(*model)},
                    concat("the model ", detail::quote(name_of(file))));
        }
    }
}

}  // namespace onnxio::cli
