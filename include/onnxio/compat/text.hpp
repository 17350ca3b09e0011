#pragma once

#include <string>
#include <utility>

#include "onnxio/compat/message.hpp"
#include "onnxio/compat/streams.hpp"

// Stand-ins for protobuf's text format and its JSON utilities.
namespace onnxio {
namespace compat {

/// As in protobuf, the cause of a failure goes to the standard error stream.
class TextFormat {
public:
    static bool Print(const Message& message, ZeroCopyOutputStream* output);
    static bool PrintToString(const Message& message, std::string* output);
    static bool Parse(ZeroCopyInputStream* input, Message* message);
    static bool ParseFromString(detail::Text text, Message* message);
    static bool Merge(ZeroCopyInputStream* input, Message* message);
    static bool MergeFromString(detail::Text text, Message* message);
};

/// Success, or the place and the cause of a failure.
class JsonStatus {
public:
    JsonStatus() = default;
    explicit JsonStatus(std::string failure) : failure_(std::move(failure)) {}

    bool ok() const noexcept { return failure_.empty(); }
    const std::string& message() const noexcept { return failure_; }
    std::string ToString() const { return ok() ? "OK" : failure_; }
    void IgnoreError() const noexcept {}

private:
    std::string failure_;
};

struct JsonPrintOptions {
    bool add_whitespace = false;
    bool preserve_proto_field_names = false;  ///< "op_type" in place of "opType".
    bool always_print_primitive_fields =
        false;  ///< Empty lists, and absent numbers and strings outside oneofs.
    bool always_print_fields_with_no_presence = false;  ///< Empty lists.
};

struct JsonParseOptions {
    bool ignore_unknown_fields = false;  ///< And unknown names of enum values.
};

/// Appends to `output`.
JsonStatus MessageToJsonString(const Message& message, std::string* output,
                               const JsonPrintOptions& options = JsonPrintOptions());
JsonStatus JsonStringToMessage(detail::Text text, Message* message,
                               const JsonParseOptions& options = JsonParseOptions());

}  // namespace compat
}  // namespace onnxio
