"""Nests over matrices, with dependences in every direction."""
from statements import operator
from writer import Lines, Writer


def matrices(w: Writer) -> Lines:
    """Two to four loops, around sums in variables or in memory. Most accesses to an array have the same subscripts."""
    c_type, index = w.type(), w.pick("i64", "i64", "i32")
    sizes = [w.scalar(index, w.pick((0, 24), (8, 20))) for _ in range(w.pick(1, 2, 3))]
    pitch = w.pick(*sizes, w.scalar(index, (18, 30)), "24")
    target = w.array(c_type, True)
    usual: dict[str, list[str]] = {}

    def element(array: str, counters: list[str]) -> str:
        if not set(usual.get(array, ["?"])) <= set(counters) or array != target and w.chance(0.5):
            usual[array] = w.random.sample(counters, min(len(counters), w.pick(1, 2, 2, 2)))
        subscripts = [w.pick(*[counter] * 12, f"{counter} + 1", f"{counter} - 1", f"{sizes[0]} - {counter}",
                             f"{counter} + {w.pick(*counters)}") for counter in usual[array]]
        return f"{array}[({f') * {pitch} + ('.join(subscripts[::w.pick(*[1] * 9, -1)])})]"

    def term(counters: list[str]) -> str:
        factors = [element(target if w.chance(0.12) else w.array(c_type), counters) for _ in range(w.pick(1, 2, 2))]
        return f"({c_type})({f' {operator(w, c_type)} '.join(factors)})"

    def store(counters: list[str], value: str) -> str:
        if len(counters) == 2 and w.chance(0.15):
            i, j = counters
            return f"{target}[{i} * {pitch} + {j}] = {target}[{j} * {pitch} + {i} + {w.pick(0, 0, 1)}] = {value};"
        return f"{element(target, counters)} {w.pick('', operator(w, c_type))}= {value};"

    def loop(counters: list[str], levels: int, total: str | None) -> Lines:
        i = w.fresh("at")
        ends = [w.pick("0", "0", "1"), w.pick(*sizes)]
        if counters and w.chance(0.25):
            ends[w.pick(0, 1)] = f"{w.pick(*counters)} + {w.pick(0, 1)}"
        start, bound = ends
        head = w.pick(*[f"{i} = {start}; {i} < {bound}; {i}++"] * 9, f"{i} = {bound} - 1; {i} >= {start}; {i}--")
        return [f"for ({index} {head}) {{", *body(counters + [i], levels - 1, total), "}"]

    def body(counters: list[str], levels: int, total: str | None) -> Lines:
        if levels == 0:
            summed = [f"{total} {operator(w, c_type)}= {term(counters)};"] if total else []
            return summed + [store(counters, total or term(counters))] * (not total or w.chance(0.2))
        if not total and w.chance(0.35):
            total = w.fresh("sum")
            start = w.pick("0", term(counters))
            return [f"{c_type} {total} = {start};", *loop(counters, levels, total), store(counters, total)]
        first = [store(counters, w.pick("0", term(counters)))] * w.chance(0.15)
        return first + [line for _ in range(1 + w.chance(0.15)) for line in loop(counters, levels, total)]

    return loop([], w.pick(2, 2, 3, 3, 3, 4), None)
