/* The functions of the C library whose last bit no standard fixes. For C and C++. */
#ifndef FORKPOINT_DETAIL_MATH_FUNCTIONS_H
#define FORKPOINT_DETAIL_MATH_FUNCTIONS_H

#include <math.h>

/* Each has its question, and its variant for floats has the next. Numbers never change. */
#define FORKPOINT_DETAIL_MATH_FUNCTIONS(unary, binary)                                                                 \
    unary(100, sin) unary(102, cos) unary(104, tan) unary(106, asin) unary(108, acos) unary(110, atan) unary(112, exp) \
        unary(114, log) unary(116, log10) unary(118, cbrt) unary(120, tanh) binary(122, atan2) binary(124, pow)        \
            binary(126, hypot) unary(128, exp2) unary(130, log2)

#define FORKPOINT_DETAIL_UNARY(number, name)   \
    case number: *out = name(in[0]); return 1; \
    case (number) + 1: *out = name##f(x); return 1;
#define FORKPOINT_DETAIL_BINARY(number, name)         \
    case number: *out = name(in[0], in[1]); return 1; \
    case (number) + 1: *out = name##f(x, y); return 1;

/* Returns 0 if it does not know the question. */
static inline int forkpoint_detail_math_function(int question, const double* in, double* out) {
#ifdef __cplusplus
    const float x = static_cast<float>(in[0]);
    const float y = static_cast<float>(in[1]);
#else
    const float x = (float)in[0];
    const float y = (float)in[1];
#endif
    switch (question) {
        FORKPOINT_DETAIL_MATH_FUNCTIONS(FORKPOINT_DETAIL_UNARY, FORKPOINT_DETAIL_BINARY)
        default: return 0;
    }
}

#endif
