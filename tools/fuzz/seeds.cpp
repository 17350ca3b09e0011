// usage: seeds OUTPUT [FOLDER...]
// Writes each target's first inputs to OUTPUT/TARGET, from random messages and ONNX's test models.

#include <algorithm>
#include <fstream>
#include <iterator>
#include <map>
#include <vector>

#include "fuzz.hpp"
#include "onnxio/codec/detail/protobuf/reader.hpp"
#include "onnxio/codec/detail/safetensors/format.hpp"
#include "onnxio/npy.hpp"
#include "support/flat_builder.hpp"
#include "support/random_message.hpp"

namespace fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_seed = 4096;

class Seeds {
public:
    explicit Seeds(fs::path folder) : folder_(std::move(folder)) {}

    void add(const std::string& target, const Result<std::string>& bytes) {
        if (bytes && bytes->size() <= largest_seed) {
            fs::create_directories(folder_ / target);
            std::ofstream(folder_ / target / std::to_string(count_++), std::ios::binary) << *bytes;
        }
    }

    /// One operator is much like another to a text parser, so the text formats take turns.
    void add(const ModelProto& model) {
        const char* const text_formats[] = {"json", "textproto", "onnxtxt"};
        const char* format = text_formats[models_++ % 3];
        add("protobuf", print(model));
        add(format, print(model, {.format = format}));
    }

private:
    fs::path folder_;
    std::size_t count_ = 0;
    std::size_t models_ = 0;
};

std::string read_file(const fs::path& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>()};
}

/// Makes the test's inputs constants, which gives `simplify` something to fold.
ModelProto with_constant_inputs(ModelProto model, const fs::path& test) {
    GraphProto& graph = model.graph.edit();
    for (std::size_t i = graph.input.size(); i-- > 0;) {
        const std::string bytes = read_file(test / "test_data_set_0" / detail::concat("input_", i, ".pb"));
        if (bytes.empty() || bytes.size() > largest_seed / 8 || !graph.input[i].type->has_tensor_type()) {
            continue;
        }
        graph.initializer.push_back(detail::read_protobuf<TensorProto>(bytes, {}).value());
        graph.initializer.back().name = graph.input[i].name;
        graph.input.erase(graph.input.begin() + static_cast<std::ptrdiff_t>(i));
    }
    return model;
}

/// For each pair of a first and a last operator, one test as it is and one with constant inputs.
void add_tests(Seeds& seeds, const std::vector<fs::path>& folders) {
    std::map<std::string, std::vector<fs::path>> tests;
    for (const fs::path& folder : folders) {
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
            if (entry.path().filename() != "model.onnx" || entry.file_size() > largest_seed) {
                continue;
            }
            const ModelProto model = read(entry.path()).value();
            if (const auto& nodes = model.graph->node; !nodes.empty()) {
                tests[detail::concat(nodes.front().op_type, ' ', nodes.back().op_type)].push_back(entry);
            }
        }
    }
    for (const auto& [operators, paths] : tests) {
        const auto [first, last] = std::minmax_element(paths.begin(), paths.end());
        seeds.add(read(*first).value());
        seeds.add(with_constant_inputs(read(*last).value(), last->parent_path()));
    }
}

void add_random(Seeds& seeds) {
    for (std::uint64_t seed = 0; seed < 150; ++seed) {
        // JSON refuses invalid UTF-8, so that must not fall in step with the turns of the formats.
        support::RandomMessages random(seed, {.invalid_utf8 = seed % 5 < 2});
        seeds.add(random.make<ModelProto>(2 + static_cast<int>(seed % 4)));
    }
}

/// What ONNX's tests lack: calls of functions, and chains of nodes that can be fused.
void add_patterns(Seeds& seeds) {
    const char* const patterns[] = {
        R"(g (float[N] x, bool c) => (y) { y = my.F <k = 2.0> (x, c) }
           <domain: "my", opset_import: ["" : 21, "my" : 1]> F <k> (a, c) => (b) {
             b = If (c) <then_branch = t () => (u) { u = my.G <k: float = @k> (a) },
                         else_branch = e () => (v) { v = Identity (a) }> }
           <domain: "my", opset_import: ["" : 21]> G <k: float = 1> (a) => (b) {
             b = Elu <alpha: float = @k> (a) })",
        R"(g (float[1,1,3,3] x) => (y) <float[2,1,1,1] w = {1,2}, float[2] s = {1,2}, float[2,1,1] b = {3,4}> {
             c = Conv (x, w)  n = BatchNormalization (c, s, s, s, s)  m = Mul (n, b)  y = Add (m, b) })",
        R"(g (float[2,2] x) => (y) <float[2,2] w = {1,2,3,4}, float[2] b = {1,2}> {
             d, mask = Dropout (x)  m = MatMul (d, w)  a = Add (m, b)  y = Identity (a) })",
        R"(g (float[N,2,3] x) => (y) <int64[1] axes = {1}> {
             t = Transpose <perm = [2,0,1]> (x)  r = ReduceSum (t, axes)  u = Transpose <perm = [1,2,0]> (r)
             y = Transpose (u) })",
        R"(g (float[N,2,3] x) => (y) <int64[1] one = {1}, int64[1] rest = {-1}> {
             s = Shape (x)  d = Gather (s, one)  c = Concat <axis = 0> (d, rest)  y = Reshape (x, c) })"};
    for (const char* pattern : patterns) {
        const std::string text =
            std::string(R"(<ir_version: 10, opset_import: ["" : 21, "my" : 1]>)") + pattern;
        seeds.add("onnxtxt", text);
        seeds.add(parse(text, "onnxtxt").value());
    }
}

void add_arrays(Seeds& seeds) {
    for (int number = 1; number <= TensorProto::COMPLEX128; ++number) {
        TensorProto tensor{.dims = {2, 3}, .data_type = number};
        if (number == TensorProto::STRING) {
            tensor.string_data = {"a", "", "\xC3\xA9", "bc", "\xF0\x9F\x98\x80", "d"};
        } else {
            tensor.raw_data = Bytes::copy(std::string(detail::raw_size(tensor.data_type, 6), '\1'));
        }
        std::string file = try_serialize_npy(tensor).value();
        seeds.add("npy", file);
        file.replace(file.find("False"), 5, "True ");
        std::replace(file.begin(), file.end(), '<', '>');
        seeds.add("npy", file);
    }
}

void add_weight_files(Seeds& seeds) {
    for (const auto& [type, dtype] : detail::safetensors::dtypes) {
        const std::uint64_t size = detail::raw_size(type, 4);
        const std::string header =
            detail::concat(R"({"__metadata__":{"k":"\ud83d\ude00\n"},"a":{"dtype":")", dtype,
                           R"(","shape":[2,2],)", R"("data_offsets":[1,)", size + 1, R"(],"x":[null,{}]},)",
                           R"("b":{"dtype":"U8","shape":[],"data_offsets":[0,1]}})");
        std::string length(8, '\0');
        detail::store_little(length.data(), std::uint64_t{header.size()});
        seeds.add("safetensors", length + header + std::string(size + 1, '\1'));
    }
    seeds.add("safetensors", std::string(R"({"metadata": {"total_size": 4}, "weight_map": {"a": "b"}})"));
    for (const int ir_version : {3, 8}) {
        support::FlatBuilder make;
        seeds.add("ort", make.ort_file(support::sample_ort_graph(make), ir_version));
    }
}

void add_references(Seeds& seeds) {
    for (const std::string location : {"sub/small", "./sub/../in", "out", "up/secret", "up/home/in",
                                       "../secret", "/secret", "loop", "sub", "empty"}) {
        seeds.add("external", location + ",,,1,4");
    }
    seeds.add("external",
              std::string("large,4096,24,1,2,3\nlarge,4096,24,7,3\nlarge, +8 ,,22,5\nempty,0,0,1,0"));
    seeds.add("external", std::string("large,9223372036854775807,4294967296,2,4294967296"));
}

}  // namespace
}  // namespace fuzz

int main(int argc, char** argv) {
    fuzz::require(argc > 1, "usage: seeds OUTPUT [FOLDER...]");
    fuzz::Seeds seeds(argv[1]);
    fuzz::add_tests(seeds, {argv + 2, argv + argc});
    fuzz::add_random(seeds);
    fuzz::add_patterns(seeds);
    fuzz::add_arrays(seeds);
    fuzz::add_weight_files(seeds);
    fuzz::add_references(seeds);
}
