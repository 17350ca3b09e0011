#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/core/error.hpp"
#include "onnxio/core/log.hpp"

// How a command describes itself. Only parser.cpp knows of CLI11, which is slow to compile.
namespace onnxio::cli {

/// A command returns one of the first two, and throws for the third.
enum class Exit { success = 0, finding = 1, error = 2 };

struct Parameter {
    enum class Kind { positional, flag, option, repeatable };

    Kind kind{};
    std::string name{};         ///< "IN" or "--json".
    std::string placeholder{};  ///< Stands for an option's value in the help.
    std::string help{};
    std::vector<std::string> choices{};
    std::string fallback{};
    std::string excluded{};
    std::vector<Parameter> (*companions)() = nullptr;  ///< Options that come with this one.

    /// The same parameter, refused together with `other`.
    [[nodiscard]] Parameter excludes(std::string other) && {
        excluded = std::move(other);
        return std::move(*this);
    }
};

/// A required argument.
inline Parameter positional(std::string name, std::string help) {
    return {.kind = Parameter::Kind::positional, .name = std::move(name), .help = std::move(help)};
}

inline Parameter flag(std::string name, std::string help) {
    return {.kind = Parameter::Kind::flag, .name = std::move(name), .help = std::move(help)};
}

inline Parameter option(std::string name, std::string placeholder, std::string help) {
    return {Parameter::Kind::option, std::move(name), std::move(placeholder), std::move(help)};
}

/// An option that may be given any number of times, with one value each time.
inline Parameter repeatable(std::string name, std::string placeholder, std::string help) {
    return {Parameter::Kind::repeatable, std::move(name), std::move(placeholder), std::move(help)};
}

/// An option whose value is one of `choices`, and reads as `fallback` when it is not given.
inline Parameter choice(std::string name, std::vector<std::string> choices, std::string help,
                        std::string fallback = "") {
    Parameter parameter = option(std::move(name), detail::join(choices, "|"), std::move(help));
    parameter.choices = std::move(choices);
    parameter.fallback = std::move(fallback);
    return parameter;
}

/// What the user typed, in UTF-8, by the names of the parameters.
struct Arguments {
    std::map<std::string, std::vector<std::string>, std::less<>> given{};
    Log log{};  ///< Writes to standard error, at the level that -q and -v chose.

    bool has(std::string_view name) const { return given.contains(name); }

    /// Empty for an option that was not given.
    std::string value(std::string_view name) const { return has(name) ? values(name).back() : ""; }

    std::vector<std::string> values(std::string_view name) const {
        return has(name) ? given.find(name)->second : std::vector<std::string>();
    }
};

/// Either `run` with its parameters, or a group of further `commands`.
struct Command {
    std::string name;
    std::string summary;
    std::vector<Parameter> parameters{};
    Exit (*run)(const Arguments&) = nullptr;
    std::vector<Command> (*commands)() = nullptr;
};

/// Ends the command with a message on standard error and `Exit::error`, as any exception does.
[[noreturn]] inline void fail(std::string_view cause) {
    throw Error(ErrorKind::invalid_argument, cause);
}

/// Runs the command that `words` name, or prints the help or the version.
Exit dispatch(const Command& root, std::vector<std::string> words);

}  // namespace onnxio::cli
