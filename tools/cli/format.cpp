#include "format.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iterator>

#include "console.hpp"
#include "onnxio/core/detail/text.hpp"
#include "platform.hpp"

namespace onnxio::cli {
namespace {

/// A longer cell pushes the rest of its own row aside, and leaves the other rows alone.
constexpr std::size_t widest_column = 64;

/// Chinese, Japanese and Korean characters take two cells of a terminal.
bool is_wide(std::uint32_t letter) {
    return (letter >= 0x2E80 && letter <= 0xA4CF) || (letter >= 0xAC00 && letter <= 0xD7A3) ||
           (letter >= 0xFF01 && letter <= 0xFF60);
}

std::size_t display_width(std::string_view printable) {
    std::size_t width = 0;
    while (!printable.empty()) {
        const detail::CodePoint next = detail::first_code_point(printable);
        width += is_wide(next.value) ? 2U : 1U;
        printable.remove_prefix(next.length);
    }
    return width;
}

bool may_use_bold() {
    const char* terminal = std::getenv("TERM");
    const char* no_color = std::getenv("NO_COLOR");
    return output_is_terminal() && terminal != nullptr && std::string_view(terminal) != "dumb" &&
           (no_color == nullptr || *no_color == '\0');
}

}  // namespace

std::string human_size(std::uint64_t bytes) {
    if (bytes < 1024) {
        return detail::concat(bytes, " B");
    }
    constexpr const char* units[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double amount = static_cast<double>(bytes) / 1024;
    std::size_t unit = 0;
    for (; amount >= 1023.95; ++unit) {  // Anything more would round to "1024.0".
        amount /= 1024;
    }
    char text[32];
    std::snprintf(text, sizeof text, "%.1f %s", amount, units[unit]);
    return text;
}

std::string grouped(std::uint64_t count) {
    std::string digits = std::to_string(count);
    for (std::size_t end = digits.size(); end > 3; end -= 3) {
        digits.insert(end - 3, 1, ',');
    }
    return digits;
}

void print_heading(std::string_view title) {
    const bool bold = may_use_bold();
    print(detail::concat('\n', bold ? "\033[1m" : "", detail::printable(title), bold ? "\033[0m" : "", '\n'));
}

void TextTable::add(std::vector<std::string> cells) {
    widths_.resize((std::max)(widths_.size(), cells.size()));
    columns_.resize((std::max)(columns_.size(), cells.size()), Align::left);
    for (std::size_t i = 0; i < cells.size(); ++i) {
        cells[i] = detail::printable(cells[i]);
        if (const std::size_t width = display_width(cells[i]); width <= widest_column) {
            widths_[i] = (std::max)(widths_[i], width);
        }
    }
    rows_.push_back(std::move(cells));
}

void TextTable::print(std::string_view indent) const {
    for (const std::vector<std::string>& row : rows_) {
        std::string line(indent);
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string padding(widths_[i] - (std::min)(widths_[i], display_width(row[i])), ' ');
            line += columns_[i] == Align::left ? row[i] + padding : padding + row[i];
            line += "  ";
        }
        line.erase(line.find_last_not_of(' ') + 1);
        cli::print(line + '\n');
    }
}

void TextTable::print_section(std::string_view title) const {
    if (!rows_.empty()) {
        print_heading(title);
        print();
    }
}

}  // namespace onnxio::cli
