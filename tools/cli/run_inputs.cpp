#include "run_inputs.hpp"

#include <algorithm>
#include <set>

#include "fixing.hpp"
#include "input_values.hpp"
#include "onnxio/graph/detail/symbols.hpp"
#include "onnxio/graph/dimensions.hpp"
#include "onnxio/runtime/detail/inputs.hpp"
#include "options.hpp"
#include "run_files.hpp"
#include "run_inventor.hpp"
#include "run_sizes.hpp"

namespace onnxio::cli {
namespace {

using detail::concat;
using detail::quote;
using runtime::Value;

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

/// What the options say of the inputs, from which a whole set is made for any choice of the open sizes.
class InputPlan {
public:
    InputPlan(const Arguments& arguments, const std::vector<ValueInfoProto>& inputs)
        : seed_(arguments.has("--seed") ? parse_count("--seed", arguments.value("--seed")) : 0) {
        const Sizes stated = given_dims(arguments);
        refuse_unknown_dims(stated, inputs);
        given_ = read_inputs(arguments, inputs);
        Sizes learned;
        for (const ValueInfoProto& input : inputs) {
            if (const auto* tensor = std::get_if<TensorProto>(find_given(input.name))) {
                learn_sizes(*tensor, *input.type, stated, learned);
            }
        }
        interface_.graph.edit().input = inputs;
        fix_shapes(arguments, interface_);
        refuse_other_shapes();
        interface_.graph.edit().input = with_sizes(declared(), learned);
        for (const Setting& setting : given_settings(arguments, input_value_option())) {
            add_typed_value(setting);
        }
        name_open_sizes();
    }

    /// The inputs with all that is known of their sizes, and a name for each of the rest.
    const std::vector<ValueInfoProto>& declared() const { return interface_.graph->input; }

    bool has_open_sizes() const { return has_open_sizes_; }

    bool is_random(const String& name) const { return find_given(name) == nullptr && !fills_.contains(name); }

    /// An open size that `sizes` lack is 1.
    std::vector<Value> values(const Sizes& sizes) const {
        std::vector<Value> all = given_;
        for (const ValueInfoProto& input : with_sizes(declared(), sizes)) {
            if (is_random(input.name)) {
                all.push_back(Inventor(input.name, static_cast<std::uint64_t>(seed_)).value(*input.type));
            } else if (const auto fill = fills_.find(input.name); fill != fills_.end()) {
                all.emplace_back(parse_input_value(input, fill->second));
            }
        }
        return all;
    }

private:
    const Value* find_given(const String& name) const {
        const auto found = std::find_if(given_.begin(), given_.end(),
                                        [&](const Value& value) { return runtime::name_of(value) == name; });
        return found != given_.end() ? &*found : nullptr;
    }

    /// The session would take any size that the model leaves open, whatever the options say of it.
    void refuse_other_shapes() const {
        for (const ValueInfoProto& input : declared()) {
            const auto* tensor = std::get_if<TensorProto>(find_given(input.name));
            if (tensor != nullptr && input.type->has_tensor_type() &&
                !detail::ort::fits(*tensor, *input.type)) {
                fail(concat("input ", quote(input.name), " must be ", to_string(*input.type), ", not ",
                            to_string(type_of(*tensor))));
            }
        }
    }

    /// One value fills a tensor of whatever size is chosen, and several settle the size.
    void add_typed_value(const Setting& setting) {
        const ValueInfoProto input = input_named(setting.name, declared());
        if (!is_random(input.name)) {
            fail(concat("input ", quote(input.name), " is given twice"));
        }
        if (setting.value.find(',') == std::string::npos) {
            fills_.emplace(setting.name, setting.value);
            return;
        }
        TensorProto tensor = parse_input_value(input, setting.value);
        if (input.type->has_tensor_type()) {
            fix_input_shape(interface_, input.name, tensor.dims);
        }
        given_.emplace_back(std::move(tensor));
    }

    void name_open_sizes() {
        for (ValueInfoProto& input : interface_.graph.edit().input) {
            if (const Value* given = find_given(input.name)) {
                input.type = detail::ort::shown_type(*given);
                continue;
            }
            std::size_t axis = 0;
            detail::walk<TensorShapeProto::Dimension>(input, [&](auto& dim, const auto& /*path*/) {
                const bool is_open = !dim.has_dim_value() || dim.dim_value() < 0;
                if (is_open && !detail::is_symbol(dim)) {
                    dim.value = String(concat(input.name, '[', axis, ']'));
                }
                has_open_sizes_ = has_open_sizes_ || is_open;
                ++axis;
            });
        }
    }

    std::int64_t seed_;
    ModelProto interface_;  ///< Has the inputs and nothing else.
    std::vector<Value> given_;
    std::map<std::string, std::string> fills_;
    bool has_open_sizes_ = false;
};

std::vector<Value> make_inputs(const InputPlan& plan, const Sizes& sizes, const Log& log) {
    std::vector<Value> values = plan.values(sizes);
    for (const Value& value : values) {
        if (plan.is_random(runtime::name_of(value))) {
            log.info(concat("input ", quote(runtime::name_of(value)), " is a random ",
                            to_string(detail::ort::shown_type(value))));
        }
    }
    return values;
}

void tell_of_sizes(const Sizes& sizes, const Log& log) {
    std::vector<std::string> settings;
    for (const auto& [name, size] : sizes) {
        if (size != 1) {
            settings.push_back(concat(name, '=', size));
        }
    }
    log.warning(concat("the model does not run with 1 for every open size, so it ran with ",
                       detail::join(settings, ", ")));
}

}  // namespace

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

std::vector<Value> run_on_inputs(const Arguments& arguments, const std::vector<ValueInfoProto>& inputs,
                                 const std::function<ModelProto()>& model, const Attempt& attempt) {
    const InputPlan plan(arguments, inputs);
    std::vector<Value> values = make_inputs(plan, {}, arguments.log);
    const Result<void> first = attempt(values);
    if (first) {
        return values;
    }
    const bool is_refused_by_runtime = first.error().kind() == ErrorKind::runtime;
    if (is_refused_by_runtime && plan.has_open_sizes()) {
        arguments.log.info("looking for other sizes than 1, after this: " + first.error().cause());
        const auto runs = [&](const Sizes& sizes) {
            return attempt(make_inputs(plan, sizes, arguments.log)).has_value();
        };
        if (const std::optional<Sizes> sizes = find_sizes(model(), plan.declared(), runs)) {
            tell_of_sizes(*sizes, arguments.log);
            return plan.values(*sizes);
        }
    }
    const auto is_random = [&](const ValueInfoProto& input) { return plan.is_random(input.name); };
    if (is_refused_by_runtime && std::any_of(inputs.begin(), inputs.end(), is_random)) {
        fail(first.error().cause() +
             "; random inputs may be the cause: see -v, --dim, --input-shape, --input-value and --input");
    }
    detail::raise(first.error());
}

void write_inputs(JsonWriter& json, const std::vector<Value>& inputs) {
    json.begin_array();
    for (const Value& input : inputs) {
        json.begin_object().field("name", runtime::name_of(input));
        json.field("type", to_string(detail::ort::shown_type(input))).end();
    }
    json.end();
}

}  // namespace onnxio::cli
