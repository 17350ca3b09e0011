// Load a model, check it, infer its shapes, simplify it and save it.
#include <onnxio/graph.hpp>
#include <onnxio/onnxio.hpp>

int main(int, char** argv) {
    onnxio::ModelProto model = onnxio::load_model(argv[1]);
    if (onnxio::has_errors(onnxio::check(model)) || onnxio::has_errors(onnxio::infer_shapes(model))) {
        return 1;
    }
    onnxio::simplify(model);
    onnxio::save_model(model, argv[2]);
}
