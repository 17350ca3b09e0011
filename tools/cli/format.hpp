#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Results laid out for people.
namespace onnxio::cli {

/// "512 B", "1.5 MiB".
std::string human_size(std::uint64_t bytes);

/// "25,557,032".
std::string grouped(std::uint64_t count);

/// Prints an empty line and a title, which is bold on a terminal.
void print_heading(std::string_view title);

enum class Align { left, right };

/// Rows in aligned columns. Cells may hold any bytes: they are made printable.
class TextTable {
public:
    /// Columns beyond those listed align left.
    explicit TextTable(std::vector<Align> columns = {}) : columns_(std::move(columns)) {}

    void add(std::vector<std::string> cells);
    void print(std::string_view indent = "  ") const;

    /// Prints the table under a heading, or nothing if it has no rows.
    void print_section(std::string_view title) const;

private:
    std::vector<Align> columns_;
    std::vector<std::size_t> widths_;
    std::vector<std::vector<std::string>> rows_;
};

}  // namespace onnxio::cli
