#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "onnxio/io/detail/endpoints.hpp"
#include "onnxio/io/options.hpp"
#include "onnxio/schema/tensor.hpp"

// The few templates beneath every public way to load and save. `detail/` defines them, which with
// ONNXIO_SEPARATE_COMPILATION only one file has to see.
namespace onnxio::detail {

template <class Codecs, Message T>
Result<T> load_with(const Source& source, const LoadOptions& options);

template <class Codecs, Message T>
Result<void> save_with(const T& message, const Target& target, const SaveOptions& options);

template <Message T>
Result<void> load_deferred(T& message, const LoadOptions& options);

template <class Codecs, Message T>
Result<std::string> serialize_with(const T& message, const SaveOptions& options) {
    std::string text;
    const Result<void> saved = save_with<Codecs>(message, Target(IntoString{text}), options);
    if (!saved) {
        return saved.error();
    }
    return text;
}

/// Load or save options that select `format`, whether or not it is registered.
template <class Options>
Options options_for(const Format& format) {
    Options options{.format = format.name, .registry = default_registry()};
    options.registry->add(format);
    return options;
}

}  // namespace onnxio::detail
