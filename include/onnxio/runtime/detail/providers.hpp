#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/runtime/detail/api.hpp"
#include "onnxio/runtime/providers.hpp"

namespace onnxio::detail::ort {

inline constexpr const char* cpu_provider = "CPUExecutionProvider";

inline Result<std::string> match_provider(const std::string& wanted,
                                          const std::vector<std::string>& available) {
    std::vector<std::string> matches;
    for (const std::string& name : available) {
        if (name == wanted) {
            return name;
        }
        if (!wanted.empty() && to_lower(name).find(to_lower(wanted)) != std::string::npos) {
            matches.push_back(name);
        }
    }
    if (matches.size() == 1) {
        return matches.front();
    }
    const std::string problem = matches.empty()
                                    ? "matches no provider"
                                    : concat("matches several providers (", join(matches, ", "), ')');
    return Error(
        ErrorKind::invalid_argument,
        concat(quote(wanted), ' ', problem, "; the available providers are ", join(available, ", ")));
}

/// The providers under their whole names, in the order asked.
inline Result<std::vector<runtime::Provider>> resolve_providers(std::vector<runtime::Provider> providers,
                                                                const std::vector<std::string>& available) {
    if (providers.empty()) {
        providers.emplace_back(cpu_provider);
    }
    std::vector<std::string> seen;
    for (runtime::Provider& provider : providers) {
        const Result<std::string> name = match_provider(provider.name, available);
        if (!name) {
            return name.error();
        }
        if (std::find(seen.begin(), seen.end(), *name) != seen.end()) {
            return Error(ErrorKind::invalid_argument, concat("the provider ", *name, " is listed twice"));
        }
        seen.push_back(*name);
        provider.name = *name;
    }
    return providers;
}

/// A provider's options as the C API takes them. They point into the provider.
struct OptionLists {
    explicit OptionLists(const runtime::Provider& provider) : size(provider.options.size()) {
        for (const auto& [key, value] : provider.options) {
            keys.push_back(key.c_str());
            values.push_back(value.c_str());
        }
    }

    std::vector<const char*> keys;
    std::vector<const char*> values;
    std::size_t size;
};

/// CUDA and TensorRT each have an options object, and their own calls to make, fill, attach and free it.
template <class Settings, auto Create, auto Update, auto Append, auto Release>
Result<void> attach_through_settings(OrtSessionOptions* session, const OptionLists& lists) {
    Calls ok;
    Handle<Settings, Release> settings;
    if (!ok((api().*Create)(settings.out())) ||
        !ok((api().*Update)(settings.get(), lists.keys.data(), lists.values.data(), lists.size)) ||
        !ok((api().*Append)(session, settings.get()))) {
        return ok.error();
    }
    return {};
}

inline Result<void> attach_cuda(OrtSessionOptions* session, const OptionLists& lists) {
    return attach_through_settings<
        OrtCUDAProviderOptionsV2, &OrtApi::CreateCUDAProviderOptions, &OrtApi::UpdateCUDAProviderOptions,
        &OrtApi::SessionOptionsAppendExecutionProvider_CUDA_V2, &OrtApi::ReleaseCUDAProviderOptions>(session,
                                                                                                     lists);
}

inline Result<void> attach_tensorrt(OrtSessionOptions* session, const OptionLists& lists) {
    return attach_through_settings<OrtTensorRTProviderOptionsV2, &OrtApi::CreateTensorRTProviderOptions,
                                   &OrtApi::UpdateTensorRTProviderOptions,
                                   &OrtApi::SessionOptionsAppendExecutionProvider_TensorRT_V2,
                                   &OrtApi::ReleaseTensorRTProviderOptions>(session, lists);
}

/// The CPU cannot be attached by name, only as a device.
inline Result<void> attach_cpu(OrtEnv* env, OrtSessionOptions* session, const OptionLists& lists) {
    const OrtEpDevice* const* devices = nullptr;
    std::size_t count = 0;
    if (Result<void> listed = result_of(api().GetEpDevices(env, &devices, &count)); !listed) {
        return listed;
    }
    for (std::size_t i = 0; i < count; ++i) {
        if (std::string_view(api().EpDevice_EpName(devices[i])) == cpu_provider) {
            return result_of(api().SessionOptionsAppendExecutionProvider_V2(
                session, env, devices + i, 1, lists.keys.data(), lists.values.data(), lists.size));
        }
    }
    return Error(ErrorKind::runtime, "ONNX Runtime lists no CPU device");
}

inline Result<void> attach(OrtEnv* env, OrtSessionOptions* session, const runtime::Provider& provider) {
    const OptionLists lists(provider);
    if (provider.name == cpu_provider) {
        return attach_cpu(env, session, lists);
    }
    if (provider.name == "CUDAExecutionProvider") {
        return attach_cuda(session, lists);
    }
    if (provider.name == "TensorrtExecutionProvider") {
        return attach_tensorrt(session, lists);
    }
    return result_of(api().SessionOptionsAppendExecutionProvider(
        session, provider.name.c_str(), lists.keys.data(), lists.values.data(), lists.size));
}

inline Result<void> attach_all(OrtEnv* env, OrtSessionOptions* session,
                               const std::vector<runtime::Provider>& providers) {
    for (const runtime::Provider& provider : providers) {
        if (&provider == &providers.back() && provider == runtime::Provider(cpu_provider)) {
            break;  // ONNX Runtime puts the CPU last by itself.
        }
        if (const Result<void> attached = attach(env, session, provider); !attached) {
            return Error(ErrorKind::runtime,
                         concat("cannot use ", provider.name, ": ", attached.error().cause()));
        }
    }
    return {};
}

}  // namespace onnxio::detail::ort
