// usage: faulty_save FROM TO STEP fail|full|kill|lie|lose links|copies
//
// Loads FROM and saves it as TO in shards, with a fault at the STEP-th call that changes the file system:
// that one call fails, or it and all later ones do, or the process ends there, or it works and reports
// failure, or as a rename it fails after deleting its target. With `copies`, hard links are refused. It
// prints each call's name. The functions below stand in front of the C library's.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "onnxio/binary.hpp"

namespace {

bool is_saving = false;
long steps_left = 0;
std::string_view fault;
bool has_links = true;

template <class Function, class... Arguments>
auto step(const char* name, Arguments... arguments) -> std::invoke_result_t<Function, Arguments...> {
    auto* const real = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
    if (is_saving) {
        std::puts(name);
        std::fflush(stdout);
        if (--steps_left == 0 || (steps_left < 0 && fault == "full")) {
            if (fault == "kill") {
                std::_Exit(9);
            }
            if (fault == "lie") {
                real(arguments...);
            }
            errno = ENOSPC;
            return -1;
        }
    }
    return real(arguments...);
}

}  // namespace

// The labels give each function its symbol, whatever the system's headers declare under that name.
int create_file(const char* path, int flags, mode_t mode) asm("open");
int create_large_file(const char* path, int flags, mode_t mode) asm("open64");
ssize_t write_bytes(int file, const void* bytes, size_t size) asm("write");
int set_mode(int file, mode_t mode) asm("fchmod");
int sync_file(int file) asm("fsync");
int close_file(int file) asm("close");
int lock_file(int file, int operation) asm("flock");
int link_file(const char* from, const char* to) asm("link");
int rename_file(const char* from, const char* to) asm("rename");
int remove_file(const char* path) asm("remove");

int create_file(const char* path, int flags, mode_t mode) {
    return step<int(const char*, int, ...)>("open", path, flags, mode);
}
int create_large_file(const char* path, int flags, mode_t mode) {
    return create_file(path, flags, mode);
}
ssize_t write_bytes(int file, const void* bytes, size_t size) {
    return step<decltype(write_bytes)>("write", file, bytes, size < 1000 ? size : size / 2);
}
int set_mode(int file, mode_t mode) {
    return step<decltype(set_mode)>("fchmod", file, mode);
}
int sync_file(int file) {
    return step<decltype(sync_file)>("fsync", file);
}
int close_file(int file) {
    return step<decltype(close_file)>("close", file);
}
int lock_file(int file, int operation) {
    return step<decltype(lock_file)>("flock", file, operation);
}
int link_file(const char* from, const char* to) {
    errno = EPERM;
    return has_links ? step<decltype(link_file)>("link", from, to) : -1;
}
int rename_file(const char* from, const char* to) {
    if (fault == "lose" && steps_left == 1) {
        unlink(to);
    }
    return step<decltype(rename_file)>("rename", from, to);
}
int remove_file(const char* path) {
    return step<decltype(remove_file)>("remove", path);
}

int main(int /*count*/, char** words) {
    const onnxio::ModelProto model = onnxio::load_binary(words[1]);
    steps_left = std::atol(words[3]);
    fault = words[4];
    has_links = std::string_view(words[5]) == "links";
    is_saving = true;
    const onnxio::Result<void> saved =
        onnxio::try_save_binary(model, words[2], {.weights = onnxio::Weights::external, .max_shard_size = 1});
    is_saving = false;
    if (!saved) {
        std::fprintf(stderr, "%s\n", saved.error().what());
    }
    return saved ? 0 : 2;
}
