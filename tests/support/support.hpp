// What every C++ test may need: a scratch folder, real models, and a way to skip.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace support {

namespace fs = std::filesystem;

inline std::string environment(const char* name, const std::string& fallback = "") {
    const char* value = std::getenv(name);
    return value != nullptr ? value : fallback;
}

/// Says that the running test lacks something that even CI may lack, since `tools/setup` cannot install it.
inline void skip_optional(const std::string& reason) {
    std::printf("SKIPPED: %s\n", reason.c_str());
}

/// Says that the running test cannot do its work here, which in CI is a failure.
/// It does not leave the test: write `return support::skip("why");`.
inline void skip(const std::string& reason) {
    skip_optional(reason);
    if (environment("CI") == "true") {
        FAIL_CHECK("CI skips nothing, but " << reason);
    }
}

/// What a platform of `tools/matrix` may be without.
struct Feature {
    const char* name;
    bool is_present;
};

#ifdef __EMSCRIPTEN__
inline constexpr Feature mapped_files{"mapped files", false};
#else
inline constexpr Feature mapped_files{"mapped files", true};
#endif

#if defined(_WIN32) || defined(__EMSCRIPTEN__)
inline constexpr Feature posix_files{"POSIX links and permissions", false};
#else
inline constexpr Feature posix_files{"POSIX links and permissions", true};
#endif

/// Skips a test, and says so, where it cannot apply: `TEST_CASE("name" * support::Needs(feature))`.
class Needs {
public:
    explicit Needs(Feature feature) : feature_(feature) {}

    void fill(doctest::detail::TestCase& test) const {
        if (!feature_.is_present) {
            test.m_skip = true;
            std::printf("SKIPPED for lack of %s: %s\n", feature_.name, test.m_name);
        }
    }

private:
    Feature feature_;
};

/// A new, empty folder that is removed with its contents.
class TempFolder {
public:
    TempFolder() {
        std::random_device random;
        do {
            path_ = fs::temp_directory_path() / ("onnxio-test-" + std::to_string(random()));
        } while (!fs::create_directory(path_));
    }
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;
    ~TempFolder() {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
    }

    const fs::path& path() const { return path_; }
    fs::path operator/(const fs::path& name) const { return path_ / name; }

private:
    fs::path path_;
};

inline std::string read_file(const fs::path& path) {
    std::ifstream file(path, std::ios::binary);
    CHECK_MESSAGE(file.is_open(), "cannot read " << path);
    return {std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>()};
}

inline void write_file(const fs::path& path, std::string_view bytes) {
    std::ofstream file(path, std::ios::binary);
    file.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush();
    CHECK_MESSAGE(file.good(), "cannot write " << path);
}

/// The root of the checkout. Meson names it; a test started by hand runs from there.
inline fs::path source_folder() {
    return environment("ONNXIO_SOURCE_DIR", ".");
}

/// The data of Debian's libonnx-testdata: node/, simple/, pytorch-converted/ and pytorch-operator/.
inline fs::path debian_folder() {
    return environment("ONNXIO_TEST_DATA", "/usr/share/libonnx-testdata/data");
}

/// A part of the optional corpus, which docs/testing.md describes. List it with `models_under`.
inline fs::path corpus_folder(const fs::path& part = {}) {
    return environment("ONNXIO_CORPUS", (source_folder() / "../shared/corpus").string()) / part;
}

/// The files at any depth under a folder, in a fixed order. Where there are none, the test is skipped.
inline std::vector<fs::path> models_under(const fs::path& folder, const fs::path& extension = ".onnx") {
    std::vector<fs::path> paths;
    std::error_code missing;
    for (const auto& entry : fs::recursive_directory_iterator(folder, missing)) {
        if (entry.path().extension() == extension) {
            paths.push_back(entry.path());
        }
    }
    if (folder.string().starts_with(corpus_folder().string()) && !fs::exists(corpus_folder())) {
        skip_optional("there is no corpus at " + corpus_folder().string());
    } else if (paths.empty()) {
        skip("there is no " + extension.string() + " file under " + folder.string());
    }
    std::sort(paths.begin(), paths.end());
    return paths;
}

}  // namespace support
