/* Calls one kernel once, on the gauntlet's inputs for timing. KERNEL is its name. */
#define main unused_main
#include "runner.c"
#undef main

extern const struct kernel_case kernel_case;
extern char traced[] __asm__(KERNEL);

int main(void) {
    kernel = &kernel_case;
    struct world world = make_world(LONG_N, AS_MALLOC, 0, false);
    kernel->call(traced, world.data, LONG_N, &world.result);
    _exit(0);
}
