#include "run_library.hpp"

#include <cstdlib>
#include <filesystem>
#include <string>
#include <system_error>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include "command.hpp"
#include "onnxio/runtime/detail/api.hpp"
#include "platform.hpp"
#include "runtime_folder.hpp"

namespace onnxio::cli {
namespace {

using EntryPoint = decltype(&OrtGetApiBase);

constexpr const char* variable = "ONNXIO_RUNTIME_LIBRARY";
constexpr const char* entry_point_name = "OrtGetApiBase";

// The name that a build links with, and the one under which a system installs the library.
#if defined(_WIN32)
constexpr const char* link_name = "onnxruntime.dll";
constexpr const char* system_name = link_name;
#elif defined(__APPLE__)
constexpr const char* link_name = "libonnxruntime.dylib";
constexpr const char* system_name = link_name;
#else
constexpr const char* link_name = "libonnxruntime.so";
constexpr const char* system_name = "libonnxruntime.so.1";
#endif

[[noreturn]] void fail_to_load(const std::string& reason) {
    fail(detail::concat("cannot load ONNX Runtime, which 'run' needs: ", reason, "; set ", variable,
                        " to the path of ", link_name));
}

#ifdef _WIN32

EntryPoint open_library(const std::string& file) {
    const HMODULE library = LoadLibraryW(to_path(file).make_preferred().c_str());
    const FARPROC symbol = library != nullptr ? GetProcAddress(library, entry_point_name) : nullptr;
    if (symbol == nullptr) {
        const auto code = static_cast<int>(GetLastError());
        fail_to_load(detail::concat(file, ": ", std::system_category().message(code)));
    }
    return reinterpret_cast<EntryPoint>(reinterpret_cast<void (*)()>(symbol));
}

#else

EntryPoint open_library(const std::string& file) {
    // No call of its API can stop the telemetry that the library sends as it starts.
    setenv("ORT_DISABLE_TELEMETRY", "1", 0);
    void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* symbol = library != nullptr ? dlsym(library, entry_point_name) : nullptr;
    if (symbol == nullptr) {
        fail_to_load(dlerror());
    }
    return reinterpret_cast<EntryPoint>(symbol);
}

#endif

std::string library_file() {
    if (const char* chosen = std::getenv(variable); chosen != nullptr && *chosen != '\0') {
        return chosen;
    }
    const std::string built_with = detail::concat(ONNXIO_RUNTIME_FOLDER "/", link_name);
    std::error_code unreadable;
    return std::filesystem::exists(to_path(built_with), unreadable) ? built_with : system_name;
}

EntryPoint entry_point() {
    static const EntryPoint found = open_library(library_file());
    return found;
}

}  // namespace

void load_onnx_runtime() {
    entry_point();
}

}  // namespace onnxio::cli

// All of ONNX Runtime is reached through this one function, so the command stands in for it.
const OrtApiBase* ORT_API_CALL OrtGetApiBase() noexcept {
    return onnxio::cli::entry_point()();
}
