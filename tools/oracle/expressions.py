"""Values and conditions. Signed arithmetic may overflow: the runner drops the inputs on which it does."""
from writer import FLOATS, INTEGERS, SIGNED, UNSIGNED, Writer, bits, limits

ORDERS = ("<", "<=", ">", ">=")


def literal(value: int, c_type: str) -> str:
    if value == -(1 << 63):
        return "(-9223372036854775807L - 1)"
    return f"({c_type}){value}{'U' * (value >= 1 << 63)}" if bits(c_type) == 64 or abs(value) > 127 else f"({value})"


def constant(w: Writer, c_type: str) -> str:
    if c_type in FLOATS:
        return f"({w.pick(0.0, -0.0, 1.0, -1.0, 0.5, 2.0, 3.25, 0.1, 100.0)}{'f' * (c_type == 'f32')})"
    low, high = limits(c_type)
    edge = w.pick(low, high, high - 1, high // 2, high // 2 + 1, w.random.randint(low, high))
    return literal(edge if w.chance(0.15) else w.pick(0, 0, 1, 1, 2, 3, 5, 7, 8, 10, 31, 64, 100, max(low, -1)), c_type)


def invariant(w: Writer, c_type: str) -> str:
    return w.scalar(c_type) if w.chance(0.4) else constant(w, c_type)


def subscript(w: Writer) -> str:
    """An index that is not simply the counter."""
    i, pick = f"({w.index()})", w.pick
    stride = pick(2, 2, 3, 4, 5, 8)
    return pick(
        lambda: f"{i} + {pick(1, 1, 2, 3, 4, 7, 8, 16, 17, 64)}",
        lambda: f"(i64){i} - {pick(1, 1, 2, 3, 4, 8, 15, 32)}",
        lambda: f"{i} + {w.scalar('i64', (-20, 20))}",
        lambda: f"{stride} * {i} + {w.random.randrange(stride)}",
        lambda: f"{i} * {w.scalar(pick('i64', 'i32'), (-1, 3))}",
        lambda: f"(i64)n - 1 - {i}",
        lambda: w.element(w.type(INTEGERS), values=(0, pick(3, 100))),
        lambda: f"{w.element(w.type(INTEGERS))} & {pick(7, 15, 63, 255)}",
        lambda: f"({i} + {w.scalar('u32')}) {pick('& 15', '& 63', '& 255', '% 64u', '% 37u')}",
        lambda: f"({pick('u8', 'i8')})({i} + {w.scalar('u8')})",
        lambda: f"{i} {pick('/ 2', '>> 2', '^ 1', '% 4', '| 1')}",
        lambda: f"{i} > 0 ? {i} - 1 : 0",
        lambda: f"{w.scalar('i32', (0, 1))} ? 0 : {i}",
        lambda: str(pick(0, 0, 1, 3)),
    )()


def place(w: Writer, c_type: str, is_written: bool = False) -> str:
    if w.chance(0.8):
        return w.element(c_type, is_written)
    if c_type in INTEGERS and w.chance(0.2):
        size = bits(c_type) // 8
        stride = w.pick(1, size, size, size + 1, 2 * size, 12, w.scalar("i64", w.pick((0, size), (size, size + 1))))
        return f"FIELD({c_type}, {w.array('u8', is_written)} + ({w.index()}) * {stride} + {w.pick(0, 0, 1, 2, 4)})"
    if w.chance(0.1):
        return f"({condition(w, 0)} ? {w.array(c_type, is_written)} : {w.array(c_type, is_written)})[{w.index()}]"
    return f"{w.array(c_type, is_written)}[{subscript(w)}]"


def leaf(w: Writer, c_type: str) -> str:
    if w.locals and w.chance(0.4):
        name, its_type = w.pick(*w.locals)
        if its_type not in FLOATS or c_type in FLOATS:
            return name if its_type == c_type else f"({c_type}){name}"
    if w.chance(0.02):
        return f"{w.table(c_type)}[{leaf(w, w.type(INTEGERS))} & 15]"
    return f"({c_type}){w.pick(*w.loops).counter}" if w.chance(0.08) else place(w, c_type)


def value(w: Writer, c_type: str, depth: int | None = None) -> str:
    if depth is None:
        depth = w.pick(0, 0, 0, 1) if w.is_terse else w.pick(0, 1, 1, 1, 2, 3)
    if depth == 0:
        return leaf(w, c_type)
    x = value(w, c_type, depth - 1)
    if w.chance(0.3):
        return either_kind(w, c_type, x, depth - 1)
    return f"({c_type})({(floating if c_type in FLOATS else integer)(w, c_type, x, depth - 1)})"


def operand(w: Writer, c_type: str, depth: int) -> str:
    return invariant(w, c_type) if w.chance(0.4) else value(w, c_type, w.random.randint(0, depth))


def either_kind(w: Writer, c_type: str, x: str, depth: int) -> str:
    y = operand(w, c_type, depth)
    return f"({c_type})" + w.pick(
        lambda: f"({condition(w, depth)} ? {x} : {y})",
        lambda: f"({x} {w.pick(*ORDERS)} {y} ? {w.pick(f'{x} : {y}', f'{y} : {x}')})",
        lambda: f"({x} > {y} ? {x} - {y} : {w.pick(f'{y} - {x}', '0')})",
        lambda: f"({x} < 0 ? -{x} : {x})",
        lambda: f"({x} {w.pick('+', '*', '-')} ({c_type}){value(w, w.pick(*INTEGERS), depth)})",
        lambda: f"({x} {w.pick('+', '*', '-')} {condition(w, depth)})",
    )()


def floating(w: Writer, c_type: str, x: str, depth: int) -> str:
    suffix = "f" * (c_type == "f32")
    if w.chance(0.7):
        return f"{x} {w.pick(*'++--**/')} {operand(w, c_type, depth)}"
    return w.pick(
        lambda: f"__builtin_{w.pick('fabs', 'sqrt', 'floor', 'ceil', 'trunc', 'rint', 'round')}{suffix}({x})",
        # C leaves open which zero is the smaller, and the sign of a NaN.
        lambda: f"__builtin_{w.pick('fmin', 'fmax')}{suffix}({x}, {w.pick(1, -2, 50)})",
        lambda: f"__builtin_copysign{suffix}({x}, {value(w, w.pick(*SIGNED), 0)})",
        lambda: f"__builtin_fma{suffix}({x}, {operand(w, c_type, 0)}, {operand(w, c_type, 0)})",
        lambda: f"{x} + {value(w, w.pick(*FLOATS), depth)}",
        lambda: f"-{x}",
    )()


def integer(w: Writer, c_type: str, x: str, depth: int) -> str:
    pick, width, (low, high) = w.pick, bits(c_type), limits(c_type)
    if w.chance(0.45):
        return f"{x} {pick(*'+++--**&|^')} {operand(w, c_type, depth)}"
    unsigned, wide = f"u{width}", {8: "i32", 16: pick("i32", "i64"), 32: "i64", 64: "__int128"}[width]
    amount = str(w.random.randrange(1, width))

    def twice(form: str, y: str) -> str:
        return form.format(x=x, y=y)

    def other() -> str:
        return operand(w, c_type, depth)

    return pick(
        lambda: f"{pick(f'{x} >>', f'({unsigned}){x} <<')} {amount}",
        lambda: f"{pick(f'{x} >>', f'({unsigned}){x} <<')} ({other()} & {pick(7, width - 1)})",
        lambda: f"({unsigned}){x} << {amount} | ({unsigned}){x} >> ({width} - {amount})",
        lambda: f"{x} {pick('/', '%')} {literal(pick(2, 3, 7, 10, 16, 100, high, max(low, -5) or 5), c_type)}",
        lambda: f"{x} {pick('/', '%')} {pick(w.scalar(c_type), f'({other()} | 1)')}",
        lambda: twice("{y} != 0 ? {x} " + pick("/", "%") + " {y} : 0", other()),
        lambda: f"(({wide}){x} + {other()} + {pick(0, 1, 1)}) >> 1",
        lambda: f"(({wide}){x} * {other()}{pick('', '', f' + {1 << width - 2}')}) >> {pick(width, width - 1, amount)}",
        lambda: twice(f"{{y}} > {literal(high, c_type)} ? {literal(high, c_type)} : "
                      f"{{y}} < ({wide}){literal(low, c_type)} ? {literal(low, c_type)} : {{y}}",
                      f"(({wide}){x} {pick('+', '-')} {other()})"),
        lambda: f"clamp({value(w, w.type(INTEGERS), depth)}, "
                f"{pick('0, 255', '-128, 127', '0, 65535', '-32768, 32767', '0, 127', '1, 255')})",
        lambda: f"__builtin_popcountl(({unsigned}){x})",
        lambda: f"{x} ? __builtin_{pick('clz', 'ctz')}{'l' * (width == 64)}(({unsigned}){x}) : {width}",
        lambda: f"__builtin_bswap{max(width, 16)}({x})",
        lambda: f"__builtin_abs(({pick('i8', 'i16', 'i32')}){x} - {value(w, pick('u8', 'i8', 'i16'), 0)})",
        lambda: f"{pick('~', '-', '!')}{x}",
        lambda: f"{value(w, pick(*INTEGERS), depth)}",
        lambda: twice(f"{{y}} > {low // 2 - 1}.0 && {{y}} < {high // 2}.0 ? ({c_type}){{y}} : {{x}}",
                      value(w, pick(*FLOATS), 0)),
        lambda: f"opaque({x})" if w.chance(0.3) else f"({x} & {other()}) | (~{x} & {other()})",
    )()


def bit_index(w: Writer) -> str:
    return f"({w.index()}{w.pick('', ' + ' + w.scalar(w.pick('i64', 'i32', 'u32'), (0, 70)))})"


def bit_test(w: Writer) -> str:
    at, word = bit_index(w), w.pick("u8", "u8", *UNSIGNED)
    width = bits(word)
    return w.pick(
        lambda: f"get_bit({w.array('u8')}, {at})",
        lambda: f"({w.array('u8')}[{at} >> 3] {w.pick(f'>> (7 - ({at} & 7)) & 1', f'& 128 >> ({at} & 7) ? 1 : 0')})",
        lambda: f"({w.array(word)}[{at} >> {width.bit_length() - 1}] >> ({at} & {width - 1}) & 1)",
        lambda: f"(({w.array(word)}[{at} / {width}] & ({word})1 << {at} % {width}) {w.pick('!=', '==')} 0)",
    )()


def condition(w: Writer, depth: int | None = None) -> str:
    depth = w.pick(0, 0, 0, 1, *[1, 2] * (not w.is_terse)) if depth is None else depth
    c_type = w.type()
    if depth and w.chance(0.4):
        return f"({condition(w, depth - 1)} {w.pick('&&', '&&', '||', '||', '&', '|', '!=')} {condition(w, depth - 1)})"
    if w.chance(0.7):
        test = f"({value(w, c_type, depth)} {w.pick(*ORDERS, '==', '!=')} {operand(w, c_type, 0)})"
        return "!" * w.chance(0.1) + test
    return w.pick(
        lambda: bit_test(w),
        lambda: bit_test(w),
        lambda: f"({w.element('u8', values=(0, 1))} != 0)",
        lambda: f"({w.scalar('i32', (0, 1))} != 0)",
        lambda: f"({w.loop.counter} {w.pick(*ORDERS, '==', '!=')} "
                f"{w.pick('n / 2', 'n - 1', '0', w.scalar('i32', (0, 70)))})",
        lambda: f"({w.loop.counter} % {w.pick(2, 3, 4)} == 0)",
        lambda: f"(({value(w, w.type(INTEGERS), 0)} & {w.pick(1, 3, 128)}) == 0)",
        lambda: "({0} != {0})".format(value(w, w.type(FLOATS), 0)),
    )()


def rare(w: Writer) -> str:
    """A condition that often stays false for many iterations."""
    c_type = w.type()
    return w.pick(
        lambda: condition(w),
        lambda: f"{value(w, c_type, w.pick(0, 0, 1))} == {invariant(w, c_type)}",
        lambda: f"{w.element(c_type, values=(0, w.pick(20, 120)))} == 0",
        lambda: f"{w.element(c_type, values=(0, 120))} > 118 {w.pick('&&', '||')} {rare(w)}",
        lambda: f"{w.element(c_type, values=(1, 1))} != {w.element(c_type, values=(0, 1))}",
    )()
