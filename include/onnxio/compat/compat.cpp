// All the code behind the compatibility headers. It needs C++20, which their users do not.

#include "onnxio/compat/detail/binary_bodies.hpp"
#include "onnxio/compat/detail/coded_bodies.hpp"
#include "onnxio/compat/detail/message_bodies.hpp"
#include "onnxio/compat/detail/text_bodies.hpp"
