// The yardstick for compile times: load and save a model with libonnx.
#include <onnx/onnx_pb.h>

#include <fstream>

int main(int, char** argv) {
    onnx::ModelProto model;
    std::ifstream input(argv[1], std::ios::binary);
    std::ofstream output(argv[2], std::ios::binary);
    return model.ParseFromIstream(&input) && model.SerializeToOstream(&output) ? 0 : 1;
}
