#pragma once

#include <gtest/gtest.h>

/// Skips a test on Windows, which lacks what is named: a shell, another program, or a way that files behave.
#if defined(_WIN32)
#define NEEDS_UNIX(what) GTEST_SKIP() << "it needs " what
#else
#define NEEDS_UNIX(what) static_cast<void>(0)
#endif

/// Skips a test on Windows and under qemu, which lack what is named.
#if defined(_WIN32) || defined(FORKPOINT_EMULATED)
#define NEEDS_PLAIN_LINUX(what) GTEST_SKIP() << "it needs " what
#else
#define NEEDS_PLAIN_LINUX(what) static_cast<void>(0)
#endif

/// Skips a test under qemu, where a program is a script that starts it.
#if defined(FORKPOINT_EMULATED)
#define NEEDS_REAL_PROGRAMS() GTEST_SKIP() << "it reads the files of programs"
#else
#define NEEDS_REAL_PROGRAMS() static_cast<void>(0)
#endif
