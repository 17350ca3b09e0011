// MinGW frees a thread's variables before it destroys them. No two threads of a test assert at once.
#ifdef __MINGW32__
#define DOCTEST_THREAD_LOCAL
#endif

#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>
