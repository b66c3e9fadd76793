/* Measures the error of the inline math against long double, and its speed beside glibc's libmvec.
 * The ignored test `measure` compiles and runs it. BYTES is the vector size and ISA libmvec's letter for it. */
#define _GNU_SOURCE
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { COUNT = 2048, PASSES = 4, REPEATS = 3000 };
enum family { EXP, LOG, SINE, TANH, POW, TAN, SLOPE };
typedef void kernel(void *out, const void *x, const void *y, long bytes);
typedef double vector __attribute__((vector_size(BYTES)));
typedef vector library(vector, vector);

#define FUNCTIONS(X) X(exp, EXP, v) X(exp2, EXP, v) X(exp10, EXP, v) X(log, LOG, v) X(log2, LOG, v) X(log10, LOG, v) \
    X(sin, SINE, v) X(cos, SINE, v) X(tanh, TANH, v) X(pow, POW, vv) X(tan, TAN, v) X(atan, EXP, v) \
    X(atan2, SLOPE, vv) X(erf, TANH, v) X(log1p, EXP, v) X(expm1, EXP, v)
#define DECLARE(name, family, v) kernel name##_float, name##_double; \
    library name##_floats __asm__("_ZGV" ISA "N" FLOATS #v "_" #name "f"), name##_doubles __asm__("_ZGV" ISA "N" DOUBLES #v "_" #name);
#define ROW(name, family, v) {#name, family, name##l, {name##_float, name##_double}, {name##_floats, name##_doubles}},
FUNCTIONS(DECLARE)
static const struct function {
    const char *name;
    enum family family;
    void *exact;
    kernel *ours[2];
    library *theirs[2];
} functions[] = {FUNCTIONS(ROW)};

static _Alignas(64) union { float f[COUNT]; double d[COUNT]; vector v[COUNT * 8 / BYTES]; } xs, ys, out;
static int wide;
#define GET(array, i) (wide ? array.d[i] : array.f[i])
#define SET(array, i, value) (wide ? array.d[i] = (value) : (array.f[i] = (value)))

static double between(double low, double high) { return low + (high - low) * (drand48() + drand48() * 0x1p-48); }

static double any_bits(void) {
    union { uint64_t bits; float f; double d; } it = {(uint64_t)mrand48() << 32 | (uint32_t)mrand48()};
    return wide ? it.d : it.f;
}

static double draw_x(enum family family, long round, long index) {
    if (round % 4 == 0) return any_bits();
    if (family == LOG || family == POW) return round % 4 == 1 ? between(0.68, 0.74) * (1 + index % 2) : exp2(between(-2, 2));
    if (family == TAN) family = SINE;
    if (family == SINE && round % 4 == 1) return (round / 4 * COUNT + index) * M_PI_2l;
    if (round % 4 == 2) return between(-2, 2);
    return exp2(between(-4, family == SINE ? 34 : family == TANH ? 5 : 10.1)) * (index % 2 ? 1 : -1);
}

static double worst_error(const struct function *function, long rounds) {
    int digits = wide ? DBL_MANT_DIG : FLT_MANT_DIG, lowest = wide ? DBL_MIN_EXP - 1 : FLT_MIN_EXP - 1;
    double worst = 0;
    for (long round = 0; round < rounds; round++) {
        for (long i = 0; i < COUNT; i++) {
            SET(xs, i, draw_x(function->family, round, i));
            if (function->family == POW) SET(ys, i, i % 16 ? between(-1.2, 1.2) * lowest / log2(fabs(GET(xs, i))) : any_bits());
        if (function->family == SLOPE) SET(ys, i, i % 16 ? between(-4, 4) * GET(xs, i) : any_bits());
        }
        function->ours[wide](&out, &xs, &ys, COUNT * (4 << wide));
        for (long i = 0; i < COUNT; i++) {
            long double x = GET(xs, i), y = GET(ys, i), got = GET(out, i);
            long double exact = function->family == POW ? powl(x, y) : function->family == SLOPE ? atan2l(x, y)
                : ((long double (*)(long double))function->exact)(x);
            if ((isnan(exact) && isnan(got)) || (isinf(got) && got == (wide ? (double)exact : (float)exact))) continue;
            int exponent = ilogbl(exact) < lowest ? lowest : ilogbl(exact);
            double error = ldexpl(fabsl(got - exact), digits - 1 - exponent);
            if (!(error <= 4) || ((function->family == SINE || function->family == TANH) && fabsl(got) > 1))
                printf("%s(%La, %La) = %La, not %La\n", function->name, x, y, got, exact), exit(1);
            worst = fmax(worst, error);
        }
    }
    return worst;
}

/* The time for one element, in nanoseconds. */
static double time_once(const struct function *function, int ours) {
    long bytes = COUNT * (4 << wide);
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int pass = 0; pass < PASSES; pass++) {
        if (ours) function->ours[wide](&out, &xs, &ys, bytes);
        else for (long i = 0; i < bytes / BYTES; i++) out.v[i] = function->theirs[wide](xs.v[i], ys.v[i]);
    }
    clock_gettime(CLOCK_MONOTONIC, &end);
    return ((end.tv_sec - start.tv_sec) * 1e9 + (end.tv_nsec - start.tv_nsec)) / PASSES / COUNT;
}

int main(int count, char **arguments) {
    long rounds = count > 1 ? atol(arguments[1]) / COUNT : 0;
    for (size_t index = 0; index < sizeof functions / sizeof *functions; index++) {
        const struct function *function = &functions[index];
        printf("%-6s", function->name);
        for (wide = 0; wide < 2; wide++) {
            double error = worst_error(function, rounds);
            for (long i = 0; i < COUNT; i++) SET(xs, i, between(0.01, 9)), SET(ys, i, between(-9, 9));
            double ours = INFINITY, theirs = INFINITY;
            for (int repeat = 0; repeat < REPEATS; repeat++)
                ours = fmin(ours, time_once(function, 1)), theirs = fmin(theirs, time_once(function, 0));
            printf(" | f%d %.2f ULP %.3f ns %.2fx libmvec", 32 << wide, error, ours, theirs / ours);
        }
        puts("");
    }
}
