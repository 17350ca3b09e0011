#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "command.hpp"
#include "onnxio/runtime/detail/inputs.hpp"
#include "onnxio/tensor/make_tensor.hpp"

namespace onnxio::cli {

/// Makes up one input. It depends on the seed and the input alone, and is the same on every platform.
class Inventor {
public:
    Inventor(const String& name, std::uint64_t seed) : name_(name) {
        std::vector<std::uint32_t> words{static_cast<std::uint32_t>(seed),
                                         static_cast<std::uint32_t>(seed >> 32U)};
        for (const char letter : name) {
            words.push_back(static_cast<unsigned char>(letter));
        }
        std::seed_seq sequence(words.begin(), words.end());
        random_.seed(sequence);
    }

    /// An optional gets what it would hold, and a sequence or a map one element.
    runtime::Value value(const TypeProto& declared) {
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
        fail(detail::concat("cannot make up input ", detail::quote(name_), ": ", reason,
                            "; give it with --input"));
    }

    TensorProto tensor(const TypeProto& type) {
        if (!type.tensor_type().shape.has_value()) {
            give_up(detail::concat(to_string(type), " is not a plain tensor of known rank"));
        }
        std::vector<std::int64_t> dims;
        for (const TensorShapeProto::Dimension& dim : type.tensor_type().shape->dim) {
            const bool is_fixed = dim.has_dim_value() && dim.dim_value() >= 0;
            dims.push_back(is_fixed ? dim.dim_value() : 1);
        }
        return tensor(type.tensor_type().elem_type, dims);
    }

    TensorProto tensor(TensorProto::DataType type, const std::vector<std::int64_t>& dims) {
        // A few bytes of a model must not claim all memory.
        const std::uint64_t most = std::uint64_t{1} << (type == TensorProto::STRING ? 22U : 28U);
        const std::uint64_t wanted = try_element_count(dims).value_or(most + 1);
        if (wanted > most) {
            give_up(detail::concat(detail::dims_text(dims), " is more than ", most, " elements"));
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
    std::mt19937 random_;
};

}  // namespace onnxio::cli
