#include "onnxio/schema.hpp"
#include "support/table_dump.hpp"

int main() {
    support::dump_tables<onnxio::ModelProto>();
    support::dump_tables<onnxio::SequenceProto>();
    support::dump_enum<onnxio::Version>();
    support::dump_enum<onnxio::OperatorStatus>();
}
