/* timer SCALAR.so CHOSEN.so: reads a case from each line, and prints how much faster the second build runs it.
 *
 * A batch is one call for each of many slices of the buffers, so that short loops can be timed too. Each batch has
 * conditions and indices that no build has seen. Both builds must leave the same results. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { BATCH = 4096, BATCHES = 12, MARGIN = 1280, MOST_REACH = 12, MEAN_RUN = 200, BUFFERS = 5 };
enum { OUT, MORE, A, B, C };
enum type { U8, I16, I32, I64, F32, F64 };
static const int SIZES[] = {1, 2, 4, 8, 4, 8};

typedef int64_t loop(void *, void *, void *, void *, void *, int32_t *, int64_t, int64_t);

static struct { char symbol[64]; int type, count, step, reach, selectivity, searches, overlaps, distance; } it;
static _Alignas(4096) char memory[BUFFERS][(2 * BATCH * MOST_REACH + 2 * MARGIN) * 8];
static int32_t indices[2 * BATCH];
static uint64_t state;

static uint32_t below(uint32_t limit) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state >> 32) * limit >> 32;
}

/* Each buffer is aligned to 16 bytes, as malloc would have it, and lies at its own place in a page. */
static char *element(int buffer, long index) {
    if (buffer == OUT && it.overlaps) return element(A, index + it.distance);
    return memory[buffer] + 1040 + buffer * 464 + index * SIZES[it.type];
}

static void put(int buffer, long index, int number) {
    void *place = element(buffer, index);
    switch (it.type) {
    case U8: *(uint8_t *)place = number; break;
    case I16: *(int16_t *)place = number; break;
    case I32: *(int32_t *)place = number; break;
    case I64: *(int64_t *)place = number; break;
    case F32: *(float *)place = number; break;
    case F64: *(double *)place = number; break;
    }
}

static long calls(void) { return (BATCH + it.count * it.reach - 1) / (it.count * it.reach); }
static long extent(void) { return calls() * it.count * it.reach + MARGIN; }

static void fill(uint64_t seed) {
    state = seed * 0x9e3779b97f4a7c15u;
    int is_on = below(2);
    for (long i = 0; i < calls() * it.count; i++) {
        is_on ^= below(MEAN_RUN) == 0;
        int is_chosen = it.selectivity < 0 ? is_on : (int)below(100) < it.selectivity;
        put(C, i, it.searches ? i % it.count == it.count - 1 : is_chosen);
        indices[i] = below(256);
    }
    for (int buffer = OUT; buffer <= B; buffer++)
        for (long i = 0, end = extent(); i < end; i++) put(buffer, i, 1 + below(100));
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e9 + time.tv_nsec;
}

static double run(loop *build, uint64_t *digest) {
    char *out = element(OUT, 0), *more = element(MORE, 0), *a = element(A, 0), *b = element(B, 0), *c = element(C, 0);
    long count = it.count, step = it.step, narrow = count * SIZES[it.type], wide = narrow * it.reach, last = calls();
    uint64_t results = 0;
    double before = now(), start = now();
    for (long k = 0; k < last; k++)
        results += build(out + k * wide, more + k * narrow, a + k * wide, b + k * narrow, c + k * narrow, indices + k * count, count, step);
    double taken = now() - start - (start - before);
    for (long i = 0, end = extent() * SIZES[it.type]; digest && i < end; i++) results = results * 31 + out[i] + 7 * more[i];
    if (digest) *digest = results;
    return taken;
}

static int ascending(const void *a, const void *b) { return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b); }

static double speedup(loop *builds[2]) {
    uint64_t digests[2];
    double ratios[BATCHES];
    for (int side = 0; side < 2; side++) fill(0), run(builds[side], &digests[side]);
    if (digests[0] != digests[1]) printf("%s differs at n=%d\n", it.symbol, it.count), exit(1);
    for (int batch = 0; batch < BATCHES; batch++) {
        double times[2];
        for (int side = 0; side < 2; side++) {
            run(builds[side], NULL); /* warms the code on the previous batch */
            fill(2 * batch + side + 1);
            times[side] = run(builds[side], NULL);
        }
        ratios[batch] = times[0] / (times[1] > 1 ? times[1] : 1);
    }
    qsort(ratios, BATCHES, sizeof *ratios, ascending);
    return (ratios[BATCHES / 2 - 1] + ratios[BATCHES / 2]) / 2;
}

int main(int argc, char **argv) {
    if (argc != 3) return fputs("usage: see timer.c\n", stderr), 2;
    void *libraries[2] = {dlopen(argv[1], RTLD_NOW), dlopen(argv[2], RTLD_NOW)};
    if (!libraries[0] || !libraries[1]) return puts(dlerror()), 1;
    while (scanf("%63s %d %d %d %d %d %d %d %d", it.symbol, &it.type, &it.count, &it.step, &it.reach, &it.selectivity,
                 &it.searches, &it.overlaps, &it.distance) == 9) {
        loop *builds[2] = {dlsym(libraries[0], it.symbol), dlsym(libraries[1], it.symbol)};
        printf("%.3f\n", speedup(builds));
    }
    return 0;
}
