#pragma once

#include <cstddef>

// `std::thread` can only throw when no thread starts, and its header is slow to compile.
#if __has_include(<pthread.h>)
#include <pthread.h>
#define ONNXIO_DETAIL_HAS_THREADS
#endif

namespace onnxio::detail {

/// Runs `work()` on this thread and on as many others as will start, `threads` at most in all, and waits
/// for them. The calls share out the work among themselves, so it gets done however many there are.
template <class Work>
void run_on_threads([[maybe_unused]] unsigned threads, Work& work) noexcept {
#ifdef ONNXIO_DETAIL_HAS_THREADS
    struct Rest {
        unsigned threads;
        Work& work;
    } rest{threads - 1, work};
    const auto run_rest = [](void* argument) -> void* {
        const auto* given = static_cast<const Rest*>(argument);
        run_on_threads(given->threads, given->work);
        return nullptr;
    };
    pthread_attr_t attributes;
    if (threads > 1 && ::pthread_attr_init(&attributes) == 0) {
        ::pthread_attr_setstacksize(&attributes, std::size_t{8} << 20U);  // some systems default to far less
        pthread_t next{};
        const bool started = ::pthread_create(&next, &attributes, run_rest, &rest) == 0;
        ::pthread_attr_destroy(&attributes);
        work();
        if (started) {
            ::pthread_join(next, nullptr);
        }
        return;
    }
#endif
    work();
}

}  // namespace onnxio::detail
