// A stranger's program on the compiled library: it runs the passes on a model, signs it and saves it.
#ifdef SINGLE_HEADER
#include SINGLE_HEADER
#else
#include <onnxio/graph.hpp>
#include <onnxio/onnxio.hpp>
#endif

int main(int, char** argv) {
#ifndef ONNXIO_COMPILED
    return 1;  // the target must define it
#endif
    onnxio::ModelProto model = onnxio::load_model(argv[1]);
    onnxio::ModelProto copy = onnxio::load_model_from_string(onnxio::serialize(model, {.format = "onnxtxt"}),
                                                             {.format = "onnxtxt"});
    if (!onnxio::diff(model, copy).empty() || onnxio::has_errors(onnxio::check(copy)) ||
        onnxio::has_errors(onnxio::infer_shapes(copy)) || onnxio::simplify(copy).nodes_after != 1) {
        return 1;
    }
    model.producer_name = "consumer of onnxio " ONNXIO_VERSION;
    onnxio::save_model(model, argv[2]);
}
