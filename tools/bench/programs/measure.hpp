// What the timed programs share. Each is run as `PROGRAM OPERATION FILE [NAME=VALUE]...`, does the operation
// once, and prints one number: its seconds or, where BENCH_MEMORY is set, the peak of its anonymous memory.
#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace bench {

inline void require(bool holds, const char* what) {
    if (!holds) {
        std::fprintf(stderr, "expected %s\n", what);
        std::exit(2);
    }
}

struct Arguments {
    Arguments(int argc, char** argv) {
        require(argc >= 3, "OPERATION FILE [NAME=VALUE]...");
        operation = argv[1];
        file = argv[2];
        settings.assign(argv + 3, argv + argc);
    }

    std::string text(const std::string& name, const std::string& fallback = "") const {
        for (const std::string& setting : settings) {
            if (setting.starts_with(name + "=")) {
                return setting.substr(name.size() + 1);
            }
        }
        return fallback;
    }
    unsigned number(const std::string& name, unsigned fallback = 0) const {
        return static_cast<unsigned>(std::stoul(text(name, std::to_string(fallback))));
    }

    std::string operation;
    std::string file;
    std::vector<std::string> settings;
};

/// Resident memory that no file backs, in bytes. Reading it allocates nothing.
inline long anonymous_memory() {
    static const int statm = open("/proc/self/statm", O_RDONLY);
    char line[128] = {};
    long resident = 0;
    long file_backed = 0;
    require(pread(statm, line, sizeof line - 1, 0) > 0 &&
                std::sscanf(line, "%*d %ld %ld", &resident, &file_backed) == 2,
            "to read /proc/self/statm");
    return (resident - file_backed) * sysconf(_SC_PAGESIZE);
}

/// The kernel keeps no peak of anonymous memory alone, so a thread watches it while the work runs.
template <class Work>
long peak_memory(Work work) {
    std::atomic<bool> done = false;
    long peak = 0;
    std::thread watcher([&] {
        while (!done) {
            peak = std::max(peak, anonymous_memory());
        }
    });
    [[maybe_unused]] const auto result = work();
    done = true;
    watcher.join();
    return std::max(peak, anonymous_memory());
}

/// The time includes destroying what `work` returns.
template <class Work>
double seconds_of(Work work) {
    const auto start = std::chrono::steady_clock::now();
    {
        const auto result = work();
        asm volatile("" : : "r"(&result) : "memory");  // keeps the optimiser from dropping it
    }
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Runs `work` and prints the figure.
template <class Work>
void measure(Work work) {
    if (std::getenv("BENCH_MEMORY") != nullptr) {
        std::printf("%ld\n", peak_memory(work));
    } else {
        std::printf("%.9f\n", seconds_of(work));
    }
}

/// Reads every byte, eight at a time.
inline std::uint64_t sum_of(std::string_view bytes) {
    std::uint64_t sum = 0;
    for (std::uint64_t word = 0; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
        std::memcpy(&word, bytes.data(), sizeof word);
        sum += word;
    }
    for (const char byte : bytes) {
        sum += static_cast<unsigned char>(byte);
    }
    return sum;
}

/// The bytes of a file, for the peers. It is mapped, unless it is so small that reading it is quicker.
class Input {
public:
    explicit Input(const std::string& path) {
        const int file = open(path.c_str(), O_RDONLY);
        struct stat status = {};
        require(file >= 0 && fstat(file, &status) == 0, "the input file to open");
        size_ = static_cast<std::size_t>(status.st_size);
        if (size_ <= sizeof buffer_) {
            require(read(file, buffer_, size_) == status.st_size, "to read the input file");
        } else {
            data_ = static_cast<char*>(mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file, 0));
            require(data_ != MAP_FAILED, "to map the input file");
        }
        close(file);
    }
    Input(const Input&) = delete;
    Input& operator=(const Input&) = delete;
    ~Input() {
        if (data_ != buffer_) {
            munmap(data_, size_);
        }
    }

    std::string_view bytes() const { return {data_, size_}; }

private:
    char buffer_[64 << 10];
    char* data_ = buffer_;
    std::size_t size_ = 0;
};

inline std::vector<std::string> models_under(const std::string& folder) {
    std::vector<std::string> paths;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        if (entry.path().extension() == ".onnx") {
            paths.push_back(entry.path());
        }
    }
    require(!paths.empty(), "a folder of models");
    std::sort(paths.begin(), paths.end());
    return paths;
}

inline std::vector<std::string> contents_under(const std::string& folder) {
    std::vector<std::string> contents;
    for (const std::string& path : models_under(folder)) {
        contents.emplace_back(Input(path).bytes());
    }
    return contents;
}

template <class Work>
void measure_each(const std::vector<std::string>& inputs, Work work) {
    measure([&] {
        for (const std::string& input : inputs) {
            work(input);
        }
        return inputs.size();
    });
}

/// The operations `decode-warm` and `encode-warm`, on a folder of models that are too small to time once.
/// They print the geometric mean of each model's best time. `parse` takes a model's bytes.
template <class Parse, class Encode>
void measure_warm(const Arguments& args, Parse parse, Encode encode) {
    constexpr int runs = 100;
    const std::vector<std::string> contents = contents_under(args.file);
    for (const std::string& bytes : contents) {  // also lets the allocator see every size
        require(encode(parse(bytes)).size() == bytes.size(), "as many bytes as were read");
    }
    const auto best_of = [](const auto& work) {
        double best = seconds_of(work);
        for (int run = 1; run < runs; ++run) {
            best = std::min(best, seconds_of(work));
        }
        return best;
    };
    double sum_of_logs = 0;
    for (const std::string& bytes : contents) {
        if (args.operation == "decode-warm") {
            sum_of_logs += std::log(best_of([&] { return parse(bytes); }));
        } else {
            const auto model = parse(bytes);
            sum_of_logs += std::log(best_of([&] { return encode(model); }));
        }
    }
    std::printf("%.9f\n", std::exp(sum_of_logs / static_cast<double>(contents.size())));
}

/// The operations on the binary format, the same for every library. `decode` takes a path and returns
/// a model, and `encode` takes that model and returns something with a size().
template <class Decode, class Encode>
void measure_codec(const Arguments& args, Decode decode, Encode encode) {
    if (args.operation == "decode") {
        measure([&] { return decode(args.file); });
    } else if (args.operation == "decode-folder") {
        measure_each(models_under(args.file), decode);
    } else if (args.operation == "read-folder") {
        measure_each(models_under(args.file),
                     [](const std::string& path) { return Input(path).bytes().size(); });
    } else {
        require(args.operation == "encode", "a known operation");
        const auto model = decode(args.file);
        const auto size = std::filesystem::file_size(args.file);
        measure([&] {
            auto bytes = encode(model);
            require(bytes.size() == size, "as many bytes as were read");
            return bytes;
        });
    }
}

}  // namespace bench
