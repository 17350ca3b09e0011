// Changes one field of a model, anywhere in it, to what an operator's rule might not expect.

#include <cstring>
#include <functional>
#include <vector>

#include "fuzz.hpp"
#include "onnxio/core/detail/walk.hpp"
#include "support/random_message.hpp"

namespace fuzz {
namespace {

class Mutator {
public:
    explicit Mutator(std::uint64_t seed) : random_(seed) {}

    void change(ModelProto& model) {
        detail::walk<GraphProto>(model, [&](GraphProto& graph, const auto&) { offer(graph); });
        detail::walk<NodeProto>(model, [&](NodeProto& node, const auto&) { offer(node); });
        detail::walk<TensorProto>(model, [&](TensorProto& tensor, const auto&) { offer(tensor); });
        detail::walk<TensorShapeProto>(model, [&](TensorShapeProto& shape, const auto&) { offer(shape); });
        for (OperatorSetIdProto& opset : model.opset_import) {
            edits_.emplace_back([&] { opset.version = random_.below(28); });
        }
        if (!edits_.empty()) {
            pick(edits_)();
        }
    }

private:
    template <class T>
    T& pick(std::vector<T>& list) {
        return list[random_.below(list.size())];
    }

    std::int64_t number() {
        const std::int64_t small = static_cast<std::int64_t>(random_.below(9)) - 4;
        const std::uint64_t power = std::uint64_t{1} << (random_.below(2) == 0 ? 63 : random_.below(64));
        const std::uint64_t edge = power - random_.below(2);
        return random_.below(2) == 0 ? small : static_cast<std::int64_t>(edge);
    }

    /// Offers to drop or repeat an entry.
    template <class T>
    void offer_list(std::vector<T>& list) {
        if (list.empty()) {
            return;
        }
        edits_.emplace_back([&] {
            if (random_.below(2) == 0) {
                list.erase(list.begin() + (&pick(list) - list.data()));
            } else {
                list.push_back(T(pick(list)));
            }
        });
    }

    void offer_numbers(std::vector<std::int64_t>& numbers) {
        offer_list(numbers);
        if (!numbers.empty()) {
            edits_.emplace_back([&] { pick(numbers) = number(); });
        }
    }

    void offer_names(std::vector<String>& names) {
        offer_list(names);
        names_.insert(names_.end(), names.begin(), names.end());
        if (!names.empty()) {
            edits_.emplace_back([&] { pick(names) = pick(names_); });
        }
    }

    void offer(GraphProto& graph) {
        offer_list(graph.node);
        offer_list(graph.initializer);
        offer_list(graph.input);
        offer_list(graph.output);
    }

    void offer(NodeProto& node) {
        offer_names(node.input);
        offer_names(node.output);
        offer_list(node.attribute);
        for (AttributeProto& attribute : node.attribute) {
            offer_numbers(attribute.ints);
            if (attribute.i.has_value()) {
                edits_.emplace_back([&] { attribute.i = number(); });
            }
        }
    }

    void offer(TensorProto& tensor) {
        offer_numbers(tensor.dims);
        offer_numbers(tensor.int64_data);
        edits_.emplace_back([&] { tensor.data_type = random_.below(28); });
        edits_.emplace_back(
            [&] { tensor = {.dims = {0, number()}, .data_type = tensor.data_type, .name = tensor.name}; });
        if (tensor.raw_data.size() >= sizeof(std::int64_t)) {
            edits_.emplace_back([&] {
                std::string raw(tensor.raw_data.view());
                const std::int64_t value = number();
                std::memcpy(&raw[random_.below(raw.size() / sizeof value) * sizeof value], &value,
                            sizeof value);
                tensor.raw_data = Bytes::copy(raw);
            });
        }
    }

    void offer(TensorShapeProto& shape) {
        offer_list(shape.dim);
        if (!shape.dim.empty()) {
            edits_.emplace_back([&] { pick(shape.dim).value = number(); });
            edits_.emplace_back([&] { pick(shape.dim).value = "N"; });
        }
    }

    support::RandomMessages random_;
    std::vector<String> names_{""};
    std::vector<std::function<void()>> edits_;
};

}  // namespace

void mutate(ModelProto& model, std::uint64_t seed) {
    Mutator(seed).change(model);
}

}  // namespace fuzz
