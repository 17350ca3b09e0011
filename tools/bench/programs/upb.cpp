// upb, on tables that protoc generates from the ONNX schema. With alias=1 its strings point into the input.
#include <onnx/onnx-ml.upb_minitable.h>
#include <upb/wire/decode.h>
#include <upb/wire/encode.h>

#include <memory>

#include "measure.hpp"

namespace {

using Arena = std::unique_ptr<upb_Arena, void (*)(upb_Arena*)>;
const upb_MiniTable* const table = &onnx__ModelProto_msg_init;

struct Model {
    std::unique_ptr<bench::Input> input;
    Arena arena{upb_Arena_New(), upb_Arena_Free};
    upb_Message* message = upb_Message_New(table, arena.get());
};

// The bytes stay in the arena: upb is not charged for a copy into a string.
struct Encoded {
    Arena arena{upb_Arena_New(), upb_Arena_Free};
    char* data = nullptr;
    std::size_t length = 0;

    std::size_t size() const { return length; }
};

Model parse(std::string_view bytes, bool alias) {
    Model model;
    const int options = alias ? kUpb_DecodeOption_AliasString : 0;
    const auto status =
        upb_Decode(bytes.data(), bytes.size(), model.message, table, nullptr, options, model.arena.get());
    bench::require(status == kUpb_DecodeStatus_Ok, "a valid model");
    return model;
}

Model decode(const std::string& path, bool alias) {
    auto input = std::make_unique<bench::Input>(path);
    Model model = parse(input->bytes(), alias);
    model.input = std::move(input);
    return model;
}

Encoded encode(const Model& model) {
    Encoded out;
    const auto status = upb_Encode(model.message, table, 0, out.arena.get(), &out.data, &out.length);
    bench::require(status == kUpb_EncodeStatus_Ok, "the model to encode");
    return out;
}

}  // namespace

int main(int argc, char** argv) {
    const bench::Arguments args(argc, argv);
    const bool alias = args.number("alias") != 0;
    if (args.operation.ends_with("-warm")) {
        bench::measure_warm(args, [&](const std::string& bytes) { return parse(bytes, alias); }, encode);
    } else {
        bench::measure_codec(args, [&](const std::string& path) { return decode(path, alias); }, encode);
    }
}
