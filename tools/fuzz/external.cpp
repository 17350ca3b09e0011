// External references. Each line of the input is a tensor: "LOCATION,OFFSET,LENGTH,TYPE,DIM,DIM...".
// Every location, even one that the library has to refuse, names something in a scratch folder.

#include <unistd.h>

#include <fstream>
#include <vector>

#include "fuzz.hpp"

namespace fuzz {
namespace {

namespace fs = std::filesystem;

/// The byte that fills the file outside the model's folder, and occurs in no data file.
constexpr char secret = '\xEE';
constexpr std::size_t most_steps_up = 3;

void write_file(const fs::path& path, const std::string& bytes) {
    std::ofstream(path, std::ios::binary) << bytes;
}

class Scratch {
public:
    Scratch() {
        std::string name = fs::temp_directory_path() / "onnxio-fuzz-XXXXXX";
        require(::mkdtemp(name.data()) != nullptr, "the scratch folder can be made");
        root_ = name;
        fs::create_directories(home() / "sub");
        std::string ramp;
        for (int i = 0; i < 5000; ++i) {
            ramp += static_cast<char>(i % 101);
        }
        write_file(home() / "large", ramp);
        write_file(home() / "sub/small", ramp.substr(7, 16));
        write_file(home() / "empty", "");
        write_file(home() / "../secret", std::string(16, secret));
        fs::create_symlink("sub/small", home() / "in");
        fs::create_symlink("../secret", home() / "out");
        fs::create_symlink("..", home() / "up");
        fs::create_symlink("loop", home() / "loop");
    }
    ~Scratch() { fs::remove_all(root_); }

    fs::path home() const { return root_ / "1/2/3/4/home"; }
    fs::path copy() const { return root_ / "copy"; }

    /// An absolute location starts above the model's folder, and none climbs far enough to leave.
    std::string confine(std::string location) const {
        std::size_t steps = 0;
        for (std::size_t at = location.find(".."); at != std::string::npos;
             at = location.find("..", at + 1)) {
            if (++steps > most_steps_up) {
                location[at] = '_';
            }
        }
        return location.starts_with('/') ? home().parent_path().native() + location : location;
    }

private:
    fs::path root_;
};

std::string take(std::string_view& text, char separator) {
    const std::string part(text.substr(0, text.find(separator)));
    text.remove_prefix(part.size() + (part.size() < text.size() ? 1 : 0));
    return part;
}

TensorProto reference(std::string_view line, const Scratch& scratch) {
    TensorProto tensor{.data_location = TensorProto::EXTERNAL};
    tensor.external_data.push_back({"location", scratch.confine(take(line, ','))});
    tensor.external_data.push_back({"offset", take(line, ',')});
    tensor.external_data.push_back({"length", take(line, ',')});
    tensor.data_type = std::strtoll(take(line, ',').c_str(), nullptr, 10) % 32;
    while (!line.empty()) {
        tensor.dims.push_back(std::strtoll(take(line, ',').c_str(), nullptr, 10));
    }
    tensor.name = tensor.external_data[0].value;  // which `file_per_tensor` has to make a file name of
    return tensor;
}

std::vector<std::string_view> values_of(const ModelProto& model) {
    std::vector<std::string_view> values;
    for (const TensorProto& tensor : model.graph->initializer) {
        values.push_back(tensor.raw_data.view());
    }
    return values;
}

void copy_and_compare(const ModelProto& source, const ModelProto& loaded, const fs::path& folder,
                      std::size_t variant) {
    fs::remove_all(folder);
    fs::create_directory(folder);
    const SaveOptions options{.weights = variant % 2 == 0 ? Weights::automatic : Weights::external,
                              .size_threshold = 8,
                              .file_per_tensor = variant % 3 == 0,
                              .max_shard_size = variant % 5 * 16,
                              .alignment = 1 + variant % 7,
                              .sync = false};
    require(write(source, folder / "model.onnx", options), "a model that loads can be saved");
    const Result<ModelProto> copy = read(folder / "model.onnx");
    require(copy, "the copy loads");
    require(values_of(*copy) == values_of(loaded), "the copy has the same values");
}

}  // namespace

void fuzz_external(std::string_view input) {
    static const Scratch scratch;
    const std::size_t variant = input.size();
    ModelProto model{.ir_version = IR_VERSION, .graph = GraphProto{.name = "g"}};
    while (!input.empty()) {
        model.graph.edit().initializer.push_back(reference(take(input, '\n'), scratch));
    }
    const fs::path path = scratch.home() / "model.onnx";
    const std::string file = print(model).value();
    write_file(path, file);

    const Result<ModelProto> loaded = read(path, {.map_files = variant % 4 != 0});
    const Result<ModelProto> deferred = read(path, {.load_external_data = false});
    require(deferred, "a model loads without its data");
    run_passes(*deferred);
    ModelProto late = *deferred;
    require(read_deferred(late).has_value() == loaded.has_value(), "loading late fails where loading does");
    if (!loaded) {
        return;
    }
    require(values_of(late) == values_of(*loaded), "loading late gives the same values");
    for (const std::string_view values : values_of(*loaded)) {
        // The model's own file can serve as data, and holds whatever the input does.
        require(values.find(secret) == std::string::npos || file.find(secret) != std::string::npos,
                "nothing outside the model's folder is read");
    }
    copy_and_compare(variant % 11 < 5 ? *deferred : *loaded, *loaded, scratch.copy(), variant);
}

}  // namespace fuzz
