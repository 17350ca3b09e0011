#include "console.hpp"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include "format.hpp"
#include "onnxio/core/error.hpp"
#include "platform.hpp"

namespace onnxio::cli {
namespace {

using detail::concat;

/// How much of the terminal's last line a progress bar covers.
std::atomic<std::size_t> bar_length = 0;

/// The text that clears that line.
std::string erase_bar() {
    const std::size_t length = bar_length.exchange(0);
    return length == 0 ? "" : concat('\r', std::string(length, ' '), '\r');
}

[[noreturn]] void fail_to_print() {
    throw IoError("cannot write to standard output: " + std::generic_category().message(errno));
}

std::string_view prefix_of(LogLevel level) {
    switch (level) {
        case LogLevel::error:
            return "onnxio: error: ";
        case LogLevel::warning:
            return "onnxio: warning: ";
        default:
            return "onnxio: ";
    }
}

}  // namespace

void print(std::string_view text) {
    if (!text.empty() && std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) {
        fail_to_print();
    }
}

std::string for_terminal(std::string_view contents) {
    std::string shown;
    while (!contents.empty()) {
        const detail::CodePoint next = detail::first_code_point(contents);
        const std::string_view bytes = contents.substr(0, (std::max)(next.length, std::size_t{1}));
        if (next.length != 0 && (!detail::is_control(next.value) || bytes == "\n" || bytes == "\t")) {
            shown += bytes;
        } else {
            for (const char byte : bytes) {
                const unsigned value = static_cast<unsigned char>(byte);
                shown += concat('\\', value >> 6U, value >> 3U & 7U, value & 7U);
            }
        }
        contents.remove_prefix(bytes.size());
    }
    return shown;
}

void flush_output() {
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
        fail_to_print();
    }
}

void print_message(std::string_view text) {
    const std::string whole = concat(erase_bar(), text);
    std::fwrite(whole.data(), 1, whole.size(), stderr);
}

std::string message_line(LogLevel level, std::string_view message) {
    return concat(prefix_of(level), detail::printable(message), '\n');
}

void report(LogLevel level, std::string_view message) {
    print_message(message_line(level, message));
}

ProgressBar::ProgressBar(std::string label, const Log& log)
    : label_(std::move(label)),
      wanted_(log.accepts(LogLevel::warning) && messages_go_to_terminal()),
      next_draw_(Clock::now() + std::chrono::milliseconds(300)) {}

ProgressBar::~ProgressBar() {
    print_message("");
}

Progress ProgressBar::callback() {
    if (!wanted_) {
        return {};
    }
    return [this](std::uint64_t done, std::uint64_t total) { draw(done, total); };
}

void ProgressBar::draw(std::uint64_t done, std::uint64_t total) {
    if (Clock::now() < next_draw_) {
        return;
    }
    next_draw_ = Clock::now() + std::chrono::milliseconds(100);

    std::string line = concat(label_, ' ', human_size(done));
    if (total != 0) {
        constexpr std::size_t cells = 30;
        const double part = (std::min)(static_cast<double>(done) / static_cast<double>(total), 1.0);
        const auto full = static_cast<std::size_t>(part * cells);
        line = concat(label_, " [", std::string(full, '#'), std::string(cells - full, '.'), "] ",
                      human_size(done), " of ", human_size(total));
    }
    print_message(line);
    bar_length = line.size();
}

}  // namespace onnxio::cli
