"""The ways to write a loop around some statements, and whole functions of such loops."""
from collections.abc import Callable
from random import Random

from expressions import rare
from nests import matrices
from statements import kind, statements
from writer import INTEGERS, Lines, Loop, Program, Writer, limits


def write(w: Writer, loop: Loop, opening: str, closing: str, body: Callable[[], Lines], step: str = "") -> Lines:
    """`STEPS` in the opening stands for the steps; without it they end the body."""
    loop.may_continue = "STEPS" in opening
    w.loops.append(loop)
    visible, lines = len(w.locals), body()
    del w.locals[visible:]
    w.loops.pop()
    steps = ", ".join(filter(None, [step, *loop.steps]))
    if not loop.may_continue and steps:
        lines.append(steps + ";")
    return ["{", *loop.setup, opening.replace("STEPS", steps), *lines, closing, *loop.finish, "}"]


def counted(w: Writer, body: Callable[[], Lines]) -> Lines:
    """A loop of about `n` iterations."""
    i, pick = w.fresh("ix"), w.pick
    c_type = pick(w.parameters[0].c_type, w.parameters[0].c_type, "i32", "i64", "u32", "u64")
    signed, narrow = pick("i32", "i64"), pick("u8", "i8", "u16", "i16")
    loop = Loop(i, [i])

    def simple(c_type: str, start: str, test: str, step: str, index: str = i, walk: str | None = None) -> Lines:
        loop.indices, loop.walk = [index], walk
        loop.setup.append(f"{c_type} {i} = {start};")
        return write(w, loop, f"for (; {test}; STEPS) {{", "}", lambda: with_counter(c_type), step)

    def with_counter(c_type: str) -> Lines:
        if w.chance(0.2):
            w.keep(i, c_type, len(w.loops) - 1)
        return body()

    def up() -> Lines:
        return simple(c_type, "0", f"{i} {pick('<', '<', '<', '!=')} n", f"{i}++", walk=pick(None, None, None, "++"))

    def at_the_edge() -> Lines:
        """The counter ends at, or wraps around, an end of its type."""
        edge_type = w.type(INTEGERS)
        start = w.fresh("start")
        loop.setup.append(f"{edge_type} {start} = {limits(edge_type)[1]}U - {pick('n', 'n / 2', 'n + 1')};")
        test = pick(f"{i} != ({edge_type})({start} + (u64)n)", f"{i} < ({edge_type}){limits(edge_type)[1]}U")
        return simple(edge_type, start, test, f"{i}++", f"(u{edge_type[1:]})({i} - {start})")

    def between_pointers() -> Lines:
        element, end = w.type(), w.fresh("end")
        array, cursor, step = w.array(element), w.fresh("cursor"), pick("++", "++", "--")
        first, last = (array, f"{array} + n") if step == "++" else (f"{array} + n", array)
        loop.setup.append(f"const {element} *{cursor} = {first}, *{end} = {last};")
        loop.counter = f"({cursor} - {array})"
        loop.indices, loop.walk = [loop.counter], step
        test = pick("!=", "<" if step == "++" else ">")
        w.locals.append((f"(*{cursor})", element))
        lines = write(w, loop, f"for (; {cursor} {test} {end}; STEPS) {{", "}", body, cursor + step)
        w.locals.pop()
        return lines

    def bottom_tested() -> Lines:
        loop.setup.append(f"{c_type} {i} = 0;")
        return write(w, loop, "do {", f"}} while (++{i} < n);", lambda: with_counter(c_type))

    def counting_down() -> Lines:
        loop.setup.append(f"{c_type} {i} = n;")
        loop.walk = pick(None, "++")
        return write(w, loop, f"while ({i}--{pick('', ' > 0')}) {{", "}", lambda: with_counter(c_type))

    def search() -> Lines:
        """The bound overstates the arrays, or there is none."""
        bound = pick("", f"{i} < n + 100000", f"{i} < n")
        loop.setup.append(f"{c_type} {i} = 0;")

        def searching() -> Lines:
            w.keep(i, c_type, len(w.loops) - 1)
            parts = [[f"if ({rare(w)}) break;"], body() if w.chance(0.6) else []]
            return parts[0] + parts[1] if w.chance(0.7) else parts[1] + parts[0]

        return write(w, loop, f"for (; {bound}; STEPS) {{", "}", searching, f"{i}++")

    return pick(
        up, up, up, up, up, up, up, at_the_edge, between_pointers, bottom_tested, counting_down, search, search,
        lambda: simple(c_type, w.scalar(c_type, (0, 20)), f"{i} {pick('<', '<=')} n", f"{i}++"),
        lambda: simple(c_type, "1", f"{i} {pick('+ 1 <', '<=')} n", f"{i}++"),
        lambda: simple(c_type, "0", f"{i} < n", f"{i} += {pick(2, 3, 4, w.scalar('i32', (1, 3)))}"),
        lambda: simple(c_type, "0", f"{i} < {pick(3, 4, 8, 15, 16, 17, 32, 64, 100, 255, 256, 257)}", f"{i}++"),
        lambda: simple(c_type, "0", f"{i} < {w.array(c_type, values=(0, 120))}[0]", f"{i}++"),
        lambda: simple(c_type, "0", f"{i} < n && {i} < {w.scalar(c_type, (0, 300))}", f"{i}++"),
        lambda: simple(signed, "n - 1", f"{i} >= 0", f"{i} -= {pick(1, 1, 1, 2)}"),
        lambda: simple(c_type, "n", f"{i} > 0", f"{i}--", f"{i} - 1", pick(None, None, "--")),
        lambda: simple(narrow, "0", f"{i} {pick('<', '<=', '!=')} {pick('n', f'({narrow})n')}", f"{i}++"),
        lambda: simple(narrow, w.scalar(narrow, (0, 127)), f"{i} != ({narrow})n", i + pick("++", "--")),
    )()


@kind(4)
def nest(w: Writer) -> Lines:
    """A short loop within the body."""
    if len(w.loops) > 2:
        return statements(w, 1)
    j, i, c_type, m = w.fresh("j"), f"({w.index()})", w.pick("i32", "i64", "i64", "u32"), w.fresh("m")
    count = w.pick(lambda: str(w.pick(2, 3, 4, 7, 8, 9)), *[lambda: w.scalar(c_type, (0, 9))] * 2,
                   lambda: w.element(c_type, values=(0, 9)), lambda: f"{i} & 7")()
    loop = Loop(j, w.random.sample([j, i, f"{i} + {j}", f"{i} * {m} + {j}", *[f"{j} * (i64)n + {i}"] * 2], 2))
    loop.setup += [f"{c_type} {m} = {count};", f"{c_type} {j} = 0;"]
    if w.chance(0.2):
        return write(w, loop, "do {", f"}} while (++{j} < {m});", lambda: statements(w, 1))
    return write(w, loop, f"for (; {j} < {m}; STEPS) {{", "}", lambda: statements(w, w.pick(1, 1, 2)), f"{j}++")


def program(name: str) -> Program:
    """The name is the seed."""
    w = Writer(Random(name))

    def long_loop() -> Lines:
        return counted(w, lambda: statements(w, w.pick(1, 1, 1, 2, 2, 3, 4) + w.is_terse * w.pick(0, 1)))

    def rows() -> Lines:
        """A few rounds of a long loop, each on its own row or all on the same."""
        row = w.fresh("row")

        def columns() -> Lines:
            w.loop.indices.append(f"{row} * {w.pick('(i64)n', '(i64)n', '3', w.scalar('i64', (0, 300)))} + {w.index()}")
            return statements(w, w.pick(1, 1, 2))

        opening = f"for (i64 {row} = 0; {row} < {w.scalar('i32', (0, 5))}; STEPS) {{"
        return write(w, Loop(row, [row]), opening, "}", lambda: counted(w, columns), f"{row}++")

    def short_rows() -> Lines:
        """What an outer loop in lanes is made for."""
        return counted(w, lambda: statements(w, w.pick(0, 0, 1)) + nest(w) + statements(w, w.pick(0, 0, 1)))

    shapes = [*[long_loop] * 8, rows, short_rows, lambda: long_loop() + long_loop(), *[lambda: matrices(w)] * 3]
    return w.program(name, w.pick(*shapes)())
