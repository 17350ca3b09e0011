#pragma once

#include <cstddef>
#include <exception>

// `std::thread` can only throw when no thread starts, and its header is slow to compile.
#if __has_include(<pthread.h>)
#include <pthread.h>
#endif

#include "onnxio/core/detail/attributes.hpp"

namespace onnxio::detail {

/// One thread's share of `run_on_threads`. Each starts the next.
class Worker {
public:
    using Call = void (*)(const void* work);

    Worker(unsigned threads, Call call, const void* work) noexcept
        : threads_(threads), call_(call), work_(work) {}

    ONNXIO_COLD void run() noexcept {
#if __has_include(<pthread.h>)
        Worker next(threads_ - 1, call_, work_);
        pthread_t thread{};
        if (threads_ > 1 && next.start(thread)) {
            work();
            ::pthread_join(thread, nullptr);
            thrown_ = thrown_ ? thrown_ : next.thrown_;
            return;
        }
#endif
        work();
    }

    void rethrow() const {
        if (thrown_) {
            std::rethrow_exception(thrown_);
        }
    }

private:
#if __has_include(<pthread.h>)
    bool start(pthread_t& thread) noexcept {
        const auto run_worker = [](void* worker) -> void* {
            static_cast<Worker*>(worker)->run();
            return nullptr;
        };
        pthread_attr_t attributes;
        if (::pthread_attr_init(&attributes) != 0) {
            return false;
        }
        ::pthread_attr_setstacksize(&attributes, std::size_t{8} << 20U);  // some systems give far less
        const bool started = ::pthread_create(&thread, &attributes, run_worker, this) == 0;
        ::pthread_attr_destroy(&attributes);
        return started;
    }
#endif

    void work() noexcept {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
        try {
            call_(work_);
        } catch (...) {
            thrown_ = std::current_exception();
        }
#else
        call_(work_);
#endif
    }

    unsigned threads_;
    Call call_;
    const void* work_;
    std::exception_ptr thrown_;
};

/// Calls `work` on this thread and on as many others as will start, `threads` at most in all, and waits
/// for them. The calls must share out the work among themselves, however many there are.
template <class Work>
void run_on_threads(unsigned threads, const Work& work) {
    Worker first(threads, [](const void* erased) { (*static_cast<const Work*>(erased))(); }, &work);
    first.run();
    first.rethrow();
}

}  // namespace onnxio::detail
