#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>

#include "onnxio/core/detail/text.hpp"

namespace onnxio::detail {

/// Tells tensors of one name apart, as "w", "w#2" and "w#3".
class DistinctNames {
public:
    std::string take(std::string_view wanted) {
        std::string name(wanted);
        std::size_t& uses = uses_[name];
        if (++uses == 1) {
            return name;
        }
        while (!uses_.emplace(name = concat(wanted, '#', uses), 1).second) {
            ++uses;
        }
        return name;
    }

private:
    std::unordered_map<std::string, std::size_t> uses_;
};

}  // namespace onnxio::detail
