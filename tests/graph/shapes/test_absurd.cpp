// Real models with absurd parts. The sanitizers judge the arithmetic; the checks judge what is written.
#include <cstdint>
#include <limits>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "onnxio/graph.hpp"
#include "onnxio/onnxio.hpp"
#include "support/support.hpp"

using namespace onnxio;

namespace {

class Mutator {
public:
    Mutator() {
        const ops::Catalogue catalogue;
        for (const std::string_view domain : catalogue.domains()) {
            for (const std::string_view op_type : catalogue.op_types(domain)) {
                operators_.push_back({.op_type = op_type, .domain = domain});
            }
        }
    }

    void mutate(ModelProto& model) {
        for (const char* domain : {"ai.onnx.ml", "ai.onnx.preview", "ai.onnx.preview.training"}) {
            model.opset_import.push_back({domain, 5});
        }
        for (OperatorSetIdProto& opset : model.opset_import) {
            opset.version = sometimes() ? static_cast<std::int64_t>(below(28)) : opset.version.value();
        }
        for_each_graph(model, [&](GraphProto& graph) {
            for (ValueInfoProto& input : graph.input) {
                mutate(input, graph);
            }
            for (ValueInfoProto& output : graph.output) {
                output.type.reset();
            }
            graph.value_info.clear();
        });
        for_each_node(model, [&](NodeProto& node) { mutate(node); });
        model.ir_version = 3;  // makes constants of the inputs that have initializers
    }

private:
    std::size_t below(std::size_t count) { return random_() % count; }
    bool sometimes() { return below(5) == 0; }

    std::int64_t number() {
        constexpr std::int64_t most = (std::numeric_limits<std::int64_t>::max)();
        constexpr std::int64_t numbers[] = {0,  0,  1,  1,  2,          2,    3,     4,
                                            -1, -2, 64, 65, 1LL << 32U, most, -most, -most - 1};
        return numbers[below(std::size(numbers))];
    }

    std::vector<std::int64_t> numbers(std::size_t count) {
        std::vector<std::int64_t> list(count);
        for (std::int64_t& entry : list) {
            entry = number();
        }
        return list;
    }

    std::size_t length(std::size_t usual) {
        return !sometimes() ? usual : sometimes() ? 63 + below(3) : below(6);
    }

    void mutate(ValueInfoProto& input, GraphProto& graph) {
        if (!input.type->has_tensor_type() || below(20) == 0) {
            return sometimes() ? input.type.reset() : void();
        }
        TypeProto::Tensor& tensor = input.type.edit().edit_tensor_type();
        std::vector<TensorShapeProto::Dimension>& dims = tensor.shape.edit().dim;
        if (below(dims.size() <= 1 ? 2 : 8) == 0) {
            const std::size_t count =
                length(dims.empty() ? 1 : static_cast<std::size_t>(dims[0].dim_value() % 9));
            const auto size = static_cast<std::int64_t>(count);
            TensorProto constant{.dims = {size}, .data_type = TensorProto::INT64, .name = input.name};
            constant.int64_data = numbers(count);
            if (tensor.elem_type == TensorProto::FLOAT) {
                constant.data_type = TensorProto::FLOAT;
                for (const std::int64_t entry : std::exchange(constant.int64_data, {})) {
                    constant.float_data.push_back(static_cast<float>(entry) * (sometimes() ? 1e30F : 0.5F));
                }
            }
            graph.initializer.push_back(constant);
            return input.type.reset();
        }
        dims.resize(length(dims.size()));
        for (TensorShapeProto::Dimension& dim : dims) {
            if (sometimes()) {
                dim.value = number();
            } else if (sometimes()) {
                dim.value = "N";
            }
        }
    }

    void mutate(NodeProto& node) {
        if (sometimes()) {
            const NodeProto& other = operators_[below(operators_.size())];
            node.op_type = other.op_type;
            node.domain = other.domain;
        }
        if (below(10) == 0) {
            node.input.resize(below(9), node.input.empty() ? String() : node.input[0]);
        }
        if (below(20) == 0) {
            node.output.resize(below(5));
        }
        constexpr const char* common[] = {"axis",      "axes",     "strides", "pads",
                                          "ceil_mode", "keepdims", "group"};
        if (sometimes()) {
            node.attribute.push_back(
                {.name = common[below(std::size(common))], .i = number(), .ints = numbers(2)});
        }
        for (AttributeProto& attribute : node.attribute) {
            if (sometimes()) {
                attribute.i = number();
                attribute.ints = numbers(length(attribute.ints.size()));
                attribute.s = attribute.s.substr(below(attribute.s.size() + 1));
            }
        }
    }

    std::vector<NodeProto> operators_;
    std::mt19937 random_{1};
};

}  // namespace

TEST_CASE("absurd models are inferred without harm") {
    const int rounds = std::stoi(support::environment("ONNXIO_TEST_ROUNDS", "10"));
    Mutator mutator;
    int faulty = 0;
    const auto paths = support::models_under(support::debian_folder());
    for (const auto& path : paths) {
        CAPTURE(path);
        const Result<ModelProto> original = try_load<ModelProto>(path);
        CHECK_MESSAGE(original.has_value(), (original ? "" : original.error().what()));
        for (int round = 0; original && round < rounds; ++round) {
            ModelProto model = *original;
            mutator.mutate(model);
            faulty += has_errors(infer_shapes(model)) ? 1 : 0;
            bool is_valid = true;
            for (const auto* infos : {&model.graph->output, &model.graph->value_info}) {
                for (const ValueInfoProto& info : *infos) {
                    for (const TensorShapeProto::Dimension& dim : info.type->tensor_type().shape->dim) {
                        is_valid = is_valid && dim.dim_value() >= 0;
                    }
                }
            }
            CHECK(is_valid);
        }
    }
    CHECK((paths.empty() || faulty > 0));
}
