/* Code that the game's compiler builds with the game's flags, so that the recorder can try out how the game computes.
 * For C and C++. */
#ifndef FORKPOINT_DETAIL_ARITHMETIC_H
#define FORKPOINT_DETAIL_ARITHMETIC_H

#include <float.h>
#include <stdint.h>

/* A DLL of Windows may have another C library than the game. Elsewhere a process has one, which a C game need not
 * link. */
#if defined(_WIN32)
#include <forkpoint/detail/math_functions.h>
#endif

#ifdef __cplusplus
#define FORKPOINT_DETAIL_CAST(type, value) static_cast<type>(value)
#else
#define FORKPOINT_DETAIL_CAST(type, value) ((type)(value))
#endif

#if defined(__clang__) || (defined(__GNUC__) && __GNUC__ >= 8)
#define FORKPOINT_DETAIL_ANY_CAST __attribute__((no_sanitize("float-cast-overflow")))
#else
#define FORKPOINT_DETAIL_ANY_CAST
#endif

/* Numbers never change. */
enum {
    FORKPOINT_DETAIL_MULTIPLY_ADD = 1,
    FORKPOINT_DETAIL_ADD_AND_SUBTRACT = 2,
    FORKPOINT_DETAIL_TO_INT = 3,
    FORKPOINT_DETAIL_TO_UNSIGNED = 4,
    FORKPOINT_DETAIL_TO_CHAR = 5,
    FORKPOINT_DETAIL_BITS_OF_LONG = 6,
    FORKPOINT_DETAIL_TWO_ARGUMENTS = 7,
    FORKPOINT_DETAIL_SUBTRACT = 8,
    FORKPOINT_DETAIL_DIGITS_OF_LONG_DOUBLE = 9
};

static inline int forkpoint_detail_count(int* counter) {
    return ++*counter;
}

static inline int forkpoint_detail_digits(int tens, int ones) {
    return 10 * tens + ones;
}

/* Works one thing out from three numbers. Returns 0 if it does not know the question. */
FORKPOINT_DETAIL_ANY_CAST static inline int forkpoint_detail_arithmetic(int question, const double* in, double* out) {
    int counter = 0;
    switch (question) {
        case FORKPOINT_DETAIL_MULTIPLY_ADD: *out = in[0] * in[1] + in[2]; return 1;
        case FORKPOINT_DETAIL_ADD_AND_SUBTRACT: *out = (in[0] + in[1]) - in[0]; return 1;
        case FORKPOINT_DETAIL_SUBTRACT: *out = in[0] - in[1]; return 1;
        case FORKPOINT_DETAIL_TO_INT: *out = FORKPOINT_DETAIL_CAST(int32_t, in[0]); return 1;
        case FORKPOINT_DETAIL_TO_UNSIGNED: *out = FORKPOINT_DETAIL_CAST(uint32_t, in[0]); return 1;
        case FORKPOINT_DETAIL_TO_CHAR: *out = FORKPOINT_DETAIL_CAST(char, FORKPOINT_DETAIL_CAST(int, in[0])); return 1;
        case FORKPOINT_DETAIL_BITS_OF_LONG: *out = 8 * sizeof(long); return 1;
        case FORKPOINT_DETAIL_DIGITS_OF_LONG_DOUBLE: *out = LDBL_MANT_DIG; return 1;
        case FORKPOINT_DETAIL_TWO_ARGUMENTS:
            *out = forkpoint_detail_digits(forkpoint_detail_count(&counter), forkpoint_detail_count(&counter));
            return 1;
#if defined(_WIN32)
        default: return forkpoint_detail_math_function(question, in, out);
#else
        default: return 0;
#endif
    }
}

#endif
