#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include "onnxio/passes/detail/cost/site.hpp"
#include "onnxio/tensor/element_type.hpp"

// The bytes of the values that are alive at one time.
namespace onnxio::detail::costs {

/// Unknown for all but a tensor of numbers whose every size is known.
inline Dim bytes_of(const shapes::Type& type) {
    const unsigned bits = bit_width(type.element);
    if (type.kind != shapes::Type::Kind::tensor || type.element == TensorProto::STRING || bits == 0) {
        return {};
    }
    const Dim count = type.shape.count();
    return bits % 8 == 0 ? count * (bits / 8) : divide_up(count * bits, 8);
}

/// The greatest of some sizes. Of expressions it keeps each that may be the greatest.
class Peak {
public:
    struct Candidate {
        Dim bytes{};
        String node{};
    };

    void add(const Dim& bytes, const String& node) {
        const auto covers = [&](const Candidate& other) { return is_at_least(other.bytes, bytes); };
        if (is_lost_ || std::any_of(candidates_.begin(), candidates_.end(), covers)) {
            return;
        }
        std::erase_if(candidates_, [&](const Candidate& other) { return is_at_least(bytes, other.bytes); });
        candidates_.push_back({bytes, node});
        is_lost_ = !bytes.is_known() || candidates_.size() > most_candidates;
    }

    Dim bytes() const {
        Dim greatest = is_lost_ ? Dim() : candidates_.front().bytes;
        for (std::size_t i = 1; i < candidates_.size(); ++i) {
            greatest = greatest.is_known() ? maximum(greatest, candidates_[i].bytes) : greatest;
        }
        return greatest;
    }

    String node() const { return !is_lost_ && candidates_.size() == 1 ? candidates_.front().node : String(); }

private:
    /// The maximum of more could not be written, and comparing them all would be slow.
    static constexpr std::size_t most_candidates = 16;

    std::vector<Candidate> candidates_{{0}};
    bool is_lost_ = false;
};

/// Follows the values of one graph, whose nodes are numbered as steps in the order in which they run.
class LiveValues {
public:
    explicit LiveValues(std::size_t steps) : freed_(steps + 1, Dim(0)) {}

    /// Call it for all reads first, in rising order. An output of the graph is read after the last step.
    void note_read(std::string_view name, std::size_t step) { last_reads_[name] = step; }

    /// A value that nothing reads lives for the `step` that makes it.
    void add(std::string_view name, const Dim& bytes, std::size_t step) {
        const std::size_t* last_read = last_reads_.find(name);
        Dim& freed = freed_[last_read != nullptr ? (std::max)(*last_read, step) : step];
        freed = freed + bytes;
        bytes_ = bytes_ + bytes;
    }

    void finish(std::size_t step) { bytes_ = bytes_ - freed_[step]; }

    const Dim& bytes() const noexcept { return bytes_; }

private:
    NameMap<std::size_t> last_reads_;
    std::vector<Dim> freed_;  ///< After each step.
    Dim bytes_ = 0;
};

}  // namespace onnxio::detail::costs
