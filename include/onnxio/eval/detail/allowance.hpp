#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <utility>

#include "onnxio/core/detail/budget.hpp"
#include "onnxio/core/limits.hpp"
#include "onnxio/eval/detail/array.hpp"

namespace onnxio::detail::eval {

/// What new constants may cost over a whole run: growth of the model, and bytes computed on the way.
class Allowance {
public:
    Allowance(std::uint64_t max_growth, std::uint64_t weight_bytes)
        : max_growth_(max_growth),
          room_(max_growth),
          work_({.max_expansion = 16, .base_bytes = 0}, saturating_add(max_growth, weight_bytes)) {}

    /// Whether `added` bytes may take the place of `freed` ones.
    bool fits(std::uint64_t added, std::uint64_t freed) const noexcept {
        return added <= negligible || added <= saturating_add(room_, freed);
    }

    /// Records an exchange that fits.
    void grow(std::uint64_t added, std::uint64_t freed) noexcept {
        if (added > negligible) {
            room_ = (std::min)(saturating_add(room_, freed) - added, max_growth_);
        }
    }

    [[nodiscard]] bool take_work(std::uint64_t bytes) noexcept {
        return bytes <= negligible || work_.take(bytes);
    }

private:
    /// Enough for any shape, and about what the replaced node takes in memory.
    static constexpr std::uint64_t negligible = most_axes * sizeof(std::int64_t);

    std::uint64_t max_growth_;
    std::uint64_t room_;
    Budget work_;
};

/// Gives data to arrays that have their type and dims. Each way is false where the data is undefined, or
/// costs more than the allowance has left.
class Filler {
public:
    /// `freed` is the size of the constants that the results make needless.
    Filler(Allowance& allowance, std::uint64_t freed) noexcept : allowance_(allowance), freed_(freed) {}

    Allowance& allowance() const noexcept { return allowance_; }

    /// `write(raw, count)` fills room for `count` elements, which is zero at first.
    template <class Write>
    bool fill(Array& result, Write write) const {
        const std::optional<std::uint64_t> count = count_of(result.dims);
        const std::uint64_t bytes = count.value_or(0) * result.width();
        if (!count || bytes > std::string().max_size() || !allowance_.fits(bytes, freed_) ||
            !allowance_.take_work(bytes)) {
            return false;
        }
        std::string raw(static_cast<std::size_t>(bytes), '\0');
        if (*count != 0 && !write(raw.data(), static_cast<std::size_t>(*count))) {
            return false;
        }
        result.data = Bytes::adopt(std::move(raw));
        return true;
    }

    /// With the elements that `next()` gives in order, as optional numbers.
    template <class Next>
    bool generate(Array& result, Next next) const {
        return fill(result, [&](char* raw, std::size_t count) {
            for (std::size_t i = 0; i < count; ++i) {
                const std::optional<Number> number = next();
                if (!number || !write_number(raw, i, element_type(result.type), *number)) {
                    return false;
                }
            }
            return true;
        });
    }

    /// With the elements of `source` that `cursor` visits.
    bool pick(Array& result, const Array& source, Cursor cursor) const {
        const std::size_t width = source.width();
        const std::size_t size = source.size();
        return result.type == source.type && fill(result, [&](char* raw, std::size_t count) {
                   for (std::size_t i = 0; i < count; ++i) {
                       const std::size_t position = cursor.next();
                       if (position >= size) {
                           return false;
                       }
                       std::memcpy(raw + i * width, source.data.data() + position * width, width);
                   }
                   return true;
               });
    }

private:
    Allowance& allowance_;
    std::uint64_t freed_;
};

}  // namespace onnxio::detail::eval
