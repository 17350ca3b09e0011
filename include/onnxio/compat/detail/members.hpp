#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "onnxio/compat/detail/fields.hpp"
#include "onnxio/compat/lists.hpp"
#include "onnxio/compat/message.hpp"

// Turns the lists of `fields.hpp` into the members of the classes, and into the enums.
namespace onnxio {
namespace compat {
namespace detail {

// These are templates because a class names others that are defined after it.

template <class T>
const T& default_instance() {
    static const T* const instance = new T;  // never destroyed, so that destructors of globals may read it
    return *instance;
}

template <class T>
const T& read_message(const std::unique_ptr<Message>& held) {
    return held ? static_cast<const T&>(*held) : default_instance<T>();
}

}  // namespace detail
}  // namespace compat
}  // namespace onnxio

// clang-format off

// The accessors of each shape of field.

#define ONNXIO_SINGULAR(name, ...) \
    private: __VA_ARGS__ name##_{}; \
    public: bool has_##name() const { return is_present(name##_row); }

#define ONNXIO_REPEATED(name, ...) \
    private: __VA_ARGS__ name##_; \
    public: int name##_size() const { return name##_.size(); } \
    const __VA_ARGS__& name() const { return name##_; } \
    __VA_ARGS__* mutable_##name() { make_present(name##_row, 0); return &name##_; }

#define ONNXIO_STRING_SETTERS(name, T) \
    template <class Given = T> \
    void set_##name(Given&& given) { mutable_##name()->assign(std::forward<Given>(given)); } \
    void set_##name(const void* data, std::size_t size) { \
        mutable_##name()->assign(static_cast<const char*>(data), size); \
    } \
    T* release_##name() { return release_string(name##_row); } \
    void set_allocated_##name(T* given) { adopt_string(name##_row, given); }

#define ONNXIO_ACCESS_NUMBER(name, T) \
    ONNXIO_SINGULAR(name, T) \
    T name() const { return name##_; } \
    void set_##name(T given) { make_present(name##_row, oneof_fields); name##_ = given; }

#define ONNXIO_ACCESS_ENUM ONNXIO_ACCESS_NUMBER

#define ONNXIO_ACCESS_STRING(name, T) \
    ONNXIO_SINGULAR(name, T) \
    const T& name() const { return name##_; } \
    T* mutable_##name() { make_present(name##_row, oneof_fields); return &name##_; } \
    ONNXIO_STRING_SETTERS(name, T)

#define ONNXIO_ACCESS_RARE(name, T) \
    ONNXIO_SINGULAR(name, std::unique_ptr<T>) \
    const T& name() const { return name##_ ? *name##_ : ONNXIO_DETAIL::empty_string(); } \
    T* mutable_##name() { return static_cast<T*>(edit_field(name##_row)); } \
    ONNXIO_STRING_SETTERS(name, T)

#define ONNXIO_ACCESS_MESSAGE(name, T) \
    ONNXIO_SINGULAR(name, std::unique_ptr<Message>) \
    const T& name() const { return ONNXIO_DETAIL::read_message<T>(name##_); } \
    T* mutable_##name() { return static_cast<T*>(edit_field(name##_row)); } \
    T* release_##name() { return static_cast<T*>(release_message(name##_row)); } \
    void set_allocated_##name(T* given) { adopt_message(name##_row, given); }

#define ONNXIO_ACCESS_NUMBERS(name, T) \
    ONNXIO_REPEATED(name, ::onnxio::compat::RepeatedField<T>) \
    T name(int index) const { return name##_.Get(index); } \
    void set_##name(int index, T given) { name##_.Set(index, given); } \
    void add_##name(T given) { mutable_##name()->Add(given); }

#define ONNXIO_ACCESS_PACKED ONNXIO_ACCESS_NUMBERS

#define ONNXIO_ACCESS_MESSAGES(name, T) \
    ONNXIO_REPEATED(name, ::onnxio::compat::RepeatedPtrField<T>) \
    const T& name(int index) const { return name##_.Get(index); } \
    T* mutable_##name(int index) { return name##_.Mutable(index); } \
    T* add_##name() { return mutable_##name()->Add(); }

#define ONNXIO_ACCESS_STRINGS(name, T) \
    ONNXIO_ACCESS_MESSAGES(name, T) \
    template <class Given = T> \
    void set_##name(int index, Given&& given) { mutable_##name(index)->assign(std::forward<Given>(given)); } \
    void set_##name(int index, const void* data, std::size_t size) { \
        mutable_##name(index)->assign(static_cast<const char*>(data), size); \
    } \
    template <class Given = T> \
    void add_##name(Given&& given) { add_##name()->assign(std::forward<Given>(given)); } \
    void add_##name(const void* data, std::size_t size) { \
        add_##name()->assign(static_cast<const char*>(data), size); \
    }

// The row of each shape in a `Layout`, from its kind on.

#define ONNXIO_ROW_NUMBER(T, offset) ONNXIO_DETAIL::kind_of<T>(), Label::plain, offset, nullptr, nullptr
#define ONNXIO_ROW_NUMBERS(T, offset) ONNXIO_DETAIL::kind_of<T>(), Label::list, offset, nullptr, nullptr
#define ONNXIO_ROW_PACKED(T, offset) ONNXIO_DETAIL::kind_of<T>(), Label::packed, offset, nullptr, nullptr
#define ONNXIO_ROW_ENUM(T, offset) Kind::enumeration, Label::plain, offset, nullptr, T##_IsValid
#define ONNXIO_ROW_STRING(T, offset) Kind::string, Label::plain, offset, nullptr, nullptr
#define ONNXIO_ROW_RARE(T, offset) Kind::string, Label::boxed, offset, create<T>, nullptr
#define ONNXIO_ROW_STRINGS(T, offset) Kind::string, Label::list, offset, create<T>, nullptr
#define ONNXIO_ROW_MESSAGE(T, offset) Kind::message, Label::boxed, offset, create<T>, nullptr
#define ONNXIO_ROW_MESSAGES(T, offset) Kind::message, Label::list, offset, create<T>, nullptr

// What each line of a message's list turns into.

#define ONNXIO_AS_NOTHING(number, name, Name, shape, T)
#define ONNXIO_AS_INDEX(number, name, Name, shape, T) name##_row,
#define ONNXIO_AS_BIT(number, name, Name, shape, T) | ONNXIO_DETAIL::bit_of(name##_row)
#define ONNXIO_AS_CASE(number, name, Name, shape, T) k##Name = (number),
#define ONNXIO_AS_CONSTANT(number, name, Name, shape, T) k##Name##FieldNumber = (number),
#define ONNXIO_AS_ROW(number, name, Name, shape, T) \
    {number, name##_row, ONNXIO_ROW_##shape(T, offsetof(Self, name##_))},
#define ONNXIO_AS_MEMBERS(number, name, Name, shape, T) \
    ONNXIO_ACCESS_##shape(name, T) \
    void clear_##name() { clear_fields(ONNXIO_DETAIL::bit_of(name##_row)); }

#define ONNXIO_DETAIL ::onnxio::compat::detail
#define ONNXIO_SPELLED(words) #words
#define ONNXIO_EXPANDED(macro) ONNXIO_SPELLED(macro)

/// All that a class has apart from its oneof and its nested names.
#define ONNXIO_MEMBERS(Class) \
private: \
    enum : std::uint8_t { ONNXIO_FIELDS_##Class(ONNXIO_AS_INDEX, ONNXIO_AS_INDEX) row_count }; \
    static_assert(row_count <= 32, "a FieldSet has a bit for each row"); \
    static constexpr ONNXIO_DETAIL::FieldSet oneof_fields = \
        0 ONNXIO_FIELDS_##Class(ONNXIO_AS_NOTHING, ONNXIO_AS_BIT); \
    const ONNXIO_DETAIL::Layout& layout() const noexcept override { \
        using ONNXIO_DETAIL::create; \
        using ONNXIO_DETAIL::Kind; \
        using ONNXIO_DETAIL::Label; \
        using Self = Class; \
        static constexpr ONNXIO_DETAIL::Field rows[] = {ONNXIO_FIELDS_##Class(ONNXIO_AS_ROW, ONNXIO_AS_ROW)}; \
        static constexpr ONNXIO_DETAIL::Layout described = { \
            ONNXIO_EXPANDED(ONNX_NAMESPACE), #Class, rows, row_count, oneof_fields, create<Class>}; \
        return described; \
    } \
public: \
    Class() noexcept {} \
    Class(const Class& other) : Class() { MergeFrom(other); } \
    Class(Class&& other) noexcept : Class() { swap_fields(other); } \
    Class& operator=(const Class& other) { CopyFrom(other); return *this; } \
    Class& operator=(Class&& other) noexcept { swap_fields(other); return *this; } \
    void Swap(Class* other) noexcept { swap_fields(*other); } \
    friend void swap(Class& a, Class& b) noexcept { a.Swap(&b); } \
    Class* New() const { return new Class; } \
    static const Class& default_instance() { return ONNXIO_DETAIL::default_instance<Class>(); } \
    ONNXIO_FIELDS_##Class(ONNXIO_AS_MEMBERS, ONNXIO_AS_MEMBERS) \
    enum : int { ONNXIO_FIELDS_##Class(ONNXIO_AS_CONSTANT, ONNXIO_AS_CONSTANT) }

#define ONNXIO_ONEOF(Class, name, Case, NOT_SET) \
    enum Case : int; \
    Case name##_case() const { return static_cast<Case>(which_of(oneof_fields)); } \
    void clear_##name() { clear_fields(oneof_fields); } \
    enum Case : int { ONNXIO_FIELDS_##Class(ONNXIO_AS_NOTHING, ONNXIO_AS_CASE) NOT_SET = 0 }

// What each value in an enum's list turns into.

#define ONNXIO_AS_PLAIN(Enum, value) value,
#define ONNXIO_AS_FLAT(Enum, value) Enum##_##value,
#define ONNXIO_AS_TEXT(Enum, value) #value,
#define ONNXIO_AS_ONE(Enum, value) +1
#define ONNXIO_AS_NESTED(Enum, value) static constexpr Enum value = Enum##_##value;

// Before C++17, a constant that is bound to a reference needs a definition, which only a template's may have
// in a header.
#ifdef __cpp_inline_variables
#define ONNXIO_DEFINE_NESTED(Enum, T, name)
#else
#define ONNXIO_DEFINE_NESTED(Enum, T, name) template <class Unused> constexpr T Enum##_Nested<Unused>::name;
#endif
#define ONNXIO_AS_DEFINITION(Enum, value) ONNXIO_DEFINE_NESTED(Enum, Enum, value)

/// An enum with its functions. The names of its bounds start with `Bounds`.
#define ONNXIO_ENUM(Enum, Bounds, AS_ENUMERATOR) \
    enum Enum : int { ONNXIO_VALUES_##Enum(AS_ENUMERATOR, Enum) }; \
    constexpr int Bounds##_ARRAYSIZE = 0 ONNXIO_VALUES_##Enum(ONNXIO_AS_ONE, Enum); \
    constexpr Enum Bounds##_MIN = static_cast<Enum>(0); \
    constexpr Enum Bounds##_MAX = static_cast<Enum>(Bounds##_ARRAYSIZE - 1); \
    inline bool Enum##_IsValid(int number) { return number >= 0 && number < Bounds##_ARRAYSIZE; } \
    inline const ONNXIO_DETAIL::EnumNames& Enum##_Names() { \
        static const auto* const names = \
            new ONNXIO_DETAIL::EnumNames{ONNXIO_VALUES_##Enum(ONNXIO_AS_TEXT, Enum)}; \
        return *names; \
    } \
    template <class Number> \
    const std::string& Enum##_Name(Number number) { return Enum##_Names().name_of(static_cast<int>(number)); } \
    inline bool Enum##_Parse(ONNXIO_DETAIL::Text name, Enum* parsed) { \
        return Enum##_Names().parse(name, parsed); \
    }

/// An enum of a message with its flat names, and a base from which the class gets the nested ones.
#define ONNXIO_NESTED_ENUM(Enum, Short) \
    ONNXIO_ENUM(Enum, Enum##_##Short, ONNXIO_AS_FLAT) \
    template <class Unused = void> \
    struct Enum##_Nested { \
        using Short = Enum; \
        ONNXIO_VALUES_##Enum(ONNXIO_AS_NESTED, Enum) \
        ONNXIO_AS_NESTED(Enum, Short##_MIN) \
        ONNXIO_AS_NESTED(Enum, Short##_MAX) \
        static constexpr int Short##_ARRAYSIZE = Enum##_##Short##_ARRAYSIZE; \
        static bool Short##_IsValid(int number) { return Enum##_IsValid(number); } \
        template <class Number> \
        static const std::string& Short##_Name(Number number) { return Enum##_Name(number); } \
        static bool Short##_Parse(ONNXIO_DETAIL::Text name, Enum* parsed) { return Enum##_Parse(name, parsed); } \
    }; \
    ONNXIO_VALUES_##Enum(ONNXIO_AS_DEFINITION, Enum) \
    ONNXIO_AS_DEFINITION(Enum, Short##_MIN) \
    ONNXIO_AS_DEFINITION(Enum, Short##_MAX) \
    ONNXIO_DEFINE_NESTED(Enum, int, Short##_ARRAYSIZE)

// clang-format on
