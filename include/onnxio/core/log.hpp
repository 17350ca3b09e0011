#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>

namespace onnxio {

enum class LogLevel { debug, info, warning, error, off };

/// Where warnings and other messages go: a callback, and the lowest level that reaches it.
/// An empty `Log` drops everything.
class Log {
public:
    Log() = default;

    template <std::invocable<LogLevel, std::string_view> Callback>
    Log(Callback callback, LogLevel level = LogLevel::warning)
        : callback_(std::move(callback)), level_(level) {}

    LogLevel level() const noexcept { return level_; }
    bool accepts(LogLevel level) const noexcept {
        return callback_ && level >= level_ && level != LogLevel::off;
    }

    void write(LogLevel level, std::string_view message) const {
        if (accepts(level)) {
            callback_(level, message);
        }
    }
    void debug(std::string_view message) const { write(LogLevel::debug, message); }
    void info(std::string_view message) const { write(LogLevel::info, message); }
    void warning(std::string_view message) const { write(LogLevel::warning, message); }
    void error(std::string_view message) const { write(LogLevel::error, message); }

private:
    std::function<void(LogLevel, std::string_view)> callback_;
    LogLevel level_ = LogLevel::off;
};

/// Told of long work, in bytes.
using Progress = std::function<void(std::uint64_t done, std::uint64_t total)>;

}  // namespace onnxio
