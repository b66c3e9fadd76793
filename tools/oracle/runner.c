/* Holds builds of some functions against a reference build of them.
 *
 *     runner DESCRIPTIONS REFERENCE.so BUILD.so...
 *
 * The reference traps on undefined behaviour, and reports each load and store. So a first call shows whether an input
 * is valid, and which bytes of each array it needs. The other builds get just those bytes, beside a guard page. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include "prelude.h"

enum { PARAMETERS = 128, BUILDS = 32, INPUTS = 40, ATTEMPTS = 160, FUEL = 200000 };
enum { PAGE = 4096, SLOT = 1 << 23, STRIDE = SLOT + PAGE, NEARBY = 1 << 20, MARGIN = 512, FILLER = 0x5c };
enum style { TINY, SMALL, STEADY, RAMP, RANDOM, EDGES, STYLES };

struct type { char kind; int size; }; /* kind is i, u, f, or v for void */

struct parameter {
    char name[32], role[16];
    struct type type;
    i64 low, high; /* any value if low > high */
    /* The rest belongs to one input. */
    enum style style;
    u64 seed, scalar;
    int array;   /* the parameter into whose array this one points, or -1 */
    i64 offset;  /* where, in bytes */
    i64 from, to; /* the bytes of its own array that the reference touched */
    bool is_written;
};

struct outcome { u64 integer; f64 floating; }; /* rax and xmm0 */

static struct parameter parameters[PARAMETERS];
static int count;
static u8 *writable, *read_only; /* two views of one row of slots */
/* The reference's slots lie so far apart that a wild index hardly ever leads from one into another. */
static const u64 FAR = 0x13c6ef3000;
static u8 *const traced = (u8 *)(1UL << 44);
static u64 state, calls;
static i64 fuel;
static const u8 *tracing; /* the reference function, while it runs */
static sigjmp_buf escape;

static u64 mix(u64 x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

static u64 below(u64 bound) { return mix(state += 0x9e3779b97f4a7c15) % bound; }

static u64 float_bits(f64 x, int size) {
    union { f32 narrow; f64 wide; u64 bits; } both = {.bits = 0};
    if (size == 4) both.narrow = x; else both.wide = x;
    return both.bits;
}

/* The bits of an element, which depend on nothing but the seed and the index. */
static u64 element(const struct parameter *p, i64 index) {
    static const f64 specials[] = {0.0, -0.0, 0.0, -0.0, NAN, INFINITY, -INFINITY,
                                   1, -1, 0.5, -2.5, 1e-40, 3e38, 0x1p31};
    u64 random = mix(p->seed + index), top = 1UL << (8 * p->type.size - 1);
    bool is_float = p->type.kind == 'f', is_signed = p->type.kind != 'u';
    enum style style = p->style;
    if (style == STEADY) { /* one value, with rare others */
        bool is_other = random % (p->seed % 3 ? 61 : 30011) == 0;
        style = p->seed >> 8 & 1 << is_other ? EDGES : is_other ? SMALL : TINY;
        random = mix(is_other ? random : p->seed);
    }
    i64 whole;
    if (p->low <= p->high) whole = p->low + random % (p->high - p->low + 1);
    else if (style == TINY) whole = random % 5 - is_signed;
    else if (style == SMALL) whole = random % 120 - 60 * is_signed;
    else if (style == RAMP) whole = (p->seed % 2 ? index : 300 - index) / 3;
    else if (is_float && style == EDGES) return float_bits(specials[random % (sizeof specials / 8)], p->type.size);
    else if (is_float) return float_bits(ldexp((i32)random, (random >> 32) % 16 - 32), p->type.size);
    else if (style == EDGES) whole = (random & 8 ? top : 0) + (random >> 8) % 4 - 2;
    else whole = (i64)random >> (p->seed % 2 ? 0 : 64 - 4 * p->type.size);
    if (!is_float) return whole;
    return float_bits(whole == 0 && random >> 63 ? -0.0 : whole, p->type.size);
}

static void fill(const struct parameter *p, u8 *origin, i64 from, i64 to) {
    for (i64 at = from; at < to; at += p->type.size) {
        u64 bits = element(p, at / p->type.size);
        memcpy(origin + at, &bits, p->type.size);
    }
}

static u8 *traced_origin(int array) { return traced + array * FAR + SLOT / 2; }

/* Grows an array, just before the reference reaches beyond it. */
static void touch(const void *address, int size, bool is_write) {
    u64 distance = (const u8 *)address - traced;
    if (!tracing) return;
    if (distance >= count * FAR) {
        bool is_local = labs((const u8 *)address - (u8 *)&distance) < NEARBY;
        if (is_local || !is_write && labs((const u8 *)address - tracing) < NEARBY) return; /* or in a table */
        siglongjmp(escape, SIGILL);
    }
    int array = distance / FAR;
    struct parameter *p = &parameters[array];
    u8 *origin = traced_origin(array);
    i64 at = (const u8 *)address - origin;
    i64 from = at & -p->type.size, to = (at + size + p->type.size - 1) & -p->type.size;
    if (p->array != array || labs(at) > SLOT / 4) siglongjmp(escape, SIGILL);
    if (p->from == p->to) p->from = p->to = from;
    if (from < p->from) fill(p, origin, from, p->from), p->from = from;
    if (to > p->to) fill(p, origin, p->to, to), p->to = to;
    p->is_written |= is_write;
}

#define TRACE(size) \
    void __sanitizer_cov_load##size(void *address) { touch(address, size, false); } \
    void __sanitizer_cov_store##size(void *address) { touch(address, size, true); }
TRACE(1) TRACE(2) TRACE(4) TRACE(8) TRACE(16)

/* The reference calls this on each edge, which ends a loop that would not. */
void __sanitizer_cov_trace_pc(void) { if (--fuel < 0) siglongjmp(escape, SIGILL); }

u32 opaque(u32 x) { return mix(x); }
void record(i64 x) { calls = mix(calls + x + 1); }
void bump(u32 *p) { touch(p, 4, true), ++*p; }

static bool is_pointer(const struct parameter *p) {
    return !strcmp(p->role, "pointer") || !strcmp(p->role, "restrict");
}

/* C lets these overlap. Floats and bytes could too, but then a NaN's bits would show. */
static bool may_alias(const struct parameter *p, const struct parameter *q) {
    if (strcmp(p->role, "pointer") || strcmp(q->role, "pointer")) return false;
    if (p->type.kind == 'f' || q->type.kind == 'f') return p->type.kind == q->type.kind && p->type.size == q->type.size;
    return p->type.size == q->type.size || p->type.size == 1;
}

static void draw_input(void) {
    i64 n = below(4) ? (1 << below(10)) * (1 + below(3) / 2 * 2) + below(3) - 1 : below(below(2) ? 40 : 600);
    if (below(150) == 0) n = 65500 + below(2) * below(80000); /* past what 16 bits count */
    fuel = FUEL + 40 * n;
    bool is_tame = below(3) == 0, overlaps = below(2);
    for (int at = 0; at < count; at++) {
        struct parameter *p = &parameters[at];
        p->style = below(is_tame ? RANDOM : STYLES), p->seed = below(-1);
        p->array = is_pointer(p) ? at : -1;
        p->offset = p->from = p->to = p->is_written = 0;
        p->scalar = strcmp(p->role, "count") ? element(p, 0) : p->type.kind == 'i' && !below(40) ? -n : n;
        int unused = 64 - 8 * p->type.size;
        if (p->type.kind != 'f' && unused) { /* the upper half of the register is undefined */
            u64 shifted = p->scalar << unused;
            p->scalar = 0xdead00000000 | (u32)(p->type.kind == 'i' ? (i64)shifted >> unused : shifted >> unused);
        }
    }
    for (int at = 0; at < count && overlaps; at++) {
        int other = below(count);
        for (int tries = 0; tries < 8 && (other == at || !may_alias(&parameters[at], &parameters[other])); tries++)
            other = below(count);
        struct parameter *p = &parameters[at], *q = &parameters[other];
        bool is_shared = false;
        for (int third = 0; third < count; third++) is_shared |= third != at && parameters[third].array == at;
        if (other == at || is_shared || q->array != other || !may_alias(p, q) || below(3) == 0) continue;
        i64 distances[] = {0, 1, below(10), below(70), (1 << below(9)) - below(2), n - 1 + below(3)};
        p->array = other, p->offset = distances[below(6)] * (below(2) ? 1 : -1) * p->type.size;
    }
}

/* Gives 0, or the signal that ended the call. */
static int call(void *function, u8 *const origins[], struct outcome *outcome) {
    struct words { u64 on_stack[PARAMETERS]; } rest;
    u64 w[6 + PARAMETERS] = {0};
    f64 f[8] = {0};
    for (int at = 0, words = 0, floats = 0; at < count; at++) {
        struct parameter *p = &parameters[at];
        if (p->array >= 0) w[words++] = (u64)(origins[p->array] + p->offset);
        else if (p->type.kind == 'f') memcpy(&f[floats++], &p->scalar, 8);
        else w[words++] = p->scalar;
    }
    memcpy(&rest, w + 6, sizeof rest);
    calls = 0, tracing = origins[0] == traced_origin(0) ? function : NULL;
    int signal = sigsetjmp(escape, 0);
    if (signal) return signal;
    typedef struct outcome any(u64, u64, u64, u64, u64, u64, f64, f64, f64, f64, f64, f64, f64, f64, struct words);
    *outcome = ((any *)function)(w[0], w[1], w[2], w[3], w[4], w[5],
                                 f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7], rest);
    return 0;
}

static u64 bits_at(const void *address, struct type type) {
    union { f32 narrow; f64 wide; u64 bits; } value = {.bits = 0};
    memcpy(&value, address, type.size);
    return type.kind == 'f' && (type.size == 4 ? isnan(value.narrow) : isnan(value.wide)) ? -1UL : value.bits;
}

static char complaint[200];
#define COMPLAIN(...) (snprintf(complaint, sizeof complaint, __VA_ARGS__), false)

static bool agrees(void *function, struct type result, struct outcome expected, u64 expected_calls) {
    u8 *origins[PARAMETERS] = {0};
    i64 starts[PARAMETERS];
    for (int at = 0; at < count; at++) {
        struct parameter *p = &parameters[at];
        if (p->array != at) continue;
        i64 length = p->to - p->from, gap = below(4) ? 0 : below(64) * p->type.size;
        i64 start = starts[at] = below(3) ? SLOT - length - gap : gap;
        u8 *slot = writable + (i64)at * STRIDE;
        i64 from = start < MARGIN ? 0 : start - MARGIN, to = start + length + MARGIN;
        memset(slot + from, FILLER, (to < SLOT ? to : SLOT) - from);
        fill(p, slot + start - p->from, p->from, p->to);
        origins[at] = (p->is_written ? writable : read_only) + (i64)at * STRIDE + (length ? start - p->from : SLOT);
    }
    struct outcome actual;
    int signal = call(function, origins, &actual);
    if (signal) return COMPLAIN("%s", strsignal(signal));
    for (int at = 0; at < count; at++) {
        struct parameter *p = &parameters[at];
        if (p->array != at || !p->is_written) continue;
        for (i64 byte = p->from - MARGIN; byte < p->to + MARGIN; byte += p->type.size) {
            if ((u64)(starts[at] + byte - p->from) >= SLOT) continue;
            u64 filler = 0x0101010101010101UL * FILLER, got = bits_at(origins[at] + byte, p->type);
            u64 want = bits_at(byte >= p->from && byte < p->to ? traced_origin(at) + byte : (u8 *)&filler, p->type);
            if (got != want) return COMPLAIN("%s[%ld] is %#lx, not %#lx", p->name, byte / p->type.size, got, want);
        }
    }
    u64 got = bits_at(result.kind == 'f' ? (void *)&actual.floating : &actual.integer, result);
    u64 want = bits_at(result.kind == 'f' ? (void *)&expected.floating : &expected.integer, result);
    if (got != want) return COMPLAIN("the result is %#lx, not %#lx", got, want);
    return calls == expected_calls || COMPLAIN("the calls differ");
}

static void print_input(void) {
    for (struct parameter *p = parameters; p < parameters + count; p++) {
        if (p->array < 0) printf(" %s=%#lx", p->name, p->type.size < 8 ? (u32)p->scalar : p->scalar);
        else if (&parameters[p->array] != p)
            printf(" %s=%s%+ld", p->name, parameters[p->array].name, p->offset / p->type.size);
        else if (p->from < p->to) printf(" %s[%ld..%ld]", p->name, p->from / p->type.size, p->to / p->type.size);
    }
    putchar('\n');
}

/* Prints `fails NAME BUILD WHY` for each build that differs, then `ran NAME INPUTS`. */
static void check(const char *name, struct type result, void *reference, void *libraries[], int builds) {
    bool has_failed[BUILDS] = {0};
    u8 *origins[PARAMETERS];
    u64 seed = 0;
    int valid = 0;
    for (const char *letter = name; *letter; letter++) seed = mix(seed + *letter);
    for (int at = 0; at < count; at++) origins[at] = traced_origin(at);
    for (int attempt = 0; attempt < ATTEMPTS && valid < INPUTS; attempt++) {
        struct outcome expected;
        state = mix(seed + attempt);
        draw_input();
        setitimer(ITIMER_VIRTUAL, &(struct itimerval){{1, 0}, {1, 0}}, NULL);
        if (call(reference, origins, &expected)) continue;
        valid++;
        u64 expected_calls = calls, placement = state;
        for (int build = 0; build < builds; build++) {
            void *function = dlsym(libraries[build], name);
            state = placement;
            if (!function || has_failed[build] || agrees(function, result, expected, expected_calls)) continue;
            has_failed[build] = true;
            printf("fails %s %d %s, with", name, build, complaint);
            print_input();
        }
    }
    printf("ran %s %d\n", name, valid);
}

static void leave(int signal) { siglongjmp(escape, signal); }

static void *need(void *pointer, const char *what) {
    if (pointer && pointer != MAP_FAILED) return pointer;
    fprintf(stderr, "cannot open %s\n", what);
    exit(2);
}

static u8 *map_slots(int file, int protection) {
    u8 *row = need(mmap(NULL, PAGE + (i64)PARAMETERS * STRIDE, protection, MAP_SHARED, file, 0), "memory");
    for (i64 guard = 0; guard <= PARAMETERS; guard++) mprotect(row + guard * STRIDE, PAGE, PROT_NONE);
    return row + PAGE;
}

static int memory_file(void) {
    int file = memfd_create("slots", 0);
    return ftruncate(file, PAGE + (i64)PARAMETERS * STRIDE) ? -1 : file;
}

static struct type parse_type(const char *word) { return (struct type){word[0], atoi(word + 1) / 8}; }

int main(int argc, char **argv) {
    if (argc < 4 || argc > 3 + BUILDS) return fputs("usage: runner DESCRIPTIONS REFERENCE.so BUILD.so...\n", stderr), 2;
    FILE *descriptions = need(fopen(argv[1], "r"), argv[1]);
    void *libraries[1 + BUILDS];
    for (int at = 2; at < argc; at++) {
        libraries[at - 2] = dlopen(argv[at], RTLD_NOW);
        need(libraries[at - 2], dlerror());
    }
    int shared = memory_file();
    for (int array = 0, flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE; array < PARAMETERS; array++)
        need(mmap(traced + array * FAR, SLOT, PROT_READ | PROT_WRITE, flags, -1, 0), "memory");
    writable = map_slots(shared, PROT_READ | PROT_WRITE), read_only = map_slots(shared, PROT_READ);
    for (const int *signal = (int[]){SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGVTALRM, 0}; *signal; signal++)
        sigaction(*signal, &(struct sigaction){.sa_handler = leave, .sa_flags = SA_NODEFER}, NULL);
    char name[64], result[8], type[8];
    while (fscanf(descriptions, "%63s %7s %d", name, result, &count) == 3) {
        if (count > PARAMETERS) return fprintf(stderr, "%s has too many parameters\n", name), 2;
        for (struct parameter *p = parameters; p < parameters + count; p++) {
            if (fscanf(descriptions, "%31s %7s %15s %ld %ld", p->name, type, p->role, &p->low, &p->high) != 5) return 2;
            p->type = parse_type(type);
        }
        check(name, parse_type(result), need(dlsym(libraries[0], name), name), libraries + 1, argc - 3);
    }
}
