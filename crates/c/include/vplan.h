/* vplan's C API. This file is generated from crates/c/src/lib.rs.
 *
 * A function that fails gives NULL or -1, and vplan_last_error says why. A handle that is NULL, has been freed or is
 * of another kind is such a failure. Any thread may use any handle. All text is UTF-8. */

#ifndef VPLAN_H
#define VPLAN_H

#include <stddef.h>

/*
 A module in executable memory. It needs neither its module nor its compiler.
 */
typedef struct vplan_code vplan_code;

/*
 Options, and the addresses of the host's functions and data.
 */
typedef struct vplan_compiler vplan_compiler;

/*
 LLVM IR that has been read.
 */
typedef struct vplan_module vplan_module;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/*
 Reads `length` bytes of LLVM IR text. If `function` is not NULL, only that function and what it refers to are
 kept, and the rest may hold what is not supported.
 */
vplan_module *vplan_parse(const char *text,
                          size_t length,
                          const char *function);

/*
 A compiler for this processor.
 */
vplan_compiler *vplan_compiler_new(void);

/*
 Sets an option, and gives 0. One that is refused changes nothing.

     target   x86-64-v2, x86-64-v3, x86-64-v4, aarch64, aarch64-dotprod, aarch64-i8mm or native
     tune     a core, such as zen4 or neoverse-v2
     effort   full, or quick for less compile time
     vf, uf   a number, which is forced for every loop
     read-ahead, approximate-math, verify, perf-map, jitdump, debugger   true or false
 */
int vplan_set_option(vplan_compiler *compiler, const char *name, const char *value);

/*
 Makes a name that a module declares stand for a function or a datum of the host, and gives 0.
 The C library's math and memory functions need no binding.
 */
int vplan_bind(vplan_compiler *compiler, const char *name, const void *address);

/*
 Compiles a module, loads it into this process, and runs its constructors. Freeing the code runs its destructors.
 */
vplan_code *vplan_compile(const vplan_compiler *compiler,
                          const vplan_module *module);

/*
 The address of a function or a datum that the module defines. It is valid until the code is freed.
 */
void *vplan_lookup(const vplan_code *code, const char *name);

/*
 What became of each loop, and why, in the JSON of `vplan explain --json`. It is valid until the code is freed.
 */
const char *vplan_report(const vplan_code *code);

/*
 Why this thread's last failed call failed, or an empty text. It is valid until the thread's next failure.
 */
const char *vplan_last_error(void);

/*
 Frees a handle of any kind, and gives 0. NULL is ignored. No thread may still be running code that is freed.
 */
int vplan_free(void *handle);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* VPLAN_H */
