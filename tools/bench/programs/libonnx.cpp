// libonnx and libprotobuf, on all four formats. With arena=1 the model lives on an arena.
#include <google/protobuf/json/json.h>
#include <google/protobuf/text_format.h>
#include <onnx/checker.h>
#include <onnx/defs/parser.h>
#include <onnx/defs/printer.h>
#include <onnx/defs/schema.h>
#include <onnx/onnx_pb.h>
#include <onnx/shape_inference/implementation.h>

#include <fstream>
#include <memory>

#include "measure.hpp"

namespace {

namespace pb = google::protobuf;

class Model {
public:
    explicit Model(bool on_arena)
        : arena_(on_arena ? new pb::Arena : nullptr),
          proto_(pb::Arena::Create<onnx::ModelProto>(arena_.get())),
          owned_(on_arena ? nullptr : proto_) {}

    onnx::ModelProto& proto() const { return *proto_; }

private:
    std::unique_ptr<pb::Arena> arena_;
    onnx::ModelProto* proto_;
    std::unique_ptr<onnx::ModelProto> owned_;
};

bool parse(std::string_view bytes, const std::string& format, onnx::ModelProto& model) {
    if (format == "json") {
        return pb::json::JsonStringToMessage(bytes, &model).ok();
    }
    if (format == "textproto") {
        return pb::TextFormat::ParseFromString(bytes, &model);
    }
    if (format == "onnxtxt") {
        // This parser wants a terminating zero, which a mapped file lacks.
        return onnx::OnnxParser::Parse(model, std::string(bytes).c_str()).IsOK();
    }
    return model.ParseFromString(bytes);
}

std::string print(const onnx::ModelProto& model, const std::string& format) {
    std::string text;
    if (format == "json") {
        // The settings of Python's onnx, so that both sides write the same text.
        pb::json::PrintOptions options;
        options.add_whitespace = true;
        options.preserve_proto_field_names = true;
        bench::require(pb::json::MessageToJsonString(model, &text, options).ok(), "the model to print");
    } else if (format == "textproto") {
        bench::require(pb::TextFormat::PrintToString(model, &text), "the model to print");
    } else {
        text = onnx::ProtoToString(model);
    }
    return text;
}

bool save(const onnx::ModelProto& model, const std::string& path, bool sync) {
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0644);
    const bool saved =
        model.SerializeToFileDescriptor(file) && (!sync || fsync(file) == 0) && close(file) == 0;
    bench::require(saved, "the model to be saved");
    return saved;
}

bool knows(const std::string& op_type) {
    bench::require(onnx::OpSchemaRegistry::Schema(op_type, 21) != nullptr, "a known operator");
    return true;
}

}  // namespace

int main(int argc, char** argv) {
    const bench::Arguments args(argc, argv);
    const std::string format = args.text("format");
    const bool on_arena = args.number("arena") != 0;
    const auto read = [&](const std::string& path, const std::string& from) {
        Model model(on_arena);
        bench::require(parse(bench::Input(path).bytes(), from, model.proto()), "a valid model");
        return model;
    };
    const auto decode = [&](const std::string& path) { return read(path, "protobuf"); };
    const auto encode = [](const Model& model) { return model.proto().SerializeAsString(); };

    // libprotobuf builds its descriptors on first use. That is start-up, so it is kept out of the time.
    bench::require(onnx::ModelProto::descriptor() != nullptr, "descriptors");

    if (args.operation == "read") {
        bench::measure([&] { return read(args.file, format); });
    } else if (args.operation == "stream") {
        bench::measure([&] {
            Model model(on_arena);
            std::ifstream file(args.file, std::ios::binary);
            bench::require(model.proto().ParseFromIstream(&file), "a valid model");
            return model;
        });
    } else if (args.operation == "write") {
        const Model model = decode(args.file);
        bench::measure([&] { return print(model.proto(), format); });
    } else if (args.operation == "lookup") {
        bench::measure([&] { return knows(args.file); });
    } else if (args.operation == "check") {
        const Model model = decode(args.file);
        knows("Conv");  // so that the time leaves out registering the schemas
        bench::measure([&] {
            onnx::checker::check_model(model.proto(), /*full_check=*/true);
            return true;
        });
    } else if (args.operation == "sum") {
        bench::measure([&] {
            const Model model = decode(args.file);
            std::uint64_t sum = 0;
            for (const onnx::TensorProto& tensor : model.proto().graph().initializer()) {
                sum += bench::sum_of(tensor.raw_data());
            }
            return sum;
        });
    } else if (args.operation == "parse-folder") {
        bench::measure_each(bench::contents_under(args.file), [](const std::string& bytes) {
            bench::require(onnx::ModelProto().ParseFromString(bytes), "a valid model");
        });
    } else if (args.operation == "infer_shapes") {
        const Model model = decode(args.file);
        // The schemas, too, are registered on first use.
        bench::require(onnx::OpSchemaRegistry::Schema("Add") != nullptr, "schemas");
        bench::measure([&] {
            onnx::shape_inference::InferShapes(model.proto());
            const onnx::GraphProto& graph = model.proto().graph();
            bench::require(graph.value_info_size() + 1 == graph.node_size(), "every value's type");
            return true;
        });
    } else if (args.operation == "save") {
        const Model model = decode(args.file);
        bench::measure([&] { return save(model.proto(), args.text("to"), args.number("sync") != 0); });
    } else if (args.operation.ends_with("-warm")) {
        const auto parse_bytes = [&](const std::string& bytes) {
            Model model(on_arena);
            bench::require(model.proto().ParseFromString(bytes), "a valid model");
            return model;
        };
        bench::measure_warm(args, parse_bytes, encode);
    } else {
        bench::measure_codec(args, decode, encode);
    }
}
