// onnxio edit: renames values, and changes the metadata, the outputs or the batch.
#include <algorithm>
#include <filesystem>
#include <system_error>

#include "command.hpp"
#include "model_io.hpp"
#include "onnxio/binary.hpp"
#include "onnxio/graph/visit.hpp"
#include "onnxio/passes/batch.hpp"
#include "onnxio/passes/model_edits.hpp"
#include "options.hpp"
#include "platform.hpp"
#include "shapeless_ends.hpp"

namespace onnxio::cli {
namespace {

using detail::concat;
using detail::quote;

Parameter rename_option() {
    return repeatable("--rename", "OLD=NEW", "Give a value another name");
}

/// Whatever starts like a number must be one.
DimSpec given_batch(const Arguments& arguments) {
    const std::string text = arguments.value("--batch");
    return text.find_first_of("+-0123456789") == 0 ? DimSpec(parse_count("--batch", text)) : DimSpec(text);
}

/// A value is more likely than a key to hold an equals sign.
std::vector<Setting> given_metadata(const Arguments& arguments) {
    std::vector<Setting> entries;
    for (const std::string& text : arguments.values("--metadata")) {
        const std::size_t equals = text.find('=');
        if (equals == std::string::npos || equals == 0) {
            fail(concat("--metadata takes KEY=VALUE, not ", quote(text)));
        }
        entries.push_back({text.substr(0, equals), text.substr(equals + 1)});
    }
    return entries;
}

/// A value that is renamed may go by its old name, unless another takes that.
std::vector<String> given_outputs(const Arguments& arguments, const std::vector<Renaming>& renamings) {
    std::vector<String> names;
    for (const std::string& name : arguments.values("--add-output")) {
        const auto find = [&](String Renaming::* side) {
            return std::find_if(renamings.begin(), renamings.end(),
                                [&](const Renaming& renaming) { return renaming.*side == name; });
        };
        const auto renamed = find(&Renaming::from);
        const bool is_old = renamed != renamings.end() && find(&Renaming::to) == renamings.end();
        names.push_back(is_old ? renamed->to : String(name));
    }
    return names;
}

/// In place, weights that are never loaded stay in their data file, whatever its name.
ModelProto read_for_editing(const Arguments& arguments) {
    std::error_code unknown;
    if (!std::filesystem::equivalent(to_path(arguments.value("IN")), to_path(arguments.value("OUT")),
                                     unknown)) {
        return read_model(arguments);
    }
    ModelProto model = read_model(arguments, "IN", ExternalWeights::skip);
    // A change of the batch reads lists of sizes, which few models keep outside.
    constexpr std::int64_t longest_list = 8;
    bool has_lists_outside = false;
    for_each_tensor(std::as_const(model), [&](const TensorProto& tensor) {
        const bool is_list = tensor.dims.size() == 1 && tensor.dims[0] <= longest_list;
        has_lists_outside = has_lists_outside || (is_list && is_external(tensor));
    });
    if (has_lists_outside && arguments.has("--batch") && arguments.value("--weights") != "keep") {
        load_external_data(model);
    }
    return model;
}

Exit edit(const Arguments& arguments) {
    std::vector<Renaming> renamings;
    for (const Setting& setting : given_settings(arguments, rename_option())) {
        renamings.push_back({setting.name, setting.value});
    }
    const std::vector<Setting> metadata = given_metadata(arguments);
    const DimSpec batch = given_batch(arguments);

    ModelProto model = read_for_editing(arguments);
    if (arguments.has("--batch")) {
        set_batch(model, batch, {.log = arguments.log});
    }
    rename_values(model, renamings);
    const std::vector<String> outputs = given_outputs(arguments, renamings);
    add_outputs(model, outputs);
    warn_of_shapeless_ends(arguments.log, *model.graph, outputs);
    for (const auto& [key, value] : metadata) {
        if (!value.empty()) {
            set_metadata(model, key, value);
        } else if (!remove_metadata(model, key)) {
            arguments.log.warning(concat("the model has no metadata ", quote(key), " to remove"));
        }
    }
    write_model(arguments, model);
    return Exit::success;
}

}  // namespace

Command edit_command() {
    return {
        .name = "edit",
        .summary = "Rename values, and change the metadata, the outputs or the batch",
        .parameters =
            {
                model_argument(),
                output_argument(),
                rename_option(),
                repeatable("--metadata", "KEY=VALUE", "Set an entry of the metadata; KEY= removes it"),
                repeatable("--add-output", "NAME", "Make an inner value an output too"),
                option("--batch", "SIZE|SYMBOL", "Give the inputs' first axis another size, or free it"),
                from_option(),
                to_option(),
                weights_option(),
            },
        .run = edit,
    };
}

}  // namespace onnxio::cli
