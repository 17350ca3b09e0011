#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/core/detail/numbers.hpp"
#include "onnxio/core/detail/walk.hpp"
#include "onnxio/core/result.hpp"

namespace onnxio::detail {

/// The name of every field of some message types.
template <class... Messages>
std::vector<std::string_view> field_names(TypeSet<Messages...> /*types*/) {
    std::vector<std::string_view> names{"unknown_fields", "values"};
    const auto add = [&]<class F>(F) {
        if (std::find(names.begin(), names.end(), F::name) == names.end()) {
            names.push_back(F::name);
        }
    };
    (for_each_field<Messages>(add), ...);
    return names;
}

/// A run of steps to look for in paths: `doc_string`, `node.name`, `graph.node[3]`, `graph.*.type`.
class PathPattern {
public:
    /// A step that is not among `fields` is an error, since it would never match.
    static Result<PathPattern> parse(std::string_view text, const std::vector<std::string_view>& fields) {
        PathPattern pattern;
        const auto refuse = [&](const std::string& cause) {
            return Error(ErrorKind::invalid_argument, concat("cannot ignore ", quote(text), ": ", cause));
        };
        std::string_view rest = text.substr(text.starts_with("*.") ? 2 : 0);
        for (bool more = true; more;) {
            const std::string_view part = rest.substr(0, rest.find('.'));
            more = part.size() < rest.size();
            rest.remove_prefix(part.size() + (more ? 1 : 0));

            Step step{.name = part.substr(0, part.find('['))};
            if (step.name != "*" && std::find(fields.begin(), fields.end(), step.name) == fields.end()) {
                return refuse(concat("no field is named ", quote(step.name), suggestion(step.name, fields)));
            }
            if (!parse_index(part.substr(step.name.size()), step.index)) {
                return refuse("an index is written [3] or [*]");
            }
            pattern.steps_.push_back(step);
        }
        return pattern;
    }

    /// Whether the run occurs anywhere in the path.
    bool covers(const FieldPath& path) const noexcept {
        for (const FieldPath* end = &path; end != nullptr; end = end->parent) {
            if (ends_at(end)) {
                return true;
            }
        }
        return false;
    }

private:
    struct Step {
        std::string_view name{};
        std::size_t index = FieldPath::singular;  ///< Any, unless it is given.
    };

    static bool parse_index(std::string_view text, std::size_t& index) noexcept {
        if (text.empty() || text == "[*]") {
            return true;
        }
        return text.ends_with(']') && parse_integer(text.substr(1, text.size() - 2), index) == Parsed::ok;
    }

    bool ends_at(const FieldPath* path) const noexcept {
        for (std::size_t count = steps_.size(); count > 0; --count, path = path->parent) {
            const Step& step = steps_[count - 1];
            if (path->parent == nullptr || (step.name != "*" && step.name != path->name) ||
                (step.index != FieldPath::singular && step.index != path->index)) {
                return false;
            }
        }
        return true;
    }

    std::vector<Step> steps_;
};

}  // namespace onnxio::detail
