#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/core/detail/walk.hpp"
#include "onnxio/graph/detail/name_table.hpp"
#include "onnxio/graph/finding.hpp"

namespace onnxio::detail {

/// Collects what `check` finds.
class CheckReport {
public:
    /// Given `misfits`, what does not fit an operator's signature goes there and not among the findings.
    explicit CheckReport(std::int64_t ir_version, std::vector<Finding>* misfits = nullptr)
        : ir_version_(ir_version), misfits_(misfits) {}

    /// Turns errors into warnings, in the parts of a model that the reference checker leaves alone.
    void set_lenient(bool lenient) noexcept { lenient_ = lenient; }

    void add(Severity severity, const FieldPath& path, std::string message) {
        findings_.push_back({severity, path.str(), std::move(message)});
    }
    void warning(const FieldPath& path, std::string message) {
        add(Severity::warning, path, std::move(message));
    }
    void error(const FieldPath& path, std::string message) {
        add(lenient_ ? Severity::warning : Severity::error, path, std::move(message));
    }

    void misfit(Severity severity, const FieldPath& path, std::string message) {
        (misfits_ != nullptr ? *misfits_ : findings_)
            .push_back({lenient_ ? Severity::warning : severity, path.str(), std::move(message)});
    }

    /// Notes the use of something that came with an IR version. Only its first use is reported.
    void feature(std::int64_t since, std::string_view what, const FieldPath& path,
                 Severity severity = Severity::warning) {
        if (ir_version_ <= 0 || since <= ir_version_ || !features_.insert(what).second) {
            return;
        }
        needed_ir_version_ = (std::max)(needed_ir_version_, since);
        add(lenient_ ? Severity::warning : severity, path,
            concat(what, " came with IR version ", since, ", but the model declares ", ir_version_));
    }

    std::int64_t ir_version() const noexcept { return ir_version_; }
    std::int64_t needed_ir_version() const noexcept { return needed_ir_version_; }
    std::vector<Finding> take_findings() noexcept { return std::move(findings_); }

private:
    std::int64_t ir_version_;
    std::int64_t needed_ir_version_ = ir_version_;
    std::vector<Finding>* misfits_;
    bool lenient_ = false;
    NameTable features_;
    std::vector<Finding> findings_;
};

/// Calls `visit(position, name)` for each item whose name an earlier one has.
template <class Item, class NameOf, class Visit>
void for_each_repeat(const std::vector<Item>& items, NameOf name_of, Visit visit) {
    constexpr std::size_t few = 8;  // Up to here a search costs less than a table.
    if (items.size() <= few) {
        for (std::size_t i = 1; i < items.size(); ++i) {
            const std::string_view name = name_of(items[i]);
            const auto is_same = [&](const Item& other) { return name_of(other) == name; };
            if (std::any_of(items.data(), items.data() + i, is_same)) {
                visit(i, name);
            }
        }
        return;
    }
    NameTable seen(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (const std::string_view name = name_of(items[i]); !seen.insert(name).second) {
            visit(i, name);
        }
    }
}

}  // namespace onnxio::detail
