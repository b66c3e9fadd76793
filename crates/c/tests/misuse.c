// Each misuse gives an error that names its cause, and leaves the handles working.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vplan.h>

static void check(int holds, const char *cause, int line) {
    if (!holds || !strstr(vplan_last_error(), cause)) {
        fprintf(stderr, "line %d: %s\n", line, vplan_last_error());
        exit(1);
    }
}

#define HOLDS(condition) check(condition, "", __LINE__)
#define NO_HANDLE(call, cause) check((call) == NULL, cause, __LINE__)
#define REFUSED(call, cause) check((call) == -1, cause, __LINE__)

// The text has no zero after it, so that a read past its length is noticed.
static vplan_module *parse(const char *text, const char *function) {
    size_t length = strlen(text);
    char *exact = memcpy(malloc(length), text, length);
    vplan_module *module = vplan_parse(exact, length, function);
    free(exact);
    return module;
}

int main(void) {
    static const int offset = 40;
    const char *text = "@offset = external constant i32\n"
                       "define i32 @f() { %x = load i32, ptr @offset  %y = add i32 %x, 2  ret i32 %y }\n"
                       "define void @odd() { call void asm \"nop\", \"\"()  ret void }";
    HOLDS(*vplan_last_error() == 0);
    NO_HANDLE(vplan_parse(NULL, 0, NULL), "`text` is null");
    NO_HANDLE(vplan_parse(text, (size_t)-1, NULL), "`length`");
    NO_HANDLE(parse("\ndefine i32 @f( {", NULL), "2:");
    NO_HANDLE(parse(text, NULL), "`asm`");
    NO_HANDLE(parse(text, "odd"), "`asm`");
    NO_HANDLE(parse(text, "g"), "no function @g");
    NO_HANDLE(parse(text, "\xff"), "not UTF-8");
    vplan_module *module = parse(text, "f");
    vplan_compiler *compiler = vplan_compiler_new();
    HOLDS(module && compiler);

    REFUSED(vplan_set_option(NULL, "vf", "4"), "vplan_compiler is null");
    REFUSED(vplan_set_option(compiler, NULL, "4"), "`name` is null");
    REFUSED(vplan_set_option(compiler, "vf", NULL), "`value` is null");
    REFUSED(vplan_set_option(compiler, "vf", "3"), "VF must be");
    REFUSED(vplan_set_option(compiler, "vf", "many"), "`vf` to `many`");
    REFUSED(vplan_set_option(compiler, "verify", "yes"), "`true` or `false`");
    REFUSED(vplan_set_option(compiler, "target", "vax"), "unknown target");
    REFUSED(vplan_set_option(compiler, "speed", "1"), "no such option");
    REFUSED(vplan_bind(compiler, NULL, &offset), "`name` is null");
    REFUSED(vplan_bind(compiler, "offset", NULL), "`address` is null");
    REFUSED(vplan_bind((vplan_compiler *)module, "offset", &offset), "not a vplan_compiler");

    NO_HANDLE(vplan_compile(compiler, NULL), "vplan_module is null");
    NO_HANDLE(vplan_compile((vplan_compiler *)module, (vplan_module *)compiler), "not a vplan_compiler");
    NO_HANDLE(vplan_compile(compiler, (const vplan_module *)&offset), "no handle");
    NO_HANDLE(vplan_compile(compiler, module), "@offset is used, but neither defined nor bound");
    HOLDS(vplan_bind(compiler, "offset", &offset) == 0);
    vplan_code *code = vplan_compile(compiler, module);
    HOLDS(code && vplan_free(module) == 0 && vplan_free(compiler) == 0);
    NO_HANDLE(vplan_compile(compiler, module), "has been freed");

    NO_HANDLE(vplan_lookup(code, NULL), "`name` is null");
    NO_HANDLE(vplan_lookup(code, "g"), "no @g");
    NO_HANDLE(vplan_report(NULL), "vplan_code is null");
    HOLDS(((int (*)(void))vplan_lookup(code, "f"))() == 42);
    HOLDS(vplan_free(code) == 0 && vplan_free(NULL) == 0);
    NO_HANDLE(vplan_lookup(code, "f"), "has been freed");
    REFUSED(vplan_free(code), "has been freed");
    puts("done");
}
