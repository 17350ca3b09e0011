#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/graph/lookup.hpp"
#include "onnxio/ops/catalogue.hpp"
#include "onnxio/ops/detail/shelf.hpp"

namespace onnxio::ops {

ONNXIO_API const detail::signatures::Shelf* Catalogue::top() const {
    return added_ != nullptr ? added_.get() : &detail::signatures::Shelf::built_in();
}

ONNXIO_API std::span<const Signature> Catalogue::versions(std::string_view domain,
                                                          std::string_view op_type) const {
    std::span<const Signature> found;
    for (const auto* shelf = top(); shelf != nullptr; shelf = found.empty() ? shelf->below() : nullptr) {
        found = shelf->find(detail::canonical_domain(domain), op_type);
    }
    return found;
}

ONNXIO_API const Signature* Catalogue::find(std::string_view domain, std::string_view op_type,
                                            std::int64_t opset) const {
    const Signature* signature = detail::signatures::nearest(versions(domain, op_type), opset);
    return signature != nullptr && signature->since <= opset ? signature : nullptr;
}

ONNXIO_API std::vector<std::string_view> Catalogue::domains() const {
    std::vector<std::string_view> names;
    detail::NameTable seen;
    for (const auto* shelf = top(); shelf != nullptr; shelf = shelf->below()) {
        for (const auto& entry : shelf->entries()) {
            if (seen.insert(entry.domain).second) {
                names.push_back(entry.domain);
            }
        }
    }
    return names;
}

ONNXIO_API std::vector<std::string_view> Catalogue::op_types(std::string_view domain) const {
    std::vector<std::string_view> names;
    detail::NameTable seen;
    for (const auto* shelf = top(); shelf != nullptr; shelf = shelf->below()) {
        for (const auto& entry : shelf->entries()) {
            if (!entry.is_piece() && entry.domain == detail::canonical_domain(domain) &&
                seen.insert(entry.name).second) {
                names.push_back(entry.name);
            }
        }
    }
    return names;
}

ONNXIO_API std::optional<std::int64_t> Catalogue::newest_opset(std::string_view domain) const {
    domain = detail::canonical_domain(domain);
    for (const detail::signatures::Domain& known : detail::signatures::built_in_domains) {
        if (known.name == domain) {
            return known.newest_opset;
        }
    }
    std::int64_t newest = 0;
    for (const auto* shelf = top(); shelf != nullptr; shelf = shelf->below()) {
        newest = (std::max)(newest, shelf->newest(domain));
    }
    return newest != 0 ? std::optional(newest) : std::nullopt;
}

ONNXIO_API Result<void> Catalogue::try_add(std::string_view domain, std::string_view text) {
    auto shelf = std::make_shared<detail::signatures::Shelf>(detail::canonical_domain(domain), text, added_);
    Result<void> parsed = shelf->parse_all();
    if (parsed) {
        added_ = std::move(shelf);
    }
    return parsed;
}

}  // namespace onnxio::ops
