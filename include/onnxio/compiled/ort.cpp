#include "onnxio/io/detail/ort.hpp"
#include "onnxio/binary.hpp"  // which says that its codecs are compiled elsewhere
