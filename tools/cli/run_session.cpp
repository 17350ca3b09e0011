#include "run_session.hpp"

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "model_io.hpp"
#include "options.hpp"
#include "platform.hpp"
#include "run_library.hpp"

namespace onnxio::cli {
namespace {

using detail::concat;

/// Reads "cuda" or "cuda:device_id=1,gpu_mem_limit=1000000".
runtime::Provider parse_provider(std::string_view text) {
    std::size_t end = text.find(':');
    runtime::Provider provider{std::string(text.substr(0, end))};
    while (end != std::string_view::npos) {
        text.remove_prefix(end + 1);
        end = text.find(',');
        const std::string setting(text.substr(0, end));
        const std::size_t equals = setting.find('=');
        if (equals == std::string::npos || equals == 0) {
            fail("a provider's option is KEY=VALUE, not " + detail::quote(setting));
        }
        provider.options[setting.substr(0, equals)] = setting.substr(equals + 1);
    }
    return provider;
}

/// ONNX Runtime also logs each error that it returns, and its information is a flood.
Log runtime_log(const Log& log) {
    const auto forward = [log](LogLevel level, std::string_view message) {
        log.write(level == LogLevel::warning ? level : LogLevel::debug, concat("ONNX Runtime: ", message));
    };
    return {forward, log.accepts(LogLevel::debug) ? LogLevel::info : LogLevel::warning};
}

/// ONNX Runtime divides integers unchecked, and a random input is often zero. No file is being written yet.
void report_division(int /*signal*/) {
    static std::atomic_flag reported;
    while (reported.test_and_set()) {  // Another of its threads is ending the process.
    }
    std::fputs(
        "onnxio: error: the model divides an integer by zero, or the least one by -1; "
        "if a random input is the cause, give it with --input\n",
        stderr);
    std::_Exit(static_cast<int>(Exit::error));
}

/// Of an option that needs at least 1.
std::size_t given_count(const Arguments& arguments, std::string_view option, std::size_t fallback) {
    if (!arguments.has(option)) {
        return fallback;
    }
    constexpr std::int64_t most = 1'000'000'000;
    const std::int64_t count = parse_count(option, arguments.value(option));
    if (count == 0 || count > most) {
        fail(concat(option, " needs a number from 1 to ", most, ", not ", count));
    }
    return static_cast<std::size_t>(count);
}

std::string milliseconds(double seconds) {
    char text[32];
    std::snprintf(text, sizeof text, "%.3f ms", seconds * 1000);
    return text;
}

}  // namespace

void prepare_runtime() {
    load_onnx_runtime();
    std::signal(SIGFPE, report_division);
}

runtime::SessionOptions session_options(const Arguments& arguments, std::string_view providers) {
    runtime::SessionOptions options{
        .load = load_options(arguments),
        .optimize = !arguments.has("--no-optimize"),
        .threads = static_cast<unsigned>(given_count(arguments, "--threads", core_count())),
        .log = runtime_log(arguments.log),
    };
    for (const std::string& text : arguments.values(providers)) {
        options.providers.push_back(parse_provider(text));
    }
    return options;
}

std::size_t given_repeats(const Arguments& arguments) {
    return given_count(arguments, "--repeat", 0);
}

std::string timing_text(const runtime::Timing& timing) {
    return concat(detail::counted(timing.runs, "run"), ": median ", milliseconds(timing.median), ", mean ",
                  milliseconds(timing.mean), ", fastest ", milliseconds(timing.fastest), ", slowest ",
                  milliseconds(timing.slowest));
}

void write_timing(JsonWriter& json, const runtime::Timing& timing) {
    if (timing.runs == 0) {
        json.null();
        return;
    }
    json.begin_object().field("runs", timing.runs);
    json.field("median_seconds", timing.median).field("mean_seconds", timing.mean);
    json.field("fastest_seconds", timing.fastest).field("slowest_seconds", timing.slowest).end();
}

}  // namespace onnxio::cli
