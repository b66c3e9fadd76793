// cc sum.c $(pkg-config --cflags --libs vplan)
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <vplan.h>

static const char SUM[] =
    "define i32 @sum(ptr %numbers, i64 %count) {\n"
    "entry:\n"
    "  br label %loop\n"
    "loop:\n"
    "  %i = phi i64 [ 0, %entry ], [ %next, %loop ]\n"
    "  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]\n"
    "  %at = getelementptr inbounds i32, ptr %numbers, i64 %i\n"
    "  %number = load i32, ptr %at\n"
    "  %more = add i32 %sum, %number\n"
    "  %next = add nuw i64 %i, 1\n"
    "  %done = icmp eq i64 %next, %count\n"
    "  br i1 %done, label %exit, label %loop\n"
    "exit:\n"
    "  ret i32 %more\n"
    "}\n";

int main(void) {
    vplan_compiler *compiler = vplan_compiler_new();
    vplan_module *module = vplan_parse(SUM, strlen(SUM), NULL);
    vplan_code *code = module ? vplan_compile(compiler, module) : NULL;
    if (!code) {
        fprintf(stderr, "%s\n", vplan_last_error());
        return 1;
    }
    int32_t (*sum)(const int32_t *, int64_t) = (int32_t (*)(const int32_t *, int64_t))vplan_lookup(code, "sum");
    int32_t numbers[100];
    for (int i = 0; i < 100; i++) numbers[i] = i;
    printf("%d\n%s", sum(numbers, 100), vplan_report(code));
    vplan_free(code);
    vplan_free(module);
    vplan_free(compiler);
}
