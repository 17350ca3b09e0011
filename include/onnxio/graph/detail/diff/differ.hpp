#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/core/log.hpp"
#include "onnxio/graph/detail/diff/ignore.hpp"
#include "onnxio/graph/detail/diff/match.hpp"
#include "onnxio/graph/detail/diff/splice.hpp"
#include "onnxio/graph/detail/diff/values.hpp"
#include "onnxio/graph/diff.hpp"
#include "onnxio/schema/model.hpp"
#include "onnxio/tensor/type_text.hpp"

namespace onnxio::detail {

class Differ {
public:
    Differ(const DiffOptions& options, std::vector<PathPattern> ignored)
        : tolerance_{options.atol, options.rtol}, log_(options.log), ignored_(std::move(ignored)) {}

    std::vector<Difference> take_differences() noexcept { return std::move(differences_); }

    template <Message T>
    void compare(const T& a, const T& b, const FieldPath& path) {
        if constexpr (std::same_as<T, TensorProto>) {
            compare_tensors(a, b, path);
        } else if constexpr (std::same_as<T, TypeProto>) {
            compare_types(a, b, path);
        } else {
            compare_fields(a, b, path);
        }
    }

private:
    using Kind = Difference::Kind;
    using FieldNames = std::initializer_list<std::string_view>;

    void report(Kind kind, const FieldPath& path, std::string message) {
        const auto covers = [&](const PathPattern& pattern) { return pattern.covers(path); };
        if (message.empty() || std::any_of(ignored_.begin(), ignored_.end(), covers)) {
            return;
        }
        for (std::size_t count = owners_.size(); count > 0; --count) {
            message += concat(count == owners_.size() ? " (in " : " of ", quote(owners_[count - 1]));
        }
        differences_.push_back({kind, path.str(), owners_.empty() ? std::move(message) : message + ')'});
    }

    template <class T>
    static std::string describe(const T& value) {
        if constexpr (std::same_as<T, NodeProto>) {
            return node_text(value);
        } else if constexpr (std::same_as<T, TypeProto>) {
            return to_string(value);
        } else if constexpr (Keyed<T>) {
            return quote(list_key(value));
        } else if constexpr (Message<T>) {
            return std::string(Table<T>::name);
        } else {
            return value_text(value);
        }
    }

    template <Message T>
    void compare_fields(const T& a, const T& b, const FieldPath& path, FieldNames skipped = {}) {
        for_each_field<T>([&]<class F>(F) {
            if ((F::present(a) || F::present(b)) &&
                std::find(skipped.begin(), skipped.end(), F::name) == skipped.end()) {
                this->compare_field<F>(a, b, path);
            }
        });
        if (a.unknown_fields != b.unknown_fields) {
            report(Kind::changed, path.child("unknown_fields"), "fields of a newer schema differ");
        }
    }

    /// An absent number or string equals a zero or empty one, as some formats cannot tell them apart.
    template <class F>
    void compare_field(const typename F::Owner& a, const typename F::Owner& b, const FieldPath& path) {
        using Value = typename F::Value;
        if constexpr (F::is_list && !F::is_message) {
            report(Kind::changed, path.child(F::name), list_change(F::values(a), F::values(b), tolerance_));
        } else if constexpr (F::is_list && Keyed<Value> && !is_positional<F>) {
            compare_matched(F::member(a), F::member(b), F::name, path);
        } else if constexpr (F::is_message || F::is_oneof) {
            compare_in_order(F::values(a), F::values(b), F::name, F::is_list, path);
        } else {
            compare_values(F::get(a), F::get(b), path.child(F::name));
        }
    }

    /// The tensors and graphs of an attribute or a sequence need no names.
    template <class F>
    static constexpr bool is_positional =
        F::name.ends_with("tensors") || F::name.ends_with("_values") || F::name == "graphs";

    template <class Value>
    void compare_values(const Value& a, const Value& b, const FieldPath& path) {
        if constexpr (Message<Value>) {
            compare(a, b, path);
        } else if (!same_value(a, b, tolerance_)) {
            report(Kind::changed, path, change_text(value_text(a), value_text(b)));
        }
    }

    template <class Value>
    void compare_in_order(std::span<const Value> a, std::span<const Value> b, std::string_view field,
                          bool is_list, const FieldPath& owner) {
        for (std::size_t i = 0; i < a.size() || i < b.size(); ++i) {
            const FieldPath path = owner.child(field, is_list ? i : FieldPath::singular);
            if (i >= b.size()) {
                report(Kind::removed, path, describe(a[i]));
            } else if (i >= a.size()) {
                report(Kind::added, path, describe(b[i]));
            } else {
                compare_values(a[i], b[i], path);
            }
        }
    }

    template <class T>
    void compare_matched(const std::vector<T>& a, const std::vector<T>& b, std::string_view field,
                         const FieldPath& owner) {
        const Matching matching = match(a, b);
        if (field == "input" || field == "output") {
            compare_order(matching, a.size(), owner.child(field));
        }
        for (std::size_t i = 0; i < a.size(); ++i) {
            if (matching.partner(i) == Matching::none) {
                report(Kind::removed, owner.child(field, i), describe(a[i]));
            }
        }
        for (std::size_t j = 0; j < b.size(); ++j) {
            if (!matching.is_taken(j)) {
                report(Kind::added, owner.child(field, j), describe(b[j]));
            }
        }
        if constexpr (std::same_as<T, NodeProto>) {
            compare_nodes(a, b, matching, owner);
        } else {
            for_each_pair(a, b, matching, [&](const T& x, const T& y, std::size_t i) {
                compare(x, y, owner.child(field, i));
            });
        }
    }

    template <class T, class Visit>
    void for_each_pair(const std::vector<T>& a, const std::vector<T>& b, const Matching& matching,
                       Visit visit) {
        for (std::size_t i = 0; i < a.size(); ++i) {
            if (const std::size_t j = matching.partner(i); j != Matching::none) {
                owners_.push_back(list_key(a[i]));
                visit(a[i], b[j], i);
                owners_.pop_back();
            }
        }
    }

    /// Callers pass inputs and take outputs by position.
    void compare_order(const Matching& matching, std::size_t size, const FieldPath& path) {
        std::size_t last = 0;
        for (std::size_t i = 0; i < size; ++i) {
            const std::size_t partner = matching.partner(i);
            if (partner != Matching::none && std::exchange(last, partner) > partner) {
                return report(Kind::changed, path, "the order differs");
            }
        }
    }

    template <std::same_as<NodeProto> Node>
    void compare_nodes(const std::vector<Node>& a, const std::vector<Node>& b, const Matching& matching,
                       const FieldPath& owner) {
        Splices removed;
        for (std::size_t i = 0; i < a.size(); ++i) {
            if (matching.partner(i) == Matching::none) {
                removed.add(a[i]);
            }
        }
        Splices added;
        for (std::size_t j = 0; j < b.size(); ++j) {
            if (!matching.is_taken(j)) {
                added.add(b[j]);
            }
        }
        for_each_pair(a, b, matching, [&](const Node& x, const Node& y, std::size_t i) {
            const bool same_inputs = differ_by_splices(x.input, y.input, added, removed);
            const bool same_outputs = differ_by_splices(x.output, y.output, removed, added);
            compare_fields(x, y, owner.child("node", i),
                           {same_inputs ? "input" : "", same_outputs ? "output" : ""});
        });
    }

    /// Several differences in a type read better as one.
    template <std::same_as<TypeProto> Type>
    void compare_types(const Type& a, const Type& b, const FieldPath& path) {
        const std::size_t before = differences_.size();
        compare_fields(a, b, path);
        if (differences_.size() != before && to_string(a) != to_string(b)) {
            differences_.resize(before);
            report(Kind::changed, path, change_text(to_string(a), to_string(b)));
        }
    }

    /// Tensors whose values cannot be read are compared as they are stored.
    template <std::same_as<TensorProto> Tensor>
    void compare_tensors(const Tensor& a, const Tensor& b, const FieldPath& path) {
        TensorChange change = tensor_change(a, b, tolerance_, log_);
        if (change.basis == TensorChange::Basis::values) {
            compare_fields(a, b, path,
                           {"float_data", "int32_data", "string_data", "int64_data", "raw_data",
                            "double_data", "uint64_data", "external_data", "data_location"});
        } else if (change.basis == TensorChange::Basis::external_bytes) {
            compare_fields(a, b, path, {"raw_data", "external_data", "data_location"});
        } else {
            compare_fields(a, b, path);
        }
        report(Kind::changed, path.child("values"), std::move(change.text));
    }

    Tolerance tolerance_;
    const Log& log_;
    std::vector<PathPattern> ignored_;
    std::vector<std::string_view> owners_;  ///< The names of the list elements being compared.
    std::vector<Difference> differences_;
};

}  // namespace onnxio::detail

namespace onnxio {

template <Message T>
Result<std::vector<Difference>> try_diff(const T& a, const T& b, const DiffOptions& options) {
    std::vector<detail::PathPattern> ignored;
    for (const std::string& text : options.ignore) {
        const auto types = detail::nested_types<T, 0>(detail::TypeSet<T>());
        Result<detail::PathPattern> pattern = detail::PathPattern::parse(text, detail::field_names(types));
        if (!pattern) {
            return pattern.error();
        }
        ignored.push_back(*std::move(pattern));
    }
    detail::Differ differ(options, std::move(ignored));
    differ.compare(a, b, detail::FieldPath());
    return differ.take_differences();
}

#ifdef ONNXIO_COMPILED
// Two kinds of message are compiled once, in `bodies.hpp`. Any other is compiled where it is compared.
extern template Result<std::vector<Difference>> try_diff(const ModelProto&, const ModelProto&,
                                                         const DiffOptions&);
extern template Result<std::vector<Difference>> try_diff(const TensorProto&, const TensorProto&,
                                                         const DiffOptions&);
#endif

}  // namespace onnxio
