#include "input_values.hpp"

#include <cmath>
#include <optional>
#include <set>

#include "onnxio/core/detail/numbers.hpp"
#include "onnxio/tensor/detail/number.hpp"
#include "onnxio/tensor/element_count.hpp"
#include "onnxio/tensor/type_text.hpp"
#include "options.hpp"

namespace onnxio::cli {
namespace {

using detail::concat;
using detail::Parsed;
using detail::quote;

[[noreturn]] void refuse(const ValueInfoProto& input, std::string_view cause) {
    fail(concat("--input-value: input ", quote(input.name), " is ", to_string(*input.type), ", ", cause));
}

std::vector<std::string_view> split_at_commas(std::string_view text) {
    std::vector<std::string_view> words;
    for (std::size_t comma = text.find(','); comma != std::string_view::npos; comma = text.find(',')) {
        words.push_back(text.substr(0, comma));
        text.remove_prefix(comma + 1);
    }
    words.push_back(text);
    return words;
}

std::vector<std::int64_t> dims_for(const ValueInfoProto& input, std::size_t count) {
    const Box<TensorShapeProto>& shape = input.type->tensor_type().shape;
    if (!shape.has_value()) {
        return std::vector<std::int64_t>(count == 1 ? 0 : 1, static_cast<std::int64_t>(count));
    }
    std::vector<std::int64_t> dims;
    std::optional<std::size_t> last_open;
    for (const TensorShapeProto::Dimension& dim : shape->dim) {
        const bool is_fixed = dim.has_dim_value() && dim.dim_value() >= 0;
        last_open = is_fixed ? last_open : dims.size();
        dims.push_back(is_fixed ? dim.dim_value() : 1);
    }
    // A few bytes of a model must not claim all memory.
    const std::uint64_t most = std::uint64_t{1}
                               << (input.type->tensor_type().elem_type == TensorProto::STRING ? 22U : 28U);
    const std::uint64_t fixed = try_element_count(dims).value_or(most + 1);
    if (fixed > most) {
        refuse(input, concat("which is more than ", most, " elements"));
    }
    if (count == 1 || count == fixed) {
        return dims;
    }
    if (!last_open || fixed == 0 || count % fixed != 0) {
        refuse(input, concat("which ", count, " values do not fill"));
    }
    dims[*last_open] = static_cast<std::int64_t>(count / fixed);
    return dims;
}

std::optional<detail::Number> parse_number(std::string_view word, const detail::ElementType& type) {
    if (type.kind == detail::ElementKind::boolean) {
        const std::string lower = detail::to_lower(word);
        const bool is_true = lower == "true" || lower == "1";
        const bool is_false = lower == "false" || lower == "0";
        return is_true || is_false ? std::optional(detail::to_number(is_true)) : std::nullopt;
    }
    if (std::uint64_t whole = 0; detail::parse_integer(word, whole) == Parsed::ok) {
        return detail::to_number(whole);
    }
    if (std::int64_t whole = 0; detail::parse_integer(word, whole) == Parsed::ok) {
        return detail::to_number(whole);
    }
    // Beyond 2^53 a double has rounded the digits, which an integer must keep.
    const bool takes_any =
        type.kind == detail::ElementKind::real || type.kind == detail::ElementKind::complex;
    double real = 0;
    if (detail::parse_float(word, real) != Parsed::ok || !(takes_any || std::fabs(real) < 0x1p53)) {
        return std::nullopt;
    }
    return detail::to_number(real);
}

std::string raw_data_for(const ValueInfoProto& input, const std::vector<std::string_view>& words,
                         std::size_t count) {
    const TensorProto::DataType element = input.type->tensor_type().elem_type;
    const detail::ElementType& type = detail::element_type(element);
    std::string raw(static_cast<std::size_t>(detail::raw_size(element, count)), '\0');
    std::optional<detail::Number> number;
    for (std::size_t i = 0; i < count; ++i) {
        if (i < words.size()) {
            number = parse_number(words[i], type);
        }
        if (!number || !detail::write_number(raw.data(), i, type, *number)) {
            refuse(input, concat("which cannot hold ", quote(words[i])));
        }
    }
    return raw;
}

}  // namespace

Parameter input_value_option() {
    return repeatable("--input-value", "NAME=V,...", "Give an input its elements, or one value for them all");
}

const ValueInfoProto& input_named(std::string_view name, const std::vector<ValueInfoProto>& inputs) {
    std::vector<std::string_view> names;
    for (const ValueInfoProto& input : inputs) {
        if (input.name == name) {
            return input;
        }
        names.push_back(input.name);
    }
    fail(concat("--input-value: the model has no input ", quote(name), "; its inputs are ",
                names.empty() ? "none" : detail::join(names, ", ")));
}

TensorProto parse_input_value(const ValueInfoProto& input, std::string_view text) {
    if (input.type->has_optional_type()) {
        return parse_input_value({.name = input.name, .type = input.type->optional_type().elem_type}, text);
    }
    const TensorProto::DataType element = input.type->tensor_type().elem_type;
    if (element != TensorProto::STRING && detail::element_type(element).bits == 0) {
        refuse(input, "not a tensor of a known element type");
    }
    const std::vector<std::string_view> words = split_at_commas(text);
    TensorProto tensor{.dims = dims_for(input, words.size()), .data_type = element, .name = input.name};
    const auto count = static_cast<std::size_t>(element_count(tensor.dims));
    if (element != TensorProto::STRING) {
        tensor.raw_data = Bytes::adopt(raw_data_for(input, words, count));
        return tensor;
    }
    for (std::size_t i = 0; i < count; ++i) {
        tensor.string_data.emplace_back(words[i % words.size()]);
    }
    return tensor;
}

std::vector<TensorProto> given_input_values(const Arguments& arguments,
                                            const std::vector<ValueInfoProto>& inputs) {
    std::vector<TensorProto> tensors;
    std::set<std::string> names;
    for (const Setting& setting : given_settings(arguments, input_value_option())) {
        if (!names.insert(setting.name).second) {
            fail(concat("--input-value: input ", quote(setting.name), " is given twice"));
        }
        tensors.push_back(parse_input_value(input_named(setting.name, inputs), setting.value));
    }
    return tensors;
}

}  // namespace onnxio::cli
