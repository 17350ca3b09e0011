#pragma once

#include "onnxio/compat/message.hpp"

// Copying between a class and its twin, the struct of the same message.
namespace onnxio::compat::detail {

/// What a struct does with the `raw_data` of a class.
enum class RawData {
    copy,
    borrow,  ///< The struct must die first.
    take,    ///< The class is not really const, and loses them.
};

/// `twin` is empty.
void fill_struct(void* twin, const Message& message, RawData raw_data);
void merge_struct(Message& message, const void* twin);

}  // namespace onnxio::compat::detail
