#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "onnxio/runtime/detail/inputs.hpp"
#include "onnxio/tensor/detail/number.hpp"

// Which inputs and outputs of two models belong together.
namespace onnxio::detail::ort {

/// Pairs two lists by name, and then the rest by position if each has as many left.
struct Pairing {
    Pairing(const std::vector<ValueInfoProto>& a, const std::vector<ValueInfoProto>& b) : partners(a.size()) {
        std::unordered_map<std::string_view, std::size_t> positions;
        for (std::size_t j = 0; j < b.size(); ++j) {
            positions.emplace(b[j].name, j);
        }
        std::vector<bool> is_taken(b.size());
        for (std::size_t i = 0; i < a.size(); ++i) {
            if (const auto found = positions.find(a[i].name); found != positions.end()) {
                partners[i] = found->second;
                is_taken[found->second] = true;
            } else {
                only_in_a.push_back(i);
            }
        }
        for (std::size_t j = 0; j < b.size(); ++j) {
            if (!is_taken[positions.at(b[j].name)]) {
                only_in_b.push_back(j);
            }
        }
        if (only_in_a.size() == only_in_b.size()) {
            for (std::size_t k = 0; k < only_in_a.size(); ++k) {
                partners[only_in_a[k]] = only_in_b[k];
            }
            only_in_a.clear();
            only_in_b.clear();
        }
    }

    std::vector<std::optional<std::size_t>> partners;  ///< The position in B of each entry of A.
    std::vector<std::size_t> only_in_a;
    std::vector<std::size_t> only_in_b;
};

/// Gives `type` the sizes that only `other` fixes.
inline void narrow_to(TypeProto& type, const TypeProto& other) {
    const Box<TensorShapeProto>& theirs = other.tensor_type().shape;
    if (!type.has_tensor_type() || !theirs.has_value()) {
        return;
    }
    Box<TensorShapeProto>& ours = type.edit_tensor_type().shape;
    if (!ours.has_value()) {
        ours = theirs;
    }
    const auto is_fixed = [](const TensorShapeProto::Dimension& dim) {
        return dim.has_dim_value() && dim.dim_value() >= 0;
    };
    for (std::size_t axis = 0; ours->dim.size() == theirs->dim.size() && axis < ours->dim.size(); ++axis) {
        if (is_fixed(theirs->dim[axis]) && !is_fixed(ours->dim[axis])) {
            ours.edit().dim[axis] = theirs->dim[axis];
        }
    }
}

/// The same numbers in the element type of `input`, or else the value as it is, for the session to refuse.
inline runtime::Value converted_for(const runtime::Value& value, const ValueInfoProto& input) {
    const auto* tensor = std::get_if<TensorProto>(&value);
    const TensorProto::DataType wanted = input.type->tensor_type().elem_type;
    if (tensor == nullptr || tensor->data_type == wanted || element_type(wanted).bits == 0) {
        return value;
    }
    const Result<Payload> payload = checked_payload(*tensor);
    if (!payload || element_type(payload->type).bits == 0) {
        return value;
    }
    std::string raw(static_cast<std::size_t>(raw_size(wanted, payload->elements)), '\0');
    for (std::size_t i = 0; i < payload->elements; ++i) {
        if (!write_number(raw.data(), i, element_type(wanted), read_number(*payload, i))) {
            return value;
        }
    }
    return TensorProto{.dims = tensor->dims,
                       .data_type = wanted,
                       .name = tensor->name,
                       .raw_data = Bytes::adopt(std::move(raw))};
}

/// The inputs of two graphs as one list.
class SharedInputs {
public:
    struct Feeds {
        std::vector<runtime::Value> a{};
        std::vector<runtime::Value> b{};
    };

    SharedInputs(const GraphProto& a, const GraphProto& b) : a_(a), b_(b), required_(a_.required()) {
        const Pairing pairing(a_.required(), b_.required());
        for (std::size_t i = 0; i < pairing.partners.size(); ++i) {
            if (const std::optional<std::size_t> partner = pairing.partners[i]) {
                const ValueInfoProto& theirs = b_.required()[*partner];
                names_in_b_.emplace(required_[i].name, theirs.name);
                narrow_to(required_[i].type.edit(), *theirs.type);
            }
        }
        for (const std::size_t j : pairing.only_in_b) {
            required_.push_back(b_.required()[j]);
        }
    }

    /// Those of A, with the sizes that either graph fixes, and then those that only B has.
    const std::vector<ValueInfoProto>& required() const noexcept { return required_; }

    /// What each graph takes of `values`. One that neither takes goes to A, which will refuse it.
    Feeds split(const std::vector<runtime::Value>& values) const {
        Feeds feeds;
        for (std::size_t i = 0; i < values.size(); ++i) {
            runtime::Value value = values[i];
            if (runtime::name_of(value).empty() && i < required_.size()) {
                runtime::set_name(value, required_[i].name);
            }
            const String name = runtime::name_of(value);
            const auto paired = names_in_b_.find(name);
            const ValueInfoProto* in_b = b_.find(paired != names_in_b_.end() ? paired->second : name);
            if (in_b != nullptr) {
                feeds.b.push_back(converted_for(value, *in_b));
                runtime::set_name(feeds.b.back(), in_b->name);
            }
            if (in_b == nullptr || a_.find(name) != nullptr) {
                feeds.a.push_back(std::move(value));
            }
        }
        return feeds;
    }

private:
    Signature a_;
    Signature b_;
    std::vector<ValueInfoProto> required_;
    std::unordered_map<String, String> names_in_b_;
};

}  // namespace onnxio::detail::ort
