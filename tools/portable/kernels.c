/* The kernels for ./run. With CHECKER they get other names, and a main that compares both sets. */
#include <stdint.h>

#define KERNELS                                                                                          \
    KERNEL(scale, float, out[i] = a[i] * 1.5f + b[i])                                                    \
    KERNEL(clamp_add, uint8_t, int sum = a[i] + b[i]; out[i] = sum > 255 ? 255 : sum)                    \
    KERNEL(average, uint16_t, out[i] = (a[i] + b[i] + 1) >> 1)                                           \
    KERNEL(dot, int16_t, result += a[i] * b[i])                                                          \
    KERNEL(distance, uint8_t, result += a[i] > b[i] ? a[i] - b[i] : b[i] - a[i])                         \
    KERNEL(reverse, int32_t, out[i] = a[n - 1 - i] / 7)                                                  \
    KERNEL(swap_pairs, int16_t, out[2 * i] = a[2 * i + 1] ^ b[i]; out[2 * i + 1] = a[2 * i])             \
    KERNEL(guarded_divide, uint16_t, if (b[i] & 3) out[i] = a[i] / b[i])                                 \
    KERNEL(prefix_sum, uint8_t, out[i] = result += a[i])                                                 \
    KERNEL(difference, int32_t, out[i] = (uint32_t)a[i] - result; result = a[i])                         \
    KERNEL(last_match, int32_t, if (a[i] < b[i]) result = i)                                             \
    KERNEL(find, uint8_t, if (a[i] == 42) return i + 1)

#define DEFINE(name, type, ...)                                                    \
    uint32_t name(void *restrict to, const void *x, const void *y, int64_t n) {    \
        type *out = to;                                                            \
        const type *a = x, *b = y;                                                 \
        uint32_t result = 0;                                                       \
        for (int64_t i = 0; i < n; i++) { __VA_ARGS__; }                           \
        return result;                                                             \
    }

#ifndef CHECKER
#define KERNEL DEFINE
KERNELS
#else
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST = 300, BYTES = 8 * LONGEST };
typedef uint32_t Kernel(void *, const void *, const void *, int64_t);

#define KERNEL(name, ...) Kernel name; static DEFINE(scalar_##name, __VA_ARGS__)
KERNELS
#undef KERNEL

static int differs(const char *name, Kernel *vector, Kernel *scalar, int is_float) {
    unsigned char *a = malloc(BYTES), *b = malloc(BYTES), *got = calloc(1, BYTES), *want = calloc(1, BYTES);
    for (int n = 0; n <= LONGEST; n++) {
        /* A clear top exponent bit keeps floats finite, so that they can be compared as bytes. */
        for (int at = 0; at < BYTES; at++) {
            int mask = is_float && at % 4 == 3 ? 0xbf : 0xff;
            a[at] = rand() & mask, b[at] = rand() & mask;
        }
        if (vector(got, a, b, n) != scalar(want, a, b, n) || memcmp(got, want, BYTES)) {
            printf("%s differs at n = %d\n", name, n);
            return 1;
        }
    }
    return 0;
}

int main(void) {
    int kernels = 0, failures = 0;
#define KERNEL(name, type, ...) kernels++, failures += differs(#name, name, scalar_##name, (type)0.5 != 0);
    KERNELS
    printf("%d of %d kernels match on lengths 0 to %d\n", kernels - failures, kernels, LONGEST);
    return failures != 0;
}
#endif
