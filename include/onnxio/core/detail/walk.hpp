#pragma once

#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "onnxio/core/detail/fields.hpp"
#include "onnxio/core/detail/text.hpp"

// The walk over nested messages.
namespace onnxio::detail {

/// A place in a message, as a chain of steps on the stack. It costs nothing until it is spelled out.
struct FieldPath {
    static constexpr std::size_t singular = max_of<std::size_t>;

    const FieldPath* parent = nullptr;
    std::string_view name{};  ///< Empty at the root.
    std::size_t index = singular;

    FieldPath child(std::string_view field, std::size_t element = singular) const noexcept {
        return {this, field, element};
    }

    /// Such as `graph.node[3]`.
    std::string str() const {
        std::string text = parent != nullptr ? parent->str() : std::string();
        text += text.empty() ? "" : ".";
        text += name;
        return index == singular ? text : concat(text, '[', index, ']');
    }
};

template <class... Ts>
struct TypeSet {
    template <class T>
    static constexpr bool has = (std::same_as<T, Ts> || ...);
    template <class T>
    using With = TypeSet<Ts..., T>;
};

/// `Seen`, with every message type that `T` can hold in its fields from `Index` on.
template <class T, std::size_t Index, class Seen>
constexpr auto nested_types(Seen seen) {
    if constexpr (Index == field_count<T>) {
        return seen;
    } else {
        using Value = typename FieldOf<T, Index>::Value;
        if constexpr (Message<Value> && !Seen::template has<Value>) {
            return nested_types<T, Index + 1>(nested_types<Value, 0>(typename Seen::template With<Value>()));
        } else {
            return nested_types<T, Index + 1>(seen);
        }
    }
}

/// Whether `T` is a `Target` or can hold one at some depth.
template <class T, class Target>
concept Reaches = Message<T> && decltype(nested_types<T, 0>(TypeSet<T>()))::template has<Target>;

/// Refers to a visitor of any type, so that a file compiles one walk for each `Target`, not for each call.
template <class Target>
struct Visitor {
    void* state;
    void (*call)(void* state, Target& target, const FieldPath& path);
};

template <class Target, class T>
void walk_from(T& message, const FieldPath& path, Visitor<Target> visit);

template <class Target, class F, class T>
void walk_field(T& message, const FieldPath& path, Visitor<Target> visit) {
    if constexpr (F::is_map) {
        std::size_t index = 0;
        for (auto& entry : F::member(message)) {
            walk_from<Target>(entry.second, path.child(F::name, index++), visit);
        }
    } else if constexpr (F::is_list) {
        std::size_t index = 0;
        for (auto& element : F::member(message)) {
            walk_from<Target>(element, path.child(F::name, index++), visit);
        }
    } else if (F::present(message)) {
        if constexpr (std::is_const_v<T>) {
            walk_from<Target>(F::get(message), path.child(F::name), visit);
        } else {
            walk_from<Target>(F::add(message), path.child(F::name), visit);
        }
    }
}

template <class Target, class T>
void walk_from(T& message, const FieldPath& path, Visitor<Target> visit) {
    if constexpr (std::same_as<T, Target>) {
        visit.call(visit.state, message, path);
    }
    for_each_field<std::remove_const_t<T>>([&]<class F>(F) {
        if constexpr (Reaches<typename F::Value, std::remove_const_t<Target>>) {
            walk_field<Target, F>(message, path, visit);
        }
    });
}

/// Calls `visit(target, path)` on every `Target` in `root`, the root included: outer ones first, and
/// in field order. Targets are const if the root is. Fields that cannot hold one are not entered.
template <Message Target, class T, class Visit>
void walk(T& root, Visit visit) {
    using Visited = std::conditional_t<std::is_const_v<T>, const Target, Target>;
    const auto call = [](void* state, Visited& target, const FieldPath& path) {
        (*static_cast<Visit*>(state))(target, path);
    };
    walk_from<Visited>(root, FieldPath(), {&visit, call});
}

}  // namespace onnxio::detail
