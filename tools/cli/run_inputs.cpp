#include "run_inputs.hpp"

#include <algorithm>
#include <iostream>
#include <random>
#include <set>

#include "onnxio/codec/detail/npy/header.hpp"
#include "onnxio/graph.hpp"
#include "onnxio/graph/detail/symbols.hpp"
#include "onnxio/npy.hpp"
#include "onnxio/onnxio.hpp"
#include "onnxio/runtime/detail/inputs.hpp"
#include "options.hpp"
#include "platform.hpp"

namespace onnxio::cli {
namespace {

using detail::concat;
using detail::quote;
using runtime::Value;
using Sizes = std::map<std::string, std::int64_t>;

/// A tensor also decodes as an empty container, with its own fields left over as unknown ones.
template <Message Container>
Value read_container(const detail::Source& source) {
    Result<Container> container = try_load<Container>(source);
    if (!container || !container->unknown_fields.empty()) {
        Result<TensorProto> tensor = try_load<TensorProto>(source);
        if (tensor && try_check_payload(*tensor)) {
            return *std::move(tensor);
        }
    }
    return std::move(container).value();
}

/// Protobuf does not say what a file holds, so the input's type has to.
Value read_typed(const detail::Source& source, const TypeProto& type) {
    if (type.has_sequence_type()) {
        return read_container<SequenceProto>(source);
    }
    if (type.has_map_type()) {
        return read_container<MapProto>(source);
    }
    if (type.has_optional_type()) {
        return read_container<OptionalProto>(source);
    }
    return load_tensor(source);
}

Value read_value(const std::string& file, const TypeProto& type) {
    if (file == "-") {
        const Bytes bytes = detail::read_stream(std::cin, nullptr).value();
        return bytes.view().starts_with(detail::npy::magic) ? load_npy(bytes) : read_typed(bytes, type);
    }
    const std::filesystem::path path = to_path(file);
    return detail::to_lower(file).ends_with(".npy") ? load_npy(path) : read_typed(path, type);
}

/// Reads NAME=FILE, where both may hold more equals signs. A name that is not among `inputs` may still be
/// that of an initializer, which the session will tell.
Value read_input(const std::string& text, const std::vector<ValueInfoProto>& inputs) {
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
    Value value = read_value(text.substr(chosen.name.size() + 1), *chosen.type);
    runtime::set_name(value, chosen.name);
    return value;
}

void refuse_unknown_dims(const Sizes& sizes, const std::vector<ValueInfoProto>& inputs) {
    std::set<std::string_view> symbols;
    for (const ValueInfoProto& input : inputs) {
        detail::walk<TensorShapeProto::Dimension>(input, [&](const auto& dim, const auto& /*path*/) {
            if (!dim.dim_param().empty()) {
                symbols.insert(dim.dim_param());
            }
        });
    }
    for (const auto& [name, size] : sizes) {
        if (!symbols.contains(name)) {
            fail(concat("--dim: no input has a dimension ", quote(name), "; the symbolic ones are ",
                        symbols.empty() ? "none" : detail::join(symbols, ", ")));
        }
    }
}

/// Adds the sizes that a given tensor shows for the symbols of its input.
void learn_sizes(const TensorProto& tensor, const TypeProto& type, const Sizes& stated, Sizes& sizes) {
    const auto& dims = type.tensor_type().shape->dim;
    for (std::size_t axis = 0; dims.size() == tensor.dims.size() && axis < dims.size(); ++axis) {
        if (!detail::is_symbol(dims[axis])) {
            continue;
        }
        const std::string symbol = dims[axis].dim_param();
        if (stated.contains(symbol) && stated.at(symbol) != tensor.dims[axis]) {
            fail(concat("--dim makes ", quote(symbol), ' ', stated.at(symbol), ", but input ",
                        quote(tensor.name), " makes it ", tensor.dims[axis]));
        }
        sizes.emplace(symbol, tensor.dims[axis]);
    }
}

/// Makes up one input. It depends on the seed and the input alone, and is the same on every platform.
class Inventor {
public:
    Inventor(const String& name, std::uint64_t seed, const Sizes& sizes) : name_(name), sizes_(sizes) {
        std::vector<std::uint32_t> words{static_cast<std::uint32_t>(seed),
                                         static_cast<std::uint32_t>(seed >> 32U)};
        for (const char letter : name) {
            words.push_back(static_cast<unsigned char>(letter));
        }
        std::seed_seq sequence(words.begin(), words.end());
        random_.seed(sequence);
    }

    /// An optional gets what it would hold, and a sequence or a map one element.
    Value value(const TypeProto& declared) {
        const TypeProto& type = detail::ort::held_type(declared);
        if (type.has_sequence_type()) {
            return SequenceProto{.name = name_, .tensor_values = {tensor(*type.sequence_type().elem_type)}};
        }
        if (!type.has_map_type()) {
            return tensor(type);
        }
        MapProto map{.name = name_, .key_type = type.map_type().key_type};
        if (map.key_type == TensorProto::STRING) {
            map.string_keys = {word()};
        } else {
            map.keys = {0};
        }
        map.values.edit().tensor_values = {tensor(type.map_type().value_type->tensor_type().elem_type, {})};
        return map;
    }

private:
    [[noreturn]] void give_up(std::string_view reason) const {
        fail(concat("cannot make up input ", quote(name_), ": ", reason, "; give it with --input"));
    }

    TensorProto tensor(const TypeProto& type) {
        if (!type.tensor_type().shape.has_value()) {
            give_up(concat(to_string(type), " is not a plain tensor of known rank"));
        }
        std::vector<std::int64_t> dims;
        for (const TensorShapeProto::Dimension& dim : type.tensor_type().shape->dim) {
            const auto named = sizes_.find(dim.dim_param());
            const bool is_fixed = dim.has_dim_value() && dim.dim_value() >= 0;
            dims.push_back(is_fixed ? dim.dim_value() : named != sizes_.end() ? named->second : 1);
        }
        return tensor(type.tensor_type().elem_type, dims);
    }

    TensorProto tensor(TensorProto::DataType type, const std::vector<std::int64_t>& dims) {
        // A few bytes of a model must not claim all memory.
        const std::uint64_t most = std::uint64_t{1} << (type == TensorProto::STRING ? 22U : 28U);
        const std::uint64_t wanted = try_element_count(dims).value_or(most + 1);
        if (wanted > most) {
            give_up(concat(detail::dims_text(dims), " is more than ", most, " elements"));
        }
        const auto count = static_cast<std::size_t>(wanted);
        if (type == TensorProto::STRING) {
            std::vector<String> words(count);
            std::generate(words.begin(), words.end(), [&] { return word(); });
            return make_tensor(name_, dims, words);
        }
        // Integers are 0 or 1, which most models accept as indices, masks and tokens.
        const bool is_real = detail::element_type(type).kind == detail::ElementKind::real;
        std::vector<float> numbers(count);
        for (float& number : numbers) {
            number =
                is_real ? static_cast<float>(random_() >> 8U) * 0x1p-24F : static_cast<float>(random_() & 1U);
        }
        return make_tensor(name_, type, dims, numbers);
    }

    std::string word() {
        std::string letters(4, 'a');
        for (char& letter : letters) {
            letter = static_cast<char>('a' + random_() % 26);
        }
        return letters;
    }

    String name_;
    const Sizes& sizes_;
    std::mt19937 random_;
};

}  // namespace

std::vector<Value> gather_inputs(const Arguments& arguments, const std::vector<ValueInfoProto>& inputs) {
    const Sizes stated = given_dims(arguments);
    refuse_unknown_dims(stated, inputs);
    const std::int64_t seed = arguments.has("--seed") ? parse_count("--seed", arguments.value("--seed")) : 0;

    std::vector<Value> values;
    for (const std::string& text : arguments.values("--input")) {
        values.push_back(read_input(text, inputs));
    }
    Sizes sizes = stated;
    std::vector<const ValueInfoProto*> missing;
    for (const ValueInfoProto& input : inputs) {
        const auto is_for_input = [&](const Value& value) { return runtime::name_of(value) == input.name; };
        const auto given = std::find_if(values.begin(), values.end(), is_for_input);
        if (given == values.end()) {
            missing.push_back(&input);
        } else if (const auto* tensor = std::get_if<TensorProto>(&*given)) {
            learn_sizes(*tensor, *input.type, stated, sizes);
        }
    }
    for (const ValueInfoProto* input : missing) {
        values.push_back(Inventor(input->name, static_cast<std::uint64_t>(seed), sizes).value(*input->type));
        arguments.log.info(concat("input ", quote(input->name), " is a random ",
                                  to_string(detail::ort::shown_type(values.back()))));
    }
    return values;
}

}  // namespace onnxio::cli
