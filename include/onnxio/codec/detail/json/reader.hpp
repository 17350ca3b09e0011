#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "onnxio/codec/detail/json/builder.hpp"
#include "onnxio/codec/detail/json/feed.hpp"
#include "onnxio/codec/detail/json/setting.hpp"
#include "onnxio/codec/detail/options.hpp"
#include "onnxio/codec/detail/text/source.hpp"
#include "onnxio/core/detail/attributes.hpp"

#if ONNXIO_HAS_JSON
#include <nlohmann/json.hpp>
#endif

namespace onnxio::detail {

/// Takes nlohmann_json's SAX events to a `JsonBuilder`. Numbers go as they were written, so that none
/// is rounded on the way.
class JsonReader {
public:
    JsonReader(std::string_view text, const Limits& limits, const MessageInfo& type, void* message)
        : text_(text), feed_(text), assembler_(limits, text.size()), builder_(type, message, assembler_) {}

    /// `parse` is `parse_json`, which only a file that reads JSON compiles.
    Result<void> read(bool (*parse)(JsonFeed&, JsonReader&)) {
        if (!parse(feed_, *this)) {
            return detail::parse_error(text_, fault_.value_or(feed_.token()), assembler_.cause());
        }
        // The parser takes a NUL for the end of the text.
        if (text_[feed_.last()] == '\0') {
            return detail::parse_error(text_, feed_.last(),
                                       "this is not valid JSON: more follows the object");
        }
        return {};
    }

    bool null() { return builder_.scalar(JsonScalar::null, "null"); }
    bool boolean(bool value) { return builder_.scalar(JsonScalar::boolean, value ? "true" : "false"); }
    bool number_integer(std::int64_t /*value*/) { return number(); }
    bool number_unsigned(std::uint64_t /*value*/) { return number(); }
    bool number_float(double /*value*/, const std::string& /*localized*/) { return number(); }
    bool string(const std::string& lexed) { return builder_.scalar(JsonScalar::string, feed_.string(lexed)); }
    bool binary(const auto& /*never_in_text*/) { return false; }
    bool start_object(std::size_t /*size*/) { return builder_.start_object(); }
    bool key(const std::string& lexed) { return builder_.key(feed_.string(lexed)); }
    bool end_object() { return builder_.end(); }
    bool start_array(std::size_t /*size*/) { return builder_.start_array(); }
    bool end_array() { return builder_.end(); }

    /// Keeps the parser's reason, without its position and excerpt, which count only what it was fed.
    ONNXIO_COLD bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                                 const std::exception& error) {
        const std::string_view what = error.what();
        const std::size_t dash = what.substr(0, what.find('\'')).find(" - ");
        if (dash == std::string_view::npos) {
            return assembler_.fail("the number is too large");
        }
        const std::string_view reason = what.substr(dash + 3, what.find("; last read") - (dash + 3));
        if (reason.starts_with("unexpected end of input") && !text_.empty() && text_[feed_.last()] != '\0') {
            fault_ = text_.size();
        } else if (!reason.starts_with("invalid") && !reason.starts_with("unexpected number")) {
            fault_ = feed_.in_token() ? feed_.token() : feed_.last();
        }
        return assembler_.fail(concat("this is not valid JSON: ", reason));
    }

private:
    bool number() { return builder_.scalar(JsonScalar::number, feed_.number()); }

    std::string_view text_;
    JsonFeed feed_;
    Assembler assembler_;
    JsonBuilder builder_;
    std::optional<std::size_t> fault_;  ///< Where an error is, if not at the last key or value.
};

inline namespace ONNXIO_JSON_NAMESPACE {

#if ONNXIO_HAS_JSON
/// `Json::sax_parse` also compiles a reader of five binary formats, so the versions whose insides we know
/// are asked for their parser alone.
template <class Json>
bool parse_json(JsonFeed& feed, JsonReader& reader) {
#if NLOHMANN_JSON_VERSION_MAJOR == 3 && \
    (NLOHMANN_JSON_VERSION_MINOR == 11 || NLOHMANN_JSON_VERSION_MINOR == 12)
    auto input = nlohmann::detail::input_adapter(JsonFeed::Iterator{&feed}, JsonFeed::Iterator());
    return nlohmann::detail::parser<Json, decltype(input)>(std::move(input)).sax_parse(&reader);
#else
    return Json::sax_parse(JsonFeed::Iterator{&feed}, JsonFeed::Iterator(), &reader);
#endif
}
#endif

template <Message T>
Result<T> read_json([[maybe_unused]] std::string_view text,
                    [[maybe_unused]] const CodecOptions& options = {}) {
#if ONNXIO_HAS_JSON
    T message;
    JsonReader reader(text, options.limits, describe<T>(), &message);
    // The parser's type is named through `T`, to leave it alone until this template is used.
    if (const auto status = reader.read(parse_json<std::enable_if_t<Message<T>, nlohmann::json>>); !status) {
        return status.error();
    }
    return message;
#else
    return Error(ErrorKind::unsupported,
                 "reading JSON needs nlohmann_json: install it (nlohmann-json3-dev on Debian and Ubuntu), "
                 "put <nlohmann/json.hpp> on the include path and compile again");
#endif
}

}  // namespace ONNXIO_JSON_NAMESPACE
}  // namespace onnxio::detail
