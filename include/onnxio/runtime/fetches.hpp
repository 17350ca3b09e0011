#pragma once

#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "onnxio/core/detail/string_lists.hpp"

namespace onnxio::runtime {

/// The values that a session returns: `{"conv1", "logits"}`, `Fetches::outputs()` or `Fetches::all()`.
/// There is no default constructor, so that `{}` is an empty list and is refused as one.
class Fetches {
public:
    enum class Kind { named, outputs, all };

    Fetches(std::initializer_list<std::string> names) : names_(names) {}
    Fetches(std::vector<std::string> names) : names_(std::move(names)) {}
    template <StringRange Names>
        requires onnxio::detail::NeedCopying<std::string, Names>
    Fetches(Names&& names) : names_(onnxio::detail::copy_strings<std::string>(names)) {}

    /// The graph's outputs.
    static Fetches outputs() { return Fetches(Kind::outputs); }
    /// What each node of the main graph computes, in order, and then any other output of the graph.
    static Fetches all() { return Fetches(Kind::all); }

    Kind kind() const noexcept { return kind_; }
    const std::vector<std::string>& names() const noexcept { return names_; }

private:
    explicit Fetches(Kind kind) : kind_(kind) {}

    Kind kind_ = Kind::named;
    std::vector<std::string> names_;
};

}  // namespace onnxio::runtime
