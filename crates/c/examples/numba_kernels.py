#!/usr/bin/env python3
"""Compile numba's unoptimized IR with vplan, call it on NumPy arrays, and print the results and times beside numba's."""
import argparse
import ctypes
import json
import sys
import time
import timeit
from collections.abc import Callable
from ctypes import c_char_p, c_int, c_int64, c_size_t, c_void_p
from dataclasses import dataclass
from typing import Any
from unittest import mock

import numba
import numpy as np
from numba.core.codegen import CPUCodeLibrary

Argument = np.ndarray | int | float
Kernel = Callable[..., int | float]


def axpy(out: np.ndarray, a: float, x: np.ndarray, y: np.ndarray) -> float:
    for i in range(len(out)):
        out[i] = a * x[i] + y[i]
    return out[-1]


def count_between(x: np.ndarray, low: float, high: float) -> int:
    count = 0
    for i in range(len(x)):
        if low <= x[i] < high:
            count += 1
    return count


def keep_above(out: np.ndarray, x: np.ndarray, least: float) -> int:
    kept = 0
    for i in range(len(x)):
        if x[i] > least:
            out[kept] = x[i]
            kept += 1
    return kept


def argmin(x: np.ndarray) -> int:
    best = 0
    least = x[0]
    for i in range(len(x)):
        if x[i] < least:
            least = x[i]
            best = i
    return best


def find(x: np.ndarray, wanted: int) -> int:
    for i in range(len(x)):
        if x[i] == wanted:
            return i
    return -1


class Vplan:
    """The C API."""

    SIGNATURES: dict[str, list[Any]] = {
        "parse": [c_void_p, c_char_p, c_size_t, c_char_p],
        "compiler_new": [c_void_p],
        "compile": [c_void_p, c_void_p, c_void_p],
        "lookup": [c_void_p, c_void_p, c_char_p],
        "report": [c_char_p, c_void_p],
        "last_error": [c_char_p],
        "free": [c_int, c_void_p],
    }

    def __init__(self, path: str) -> None:
        self.library = ctypes.CDLL(path)
        for name, (result, *parameters) in self.SIGNATURES.items():
            function = getattr(self.library, f"vplan_{name}")
            function.restype = result
            function.argtypes = parameters
        self.compiler = self.call("compiler_new")

    def call(self, name: str, *arguments: Any) -> Any:
        result = getattr(self.library, f"vplan_{name}")(*arguments)
        if result in (None, -1):
            raise RuntimeError(self.library.vplan_last_error().decode())
        return result


@dataclass
class Compiled:
    address: int
    seconds: float
    note: str


@dataclass
class Lowered:
    """A kernel as numba gives it to LLVM, and what LLVM makes of it."""
    text: bytes
    name: bytes
    result: Any
    by_numba: Compiled


def lower(kernel: Kernel, arguments: list[Argument]) -> Lowered:
    texts: list[str] = []
    add_ir_module = CPUCodeLibrary.add_ir_module

    def keep_text(library: CPUCodeLibrary, module: Any) -> None:
        texts.append(str(module))
        add_ir_module(library, module)

    # Without wrappers and reference counts, both compilers get just the kernel.
    dispatcher = numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, _nrt=False)(kernel)
    types = tuple(map(numba.typeof, arguments))
    with mock.patch.object(CPUCodeLibrary, "add_ir_module", keep_text):
        dispatcher.compile(types)
    made = dispatcher.overloads[types]
    name = made.fndesc.mangled_name
    timers = made.metadata["timers"]
    note = f"{timers['compiler_lock'] * 1e3:.0f} ms with type inference and lowering"
    by_numba = Compiled(made.library.get_pointer_to_function(name), timers["llvm_lock"], note)
    result = np.ctypeslib.as_ctypes_type(np.dtype(str(made.signature.return_type)))
    return Lowered(texts[-1].encode(), name.encode(), result, by_numba)


def compile_with(vplan: Vplan, lowered: Lowered) -> Compiled:
    """The code is never freed."""
    start = time.perf_counter()
    module = vplan.call("parse", lowered.text, len(lowered.text), lowered.name)
    code = vplan.call("compile", vplan.compiler, module)
    seconds = time.perf_counter() - start
    vplan.call("free", module)
    loops = json.loads(vplan.call("report", code))["loops"]
    notes = [f"VF {it['vf']}, UF {it['uf']}" if it["vectorized"] else f"scalar: {it['remark']['reason']}" for it in loops]
    return Compiled(vplan.call("lookup", code, lowered.name), seconds, "; ".join(notes))


def flatten(argument: Argument) -> list[Any]:
    """numba passes an array as its owner, its Python object, its size, its item size, its data, its shape and its strides."""
    if not isinstance(argument, np.ndarray):
        return [ctypes.c_double(argument) if isinstance(argument, float) else c_int64(argument)]
    sizes = [c_int64(argument.size), c_int64(argument.itemsize)]
    return [c_void_p(), c_void_p(), *sizes, c_void_p(argument.ctypes.data), *map(c_int64, argument.shape + argument.strides)]


def run(compiled: Compiled, result_type: Any, arguments: list[Argument]) -> tuple[int | float, list[bytes], float]:
    """The result, the arrays after the call, and the seconds that one call takes."""
    copies = [np.copy(it) if isinstance(it, np.ndarray) else it for it in arguments]
    result = result_type()
    exception = c_void_p()
    words = [ctypes.pointer(result), ctypes.pointer(exception), *(word for it in copies for word in flatten(it))]
    function = ctypes.CFUNCTYPE(c_int, *map(type, words))(compiled.address)
    if function(*words) != 0:
        raise RuntimeError("the kernel raises an exception")
    arrays = [it.tobytes() for it in copies if isinstance(it, np.ndarray)]
    return result.value, arrays, min(timeit.repeat(lambda: function(*words), number=20, repeat=25)) / 20


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="the path of libvplan_c.so")
    parser.add_argument("--count", type=int, default=65536, help="the elements in an array")
    options = parser.parse_args()
    vplan = Vplan(options.library)
    x, y = np.random.default_rng(0).random((2, options.count))
    out = np.zeros(options.count)
    numbers = np.arange(options.count)
    cases: list[tuple[Kernel, list[Argument]]] = [
        (axpy, [out, 2.5, x, y]),
        (count_between, [x, 0.25, 0.5]),
        (keep_above, [out, x, 0.5]),
        (argmin, [x]),
        (find, [numbers, options.count - 7]),
    ]
    # Each compiler's first compilation also sets it up.
    compile_with(vplan, lower(argmin, [numbers]))
    print(f"{'kernel':14} {'':6}{'result':>20}{'run, µs':>10}{'compile, ms':>13}")
    for kernel, arguments in cases:
        lowered = lower(kernel, arguments)
        outcomes = []
        for name, compiled in [("numba", lowered.by_numba), ("vplan", compile_with(vplan, lowered))]:
            result, arrays, seconds = run(compiled, lowered.result, arguments)
            outcomes.append((result, arrays))
            print(f"{kernel.__name__:14} {name:6}{result:20}{seconds * 1e6:10.1f}{compiled.seconds * 1e3:13.2f}  {compiled.note}")
        if outcomes[0] != outcomes[1]:
            print(f"{kernel.__name__}: the results differ", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
