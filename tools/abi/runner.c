// Runs each case in a process of its own, and prints the number of each that fails.
// One side of a call writes what it gives to `sent`, and the other what it gets to `seen`.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BYTES = 1 << 16, ROUNDS = 4 };

_Alignas(64) unsigned char given[BYTES], sent[BYTES], seen[BYTES];

// The driver writes this table, and ends it with a null pointer.
extern const struct { int number; void (*run)(void); } cases[];

static int passes(void (*run)(void)) {
    for (int round = 0; round < ROUNDS; round++) {
        for (int at = 0; at < BYTES; at++) given[at] = random();
        run();
        if (memcmp(sent, seen, BYTES)) return 0;
    }
    return 1;
}

int main(void) {
    for (int at = 0; cases[at].run; at++) {
        srandom(cases[at].number);
        if (fork() == 0) {
            alarm(10);
            _exit(!passes(cases[at].run));
        }
        int status = -1;
        wait(&status);
        if (status) printf("%d\n", cases[at].number);
    }
}
