#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iterator>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/codec/detail/protobuf/writer.hpp"
#include "onnxio/runtime/detail/feed.hpp"
#include "onnxio/runtime/detail/fetches.hpp"
#include "onnxio/runtime/detail/providers.hpp"
#include "onnxio/runtime/detail/results.hpp"
#include "onnxio/runtime/detail/weights.hpp"
#include "onnxio/runtime/options.hpp"

namespace onnxio::detail::ort {

inline OrtLoggingLevel runtime_level(const Log& log) noexcept {
    if (!log.accepts(LogLevel::error)) {
        return ORT_LOGGING_LEVEL_FATAL;
    }
    constexpr OrtLoggingLevel levels[] = {ORT_LOGGING_LEVEL_VERBOSE, ORT_LOGGING_LEVEL_INFO,
                                          ORT_LOGGING_LEVEL_WARNING, ORT_LOGGING_LEVEL_ERROR};
    return levels[static_cast<std::size_t>(log.level())];
}

inline void ORT_API_CALL forward_message(void* log, OrtLoggingLevel severity, const char* /*category*/,
                                         const char* /*id*/, const char* /*place*/, const char* message) {
    constexpr LogLevel levels[] = {LogLevel::debug, LogLevel::info, LogLevel::warning, LogLevel::error};
    const std::size_t index = (std::min)(static_cast<std::size_t>(severity), std::size(levels) - 1);
    static_cast<const Log*>(log)->write(levels[index], one_line(message));
}

/// What a `Session` holds. It stays at one address, since ONNX Runtime points to its log.
class Engine {
public:
    /// `data_folder` has the files of the external tensors that lack their values, and is else empty.
    Result<void> start(ModelProto model, const std::filesystem::path& data_folder,
                       const runtime::SessionOptions& options) {
        const Result<std::vector<std::string>> available = runtime::try_available_providers();
        if (!available) {
            return available.error();
        }
        Result<std::vector<runtime::Provider>> chosen = resolve_providers(options.providers, *available);
        if (!chosen) {
            return chosen.error();
        }
        Result<std::vector<ValueInfoProto>> exposed = expose_fetches(model.graph.edit(), options.fetches);
        if (!exposed) {
            return exposed.error();
        }
        providers_ = *std::move(chosen);
        fetches_ = *std::move(exposed);
        signature_ = Signature(*model.graph);
        log_ = options.log;

        const Result<OptionsHandle> settings = configure(options, data_folder);
        return settings ? create_session(std::move(model), settings->get()) : settings.error();
    }

    Result<std::vector<runtime::Value>> run(const std::vector<runtime::Value>& inputs) const {
        const Result<std::vector<const ValueInfoProto*>> declared = signature_.match(inputs);
        if (!declared) {
            return declared.error();
        }
        Feeder feeder(env_->get());
        std::vector<ValueHandle> handles;
        std::vector<const OrtValue*> values;
        std::vector<const char*> names;
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            const ValueInfoProto& input = *(*declared)[i];
            Result<ValueHandle> handle = feeder.convert(inputs[i], *input.type);
            if (!handle) {
                return about("input", input.name, handle.error());
            }
            if (handle->get() != nullptr) {
                names.push_back(input.name.c_str());
                values.push_back(handle->get());
                handles.push_back(*std::move(handle));
            }
        }
        return fetch(names, values, Collector(env_, feeder.lent()));
    }

    const std::vector<runtime::Provider>& providers() const noexcept { return providers_; }
    const std::vector<ValueInfoProto>& fetches() const noexcept { return fetches_; }
    const Signature& signature() const noexcept { return signature_; }

private:
    static Error about(std::string_view role, const String& name, const Error& error) {
        return {error.kind(), concat(role, ' ', quote(name), ": ", error.cause())};
    }

    Result<OptionsHandle> configure(const runtime::SessionOptions& options,
                                    const std::filesystem::path& data_folder) {
        constexpr unsigned most_threads = 4096;
        Calls ok;
        OptionsHandle settings;
        // All sessions of a process share one environment, whose own log would go to standard error.
        if (!ok(api().CreateEnv(ORT_LOGGING_LEVEL_FATAL, "onnxio", env_->out())) ||
            !ok(api().DisableTelemetryEvents(env_->get())) ||
            !ok(api().CreateSessionOptions(settings.out())) ||
            !ok(api().SetUserLoggingFunction(settings.get(), forward_message, &log_)) ||
            !ok(api().SetSessionLogSeverityLevel(settings.get(), runtime_level(log_))) ||
            !ok(api().SetIntraOpNumThreads(settings.get(),
                                           static_cast<int>((std::min)(options.threads, most_threads)))) ||
            !ok(api().SetSessionGraphOptimizationLevel(
                settings.get(), options.optimize ? ORT_ENABLE_ALL : ORT_DISABLE_ALL))) {
            return ok.error();
        }
        std::map<std::string, std::string> config = options.config;
        if (!data_folder.empty()) {
            config["session.model_external_initializers_file_folder_path"] = native::to_utf8(data_folder);
        }
        for (const auto& [key, value] : config) {
            if (!ok(api().AddSessionConfigEntry(settings.get(), key.c_str(), value.c_str()))) {
                return ok.error();
            }
        }
        if (const Result<void> attached = attach_all(env_->get(), settings.get(), providers_); !attached) {
            return attached.error();
        }
        return settings;
    }

    Result<void> create_session(ModelProto model, OrtSessionOptions* settings) {
        // A little under 2 GiB, as libprotobuf's parser needs room past the end.
        constexpr std::uint64_t largest_model = (std::uint64_t{1} << 31U) - 1024;
        forget_references(model);
        std::vector<TensorProto> weights;
        if (protobuf_size(model) > largest_model) {
            hoist_weights(model.graph.edit());
            weights = take_weights(model.graph.edit());
            if (protobuf_size(model) > largest_model) {
                return Error(ErrorKind::unsupported,
                             "ONNX Runtime reads at most 2 GiB besides a graph's large numeric weights, and "
                             "this model has more in functions, strings, attributes or small tensors");
            }
        }
        if (Result<void> added = add_weights(settings, weights); !added) {
            return added;
        }
        const std::string bytes = protobuf_string(model);
        model = {};
        return result_of(api().CreateSessionFromArray(env_->get(), bytes.data(), bytes.size(), settings,  //
                                                      session_.out()));
    }

    Result<std::vector<runtime::Value>> fetch(const std::vector<const char*>& input_names,
                                              const std::vector<const OrtValue*>& inputs,
                                              const Collector& collector) const {
        std::vector<const char*> names;
        for (const ValueInfoProto& fetched : fetches_) {
            names.push_back(fetched.name.c_str());
        }
        std::vector<OrtValue*> outputs(names.size());
        const Result<void> ran =
            result_of(api().Run(session_.get(), nullptr, input_names.data(), inputs.data(), inputs.size(),
                                names.data(), names.size(), outputs.data()));
        std::vector<ValueHandle> handles(outputs.begin(), outputs.end());
        if (!ran) {
            return ran.error();
        }
        std::vector<runtime::Value> results;
        for (std::size_t i = 0; i < handles.size(); ++i) {
            Result<runtime::Value> result = collector.convert(std::move(handles[i]), *fetches_[i].type);
            if (!result) {
                return about("result", fetches_[i].name, result.error());
            }
            runtime::set_name(*result, fetches_[i].name);
            results.push_back(*std::move(result));
        }
        return results;
    }

    std::vector<runtime::Provider> providers_;
    std::vector<ValueInfoProto> fetches_;
    Signature signature_;
    Log log_;
    std::shared_ptr<EnvHandle> env_ = std::make_shared<EnvHandle>();
    SessionHandle session_;  ///< Last, so that it ends before its log and its environment.
};

}  // namespace onnxio::detail::ort
