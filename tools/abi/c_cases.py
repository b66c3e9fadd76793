"""Random signatures in C, each with a caller and a callee that record what they give and get."""
from dataclasses import dataclass
from random import Random

PRELUDE = """
extern unsigned char given[], sent[], seen[];
typedef float f2 __attribute__((vector_size(8)));
typedef short s4 __attribute__((vector_size(8)));
typedef char c4 __attribute__((vector_size(4)));
typedef long l1 __attribute__((vector_size(8)));
typedef int i4 __attribute__((vector_size(16)));
typedef double d4 __attribute__((vector_size(32)));
typedef float f8 __attribute__((vector_size(32)));
typedef int i16 __attribute__((vector_size(64)));
typedef void *pointer;
#define READ(place, at) __builtin_memcpy(&(place), given + (at), sizeof(place))
#define READ_NUMBER(place, at) place = given[(at) + 16] & 3 ? *(volatile __int128 *)(given + (at)) : 0
#define KEEP(buffer, place, at) __builtin_memcpy(buffer + (at), &(place), sizeof(place))
#define KEEP_NUMBER(buffer, place, at) *(volatile __int128 *)(buffer + (at)) = place
"""
SLOT = 64  # bytes for one member
NUMBERS = ["_Bool", "signed char", "unsigned char", "short", "unsigned short", "int", "long", "__int128",
           "_BitInt(7)", "unsigned _BitInt(24)", "_BitInt(40)", "_BitInt(100)"]
OTHERS = ["float", "double", "pointer", "_Complex float", "_Complex double", "f2", "s4", "c4", "l1", "i4", "d4", "f8",
          "i16"]
VARIADIC = ["int", "long", "__int128", "double", "double", "pointer", "_Complex float", "i4"]
MEMBERS = ["float"] * 9 + NUMBERS[:7] + ["int", "double", "pointer", "_Complex float", "f2", "i4"]


@dataclass(frozen=True)
class Shape:
    """A type, and the way to each of its scalars with that scalar's type."""
    text: str
    leaves: tuple[tuple[str, str], ...]


def plain(text: str) -> Shape:
    return Shape(text, (("", text),))


def aggregate(random: Random, depth: int = 0) -> Shape:
    is_union = random.random() < 0.1
    members = []
    leaves: list[tuple[str, str]] = []
    for index in range(random.choice([1, 2, 2, 3, 3, 4, 4]) if depth == 0 else random.choice([1, 2])):
        member = aggregate(random, 1) if depth == 0 and random.random() < 0.1 else plain(random.choice(MEMBERS))
        count = random.choice([0] * 8 + [2, 3])
        members.append(f"{member.text} m{index}{f'[{count}]' if count else ''};")
        paths = [f".m{index}[{at}]" for at in range(count)] or [f".m{index}"]
        if index == 0 or not is_union:
            leaves += [(path + rest, text) for path in paths for rest, text in member.leaves]
    return Shape(f"{'union' if is_union else 'struct'} {{ {' '.join(members)} }}", tuple(leaves))


def shape(random: Random, struct_share: float) -> Shape:
    return aggregate(random) if random.random() < struct_share else plain(random.choice(NUMBERS + OTHERS))


class Case:
    def __init__(self, number: int) -> None:
        random = Random(number)
        self.number = number
        self.shapes = [shape(random, 0.8)] + [shape(random, 0.25) for _ in range(random.choice([1, 1, 2, 3, 5, 9]))]
        # An optimizer folds constants into the struct that it returns.
        self.constant_share = random.choice([0, 0, 0.5, 1])
        self.fixed = len(self.shapes)
        # clang's own callers and callees disagree about a wide vector before the dots.
        has_wide_vector = any(it.text in ["d4", "f8", "i16"] for it in self.shapes[1:])
        for _ in range(0 if has_wide_vector else random.choice([0, 0, 0, 2, 12])):
            self.shapes.append(aggregate(random) if random.random() < 0.2 else plain(random.choice(VARIADIC)))

    def declaration(self) -> str:
        types = "".join(f"typedef {it.text} t{self.number}_{at};\n" for at, it in enumerate(self.shapes))
        return f"{types}{self.head()};\n"

    def head(self) -> str:
        params = [f"t{self.number}_{at} v{at}" for at in range(1, self.fixed)] + ["..."] * (self.fixed < len(self.shapes))
        return f"t{self.number}_0 callee{self.number}({', '.join(params)})"

    def read_variadic(self) -> str:
        types = [(at, f"t{self.number}_{at}") for at in range(self.fixed, len(self.shapes))]
        reads = "".join(f"  {name} v{at} = __builtin_va_arg(list, {name});\n" for at, name in types)
        return reads and f"  __builtin_va_list list;\n  __builtin_va_start(list, v{self.fixed - 1});\n{reads}"

    def callee(self) -> str:
        records = "".join(self.record(at, "seen") for at in range(1, len(self.shapes)))
        return f"{self.head()} {{\n{self.read_variadic()}{records}{self.make(0)}  return v0;\n}}\n"

    def caller(self) -> str:
        params = range(1, len(self.shapes))
        call = f"  t{self.number}_0 v0 = callee{self.number}({', '.join(f'v{at}' for at in params)});\n"
        return f"void caller{self.number}(void) {{\n{''.join(map(self.make, params))}{call}{self.record(0, 'seen')}}}\n"

    def leaves(self, at: int) -> list[tuple[str, str, int]]:
        """Each scalar of a value, with its type and its place in the buffers."""
        first = sum(len(it.leaves) for it in self.shapes[:at])
        return [(f"v{at}{path}", text, SLOT * slot) for slot, (path, text) in enumerate(self.shapes[at].leaves, first)]

    def make(self, at: int) -> str:
        lines = [f"  t{self.number}_{at} v{at};\n"]
        for place, text, offset in self.leaves(at):
            if text in ["float", "double", "int", "long"] and Random(offset).random() < self.constant_share:
                lines.append(f"  {place} = {offset + 1};\n")
            else:
                lines.append(f"  READ{'_NUMBER' * (text in NUMBERS)}({place}, {offset});\n")
        return "".join(lines) + self.record(at, "sent")

    def record(self, at: int, buffer: str) -> str:
        return "".join(f"  KEEP{'_NUMBER' * (text in NUMBERS)}({buffer}, {place}, {offset});\n"
                       for place, text, offset in self.leaves(at))
