// Reads the tensor in a file as complex128, and writes that as a tensor of the type with the given code.
#include <complex>
#include <fstream>

#include "onnxio/codec/detail/protobuf/reader.hpp"
#include "onnxio/codec/detail/protobuf/writer.hpp"
#include "onnxio/tensor/access.hpp"
#include "onnxio/tensor/make_tensor.hpp"

int main(int argc, char** argv) {
    using namespace onnxio;
    if (argc != 4) {
        return 2;
    }
    const TensorProto tensor = detail::read_protobuf<TensorProto>(Bytes::map(argv[1])).value();
    const auto type = static_cast<TensorProto::DataType>(std::stoi(argv[2]));
    const auto values = to_vector<std::complex<double>>(tensor);
    std::ofstream(argv[3], std::ios::binary)
        << detail::protobuf_string(make_tensor("", type, tensor.dims, values));
}
