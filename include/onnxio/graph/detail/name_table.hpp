#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/core/detail/bits.hpp"
#include "onnxio/core/detail/system/memory.hpp"

// Flat hash tables of names. They hold views, so the names must outlive them; a view of a `String`
// stays valid while any copy of it lives.
namespace onnxio::detail {

/// Reserves room in an empty vector that is about to be filled.
template <class T>
void reserve_fresh(std::vector<T>& list, std::size_t size) {
    list.reserve(size);
    expect_writes(list.data(), size * sizeof(T));
}

/// Numbers names from 0 in the order of their arrival, so that facts about them fit in plain vectors.
class NameTable {
public:
    using Id = std::uint32_t;
    static constexpr Id none = max_of<Id>;

    /// How many nodes ahead a pass should `prefetch`.
    static constexpr std::size_t lookahead = 8;

    explicit NameTable(std::size_t expected = 0) {
        reserve_fresh(names_, expected);
        resize(expected);
    }

    std::size_t size() const noexcept { return names_.size(); }

    Id find(std::string_view name) const noexcept { return slots_[position(name, hash(name))].id; }
    bool contains(std::string_view name) const noexcept { return find(name) != none; }

    /// The name's number, and whether it is new.
    std::pair<Id, bool> insert(std::string_view name) {
        if (2 * size() >= slots_.size()) {
            resize(2 * size());
        }
        const std::uint32_t code = hash(name);
        Slot& slot = slots_[position(name, code)];
        if (slot.id != none) {
            return {slot.id, false};
        }
        slot = {code, static_cast<Id>(size())};
        names_.push_back(name);
        return {slot.id, true};
    }

    /// Hides the cache miss of a coming `insert` or `find`, which is most of its cost in a large table.
    void prefetch(std::string_view name) const noexcept { detail::prefetch(&slots_[hash(name) & mask()]); }

private:
    /// A probe reads a name only when its hash agrees.
    struct Slot {
        std::uint32_t hash = 0;
        Id id = none;
    };

    static std::uint64_t mix(std::uint64_t value) noexcept {
        constexpr std::uint64_t odd = 0x9E3779B97F4A7C15;
        value *= odd;
        return (value ^ value >> 32U) * odd;
    }

    std::uint32_t hash(std::string_view name) const noexcept {
        std::uint64_t state = seed_ + name.size();
        for (; name.size() >= 8; name.remove_prefix(8)) {
            state = std::rotl(mix(state ^ load_little<std::uint64_t>(name.data())), 29);
        }
        std::uint64_t tail = 1;
        for (const char letter : name) {
            tail = tail << 8U | static_cast<unsigned char>(letter);
        }
        return static_cast<std::uint32_t>(mix(state ^ tail) >> 32U);
    }

    std::size_t mask() const noexcept { return slots_.size() - 1; }

    /// The slot that holds the name, or the free one where it belongs.
    std::size_t position(std::string_view name, std::uint32_t code) const noexcept {
        std::size_t at = code & mask();
        while (slots_[at].id != none && (slots_[at].hash != code || names_[slots_[at].id] != name)) {
            at = (at + 1) & mask();
        }
        return at;
    }

    void resize(std::size_t count) {
        std::size_t capacity = 8;
        while (capacity < 2 * count) {
            capacity *= 2;
        }
        const std::vector<Slot> old = std::exchange(slots_, {});
        reserve_fresh(slots_, capacity);
        slots_.resize(capacity);
        for (const Slot& slot : old) {
            if (slot.id != none) {
                std::size_t at = slot.hash & mask();
                while (slots_[at].id != none) {
                    at = (at + 1) & mask();
                }
                slots_[at] = slot;
            }
        }
    }

    /// An address differs from run to run, so no file can list names that always collide.
    std::uint64_t seed_ = mix(reinterpret_cast<std::uintptr_t>(this));
    std::vector<Slot> slots_;
    std::vector<std::string_view> names_;
};

/// A value for each name. An insertion may move the values.
template <class T>
class NameMap {
public:
    explicit NameMap(std::size_t expected = 0) : names_(expected) { reserve_fresh(values_, expected); }

    std::size_t size() const noexcept { return values_.size(); }
    bool contains(std::string_view name) const noexcept { return names_.contains(name); }
    void prefetch(std::string_view name) const noexcept { names_.prefetch(name); }

    /// In the order of arrival.
    std::span<const T> values() const noexcept { return values_; }
    std::span<T> values() noexcept { return values_; }

    const T* find(std::string_view name) const noexcept {
        const NameTable::Id id = names_.find(name);
        return id != NameTable::none ? &values_[id] : nullptr;
    }
    T* find(std::string_view name) noexcept { return const_cast<T*>(std::as_const(*this).find(name)); }

    /// The name's value and whether it is new. A name that is there already keeps its value.
    std::pair<T*, bool> insert(std::string_view name, T value) {
        const auto [id, is_new] = names_.insert(name);
        if (is_new) {
            values_.push_back(std::move(value));
        }
        return {&values_[id], is_new};
    }

    T& operator[](std::string_view name) {
        const auto [id, is_new] = names_.insert(name);
        return is_new ? values_.emplace_back() : values_[id];
    }

private:
    NameTable names_;
    std::vector<T> values_;
};

}  // namespace onnxio::detail
