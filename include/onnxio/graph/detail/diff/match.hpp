#pragma once

#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/graph/detail/name_table.hpp"
#include "onnxio/graph/detail/text.hpp"
#include "onnxio/schema/model.hpp"

// Which element of one list stands for which of another.
namespace onnxio::detail {

/// Pairs the elements of two lists in rounds, each of which sees only what is still unpaired.
class Matching {
public:
    static constexpr std::size_t none = max_of<std::size_t>;

    Matching(std::size_t first_size, std::size_t second_size)
        : partners_(first_size, none), is_taken_(second_size) {}

    /// The position in the second list of an element of the first, or `none`.
    std::size_t partner(std::size_t first) const noexcept { return partners_[first]; }
    bool is_taken(std::size_t second) const noexcept { return is_taken_[second]; }

    /// Pairs elements of equal key, in order, where `accept(a, b)` agrees.
    template <class T, class KeyOf, class Accept>
    void pair_by(const std::vector<T>& first, const std::vector<T>& second, KeyOf key_of, Accept accept) {
        // Lists mostly agree, and then the element after the last partner needs no table.
        std::size_t next = 0;
        const auto pair = [&](std::size_t i, std::size_t j) {
            partners_[i] = j;
            is_taken_[j] = true;
        };
        std::size_t i = 0;
        for (; i < first.size(); ++i) {
            if (partners_[i] != none) {
                continue;
            }
            while (next < second.size() && is_taken_[next]) {
                ++next;
            }
            if (next == second.size()) {
                return;
            }
            if (key_of(first[i]) != key_of(second[next]) || !accept(first[i], second[next])) {
                break;
            }
            pair(i, next);
        }
        if (i == first.size()) {
            return;
        }

        // Each key leads to its first free element, and `later` chains those that share a key.
        NameMap<std::size_t> heads(second.size() - next);
        std::vector<std::size_t> later(second.size(), none);
        for (std::size_t j = second.size(); j-- > next;) {
            if (j >= NameTable::lookahead && !is_taken_[j - NameTable::lookahead]) {
                heads.prefetch(key_of(second[j - NameTable::lookahead]));
            }
            if (!is_taken_[j]) {
                later[j] = std::exchange(*heads.insert(key_of(second[j]), none).first, j);
            }
        }
        for (; i < first.size(); ++i) {
            if (partners_[i] != none) {
                continue;
            }
            if (i + NameTable::lookahead < first.size()) {
                heads.prefetch(key_of(first[i + NameTable::lookahead]));
            }
            std::size_t* head = heads.find(key_of(first[i]));
            if (head != nullptr && *head != none && accept(first[i], second[*head])) {
                pair(i, std::exchange(*head, later[*head]));
            }
        }
    }

private:
    std::vector<std::size_t> partners_;
    std::vector<bool> is_taken_;
};

inline std::string_view first_output(const NodeProto& node) noexcept {
    for (const String& output : node.output) {
        if (!output.empty()) {
            return output;
        }
    }
    return {};
}

/// What a list's element goes by.
template <class T>
    requires requires(const T& element) { element.name.view(); }
std::string_view list_key(const T& element) noexcept {
    return element.name;
}
inline std::string_view list_key(const NodeProto& node) noexcept {
    return node.name.empty() ? first_output(node) : node.name.view();
}
inline std::string_view list_key(const SparseTensorProto& sparse) noexcept {
    return sparse.values->name;
}
inline std::string_view list_key(const StringStringEntryProto& entry) noexcept {
    return entry.key;
}
inline std::string_view list_key(const OperatorSetIdProto& opset) noexcept {
    return domain_text(opset.domain);
}
inline std::string_view list_key(const TensorAnnotation& annotation) noexcept {
    return annotation.tensor_name;
}

template <class T>
concept Keyed = requires(const T& element) { list_key(element); };

template <Keyed T>
Matching match(const std::vector<T>& first, const std::vector<T>& second) {
    Matching matching(first.size(), second.size());
    const auto key_of = [](const T& element) { return list_key(element); };
    matching.pair_by(first, second, key_of, [](const T&, const T&) { return true; });
    return matching;
}

ONNXIO_API Matching match(const std::vector<FunctionProto>& first, const std::vector<FunctionProto>& second);
ONNXIO_API Matching match(const std::vector<NodeProto>& first, const std::vector<NodeProto>& second);

}  // namespace onnxio::detail
