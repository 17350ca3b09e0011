#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "onnxio/graph/finding.hpp"
#include "onnxio/shapes/detail/frame.hpp"
#include "onnxio/shapes/detail/scope.hpp"

namespace onnxio::detail::inference {

/// Where in the model the engine is.
struct Place {
    Scope& scope;
    const Frame& frame;
    const FieldPath& path;
};

/// The findings of one run.
class Report {
public:
    void error(const Place& at, const std::string& message) {
        if (at.frame.origin == nullptr) {
            errors_.push_back({Severity::error, at.path.str(), message});
        } else if (errors_.size() < most_errors_in_functions) {
            errors_.push_back({Severity::error, at.path.str(),
                               concat(message, " (in the call at ", at.frame.origin->str(), ')')});
        }
    }

    void warn_once(const FieldPath& path, const std::string& message) {
        if (!warned_.contains(message)) {
            warned_.insert(warning_texts_.emplace_back(message));
            warnings_.push_back({Severity::warning, path.str(), message});
        }
    }

    std::size_t error_count() const noexcept { return errors_.size(); }
    void keep_errors(std::size_t count) { errors_.resize(count); }

    /// The errors, then the warnings.
    std::vector<Finding> findings() const {
        std::vector<Finding> all = errors_;
        all.insert(all.end(), warnings_.begin(), warnings_.end());
        return all;
    }

private:
    /// A fault in a function is met at every call.
    static constexpr std::size_t most_errors_in_functions = 100;

    std::vector<Finding> errors_;
    std::vector<Finding> warnings_;
    std::vector<String> warning_texts_;
    NameTable warned_;
};

}  // namespace onnxio::detail::inference
