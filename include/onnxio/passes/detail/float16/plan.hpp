#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "onnxio/ir/node.hpp"
#include "onnxio/passes/detail/float16/half_tensor.hpp"
#include "onnxio/passes/detail/float16/roles.hpp"

// What the conversion to float16 decides, before it changes anything. Whatever it decides, casts make the
// result valid; the rules only serve accuracy and speed.
namespace onnxio::detail::half {

/// How badly a value needs float, from not at all upwards.
enum class Range : std::uint8_t {
    ordinary,
    precise,    ///< A count was mixed into it, as in a coordinate. A product may round it all the same.
    statistic,  ///< A sum, a power, or what a small epsilon guards: it may leave the range until it divides.
    count,      ///< It comes from integers, which float16 holds only up to 2,048.
    extreme,    ///< It comes from a constant outside the range, as a mask does.
};

/// Values that change their type together: those of a node, or one that passes through a subgraph.
struct Site {
    ir::Node* node = nullptr;
    Role role = Role::moving;
    std::vector<ir::Use> inputs{};
    std::vector<ir::Value*> outputs{};
    Range least = Range::ordinary;  ///< Of its outputs, whatever its inputs are.
    bool is_passage = false;        ///< It passes a value into or out of a subgraph of its node.
    bool follows = false;           ///< It gains nothing from float16, and takes the type of its neighbours.
    bool stays_float = false;
    bool is_open = false;  ///< It follows, and only its readers can tell what.
    bool is_half = false;
};

/// What is known of one value.
struct Facts {
    Site* maker = nullptr;
    Range range = Range::ordinary;
    bool is_exact = false;  ///< It must not be rounded.
    bool is_half = false;
    std::optional<HalfTensor> narrowed{};  ///< Of a constant.
};

inline ir::Value& value_of(const ir::Use& use) noexcept {
    return *use.node->input(use.index);
}

inline bool is_tensor_of(const ir::Value* value, TensorProto::DataType element) {
    return value != nullptr && value->info().type.kind == shapes::Type::Kind::tensor &&
           value->element_type() == element;
}

inline bool is_float(const ir::Value* value) {
    return is_tensor_of(value, TensorProto::FLOAT);
}

inline bool is_cast(const ir::Node& node) noexcept {
    return node.is("Cast") || node.is("CastLike");
}

class Plan {
public:
    std::vector<ir::Node*> nodes;  ///< Of the main graph and its subgraphs, with their exits.
    std::deque<Site> sites;        ///< Makers before readers, but for the way back in a loop.
    std::vector<ir::Value*> constants;
    /// The float16 value that a `Cast` of the model widens, by the float one that it makes.
    std::map<const ir::Value*, ir::Value*> widened;

    Facts& operator[](const ir::Value& value) { return facts_[&value]; }

    void add(Site given) {
        Site& site = sites.emplace_back(std::move(given));
        for (const ir::Use& use : site.inputs) {
            readers_[{use.node, use.index}] = &site;
        }
        for (const ir::Value* output : site.outputs) {
            facts_[output].maker = &site;
        }
    }

    /// Says that a node reads a value as well in either type, as `Shape` does.
    void take_either(const ir::Use& use) { readers_[{use.node, use.index}] = &either_; }
    bool takes_either(const ir::Use& use) const { return reader(use) == &either_; }

    /// Null where the value has to arrive in the type that it has now.
    Site* reader(const ir::Use& use) const {
        const auto found = readers_.find({use.node, use.index});
        return found != readers_.end() ? found->second : nullptr;
    }

    bool wants_half(const ir::Use& use) const {
        const Site* site = reader(use);
        return site != nullptr && site->is_half;
    }

private:
    std::map<const ir::Value*, Facts> facts_;
    std::map<std::pair<const ir::Node*, std::size_t>, Site*> readers_;
    Site either_{.stays_float = true};
};

}  // namespace onnxio::detail::half
