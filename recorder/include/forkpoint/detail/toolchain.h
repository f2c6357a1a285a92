/* Names the compiler and the standard library of the file that includes this one, as string literals. For C and C++. */
#ifndef FORKPOINT_DETAIL_TOOLCHAIN_H
#define FORKPOINT_DETAIL_TOOLCHAIN_H

/* Any header of a standard library defines its version. */
#ifdef __cplusplus
#include <cstddef>
#endif
#include <forkpoint/detail/arithmetic.h>
#include <stdint.h>

#define FORKPOINT_DETAIL_QUOTE(text) #text
#define FORKPOINT_DETAIL_TEXT(macro) FORKPOINT_DETAIL_QUOTE(macro)
#define FORKPOINT_DETAIL_VERSION(major, minor, patch) \
    FORKPOINT_DETAIL_TEXT(major) "." FORKPOINT_DETAIL_TEXT(minor) "." FORKPOINT_DETAIL_TEXT(patch)

#if defined(__clang__)
#define FORKPOINT_DETAIL_COMPILER \
    "Clang " FORKPOINT_DETAIL_VERSION(__clang_major__, __clang_minor__, __clang_patchlevel__)
#elif defined(__GNUC__)
#define FORKPOINT_DETAIL_COMPILER "GCC " FORKPOINT_DETAIL_VERSION(__GNUC__, __GNUC_MINOR__, __GNUC_PATCHLEVEL__)
#elif defined(_MSC_FULL_VER)
#define FORKPOINT_DETAIL_COMPILER "MSVC " FORKPOINT_DETAIL_TEXT(_MSC_FULL_VER)
#else
#define FORKPOINT_DETAIL_COMPILER "unknown"
#endif

#if defined(_LIBCPP_VERSION)
#define FORKPOINT_DETAIL_LIBRARY "libc++ " FORKPOINT_DETAIL_TEXT(_LIBCPP_VERSION)
#elif defined(_GLIBCXX_RELEASE)
#define FORKPOINT_DETAIL_LIBRARY "libstdc++ " FORKPOINT_DETAIL_TEXT(_GLIBCXX_RELEASE)
#elif defined(_MSVC_STL_VERSION)
#define FORKPOINT_DETAIL_LIBRARY "Microsoft STL " FORKPOINT_DETAIL_TEXT(_MSVC_STL_VERSION)
#elif defined(__GLIBC__)
#define FORKPOINT_DETAIL_LIBRARY "glibc " FORKPOINT_DETAIL_TEXT(__GLIBC__) "." FORKPOINT_DETAIL_TEXT(__GLIBC_MINOR__)
#elif defined(_UCRT) || defined(_MSC_VER)
#define FORKPOINT_DETAIL_LIBRARY "Microsoft UCRT"
#elif defined(__MINGW64_VERSION_MAJOR)
#define FORKPOINT_DETAIL_LIBRARY "MinGW-w64 " FORKPOINT_DETAIL_TEXT(__MINGW64_VERSION_MAJOR)
#else
#define FORKPOINT_DETAIL_LIBRARY "unknown"
#endif

#ifdef __cplusplus
namespace forkpoint {
namespace detail {

/* What built a piece of code. The literals lie in the same executable or shared library as that code. */
struct Toolchain {
    const char* compiler;
    const char* standard_library;
    int (*arithmetic)(int question, const double* in, double* out);
};

}  // namespace detail
}  // namespace forkpoint

#define FORKPOINT_DETAIL_TOOLCHAIN \
    (::forkpoint::detail::Toolchain{FORKPOINT_DETAIL_COMPILER, FORKPOINT_DETAIL_LIBRARY, forkpoint_detail_arithmetic})
#endif

#endif
