#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

// What the command needs from the operating system.
namespace onnxio::cli {

/// Makes the standard streams binary, and a file size limit an error to report.
void prepare_process();

/// The arguments after the program's name, in UTF-8.
std::vector<std::string> command_line(int argc, char** argv);

/// The file that an argument names. On Windows `path(argument)` would not read it as UTF-8.
std::filesystem::path to_path(std::string_view argument);

/// The number of cores that this process may use.
unsigned core_count();

/// Has `handler` called, as a signal handler, with the address of a mapped page that cannot be read. If it
/// returns, the process ends as it would have.
void on_unreadable_page(void (*handler)(const void* address));

bool is_terminal(const std::filesystem::path& device);
bool output_is_terminal();
bool messages_go_to_terminal();

}  // namespace onnxio::cli
