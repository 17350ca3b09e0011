#pragma once

#include <string>

#include "onnxio/codec/detail/json/builder.hpp"
#include "onnxio/core/detail/walk.hpp"

namespace onnxio::detail {

/// Gives a document to a builder as events. The builder's limit on depth bounds the recursion.
template <class Json>
class DocumentReader {
public:
    explicit DocumentReader(JsonBuilder& builder) noexcept : builder_(builder) {}

    bool read(const Json& json, const FieldPath& path) {
        if (json.is_object()) {
            return locate_fault(builder_.start_object(), path) && members(json, path) && builder_.end();
        }
        if (json.is_array()) {
            return locate_fault(builder_.start_array(), path) && elements(json, path) && builder_.end();
        }
        return locate_fault(scalar(json), path);
    }

    const std::string& fault() const noexcept { return fault_; }

private:
    bool members(const Json& json, const FieldPath& path) {
        for (auto member = json.begin(); member != json.end(); ++member) {
            if (!locate_fault(builder_.key(member.key()), path) ||
                !read(member.value(), path.child(member.key()))) {
                return false;
            }
        }
        return true;
    }

    bool elements(const Json& json, FieldPath path) {
        for (path.index = 0; json.size() > path.index; ++path.index) {
            if (!read(json[path.index], path)) {
                return false;
            }
        }
        return true;
    }

    bool scalar(const Json& json) {
        if (json.is_string()) {
            return builder_.scalar(JsonScalar::string,
                                   json.template get_ref<const typename Json::string_t&>());
        }
        if (json.is_number_float()) {
            return builder_.scalar(JsonScalar::number, number_text(json.template get<double>()));
        }
        if (json.is_null() || json.is_boolean()) {
            return builder_.scalar(json.is_null() ? JsonScalar::null : JsonScalar::boolean, json.dump());
        }
        return builder_.scalar(JsonScalar::number, json.dump());
    }

    bool locate_fault(bool accepted, const FieldPath& path) {
        if (!accepted) {
            fault_ = path.str();
        }
        return accepted;
    }

    JsonBuilder& builder_;
    std::string fault_;
};

}  // namespace onnxio::detail
