#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "onnxio/codec/detail/json/builder.hpp"
#include "onnxio/codec/detail/json/feed.hpp"
#include "onnxio/codec/detail/json/setting.hpp"
#include "onnxio/codec/detail/json/syntax.hpp"
#include "onnxio/codec/detail/options.hpp"
#include "onnxio/codec/detail/text/source.hpp"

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

    void ignore_unknown_names() noexcept { builder_.ignore_unknown_names(); }

    /// `Json` is `nlohmann::json`, which only a file that reads JSON compiles.
    template <class Json>
    Result<void> read() {
        const bool parsed = Json::sax_parse(JsonFeed::Iterator{&feed_}, JsonFeed::Iterator(), this);
        // The parser takes a NUL for the end of the text.
        if (is_malformed_ || (parsed && text_[feed_.last()] == '\0')) {
            return json_syntax_error(text_, feed_.last());
        }
        return parsed ? Result<void>() : detail::parse_error(text_, feed_.token(), assembler_.cause());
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

    bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const auto& error) {
        constexpr int number_overflow = 406;  // as nlohmann_json's manual numbers its exceptions
        is_malformed_ = error.id != number_overflow;
        return !is_malformed_ && assembler_.fail("the number is too large");
    }

private:
    bool number() { return builder_.scalar(JsonScalar::number, feed_.token_text()); }

    std::string_view text_;
    JsonFeed feed_;
    Assembler assembler_;
    JsonBuilder builder_;
    bool is_malformed_ = false;
};

inline namespace ONNXIO_JSON_NAMESPACE {

template <Message T>
Result<T> read_json([[maybe_unused]] std::string_view text,
                    [[maybe_unused]] const CodecOptions& options = {}) {
#if ONNXIO_HAS_JSON
    T message;
    JsonReader reader(text, options.limits, describe<T>(), &message);
    // The parser's type is named through `T`, to leave it alone until this template is used.
    if (const auto status = reader.read<std::enable_if_t<Message<T>, nlohmann::json>>(); !status) {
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
