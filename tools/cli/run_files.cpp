#include "run_files.hpp"

#include <iostream>

#include "onnxio/codec/detail/npy/header.hpp"
#include "onnxio/io/detail/reading.hpp"
#include "onnxio/npy.hpp"
#include "onnxio/onnxio.hpp"
#include "onnxio/runtime/detail/fetches.hpp"
#include "options.hpp"
#include "platform.hpp"

namespace onnxio::cli {
namespace {

using detail::concat;
using detail::quote;
using runtime::Value;

/// A tensor also decodes as an empty container, with its own fields left over as unknown ones.
template <Message Container>
Value read_container(const detail::Source& source, const LoadOptions& options) {
    Result<Container> container = try_load<Container>(source, options);
    if (!container || !container->unknown_fields.empty()) {
        Result<TensorProto> tensor = try_load<TensorProto>(source, options);
        if (tensor && try_check_payload(*tensor)) {
            return *std::move(tensor);
        }
    }
    return std::move(container).value();
}

/// Protobuf does not say what a file holds, so the input's type has to.
Value read_typed(const detail::Source& source, const LoadOptions& options, const TypeProto& type) {
    if (type.has_sequence_type()) {
        return read_container<SequenceProto>(source, options);
    }
    if (type.has_map_type()) {
        return read_container<MapProto>(source, options);
    }
    if (type.has_optional_type()) {
        return read_container<OptionalProto>(source, options);
    }
    return load_tensor(source, options);
}

Value read_value(const std::string& file, const LoadOptions& options, const TypeProto& type) {
    if (file == "-") {
        const Bytes bytes = detail::read_stream(std::cin, nullptr).value();
        return bytes.view().starts_with(detail::npy::magic) ? load_npy(bytes, options)
                                                            : read_typed(bytes, options, type);
    }
    const std::filesystem::path path = to_path(file);
    return detail::to_lower(file).ends_with(".npy") ? load_npy(path, options)
                                                    : read_typed(path, options, type);
}

/// Reads NAME=FILE, where both may hold more equals signs. A name that is not among `inputs` may still be
/// that of an initializer, which the session will tell.
Value read_input(const std::string& text, const LoadOptions& options,
                 const std::vector<ValueInfoProto>& inputs) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos || equals == 0) {
        fail(concat("--input takes NAME=FILE, not ", quote(text), "; the model's inputs are ",
                    inputs.empty() ? "none" : detail::join(detail::ort::names_of(inputs), ", ")));
    }
    ValueInfoProto chosen{.name = text.substr(0, equals)};
    for (const ValueInfoProto& input : inputs) {
        if (text.starts_with(input.name + '=') && input.name.size() >= chosen.name.size()) {
            chosen = input;
        }
    }
    Value value = read_value(text.substr(chosen.name.size() + 1), options, *chosen.type);
    runtime::set_name(value, chosen.name);
    return value;
}

}  // namespace

std::vector<Value> read_inputs(const Arguments& arguments, const std::vector<ValueInfoProto>& inputs) {
    const LoadOptions options{.limits = given_limits(arguments), .log = arguments.log};
    std::vector<Value> values;
    for (const std::string& text : arguments.values("--input")) {
        values.push_back(read_input(text, options, inputs));
    }
    return values;
}

}  // namespace onnxio::cli
