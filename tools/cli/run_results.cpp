#include "run_results.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <set>

#include "console.hpp"
#include "format.hpp"
#include "json.hpp"
#include "onnxio/codec/detail/npy/writer.hpp"
#include "onnxio/npy.hpp"
#include "onnxio/onnxio.hpp"
#include "onnxio/runtime/detail/shown_type.hpp"
#include "platform.hpp"
#include "run_inputs.hpp"
#include "run_session.hpp"

namespace onnxio::cli {
namespace {

using detail::concat;
using detail::counted;
using runtime::Value;

constexpr std::size_t elements_shown = 6;

/// Of the finite elements of a numeric tensor.
struct Statistics {
    std::uint64_t finite = 0;
    std::uint64_t nans = 0;
    std::uint64_t infinities = 0;
    double least = HUGE_VAL;
    double greatest = -HUGE_VAL;
    double mean = 0;
};

Statistics measure(const detail::Payload& payload) {
    Statistics found;
    for (std::size_t i = 0; i < payload.elements; ++i) {
        const double number = detail::read_number(payload, i).real;
        if (std::isfinite(number)) {
            const auto count = static_cast<double>(++found.finite);
            found.least = (std::min)(found.least, number);
            found.greatest = (std::max)(found.greatest, number);
            found.mean += number / count - found.mean / count;  // A sum could overflow.
        } else {
            ++(std::isnan(number) ? found.nans : found.infinities);
        }
    }
    return found;
}

std::string element_text(const TensorProto& tensor, const detail::Payload& payload, std::size_t index) {
    if (payload.type == TensorProto::STRING) {
        return detail::quote(tensor.string_data[index]);
    }
    const detail::Number number = detail::read_number(payload, index);
    if (payload.type == TensorProto::BOOL) {
        return number.integer != 0 ? "true" : "false";
    }
    if (!number.is_integer) {
        return short_number(number.real);
    }
    return number.is_negative ? concat(static_cast<std::int64_t>(number.integer)) : concat(number.integer);
}

/// All the elements of a small tensor; else the first ones, and statistics.
std::string summary(const TensorProto& tensor) {
    const detail::Payload payload = detail::checked_payload(tensor).value();
    const bool is_small = payload.elements <= elements_shown;
    std::vector<std::string> first;
    for (std::size_t i = 0; i < (is_small ? payload.elements : elements_shown / 2); ++i) {
        first.push_back(element_text(tensor, payload, i));
    }
    std::string text = concat('[', detail::join(first, ", "), is_small ? "]" : ", ...]");
    if (is_small || payload.type == TensorProto::STRING) {
        return text;
    }
    const Statistics found = measure(payload);
    if (found.finite != 0) {
        text += concat("  min ", short_number(found.least), "  max ", short_number(found.greatest), "  mean ",
                       short_number(found.mean));
    }
    text += found.nans != 0 ? concat("  ", found.nans, " NaN") : "";
    text += found.infinities != 0 ? concat("  ", found.infinities, " infinite") : "";
    return text;
}

std::string summary(const MapProto& map) {
    const std::vector<TensorProto>& values = map.values->tensor_values;
    std::vector<std::string> entries;
    for (std::size_t i = 0; i < (std::min)(values.size(), elements_shown); ++i) {
        const std::string key = map.keys.empty() ? detail::quote(map.string_keys[i]) : concat(map.keys[i]);
        const detail::Payload scalar = detail::checked_payload(values[i]).value();
        entries.push_back(concat(key, ": ", element_text(values[i], scalar, 0)));
    }
    return concat('{', detail::join(entries, ", "), values.size() > entries.size() ? ", ...}" : "}");
}

std::string summary(const SequenceProto& sequence) {
    const std::vector<TensorProto>& tensors = sequence.tensor_values;
    const std::vector<MapProto>& maps = sequence.map_values;
    if (!tensors.empty()) {
        return concat(counted(tensors.size(), "tensor"), ", first ", to_string(type_of(tensors[0])), ' ',
                      summary(tensors[0]));
    }
    return maps.empty() ? "empty" : concat(counted(maps.size(), "map"), ", first ", summary(maps[0]));
}

std::string summary(const OptionalProto& optional) {
    if (optional.tensor_value.has_value()) {
        return summary(*optional.tensor_value);
    }
    return optional.sequence_value.has_value() ? summary(*optional.sequence_value) : "none";
}

std::string summary_of(const Value& value) {
    return std::visit([](const auto& message) { return summary(message); }, value);
}

/// Turns names into file names that are plain on every system, and differ even where case does not count.
class FileNamer {
public:
    std::string stem_for(std::string_view name) {
        constexpr std::size_t longest = 100;
        std::string plain(name.substr(0, longest));
        for (char& letter : plain) {
            const char lower = detail::to_lower(letter);
            letter = (lower >= 'a' && lower <= 'z') || (lower >= '0' && lower <= '9') ? letter : '_';
        }
        std::string stem = plain;
        while (is_device(stem) || !taken_.insert(detail::to_lower(stem)).second) {
            stem = concat(plain, '-', ++clashes_);
        }
        return stem;
    }

private:
    /// Windows keeps these names, whatever extension follows.
    static bool is_device(std::string_view stem) {
        const std::string lower = detail::to_lower(stem);
        const bool is_port = lower.size() == 4 && (lower.starts_with("com") || lower.starts_with("lpt")) &&
                             lower[3] >= '0' && lower[3] <= '9';
        return is_port || lower == "con" || lower == "prn" || lower == "aux" || lower == "nul";
    }

    std::set<std::string> taken_;
    std::size_t clashes_ = 0;
};

/// Returns the file's name. What NumPy cannot hold is written as protobuf, so that no result is lost.
std::string write_result(const Arguments& arguments, const Value& value, const std::string& stem) {
    const std::filesystem::path folder = to_path(arguments.value("--output-dir"));
    if (arguments.value("--output-format") == "npy") {
        const auto* tensor = std::get_if<TensorProto>(&value);
        const std::string obstacle =
            tensor != nullptr ? detail::npy::obstacle(*tensor) : "it is not a tensor";
        if (obstacle.empty()) {
            save_npy(*tensor, folder / (stem + ".npy"));
            return stem + ".npy";
        }
        arguments.log.warning(
            concat(detail::quote(runtime::name_of(value)), " is written as .pb: ", obstacle));
    }
    std::visit([&](const auto& message) { save(message, folder / (stem + ".pb")); }, value);
    return stem + ".pb";
}

/// The name of each result's file, which is empty without `--output-dir`.
std::vector<std::string> write_results(const Arguments& arguments, const std::vector<Value>& results) {
    std::vector<std::string> files(results.size());
    if (!arguments.has("--output-dir")) {
        return files;
    }
    const std::string folder = arguments.value("--output-dir");
    std::error_code error;
    if (std::filesystem::create_directories(to_path(folder), error); error) {
        throw IoError("cannot create the folder: " + error.message(), {.file = folder});
    }
    FileNamer namer;
    for (std::size_t i = 0; i < results.size(); ++i) {
        files[i] = write_result(arguments, results[i], namer.stem_for(runtime::name_of(results[i])));
    }
    return files;
}

void write_tensor_fields(JsonWriter& json, const TensorProto& tensor) {
    json.key("dims").values(tensor.dims);
    if (tensor.data_type == TensorProto::STRING) {
        return;
    }
    const Statistics found = measure(detail::checked_payload(tensor).value());
    // Without a finite element all three are infinite, and so null.
    json.field("min", found.least).field("max", found.greatest);
    json.field("mean", found.finite != 0 ? found.mean : HUGE_VAL);
    json.field("nans", found.nans).field("infinities", found.infinities);
}

void print_json(const RunReport& report, const std::vector<std::string>& files) {
    const std::vector<Value>& results = report.results;
    JsonWriter json;
    json.begin_object().key("results").begin_array();
    for (std::size_t i = 0; i < results.size(); ++i) {
        json.begin_object().field("name", runtime::name_of(results[i]));
        json.field("type", to_string(detail::ort::shown_type(results[i])));
        json.field("summary", summary_of(results[i]));
        if (const auto* tensor = std::get_if<TensorProto>(&results[i])) {
            write_tensor_fields(json, *tensor);
        }
        json.key("file").value_or_null(files[i]).end();
    }
    write_inputs(json.end().key("inputs"), report.inputs);
    write_timing(json.key("timing"), report.timing);
    json.end();
}

}  // namespace

std::string short_number(double number) {
    char text[32];
    std::snprintf(text, sizeof text, "%.6g", std::isnan(number) ? std::fabs(number) : number);
    return text;
}

void report_results(const Arguments& arguments, const RunReport& report) {
    const std::vector<Value>& results = report.results;
    const std::vector<std::string> files = write_results(arguments, results);
    if (arguments.has("--json")) {
        return print_json(report, files);
    }
    TextTable table;
    for (std::size_t i = 0; i < results.size(); ++i) {
        table.add({runtime::name_of(results[i]), to_string(detail::ort::shown_type(results[i])),
                   summary_of(results[i]), files[i].empty() ? "" : "-> " + files[i]});
    }
    table.print("");
    if (report.timing.runs != 0) {
        print(timing_text(report.timing) + '\n');
    }
}

}  // namespace onnxio::cli
