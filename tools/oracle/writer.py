"""The state of one C function while it is being written."""
import re
from dataclasses import dataclass, field
from random import Random
from typing import TypeVar

SIGNED = ["i8", "i16", "i32", "i64"]
UNSIGNED = ["u8", "u16", "u32", "u64"]
INTEGERS = SIGNED + UNSIGNED
FLOATS = ["f32", "f64"]
TYPES = INTEGERS + FLOATS
FLOAT_REGISTERS = 8

Choice = TypeVar("Choice")
Range = tuple[int, int] | None
Lines = list[str]


def bits(c_type: str) -> int:
    return int(c_type[1:])


def limits(c_type: str) -> tuple[int, int]:
    half = 1 << bits(c_type) - 1
    return (-half, half - 1) if c_type in SIGNED else (0, 2 * half - 1)


def define(head: str, body: Lines) -> str:
    lines, depth = [head + " {"], 1
    for line in body:
        depth -= line.startswith("}")
        lines.append("    " * depth + line)
        depth += line.endswith("{")
    return "\n".join(lines) + "\n}\n"


@dataclass
class Parameter:
    name: str
    c_type: str
    role: str  # count, scalar, pointer or restrict
    values: Range = None
    is_written: bool = False

    def declaration(self) -> str:
        if self.role in ("count", "scalar"):
            return f"{self.c_type} {self.name}"
        return f"{'const ' * (not self.is_written)}{self.c_type} *{'restrict ' * (self.role == 'restrict')}{self.name}"

    def description(self) -> str:
        """As the runner reads it; an empty range stands for any value."""
        low, high = self.values or (1, 0)
        return f"{self.name} {self.c_type} {self.role} {low} {high}"


@dataclass
class Program:
    name: str
    result: str
    parameters: list[Parameter]
    body: Lines
    form: str  # plain; or the body is in a helper; or in one that reads the parameters from a context

    def source(self) -> str:
        names = ", ".join(p.name for p in self.parameters)
        declarations = [p.declaration() for p in self.parameters]
        head, helper = f"{self.result} {self.name}({', '.join(declarations)})", f"{self.name}_body"
        if self.form == "helper":
            outer = define(head.replace("restrict ", ""), [f"return {helper}({names});"])
            return define(f"static inline {head.replace(self.name, helper)}", self.body) + outer
        if self.form == "context":
            context = f"struct {self.name}_context"
            body = [re.sub(r"\b(n|[ak]\d+)\b", r"c->\1", line) for line in self.body]
            return (f"{context} {{ {'; '.join(declarations).replace('restrict ', '')}; }};\n"
                    + define(f"__attribute__((noinline)) {self.result} {helper}({context} *c)", body)
                    + define(head, [f"return {helper}(&({context}){{{names}}});"]))
        return define(head, self.body)

    def description(self) -> str:
        parameters = " ".join(p.description() for p in self.parameters)
        return f"{self.name} {self.result} {len(self.parameters)} {parameters}\n"


@dataclass
class Loop:
    """A loop whose body is being written."""
    counter: str
    indices: list[str]  # the ways to index an array by iteration
    walk: str | None = None  # `++` or `--` if arrays are walked by pointers
    may_continue: bool = True
    setup: Lines = field(default_factory=list)
    steps: Lines = field(default_factory=list)
    finish: Lines = field(default_factory=list)


class Writer:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.home = self.pick(*TYPES, "i32", "i32", "u8", "f32")
        self.is_terse = self.chance(0.5)  # with short expressions of one type, so that statements meet more often
        self.restricts = self.pick(1.0, 1.0, 0.0, 0.0, 0.5)
        self.reuses = self.pick(0.0, 0.15, 0.5, 0.9)
        self.tangles = self.pick(0.0, 0.0, 0.1, 0.6)  # how often other statements read a carried variable
        self.parameters = [Parameter("n", self.pick("i64", "i64", "i32", "i32", "u32", "u64"), "count")]
        self.loops: list[Loop] = []
        self.locals: list[tuple[str, str]] = []
        self.returned: tuple[str, str] | None = None
        self.top: Lines = []
        self.names = 0

    def pick(self, *choices: Choice) -> Choice:
        return self.random.choice(choices)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def type(self, among: list[str] = TYPES) -> str:
        """Mostly the same one, as in real code."""
        return self.home if self.home in among and self.chance(0.95 if self.is_terse else 0.6) else self.pick(*among)

    @property
    def loop(self) -> Loop:
        return self.loops[-1]

    def table(self, c_type: str) -> str:
        """A constant array of 16 elements."""
        name, values = self.fresh("table"), ", ".join(str(self.random.randrange(100)) for _ in range(16))
        self.top.append(f"static const {c_type} {name}[16] = {{{values}}};")
        return name

    def index(self) -> str:
        return self.pick(*self.loop.indices)

    def scalar(self, c_type: str, values: Range = None) -> str:
        """A value that is not known until the call."""
        floats = sum(p.c_type in FLOATS and p.role == "scalar" for p in self.parameters)
        if self.chance(0.1) or c_type in FLOATS and floats == FLOAT_REGISTERS:
            return f"{self.array(c_type, values=values)}[0]"
        self.parameters.append(Parameter(self.fresh("k"), c_type, "scalar", values))
        return self.parameters[-1].name

    def array(self, c_type: str, is_written: bool = False, values: Range = None) -> str:
        alike = [p for p in self.parameters if p.name[0] == "a" and (p.c_type, p.values) == (c_type, values)]
        if alike and self.chance(self.reuses):
            chosen = self.pick(*alike)
        else:
            role = "restrict" if self.chance(self.restricts) else "pointer"
            chosen = Parameter(self.fresh("a"), c_type, role, values)
            self.parameters.append(chosen)
        chosen.is_written |= is_written
        return chosen.name

    def element(self, c_type: str, is_written: bool = False, values: Range = None) -> str:
        """This iteration's element of some array."""
        array = self.array(c_type, is_written, values)
        if not self.loop.walk:
            return f"{array}[{self.index()}]"
        pointer = self.fresh("p")
        self.loop.setup.append(f"__auto_type {pointer} = {array}{' + n' * (self.loop.walk == '--')};")
        self.loop.steps.append(pointer + self.loop.walk)
        return f"(*{pointer})"

    def variable(self, c_type: str, start: str, is_kept: bool = True) -> str:
        """A variable that is carried around this loop, or around the whole nest."""
        name, depth = self.fresh("v"), self.pick(0, *[len(self.loops) - 1] * 3)
        declaration, name = self.pick(
            *[(f"{c_type} {name} = {start};", name)] * 8,
            (f"struct {{ u8 before; {c_type} it; }} {name} = {{1, {start}}};", f"{name}.it"),
            (f"{c_type} {name}[3] = {{1, {start}}}, *{name}_at = {name} + 1;", f"(*{name}_at)"))
        self.loops[depth].setup.append(declaration)
        if is_kept:
            self.keep(name, c_type.replace("_Bool", "u8"), depth)
        if self.chance(self.tangles):
            self.locals.append((name, c_type))
        return name

    def keep(self, value: str, c_type: str, depth: int) -> None:
        """Uses a value after the loop at that depth."""
        if depth == 0 and not self.returned and self.chance(0.8):
            self.returned = (self.fresh("result"), c_type)
            self.top.append(f"{c_type} {self.returned[0]} = 0;")
            place = self.returned[0]
        else:
            place = f"{self.array(c_type, True)}[{self.loops[depth - 1].indices[0] if depth else 0}]"
        self.loops[depth].finish.append(f"{place} = {value};")

    def program(self, name: str, body: Lines) -> Program:
        self.random.shuffle(self.parameters)
        value, c_type = self.returned or ("", "void")
        body = self.top + body + [f"return {value};"] * bool(value)
        return Program(name, c_type, self.parameters, body, self.pick(*["plain"] * 4, "helper", "context"))
