// Runs each case, and prints the number of each that fails. On Linux each has a process of its own.
// One side of a call writes what it gives to `sent`, and the other what it gets to `seen`.
enum { BYTES = 1 << 16, ROUNDS = 4 };

_Alignas(64) unsigned char given[BYTES], sent[BYTES], seen[BYTES];

// The driver writes this table, and ends it with a null pointer.
extern const struct row { int number; void (*run)(void); } cases[];

static int passes(const struct row *row) {
    unsigned long long state = row->number;
    for (int at = 0; at < BYTES; at++) sent[at] = seen[at] = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int at = 0; at < BYTES; at++) given[at] = (state = state * 6364136223846793005 + 1) >> 56;
        row->run();
        for (int at = 0; at < BYTES; at++) {
            if (sent[at] != seen[at]) return 0;
        }
    }
    return 1;
}

#if defined __APPLE__
// `tests/fixtures/load_macho.c` calls it.
int start(void (*say)(long long)) {
    for (const struct row *row = cases; row->run; row++) {
        if (!passes(row)) say(row->number);
    }
    return 0;
}
#elif defined _WIN32
#include <stdio.h>

int main(void) {
    for (const struct row *row = cases; row->run; row++) {
        if (!passes(row)) printf("%d\n", row->number);
    }
}
#else
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
    for (const struct row *row = cases; row->run; row++) {
        if (fork() == 0) {
            alarm(10);
            _exit(!passes(row));
        }
        int status = -1;
        wait(&status);
        if (status) printf("%d\n", row->number);
    }
}
#endif
