"""Derives the constants of the vector math and prints constants.rs. Needs mpmath and scipy.

python3 tools/fit.py | rustfmt > constants.rs
"""

from collections.abc import Callable

import mpmath as mp
from scipy.optimize import linprog

mp.mp.prec = 1400
Curve = Callable[[mp.mpf], mp.mpf]
SINGLE, DOUBLE = 24, 53
POINTS = 600

HEADER = """//! The constants that `tools/fit.py` derives; run it to change them.
//!
//! Each polynomial lists its coefficients from the constant term up. It is the minimax fit for the
//! relative error of the whole formula, which is given for the rounded coefficients.

/// One list for `f32` and one for `f64`.
pub(super) struct Table<T: 'static> {
    pub single: &'static [T],
    pub double: &'static [T],
}"""


def rounded(number: mp.mpf, bits: int) -> mp.mpf:
    with mp.workprec(bits):
        return +number


@mp.workprec(300)
def minimax(
    curve: Curve, weight: Curve, low: mp.mpf, high: mp.mpf, count: int, bits: int
) -> tuple[list[mp.mpf], float]:
    """Improves a Chebyshev fit by linear programming, and fits the rest again as each coefficient is rounded."""
    grid = [(low + high + (high - low) * mp.cospi((i + 0.5) / POINTS)) / 2 for i in range(POINTS)]
    samples = [(x, curve(x), weight(x)) for x in grid]
    heaviest = max(abs(w) for _, _, w in samples)
    terms = mp.chebyfit(curve, [low, high * 1.001], count)[::-1]

    def errors() -> list[mp.mpf]:
        return [(y - sum(term * x**k for k, term in enumerate(terms))) * w for x, y, w in samples]

    # Under a weight that falls steeply, powers are too much alike for the solver. Least squares come near enough.
    if min(abs(w) for _, _, w in samples) < 1e-12 * heaviest:
        powers = mp.matrix([[w * x**k for k in range(count)] for x, _, w in samples])
        terms = list(mp.qr_solve(powers, mp.matrix([y * w for _, y, w in samples]))[0])
    for first in range(count):
        left = errors()
        unit, free = max(map(abs, left)), range(first, count)
        rows = [
            [float(sign * w / heaviest * (x / high) ** k) for k in free] + [-1]
            for sign in (1, -1)
            for x, _, w in samples
        ]
        bounds = [float(sign * error / unit) for sign in (1, -1) for error in left]
        steps = linprog([0] * len(free) + [1], rows, bounds, bounds=(None, None)).x
        for k, step in zip(free, steps if steps is not None and steps[-1] < 1 else []):
            terms[k] += float(step) * unit / heaviest / high**k
        terms[first] = rounded(terms[first], bits)
    return terms, float(max(map(abs, errors())))


def table(name: str, comment: str, kind: str, single: list[str], double: list[str]) -> None:
    print("".join(f"\n/// {line}" for line in comment.split("\n")))
    print(
        f"pub(super) const {name}: Table<{kind}> = Table {{ single: &[{', '.join(single)}], double: &[{', '.join(double)}] }};"
    )


def spelled(number: mp.mpf) -> str:
    return "std::f64::consts::PI" if float(number) == float(mp.pi) else repr(float(number))


def floats(name: str, comment: str, single: list[mp.mpf], double: list[mp.mpf]) -> None:
    table(name, comment, "f64", list(map(spelled, single)), list(map(spelled, double)))


def polynomial(
    name: str,
    formula: str,
    curve: Curve,
    weight: Curve,
    low: float,
    highs: tuple[float, float],
    counts: tuple[int, int],
) -> None:
    (single, single_error), (double, double_error) = (
        minimax(curve, weight, mp.mpf(low), mp.mpf(high), count, bits)
        for high, count, bits in zip(highs, counts, (SINGLE, DOUBLE))
    )
    floats(name, f"{formula}.\nThe errors are {single_error:.1e} and {double_error:.1e}.", single, double)


def pieces(name: str, comment: str, number: mp.mpf, single: list[int], double: list[int]) -> None:
    """Cuts a number into positive pieces of the given widths."""

    def cut(widths: list[int]) -> list[mp.mpf]:
        parts: list[mp.mpf] = []
        for bits in widths[:-1]:
            mantissa, exponent = mp.frexp(number - sum(parts))
            parts.append(mp.ldexp(mp.floor(mp.ldexp(mantissa, bits)), exponent - bits))
        return parts + [rounded(number - sum(parts), widths[-1])]

    floats(name, f"{comment}, in pieces of {tuple(single)} and of {tuple(double)} bits.", cut(single), cut(double))


def turns(power: int, count: int) -> list[str]:
    number = int(mp.ldexp(1 / (2 * mp.pi), power))
    return [f"{number >> 64 * i & (1 << 64) - 1:#018x}" for i in range(count)]


def main() -> None:
    print(HEADER)
    exp, atanh, sqrt = mp.exp, mp.atanh, mp.sqrt
    polynomial(
        "EXP",
        "`exp(r) = 1 + r P(r)` for `|r| <= 0.3466`",
        lambda r: mp.expm1(r) / r,
        lambda r: r / exp(r),
        -0.3466,
        (0.3466, 0.3466),
        (5, 10),
    )
    polynomial(
        "EXP_MINUS_ONE",
        "`exp(r) - 1 = r + r² P(r)` for `|r| <= 0.3466`",
        lambda r: (mp.expm1(r) - r) / r**2,
        lambda r: r**2 / mp.expm1(r),
        -0.3466,
        (0.3466, 0.3466),
        (5, 10),
    )
    polynomial(
        "ATANH",
        "`2 atanh(s) = 2s + s³ P(s²)` for `s² <= 0.02944`",
        lambda z: 2 * (atanh(sqrt(z)) / sqrt(z) - 1) / z,
        lambda z: z / 2 * sqrt(z) / atanh(sqrt(z)),
        0,
        (0.02944, 0.02944),
        (3, 6),
    )
    polynomial(
        "ATANH_TAIL",
        "`3 atanh(s) = 3s + s³ + s⁵ P(s²)` for `s² <= 0.02944`",
        lambda z: (3 * atanh(sqrt(z)) / sqrt(z) - 3 - z) / z**2,
        lambda z: z**2 / 3 * sqrt(z) / atanh(sqrt(z)),
        0,
        (0.02944, 0.02944),
        (3, 7),
    )
    polynomial(
        "SINE",
        "`sin(r) = r + r³ P(r²)` for `r² <= 2.49` in `f32` and `r² <= 2.4675` in `f64`",
        lambda z: (mp.sinc(sqrt(z)) - 1) / z,
        lambda z: z / mp.sinc(sqrt(z)),
        0,
        (2.49, 2.4675),
        (4, 8),
    )
    polynomial(
        "TANGENT",
        "`tan(r) = r + r³ P(r²)` for `r² <= 0.63` in `f32` and `r² <= 0.617` in `f64`",
        lambda z: (mp.tan(sqrt(z)) / sqrt(z) - 1) / z,
        lambda z: z * sqrt(z) / mp.tan(sqrt(z)),
        0,
        (0.63, 0.617),
        (6, 14),
    )
    polynomial(
        "ARCTANGENT",
        "`atan(t) = t + t³ P(t²)` for `t² <= 1`",
        lambda z: (mp.atan(sqrt(z)) / sqrt(z) - 1) / z,
        lambda z: z * sqrt(z) / mp.atan(sqrt(z)),
        0,
        (1, 1),
        (8, 19),
    )
    polynomial(
        "ERF",
        "`erf(x) = x + x P(x²)` for `x² <= 1`",
        lambda z: mp.erf(sqrt(z)) / sqrt(z) - 1,
        lambda z: sqrt(z) / mp.erf(sqrt(z)),
        0,
        (1, 1),
        (6, 12),
    )
    polynomial(
        "LOG2_ERFC",
        "`erf(1 + d) = 1 - 2^P(d)` for `0 <= d <= 3` in `f32` and `0 <= d <= 5` in `f64`",
        lambda d: mp.log(mp.erfc(1 + d), 2),
        lambda d: max(mp.log(2) * mp.erfc(1 + d) / mp.erf(1 + d), 1e-15),
        0,
        (3, 5),
        (7, 17),
    )
    pieces("LN_2_PIECES", "`ln 2`", mp.log(2), [16, SINGLE], [42, DOUBLE])
    pieces("LOG10_2_PIECES", "`log10 2`", mp.log10(2), [16, SINGLE], [42, DOUBLE])
    pieces("POWER_STEP_PIECES", "`1.5 ln 2`", 1.5 * mp.log(2), [16, SINGLE], [42, DOUBLE])
    pieces("PI_WIDE_PIECES", "π", +mp.pi, [SINGLE] * 3, [DOUBLE] * 3)
    pieces("PI_NARROW_PIECES", "π", +mp.pi, [12, 12, 12, SINGLE], [30, 30, 30, DOUBLE])
    table(
        "TURNS",
        "`2^226 / 2π` and `2^1157 / 2π` as integers, the lowest word first.",
        "u64",
        turns(226, 4),
        turns(1157, 20),
    )


if __name__ == "__main__":
    main()
