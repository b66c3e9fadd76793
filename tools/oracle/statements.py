"""The kinds of things that a loop's body does. Each gives lines of C, and some of its choices are near misses."""
from collections.abc import Callable

from expressions import ORDERS, bit_index, condition, constant, invariant, operand, place, rare, subscript, value
from writer import FLOATS, INTEGERS, UNSIGNED, Lines, Writer, bits, limits

Kind = Callable[[Writer], Lines]
KINDS: list[Kind] = []


def kind(weight: int) -> Callable[[Kind], Kind]:
    def register(function: Kind) -> Kind:
        KINDS.extend([function] * weight)
        return function
    return register


def statements(w: Writer, count: int) -> Lines:
    """The body of one block; its locals end with it."""
    visible = len(w.locals)
    lines = [line for _ in range(count) for line in w.pick(*KINDS)(w)]
    del w.locals[visible:]
    return lines


def guarded(w: Writer, line: str, probability: float = 0.3) -> Lines:
    return [f"if ({condition(w)}) {{ {line} }}" if w.chance(probability) else line]


def operator(w: Writer, c_type: str) -> str:
    return w.pick(*"+++-*") if c_type in FLOATS else w.pick(*"+++++--*&|^")


@kind(10)
def store(w: Writer) -> Lines:
    c_type = w.type()
    return guarded(w, f"{place(w, c_type, True)} {w.pick('', '', operator(w, c_type))}= {value(w, c_type)};", 0.2)


@kind(2)
def local(w: Writer) -> Lines:
    c_type, name = w.type(), w.fresh("t")
    line = f"{c_type} {name} = {value(w, c_type)};"
    w.locals.append((name, c_type))
    return [line, *guarded(w, f"{name} = {value(w, c_type)};", 1) * w.chance(0.4), *store(w)]


@kind(3)
def branch(w: Writer) -> Lines:
    lines = [f"if ({condition(w)}) {{", *statements(w, w.pick(1, 1, 2))]
    if w.chance(0.2):
        lines += [f"}} else if ({condition(w)}) {{", *statements(w, 1)]
    if w.chance(0.5):
        lines += ["} else {", *statements(w, 1)]
    return lines + ["}"]


@kind(1)
def skip(w: Writer) -> Lines:
    return [f"if ({condition(w)}) continue;"] * w.loop.may_continue + statements(w, 1)


@kind(2)
def switch(w: Writer) -> Lines:
    c_type = w.type()
    target = w.element(c_type, True) if w.chance(0.6) else w.variable(c_type, "0")
    lines = [f"switch ({value(w, w.type(INTEGERS), 0)}{w.pick('', ' & 7', ' % 5')}) {{"]
    labels = [f"case {number}" for number in w.random.sample(range(-1, 8), w.pick(2, 3, 5))]
    labels += ["default"] * w.chance(0.7)
    is_table = w.chance(0.3)
    for label in labels:
        action = f"= {constant(w, c_type)}" if is_table else f"{w.pick('', '+')}= {operand(w, c_type, 1)}"
        lines.append(f"{label}: {w.pick(*[f'{target} {action}; break;'] * 4, f'{target} {action};', ';')}")
    return lines + ["}"]


@kind(6)
def reduction(w: Writer) -> Lines:
    c_type = w.type()
    total = w.variable(c_type, invariant(w, c_type)) if w.chance(0.85) else f"{w.array(c_type, True)}[0]"
    x, narrow = value(w, c_type), w.pick("u8", "i8", "i16", "u16", "i32")
    line = w.pick(
        lambda: f"{total} {operator(w, c_type)}= {x};",
        lambda: f"{total} {operator(w, c_type)}= {x};",
        lambda: f"{total} = {x} {operator(w, c_type)} {total};",
        lambda: f"{total} += {x}; {total} {operator(w, c_type)}= {value(w, c_type, 0)};",
        lambda: f"{total} {w.pick('+', '-')}= {place(w, narrow)};",
        lambda: f"{total} += {place(w, narrow)} * {place(w, w.pick(narrow, narrow, 'i8', 'u8'))};",
        lambda: f"{total} += __builtin_abs({place(w, narrow)} - {place(w, narrow)});",
        lambda: f"{total} {w.pick('+', '-')}= {condition(w)};",
        lambda: f"if ({condition(w)}) {total}++; else {total} -= {operand(w, c_type, 0)};",
        lambda: f"{total} = {total} {w.pick('||', '&&')} {condition(w)};",
        lambda: f"{w.variable('_Bool', w.pick('0', '1'))} {w.pick(*'&|^')}= {condition(w)};",
        lambda: f"if ({rare(w)}) {total} = {invariant(w, c_type)};",
    )()
    return guarded(w, line)


@kind(1)
def reordered_sum(w: Writer) -> Lines:
    """The terms are small integers, so that every order gives the same sum."""
    c_type = w.type(FLOATS)
    total, term = w.variable(c_type, w.pick("0", "5")), f"({c_type})({value(w, w.type(INTEGERS))} & 63)"
    addition = f'{c_type} term = {term}; {{ _Pragma("clang fp reassociate(on)") {total} {w.pick(*"++-")}= term; }}'
    return guarded(w, f"{{ {addition} }}")


@kind(6)
def selection(w: Writer) -> Lines:
    c_type, position, x, order = w.type(), w.type(INTEGERS), w.fresh("x"), w.pick(*ORDERS)
    infinities = ["__builtin_inf()", "-__builtin_inf()"]
    extremes = infinities if c_type in FLOATS else [f"{it % 2**64}U" for it in limits(c_type)]
    best = w.variable(c_type, w.pick(invariant(w, c_type), f"{w.array(c_type)}[0]", *extremes), w.chance(0.8))
    test = w.pick(*[f"{x} {order} {best}"] * 3, f"{best} {order} {x}", f"!({x} {order} {best})")

    def at() -> str:
        return w.variable(position, w.pick("0", "-1", w.scalar(position)))

    def by_index() -> str:
        array, index = w.array(c_type), w.variable("i64", "0")
        return f"if ({array}[{w.loop.indices[0]}] {order} {array}[{index}]) {index} = {w.loop.indices[0]};"

    line = w.pick(
        lambda: f"if ({test}) {best} = {x};",
        lambda: f"{best} = {test} ? {w.pick(f'{x} : {best}', f'{best} : {x}')};",
        lambda: f"if ({test}) {{ {best} = {x}; {at()} = {w.loop.counter}; }}",
        lambda: f"if ({test} {w.pick('&&', '&&', '||')} {condition(w)}) {{ {at()} = {w.index()}; {best} = {x}; }}",
        lambda: f"if ({test}) {{ {best} = {x}; {at()} = {value(w, position)}; {at()} = {w.loop.counter}; }}",
        lambda: f"if ({rare(w)}) {w.pick(f'{best} = {x}', f'{at()} = {w.loop.counter}')};",
        lambda: "if ({0} < 0 && {1}) {0} = {2};".format(w.variable("i64", "-1"), rare(w), w.loop.counter),
        lambda: f"{best} = {x};",
        by_index,
    )()
    lines = [f"{c_type} {x} = {value(w, c_type)};", *guarded(w, line, 0.2)]
    return lines + [f"{w.element(c_type, True)} = {best};"] * w.chance(0.2)


@kind(5)
def compaction(w: Writer) -> Lines:
    c_type, counter = w.type(), w.pick("i64", "i64", "i32", "u32", "u64", "u8", "i16")
    out, x, test = w.array(c_type, True), value(w, c_type), condition(w)

    def by_pointer() -> Lines:
        cursor = w.fresh("cursor")
        w.loops[0].setup.append(f"{c_type} *{cursor} = {out};")
        w.keep(f"{cursor} - {out}", "i64", 0)
        return [w.pick(f"if ({test}) *{cursor}++ = {x};", f"if ({test}) *--{cursor} = {x};",
                       f"*{cursor} = {x}; {cursor} += {test};")]

    if w.chance(0.2):
        return by_pointer()
    k = w.variable(counter, w.pick("0", "0", w.scalar(counter, (0, 100))), w.chance(0.8))
    return w.pick(
        lambda: [f"if ({test}) {out}[{w.pick(k + '++', k + '++', '++' + k, k + '--', '--' + k)}] = {x};"],
        lambda: [f"if ({test}) {{ {out}[{k}] = {x}; {w.array('i32', True)}[{k}] = {w.loop.counter}; {k}++; }}"],
        lambda: [f"{out}[{k}] = {x};", f"{k} += {test};"],
        lambda: [f"if ({test}) {out}[{k}++] = {x};",
                 f"else {w.array(c_type, True)}[{w.variable('i64', '0')}++] = {x};"],
        lambda: [f"if ({test}) {out}[{k}++] = {x};", f"else {out}[--{w.variable('i64', 'n')}] = {x};"],
        lambda: [f"if ({out}[{w.loop.indices[0]}] > {invariant(w, c_type)}) "
                 f"{out}[{k}++] = {out}[{w.loop.indices[0]}];"],
        lambda: [f"if ({test}) {w.element(c_type, True)} = {w.array(c_type)}[{k}++];"],
        lambda: [f"{w.element(c_type, True)} = {test} ? {w.array(c_type)}[{k}++] : 0;"],
        lambda: [f"{w.element(c_type, True)} = {w.array(c_type)}[{k}];", f"{k} += {test};"],
        lambda: [f"if ({test}) {{ {out}[{k}] = {x}; {out}[{k} + 1] = 1; {k} += {w.pick(1, 2)}; }}"],
        lambda: [f"if ({test}) {{", *guarded(w, f"{out}[{k}] = {x};", 1), f"{k}++;", "}"],
    )()


@kind(5)
def early_exit(w: Writer) -> Lines:
    c_type = w.type(INTEGERS)
    leave = "break;"
    if w.chance(0.3):
        label = w.fresh("done")
        w.loops[0].finish.append(f"{label}:;")
        leave = f"goto {label};"
    return w.pick(
        lambda: [f"if ({rare(w)}) {leave}"],
        lambda: [f"if ({rare(w)}) {{ {w.variable('i64', '-1')} = {w.loop.counter}; {leave} }}"],
        lambda: [f"if ({rare(w)}) {{ {w.variable(c_type, '0')} = {value(w, c_type)}; {leave} }}"],
        lambda: [f"if ({w.loop.counter} {w.pick('>=', '==', '>')} "
                 f"{w.scalar(w.pick('i32', 'i64', 'u8'), (0, 200))}) {leave}"],
        lambda: [f"if (__builtin_{w.pick('add', 'sub', 'mul')}_overflow({value(w, c_type, 0)}, "
                 f"{operand(w, c_type, 0)}, &{w.element(c_type, True)})) {leave}"],
        lambda: [f"if (({w.variable(c_type, '0')} += {value(w, c_type, 0)}) > {w.scalar(c_type)}) {leave}"],
    )()


@kind(4)
def scan(w: Writer) -> Lines:
    c_type = w.type()
    total, x = w.variable(c_type, invariant(w, c_type), w.chance(0.6)), value(w, c_type)
    update = w.pick(f"{total} {operator(w, c_type)}= {x};", f"if ({x} {w.pick(*ORDERS)} {total}) {total} = {x};",
                    f"{total} = {condition(w)} ? 0 : {total} + {x};", f"{total} += {x};",
                    f"{total} = {total} {w.pick(*ORDERS)} {x} ? {total} : {x};",
                    f"{total} += {x}; if ({condition(w)}) {total} = {invariant(w, c_type)};")
    lines = [*guarded(w, update, 0.2), *guarded(w, f"{place(w, c_type, True)} = {total};", 0.1)]
    return lines if w.chance(0.6) else lines[::-1]


@kind(2)
def polynomial(w: Writer) -> Lines:
    c_type = w.pick("u32", "u32", "u64", "u16", "u8")
    hashed, x = w.variable(c_type, invariant(w, c_type)), value(w, w.type(INTEGERS))
    shown = [f"{w.element(c_type, True)} = {hashed};"] * w.chance(0.25)
    return shown + guarded(w, w.pick(
        lambda: f"{hashed} = {hashed} * {w.pick('31u', '33u', '2u', '16777619u', w.scalar('u32'), value(w, 'u32', 0))} "
                f"{w.pick(*'++-^')} {x};",
        lambda: f"{hashed} = ({hashed} << 5) {w.pick('+', '-')} {hashed} + {x};",
        lambda: f"{hashed} += {x}; {w.variable(w.pick(c_type, 'u32'), '0')} += {hashed};",
        lambda: f"{w.variable(c_type, '1')} += {x} * 1u * {hashed}; {hashed} *= 3u;",
    )(), 0.15)


@kind(3)
def histogram(w: Writer) -> Lines:
    c_type, key = w.type(), w.fresh("key")
    bucket = f"{w.array(c_type, True)}[{key}]"
    update = w.pick(f"{bucket}++;", f"{bucket} {operator(w, c_type)}= {value(w, c_type)};",
                    "if ({0} > {1}) {1} = {0};".format(value(w, c_type, 0), bucket),
                    f"{w.element(c_type, True)} = {bucket}++;", f"{bucket} = {value(w, c_type)};")
    chosen = w.pick(w.element("u8"), f"{value(w, w.type(INTEGERS))} & {w.pick(3, 63)}", subscript(w))
    return [f"i64 {key} = {chosen};", *guarded(w, update)]


@kind(1)
def local_histogram(w: Writer) -> Lines:
    c_type, bins = w.type(), w.fresh("bins")
    w.loops[0].setup.append(f"{c_type} {bins}[16] = {{0}};")
    w.keep(f"{bins}[{w.scalar('i32', (0, 15))} & 15]", c_type, 0)
    return guarded(w, f"{bins}[({w.pick(w.index(), value(w, w.type(INTEGERS)))}) & 15] += {operand(w, c_type, 0)};")


@kind(3)
def bitmap(w: Writer) -> Lines:
    word, at, test = w.pick("u8", "u8", *UNSIGNED), bit_index(w), condition(w)
    width = bits(word)
    index, within = w.pick((f"{at} >> {width.bit_length() - 1}", f"({at} & {width - 1})"),
                           (f"{at} / {width}", f"({at} % {width})"))
    within = f"({width - 1} - {within})" if w.chance(0.25) else within
    cell, bit = f"{w.array(word, True)}[{index}]", f"(({word})1 << {within})"
    return guarded(w, w.pick(
        lambda: f"if ({test}) {cell} {w.pick('|= ', '|= ', '&= ~', '^= ')}{bit};",
        lambda: f"{cell} |= ({word}){test} << {within};",
        lambda: f"if ({test}) {cell} |= {bit}; else {cell} &= ~{bit};",
        lambda: f"{cell} = ({cell} & ~{bit}) | ({word}){test} << {within};",
        lambda: f"put_bit({w.array('u8', True)}, {at}, {test});",
        lambda: f"{w.variable(word, '0')} |= ({word}){test} << {w.pick(within, w.loop.counter)};",
    )(), 0.1)


@kind(4)
def group(w: Writer) -> Lines:
    c_type, stride, i = w.type(), w.pick(2, 2, 3, 3, 4, 4, 5, 6, 7, 8), f"({w.index()})"
    source, target = w.array(c_type), w.array(c_type, True)

    def members() -> list[int]:
        return w.random.sample(range(stride + w.chance(0.1)), w.pick(stride, stride, w.random.randint(1, stride)))

    loads = [f"{source}[{stride} * {i} + {member}]" for member in members()]
    if w.chance(0.3):
        return guarded(w, f"{w.element(c_type, True)} = {' + '.join(loads)};")
    terms = loads if w.chance(0.6) else [value(w, c_type, 0), invariant(w, c_type)]
    return [line for member in members() for line in guarded(
        w, f"{target}[{stride} * {i} + {member}] = {w.pick(*terms)}{w.pick('', ' + ' + w.pick(*terms))};", 0.05)]


@kind(3)
def recurrence(w: Writer) -> Lines:
    c_type = w.type()
    older = [w.variable(c_type, invariant(w, c_type), w.chance(0.4)) for _ in range(w.pick(1, 1, 2, 3))]
    w.locals.append((w.pick(*older), c_type))
    use = f"{w.element(c_type, True)} = {value(w, c_type)} {operator(w, c_type)} {older[0]};"
    shifts = [f"{old} = {new};" for old, new in zip(older, older[1:] + [value(w, c_type)])]
    return [use, *shifts[:-1], *guarded(w, shifts[-1], 0.15)]


@kind(5)
def dependence(w: Writer) -> Lines:
    c_type, i = w.type(), f"(i64)({w.index()})"
    arrays = [w.array(c_type, True) for _ in range(w.pick(1, 2))]

    def near() -> str:
        distance = w.pick(0, 0, 0, 1, 1, 2, 3, 4, 5, 8, 16, 33) if w.chance(0.9) else w.scalar("i32", (0, 40))
        return f"{w.pick(*arrays)}[{i} {w.pick('+', '-')} {distance}]"

    return [line for _ in range(w.pick(1, 2, 2, 3)) for line in guarded(
        w, f"{near()} = {near()} {operator(w, c_type)} {w.pick(near(), operand(w, c_type, 0))};", 0.15)]


@kind(3)
def induction(w: Writer) -> Lines:
    c_type, element = w.type(), w.type()
    if c_type in FLOATS or w.chance(0.5):
        counter, step = w.variable(c_type, invariant(w, c_type), w.chance(0.6)), invariant(w, c_type)
        w.locals.append((counter, c_type))
        return [f"{w.element(c_type, True)} = {counter};", f"{counter} {w.pick(*'++-')}= {step};"]
    c_type = w.pick("u8", "i8", "u8", "u16", "i32", "u32", "i64")
    start = w.scalar(c_type, {8: None, 16: (65400, 65535)}.get(bits(c_type), (0, 50)))
    counter = w.variable(c_type, start, w.chance(0.6))
    access = w.pick(f"{w.array(element, True)}[{counter}] = {value(w, element)};",
                    f"{w.element(element, True)} = {w.array(element)}[{counter}];")
    return [access, w.pick(f"{counter}++;", f"{counter}++;", f"{counter}--;", f"{counter} += {w.pick(2, 3)};",
                           f"if (++{counter} >= 50) {counter} = 0;")]


@kind(2)
def last_value(w: Writer) -> Lines:
    """Something that is only used after the loop, or left in one place."""
    c_type = w.type()
    if w.chance(0.6):
        target = w.variable(c_type, invariant(w, c_type))
    else:
        target = f"{w.array(c_type, True)}[{w.pick(0, 1, 5)}]"
    return guarded(w, f"{target} = {value(w, c_type)};")


@kind(2)
def swap(w: Writer) -> Lines:
    c_type, spare = w.type(), w.fresh("t")
    one, other = (w.variable(c_type, invariant(w, c_type)) if w.chance(0.2) else place(w, c_type, True) for _ in "ab")
    return guarded(w, f"{{ {c_type} {spare} = {one}; {one} = {other}; {other} = {spare}; }}")


@kind(1)
def wide_sum(w: Writer) -> Lines:
    total = w.fresh("wide")
    w.loops[0].setup.append(f"unsigned __int128 {total} = {w.scalar('i64')};")
    w.keep(f"{total} ^ {total} >> 64", "u64", 0)
    return guarded(w, f"{total} += (unsigned __int128){value(w, 'u64')} * {operand(w, w.type(INTEGERS), 0)};")


@kind(1)
def call(w: Writer) -> Lines:
    return guarded(w, w.pick(f"record({value(w, w.type(INTEGERS))});", f"bump(&{place(w, 'u32', True)});"), 0.8)


def record(w: Writer, c_type: str, count: int, is_written: bool = False) -> str:
    """A pointer to one iteration's record. Records may lie in turn, overlap, have gaps or a pitch, or be chosen."""
    index = f"({w.loop.indices[0]} & 31)" if w.chance(0.15) else w.loop.indices[0]
    start = w.pick(*[f"{count} * {index}"] * 5, f"{w.pick(1, 2, count + 1)} * {index}", "0",
                   f"{w.scalar('i32', (0, 9))} * {index}", f"{count} * ({w.element('u8')} & 7)")
    return f"({w.array(c_type, is_written)} + {start} + {w.pick(0, 0, 0, 1, count)})"


def channel(w: Writer, count: int) -> str:
    """Which field goes with the one that `@` stands for."""
    return w.pick(*["@"] * 6, f"(@ ^ 1) % {count}", f"{count - 1} - @", f"(@ + 1) % {count}", "0")


def alike(w: Writer, c_type: str, count: int) -> str:
    """An expression for the field that `@` stands for."""
    expression = f"{record(w, c_type, count)}[{channel(w, count)}]"
    for _ in range(w.pick(0, 1, 1, 2)):
        other = w.pick(f"{record(w, c_type, count)}[{channel(w, count)}]", invariant(w, c_type), "(@ + 1)", "@",
                       w.element(c_type))
        op = operator(w, c_type)
        expression = w.pick(*[f"({c_type})({expression} {op} {other})"] * 3,
                            f"({c_type})(@ & 1 ? {expression} + {other} : {expression} - {other})",
                            f"({c_type})(@ == 1 ? {expression} : {other} {op} {expression})",
                            f"({c_type})({expression} > {other} ? {other} : {expression})")
    return expression


def each_field(w: Writer, count: int, line: str) -> Lines:
    """As a short loop, or unrolled by hand."""
    if w.chance(0.5):
        counter = w.fresh("c")
        return [f"for (int {counter} = 0; {counter} < {count}; {counter}++) {line.replace('@', counter)}"]
    fields = list(range(count))
    if w.chance(0.2):
        w.random.shuffle(fields)
    return [line.replace("@", str(field)) for field in fields[:count - w.chance(0.15)]]


@kind(7)
def packed(w: Writer) -> Lines:
    """Like operations side by side: on the fields of records, on an array of state, or as the terms of a sum."""
    c_type, count = w.type(), w.pick(2, 3, 4, 4, 4, 5, 6, 8, 8)
    term, form = alike(w, c_type, count), w.pick("record", "record", "state", "state", "sum")
    if form == "record":
        lines = each_field(w, count, f"{record(w, c_type, count, True)}[@] {w.pick('', operator(w, c_type))}= {term};")
        return [f"if ({condition(w)}) {{", *lines, "}"] if w.chance(0.15) else lines
    if form == "sum":
        return each_field(w, count, f"{w.variable(c_type, invariant(w, c_type))} += {term};")
    state = w.array(c_type, True) if w.chance(0.4) else w.fresh("state")
    if state.startswith("state"):
        w.loop.setup.append(f"{c_type} {state}[{count}] = {{{invariant(w, c_type)}}};")
        w.loop.finish += each_field(w, count, f"{w.array(c_type, True)}[@] = {state}[@];")
    shown = f"{record(w, c_type, count, True)}[@] = " * w.chance(0.4)
    return each_field(w, count, f"{shown}{state}[{channel(w, count)}] {operator(w, c_type)}= {term};")
