#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/schema/type.hpp"

namespace onnxio::ops {

/// What holds the elements of a value. These are all the forms that a signature can name.
enum class Container : std::uint8_t {
    tensor,
    sparse_tensor,
    sequence,
    optional,
    optional_sequence,
    int64_map,
    string_map,
    int64_map_sequence,
    string_map_sequence,
};

/// A type without its shape. It is unknown while the element is `UNDEFINED`.
struct ValueType {
    TensorProto::DataType element = TensorProto::UNDEFINED;
    Container container = Container::tensor;

    bool is_known() const noexcept { return element != TensorProto::UNDEFINED; }
    bool operator==(const ValueType&) const = default;
};

/// Unknown where the type is incomplete, or of a form that no signature can name.
ONNXIO_API ValueType value_type(const TypeProto& type) noexcept;

/// "float", "seq(int64)", "map(string,float)".
ONNXIO_API std::string to_string(ValueType type);

/// The types that an input or output may have.
class TypeSet {
public:
    bool contains(ValueType type) const noexcept { return (masks_[place(type)] & bit(type)) != 0; }
    bool contains(TensorProto::DataType element) const noexcept { return contains(ValueType{element}); }

    void insert(ValueType type) noexcept { masks_[place(type)] |= bit(type); }

    /// Ordered by container, and then by the element type's number.
    ONNXIO_API std::vector<ValueType> members() const;

    /// What all members have in common: the element is `UNDEFINED` unless there is just one member, and the
    /// container is that of the first.
    ONNXIO_API ValueType common() const noexcept;

    bool operator==(const TypeSet&) const = default;

private:
    static constexpr std::size_t container_count = 9;
    static constexpr std::int32_t element_count = 64;

    static std::size_t place(ValueType type) noexcept { return static_cast<std::size_t>(type.container); }
    static std::uint64_t bit(ValueType type) noexcept {
        return type.element > 0 && type.element < element_count ? std::uint64_t{1} << type.element : 0;
    }

    std::uint64_t masks_[container_count]{};
};

}  // namespace onnxio::ops
