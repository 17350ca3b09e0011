// One file with both libraries: a model goes from onnxio to libonnx, is checked and edited, and comes back.
#include <onnx/checker.h>
#include <onnx/onnx_pb.h>

#include <onnxio/graph.hpp>
#include <onnxio/onnxio.hpp>

int main(int, char** argv) {
    auto ours = onnxio::load_binary<onnxio::ModelProto>(argv[1]);
    const std::string bytes = onnxio::serialize(ours);

    onnx::ModelProto theirs;
    if (onnxio::has_errors(onnxio::check(ours)) || !theirs.ParseFromString(bytes)) {
        return 1;
    }
    onnx::checker::check_model(theirs);
    theirs.set_doc_string("edited");
    ours.doc_string = "edited";
    return onnxio::load_model_from_string(theirs.SerializeAsString()) == ours ? 0 : 1;
}
