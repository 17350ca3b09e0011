// The same, in a program that keeps libprotobuf for another message, and has begun to use the plain structs.
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/wrappers.pb.h>

#include <fstream>
#include <onnxio/compat/convert.hpp>

int main(int, char** argv) {
    std::ifstream file(argv[1], std::ios::binary);
    google::protobuf::io::IstreamInputStream stream(&file);
    google::protobuf::io::CodedInputStream coded(&stream);
    onnx::ModelProto model;
    google::protobuf::StringValue name;
    if (!model.ParseFromCodedStream(&coded) || !name.ParseFromString("\n\5float")) {
        return 1;
    }
    onnxio::ModelProto plain = onnxio::from_compat(model);
    plain.producer_name = name.value();
    std::ofstream output(argv[2], std::ios::binary);
    google::protobuf::io::OstreamOutputStream blocks(&output);
    return onnxio::to_compat(plain).SerializeToZeroCopyStream(&blocks) ? 0 : 1;
}
