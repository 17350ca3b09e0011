#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "onnxio/core/detail/text.hpp"

namespace onnxio::detail {

/// Tells items of one name apart, as "w", "w#2" and "w#3". The first of each name keeps it, even if that is
/// "w#2", unless it is `taken`.
template <class Item>
void make_names_distinct(std::vector<Item>& items, std::set<std::string> taken = {}) {
    std::vector<std::string*> repeated;
    for (Item& item : items) {
        if (!taken.insert(item.name).second) {
            repeated.push_back(&item.name);
        }
    }
    std::map<std::string, std::size_t> last_numbers;
    for (std::string* name : repeated) {
        const std::string wanted = *name;
        std::size_t& number = last_numbers.try_emplace(wanted, 1).first->second;
        do {
            *name = concat(wanted, '#', ++number);
        } while (!taken.insert(*name).second);
    }
}

}  // namespace onnxio::detail
