#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "onnxio/core/log.hpp"

// Results go to standard output, and messages to standard error.
namespace onnxio::cli {

/// Writes a result as it is, or throws. Pass text from a model through `detail::printable` first.
void print(std::string_view text);

/// A whole file as a terminal may show it. The bytes that it would act on, other than tabs and line feeds,
/// become `\NNN`, which in textproto and the notes of onnxtxt stands for the same.
std::string for_terminal(std::string_view contents);

/// Throws unless all that was printed has been written.
void flush_output();

/// Writes to standard error, as it is.
void print_message(std::string_view text);

/// One printable line, such as "onnxio: warning: ...".
std::string message_line(LogLevel level, std::string_view message);

/// Writes that line to standard error. Any thread may call it.
void report(LogLevel level, std::string_view message);

/// A bar on standard error, which is erased when this object dies. It appears only on a terminal,
/// without -q, and once the work has taken a moment.
class ProgressBar {
public:
    ProgressBar(std::string label, const Log& log);
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    /// For the load and save options. It must not outlive the bar.
    Progress callback();

private:
    using Clock = std::chrono::steady_clock;

    void draw(std::uint64_t done, std::uint64_t total);

    std::string label_;
    bool wanted_;
    Clock::time_point next_draw_;
};

}  // namespace onnxio::cli
