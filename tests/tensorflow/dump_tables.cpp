#include "onnxio/tensorflow/schema/graph.hpp"
#include "support/table_dump.hpp"

int main() {
    support::dump_tables<onnxio::tf::GraphDef>();
}
