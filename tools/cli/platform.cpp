#include "platform.hpp"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <thread>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
// After windows.h, which it needs.
#include <shellapi.h>
#else
#include <fcntl.h>
#include <sched.h>
#include <unistd.h>
#endif

#include "onnxio/core/detail/system/file.hpp"

namespace onnxio::cli {

#ifdef _WIN32

void prepare_process() {
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    SetConsoleOutputCP(CP_UTF8);
}

std::vector<std::string> command_line(int argc, char** /*argv*/) {
    // The narrow arguments have lost whatever the code page cannot spell.
    wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &argc);
    std::vector<std::string> words;
    for (int i = 1; wide != nullptr && i < argc; ++i) {
        words.push_back(detail::native::to_utf8(wide[i]));
    }
    LocalFree(wide);
    return words;
}

void on_unreadable_page(void (* /*handler*/)(const void*)) {}  // Windows lets no one shorten a mapped file.

bool is_terminal(const std::filesystem::path& device) {
    return detail::to_lower(detail::native::to_utf8(device.filename())) == "con";
}

bool output_is_terminal() {
    return _isatty(_fileno(stdout)) != 0;
}

bool messages_go_to_terminal() {
    return _isatty(_fileno(stderr)) != 0;
}

#else

void prepare_process() {
    // The signal would end the process with a temporary file left behind.
    std::signal(SIGXFSZ, SIG_IGN);
}

std::vector<std::string> command_line(int argc, char** argv) {
    return {argv + (std::min)(argc, 1), argv + argc};
}

void on_unreadable_page(void (*handler)(const void* address)) {
    static void (*const chosen)(const void*) = handler;
    struct sigaction action{};
    action.sa_flags = SA_SIGINFO;
    action.sa_sigaction = [](int number, siginfo_t* fault, void* /*context*/) {
        chosen(fault->si_addr);
        std::signal(number, SIG_DFL);
        std::raise(number);
    };
    sigaction(SIGBUS, &action, nullptr);
}

bool is_terminal(const std::filesystem::path& device) {
    std::error_code error;
    if (!std::filesystem::is_character_file(device, error)) {  // opening a pipe would end its reader's wait
        return false;
    }
    const detail::File file(detail::native::open_with(device.c_str(), O_WRONLY | O_NONBLOCK));
    return file.is_open() && isatty(file.handle()) != 0;
}

bool output_is_terminal() {
    return isatty(STDOUT_FILENO) != 0;
}

bool messages_go_to_terminal() {
    return isatty(STDERR_FILENO) != 0;
}

#endif

std::filesystem::path to_path(std::string_view argument) {
    return detail::native::from_utf8(std::string(argument));
}

unsigned core_count() {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return static_cast<unsigned>(CPU_COUNT(&allowed));
    }
#endif
    return (std::max)(std::thread::hardware_concurrency(), 1U);
}

}  // namespace onnxio::cli
