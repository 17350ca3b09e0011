#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <unordered_set>
#include <utility>
#include <vector>

#include "onnxio/graph/detail/unique_names.hpp"
#include "onnxio/graph/lookup.hpp"
#include "onnxio/io/detail/data_origin.hpp"
#include "onnxio/io/external_reference.hpp"
#include "onnxio/runtime/detail/feed.hpp"

// ONNX Runtime parses no more than 2 GiB, so large weights have to reach it beside the model:
// from their data files where it can read those, and else from memory.
namespace onnxio::detail::ort {

/// Smaller tensors stay in the model, because ONNX Runtime's shape inference can read no others.
inline constexpr std::uint64_t smallest_separate_weight = std::uint64_t{16} << 10U;

inline bool can_be_separate(const TensorProto& tensor) {
    const Result<Payload> payload = checked_payload(tensor);
    return payload && runtime_type(payload->type) &&
           raw_size(payload->type, payload->elements) >= smallest_separate_weight;
}

/// A tensor that has only a reference in place of its values.
inline TensorProto stand_in(const TensorProto& tensor, const std::string& location, std::uint64_t offset) {
    const std::uint64_t length = raw_size(tensor.data_type, element_count(tensor.dims));
    return {
        .dims = tensor.dims,
        .data_type = tensor.data_type,
        .name = tensor.name,
        .external_data = {{"location", location}, {"offset", concat(offset)}, {"length", concat(length)}},
        .data_location = TensorProto::EXTERNAL,
    };
}

/// Drops the values of the initializers that were just loaded, and so checked, from data files in `folder`,
/// so that ONNX Runtime maps them by itself. It refuses links such as those of the Hugging Face cache, so
/// the files go by their real paths. Returns the nearest folder that holds them all, or an empty path.
inline std::filesystem::path leave_on_disk(GraphProto& root, const std::filesystem::path& folder) {
    std::vector<std::pair<TensorProto*, std::filesystem::path>> stored;
    std::filesystem::path home;
    for_each_graph(root, [&](GraphProto& graph) {
        for (TensorProto& tensor : graph.initializer) {
            if (!is_external(tensor) || !can_be_separate(tensor)) {
                continue;
            }
            const std::filesystem::path location = native::from_utf8(external_reference(tensor).location);
            std::error_code error;
            const std::filesystem::path file = native::real_path(folder / location.lexically_normal(), error);
            if (error) {
                continue;
            }
            if (home.empty()) {
                home = file.parent_path();
            }
            while (!is_within(file, home) && home.has_relative_path()) {
                home = home.parent_path();
            }
            if (is_within(file, home)) {  // Else it is on another drive.
                stored.emplace_back(&tensor, file);
            }
        }
    });
    for (const auto& [tensor, file] : stored) {
        std::string location = native::to_utf8(file).substr(native::to_utf8(home).size());
        location.erase(0, home.has_filename() ? 1 : 0);  // the separator, which a root includes
        *tensor = stand_in(*tensor, location, external_reference(*tensor).offset);
    }
    return home;
}

/// Makes each external tensor that has its values a plain one.
inline void forget_references(ModelProto& model) {
    for_each_tensor(model, [](TensorProto& tensor) {
        if (tensor.raw_data.has_value() || has_typed_values(tensor)) {
            tensor.data_location.reset();
            tensor.external_data.clear();
        }
    });
}

/// Moves large constants and the large initializers of subgraphs to the main graph, whose initializers
/// alone can be given from memory. An `Identity` node takes the place of each.
inline void hoist_weights(GraphProto& root) {
    UniqueNames names;
    names.take_values(root);
    std::vector<TensorProto> hoisted;
    const auto hoist = [&](TensorProto tensor, const String& output) {
        tensor.name = names.make(output);
        hoisted.push_back(std::move(tensor));
        return NodeProto{.input = {hoisted.back().name}, .output = {output}, .op_type = "Identity"};
    };
    for_each_graph(root, [&](GraphProto& graph) {
        for (NodeProto& node : graph.node) {
            const bool is_constant =
                is_op(node, "Constant") && node.output.size() == 1 && node.attribute.size() == 1;
            if (is_constant && can_be_separate(*node.attribute[0].t)) {
                node = hoist(std::move(node.attribute[0].t.edit()), node.output[0]);
            }
        }
        if (&graph == &root) {
            return;
        }
        std::vector<NodeProto> identities;
        for (TensorProto& tensor : std::exchange(graph.initializer, {})) {
            if (can_be_separate(tensor)) {
                const String name = tensor.name;
                std::erase_if(graph.input, [&](const ValueInfoProto& input) { return input.name == name; });
                identities.push_back(hoist(std::move(tensor), name));
            } else {
                graph.initializer.push_back(std::move(tensor));
            }
        }
        graph.node.insert(graph.node.begin(), identities.begin(), identities.end());
    });
    for (TensorProto& tensor : hoisted) {
        root.initializer.push_back(std::move(tensor));
    }
}

/// Takes the large initializers out of the main graph, and leaves stand-ins.
inline std::vector<TensorProto> take_weights(GraphProto& graph) {
    std::unordered_set<String> used;
    for (const NodeProto& node : graph.node) {
        for_each_read(node, [&](const String& name) { used.insert(name); });
    }
    for (const ValueInfoProto& output : graph.output) {
        used.insert(output.name);
    }
    std::vector<TensorProto> taken;
    for (TensorProto& tensor : std::exchange(graph.initializer, {})) {
        if (!can_be_separate(tensor)) {
            graph.initializer.push_back(std::move(tensor));
        } else if (used.contains(tensor.name)) {
            graph.initializer.push_back(stand_in(tensor, "in-memory", 0));
            taken.push_back(std::move(tensor));
        } else {
            // ONNX Runtime would drop the stand-in, and then refuse its values.
            std::erase_if(graph.input,
                          [&](const ValueInfoProto& input) { return input.name == tensor.name; });
        }
    }
    return taken;
}

/// Gives the values for the stand-ins. They must live until the session is made, which copies them.
inline Result<void> add_weights(OrtSessionOptions* options, const std::vector<TensorProto>& weights) {
    for (const TensorProto& tensor : weights) {
        const ONNXTensorElementDataType type = *runtime_type(tensor.data_type);
        const std::string_view bytes = native_bytes(checked_payload(tensor).value());
        const Result<ValueHandle> value =
            bytes.empty() ? owning_tensor(tensor, type) : borrowing_tensor(bytes, tensor.dims, type);
        if (!value) {
            return value.error();
        }
        const char* const name = tensor.name.c_str();
        const OrtValue* const pointer = value->get();
        if (Result<void> added = result_of(api().AddExternalInitializers(options, &name, &pointer, 1));
            !added) {
            return added;
        }
    }
    return {};
}

}  // namespace onnxio::detail::ort
