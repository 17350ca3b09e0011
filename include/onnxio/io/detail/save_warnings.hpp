#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include "onnxio/codec/detail/protobuf/wire.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/log.hpp"
#include "onnxio/io/detail/data_files.hpp"
#include "onnxio/io/detail/format_lists.hpp"
#include "onnxio/io/detail/reading.hpp"

// What a save says of the files around it. It costs time, so ask only where a log takes warnings.
namespace onnxio::detail {

/// Files that one warning is about.
class FileGroup {
public:
    ONNXIO_COLD ONNXIO_NOINLINE void add(const std::string& location) {
        if (++count_ == 1 || location < first_) {
            first_ = location;
        }
    }

    ONNXIO_COLD ONNXIO_NOINLINE void warn(const Log& log, const char* before, const char* after) const {
        if (count_ != 0) {
            log.warning(concat(before, quote(first_),
                               count_ > 1 ? concat(" and ", counted(count_ - 1, "more file")) : "", after));
        }
    }

private:
    std::uint64_t count_ = 0;
    std::string first_;
};

/// The value of an `external_data` entry, given what follows its key in a model's file; or nothing.
ONNXIO_COLD inline std::string_view value_after_key(std::string_view rest, Encoding encoding) noexcept {
    if (encoding == Encoding::protobuf) {
        const char* const end = rest.data() + rest.size();
        const wire::Varint size =
            rest.starts_with('\x12') ? wire::read_varint(rest.data() + 1, end) : wire::Varint();
        const bool fits = size.next != nullptr && size.value <= wire::distance(size.next, end);
        return {size.next, fits ? static_cast<std::size_t>(size.value) : 0};
    }
    // The key's closing quote comes first, and in JSON the two around "value".
    for (int quotes = encoding == Encoding::json ? 4 : 2; quotes > 0; --quotes) {
        rest.remove_prefix(rest.find('"') + 1);
    }
    return rest.substr(0, rest.find('"'));
}

/// The locations that a model's file names, in lower case. Decoding it would make every program that saves
/// compile the readers too, so this searches it for their key.
ONNXIO_COLD inline NumberedNames locations_in(const std::filesystem::path& path, Encoding encoding) {
    constexpr std::string_view key = "location";
    constexpr std::size_t longest_entry = 4096;
    const Result<Bytes> model = read_file(path.c_str(), true, nullptr);
    std::string_view rest = model ? model->view() : "";
    NumberedNames locations;
    for (std::size_t at = rest.find(key); at != std::string_view::npos; at = rest.find(key)) {
        rest.remove_prefix(at + key.size());
        const std::string_view value = value_after_key(rest.substr(0, longest_entry), encoding);
        locations.insert({to_lower(value.substr(value.starts_with("./") ? 2 : 0)), 0});
    }
    return locations;
}

/// Whether `locations_in` would find this one: text formats may escape it, and a custom one may hide it.
inline bool is_searchable(std::string_view location, Encoding encoding) noexcept {
    bool is_plain = encoding != Encoding::custom;
    for (const char letter : location) {
        is_plain =
            is_plain && letter >= ' ' && letter <= '~' && letter != '"' && letter != '\'' && letter != '\\';
    }
    return is_plain || encoding == Encoding::protobuf;
}

/// The files that `data` is going to replace, although the model at `path` does not name them.
ONNXIO_COLD inline FileGroup foreign_files(const std::filesystem::path& path, Encoding encoding,
                                           const DataFiles& data) {
    const auto exists = [](const std::filesystem::path& file) {
        return native::state_of(file.c_str()).is_regular;
    };
    bool replaces_any = false;
    for (const auto& file : data.files()) {
        replaces_any = replaces_any || exists(file->staged.target());
    }
    FileGroup foreign;
    if (!replaces_any) {
        return foreign;
    }
    const NumberedNames named = locations_in(path, encoding);
    for (const auto& file : data.files()) {
        if (named.find(to_lower(file->location)) == named.end() && exists(file->staged.target()) &&
            (is_searchable(file->location, encoding) || !exists(path))) {
            foreign.add(file->location);
        }
    }
    return foreign;
}

/// What earlier saves to a path have left. It is never removed: another model may refer to it.
class Leftovers {
public:
    ONNXIO_COLD Leftovers(const std::filesystem::path& path, const DataFiles& data)
        : model_(native::to_utf8(path.filename())), data_(data) {
        const std::string subfolder = data.stem().substr(0, data.stem().rfind('/') + 1);
        search(folder_of(path), "");
        if (!subfolder.empty()) {
            search(folder_of(path) / native::from_utf8(subfolder), subfolder);
        }
    }

    FileGroup unused;     ///< With the name of a data file, but not written by this save.
    FileGroup temporary;  ///< Of the model or a data file.

private:
    bool is_data_name(std::string_view location) const {
        return concat(location, '.').starts_with(concat(data_.stem(), '.'));
    }

    ONNXIO_COLD ONNXIO_NOINLINE void search(const std::filesystem::path& folder, std::string_view subfolder) {
        std::error_code error;
        for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
             entry.increment(error)) {
            const std::string location = concat(subfolder, native::to_utf8(entry->path().filename()));
            const std::string_view target = target_of_temporary(location);
            if (target == model_ || is_data_name(target)) {
                temporary.add(location);
            } else if (is_data_name(location) && data_.find(location) == nullptr && location != model_) {
                unused.add(location);
            }
        }
    }

    std::string model_;
    const DataFiles& data_;
};

}  // namespace onnxio::detail
