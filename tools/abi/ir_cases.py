"""Random signatures in LLVM IR, each with a caller and a callee that record what they give and get."""
from dataclasses import dataclass
from random import Random

SLOT = 2048  # bytes for one value, of which a pair's second field has the upper half
PRELUDE = "".join(f"@{name} = external global [65536 x i8]\n" for name in ["given", "sent", "seen"])
INTEGERS = ["i1", "i8", "i16", "i32", "i64", "i128", "i7", "i24", "i33", "i48", "i65", "i96", "i127"]
ELEMENTS = ["i1", "i8", "i16", "i32", "i64", "float", "double", "ptr"]
LANES = [1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 8, 9, 12, 16, 16, 17, 24, 32, 33, 64]
PROCESSORS = ["", "", "", '"target-cpu"="x86-64"', '"target-cpu"="x86-64" "target-features"="+avx"',
              '"target-cpu"="haswell"', '"target-cpu"="haswell" "target-features"="-avx"']


@dataclass(frozen=True)
class Plain:
    """A scalar, or a vector if it has lanes."""
    element: str
    lanes: int = 0

    def __str__(self) -> str:
        return self.like(self.element)

    def like(self, element: str) -> str:
        return f"<{self.lanes} x {element}>" if self.lanes else element

    def scalar_bits(self) -> int | None:
        return int(self.element[1:]) if self.element[0] == "i" and not self.lanes else None


@dataclass(frozen=True)
class Value:
    """A parameter or a result."""
    fields: tuple[Plain, ...]
    is_struct: bool = False
    extension: str = ""

    def __str__(self) -> str:
        members = ", ".join(map(str, self.fields))
        return f"{{ {members} }}" if self.is_struct else members

    def promised(self, least_bits: int) -> str:
        """The extension that vplan promises, asked for or not."""
        bits = self.fields[0].scalar_bits()
        if self.extension or self.is_struct or bits is None:
            return self.extension
        return "zeroext" if bits < least_bits else ""


def scalar(random: Random) -> Plain:
    return Plain(random.choice(INTEGERS if random.random() < 0.6 else ["float", "double", "ptr"]))


def value(random: Random, vector_share: float) -> Value:
    lanes = random.choice(LANES)

    def plain() -> Plain:
        return Plain(random.choice(ELEMENTS), lanes) if random.random() < vector_share else scalar(random)

    first = plain()
    shape = random.random()
    if shape < 0.25:
        return Value((first, plain()), is_struct=True)
    if shape < 0.3 and first != Plain("i128"):
        return Value((first,), is_struct=True)
    return Value((first,), extension=random.choice(["", "", "signext", "zeroext"]) if first.scalar_bits() else "")


class Body:
    def __init__(self) -> None:
        self.lines: list[str] = []

    def emit(self, instruction: str) -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {instruction}")
        return name

    def make(self, value: Value, slot: int) -> str:
        """Reads a value, with junk above a narrow integer, and records it as sent."""
        whole = "poison"
        for index, field in enumerate(value.fields):
            stored = "i128" if field.scalar_bits() else field.like("i8") if field.element == "i1" else str(field)
            volatile = "" if field.lanes else "volatile"
            made = self.emit(f"load {volatile} {stored}, ptr {address('given', slot, index)}, align 1")
            if stored != str(field):
                made = self.emit(f"trunc {stored} {made} to {field}")
            whole = self.emit(f"insertvalue {value} {whole}, {field} {made}, {index}") if value.is_struct else made
        self.record(value, whole, "sent", slot)
        return whole

    def record(self, value: Value, name: str, buffer: str, slot: int) -> None:
        """An integer is widened as its attribute says, which LLVM trusts to be done already."""
        for index, field in enumerate(value.fields):
            part = self.emit(f"extractvalue {value} {name}, {index}") if value.is_struct else name
            stored = str(field)
            if bits := field.scalar_bits():
                stored = "i32" if bits <= 32 else "i64" if bits <= 64 else "i128"
            elif field.element == "i1":
                stored = field.like("i8")
            if stored != str(field):
                part = self.emit(f"{'sext' if value.extension == 'signext' else 'zext'} {field} {part} to {stored}")
            self.lines.append(f"store {stored} {part}, ptr {address(buffer, slot, index)}, align 1")

    def __str__(self) -> str:
        return "{\n" + "".join(f"  {line}\n" for line in self.lines) + "}\n"


def address(buffer: str, slot: int, field: int) -> str:
    return f"getelementptr (i8, ptr @{buffer}, i64 {slot * SLOT + field * SLOT // 2})"


class Case:
    """A side that is `trusting` relies on the extensions that vplan promises."""

    def __init__(self, number: int) -> None:
        random = Random(number)
        vector_share = random.choice([0, 0.3, 0.7])
        self.number = number
        self.result = value(random, vector_share)
        self.params = [value(random, vector_share) for _ in range(random.choice([1, 2, 4, 8, 14, 20]))]
        self.processor = random.choice(PROCESSORS)
        self.is_indirect = random.random() < 0.25
        self.is_variadic = random.random() < 0.1

    def callee(self, trusting: bool = False, linkage: str = "") -> str:
        body = Body()
        params = []
        for slot, param in enumerate(self.params, 1):
            params.append(f"{param} {param.promised(32) if trusting else param.extension} %p{slot}")
            body.record(param, f"%p{slot}", "seen", slot)
        returned = body.make(self.result, 0)
        body.lines.append(f"ret {self.result} {returned}")
        head = f"{self.result.extension} {self.result} @callee{self.number}({self.listed(params)})"
        return f"define {linkage} {head} noinline {self.processor} {body}"

    def caller(self, trusting: bool = False) -> str:
        body = Body()
        args = [f"{param} {param.extension} {body.make(param, slot)}" for slot, param in enumerate(self.params, 1)]
        callee = f"@callee{self.number}"
        table = ""
        if self.is_indirect:
            table = f"@pointer{self.number} = global ptr {callee}\n"
            callee = body.emit(f"load volatile ptr, ptr @pointer{self.number}")
        extension = self.result.promised(8) if trusting else self.result.extension
        result = body.emit(f"call {extension} {self.result} ({self.types()}) {callee}({', '.join(args)})")
        body.record(self.result, result, "seen", 0)
        body.lines.append("ret void")
        return f"{table}define void @caller{self.number}() {self.processor} {body}"

    def declaration(self) -> str:
        return f"declare {self.result} @callee{self.number}({self.types()})\n"

    def types(self) -> str:
        return self.listed([str(param) for param in self.params])

    def listed(self, params: list[str]) -> str:
        return ", ".join(params + ["..."] * self.is_variadic)
