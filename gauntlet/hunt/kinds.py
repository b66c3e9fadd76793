"""The kinds of loops that the hunt times, as C over a type `T`. Each has these parameters:

    T *out, T *more      written            i64 n       the count
    const T *a, *b       from 1 to 100      i64 step    a stride, a number of rows or a ring's size
    const T *c           0 or 1             const i32 *at   indices below 256

Only in a kind with overlaps may `out` and `a` share memory.
"""
from dataclasses import dataclass

INTEGERS = ("u8", "i16", "i32", "i64")
FLOATS = ("f32", "f64")
EACH = "for (i64 i = 0; i < n; i++)"


@dataclass(frozen=True)
class Kind:
    name: str
    body: str
    types: tuple[str, ...] = INTEGERS + FLOATS
    # The values of `step`. One that is written `STEP` in the body is a constant.
    steps: tuple[int, ...] = (1,)
    # How many elements `out` lies after `a`.
    overlaps: tuple[int, ...] = ()
    # Whether `c` is set only in the last iteration, and so gives the count.
    searches: bool = False
    # Whether `step` says how far the loop reaches for each iteration.
    spreads: bool = False


DISTANCES = (-9, -1, 0, 1, 2, 3, 5, 8, 9, 17, 33, 70)
KINDS = (
    Kind("map", f"{EACH} out[i] = a[i] * b[i] + 3;"),
    Kind("update", f"{EACH} out[i] += a[i];"),
    Kind("reverse", f"{EACH} out[i] = a[n - 1 - i];"),
    Kind("divide", f"{EACH} out[i] = a[i] / b[i];"),
    Kind("wide_sum", f"{EACH} s += a[i];", INTEGERS),
    Kind("dot", f"T t = 0; {EACH} t += a[i] * b[i]; s = t;"),
    Kind("minimum", f"T t = 101; {EACH} t = a[i] < t ? a[i] : t; s = t;"),
    Kind("place_of_minimum", f"T t = 101; {EACH} if (a[i] < t) t = a[i], s = i;"),
    Kind("narrow_beside_wide", f"u8 x = 0; {EACH} s += a[i], x ^= (u8)(b[i] + i); s += x;", INTEGERS),
    Kind("scan", f"T t = 0; {EACH} out[i] = t += a[i];"),
    Kind("hash", f"T t = 0; {EACH} t = t * 31u + a[i]; s = t;", INTEGERS),
    Kind("serial_part", f"T t = 0; {EACH} out[i] = a[i] * b[i], more[i] = t = (t >> 1) ^ a[i];", INTEGERS),
    Kind("checked_sum", f"T t = 0; {EACH} if (__builtin_add_overflow(t, a[i], &t)) return -1; s = t;", ("i32", "i64")),
    Kind("count_if", f"{EACH} s += c[i] != 0;"),
    Kind("sum_if", f"{EACH} if (c[i]) s += a[i];", INTEGERS),
    Kind("last_if", f"{EACH} if (c[i]) s = i;"),
    Kind("choose", f"{EACH} out[i] = c[i] ? a[i] : b[i];"),
    Kind("store_if", f"{EACH} if (c[i]) out[i] = a[i];"),
    Kind("update_if", f"{EACH} if (c[i]) out[i] += a[i] * b[i], more[i] -= b[i];"),
    Kind("either_arm", f"{EACH} if (c[i]) out[i] += a[i]; else more[i] -= a[i] * a[i];"),
    Kind("divide_if", f"{EACH} if (c[i]) out[i] = a[i] / b[i];"),
    Kind("scatter_if", f"{EACH} if (c[i]) out[at[i]] = a[i];"),
    Kind("lookup_if", f"{EACH} if (c[i]) s += a[at[i]];", INTEGERS),
    Kind("filter", f"{EACH} if (c[i]) out[s++] = a[i];"),
    Kind("select_rows", f"{EACH} if (c[i]) out[s++] = i;", INTEGERS),
    Kind("expand", f"{EACH} out[i] = c[i] ? a[s++] : 0;"),
    Kind("fill_forward", f"T t = 0; {EACH} out[i] = t = c[i] ? a[i] : t;"),
    Kind("skip_ahead", "for (i64 i = 0;; i++) { while (i != n && !c[i]) i++; if (i == n) break; s += a[i]; }", INTEGERS),
    Kind("runs", "for (i64 i = 0; i < n; i++) { i64 j = i; while (j < n && !c[j]) j++; out[s++] = j - i; i = j; }"),
    Kind("find", "while (s < 5000 && !c[s]) s++;", searches=True),
    Kind("find_without_bound", "while (!c[s]) s++;", searches=True),
    Kind("find_in_two", "while (s < 5000 && c[s] * a[s] == 0) s++;", searches=True),
    Kind("copy_until", "for (; !c[s]; s++) out[s] = a[s];", searches=True),
    Kind("sum_until", "for (i64 i = 0; !c[i]; i++) s += a[i];", INTEGERS, searches=True),
    Kind("load_field", f"{EACH} out[i] = a[i * STEP] + b[i];", steps=(2, 3, 5, 8, 12), spreads=True),
    Kind("store_field", f"{EACH} out[i * STEP] = a[i] + b[i];", steps=(2, 3, 5, 8, 12), spreads=True),
    Kind("update_field", f"{EACH} out[i * STEP] += a[i];", steps=(2, 4), spreads=True),
    Kind("load_by_stride", f"{EACH} out[i] = a[i * step] + b[i];", steps=(0, 1, 2, 7), spreads=True),
    Kind("store_by_stride", f"{EACH} out[i * step] = a[i] / (b[i] + 1);", steps=(1, 2, 7), spreads=True),
    Kind("overlapping_map", f"{EACH} out[i] = a[i] + b[i];", overlaps=DISTANCES),
    Kind("overlapping_pairs", f"{EACH} out[i] = a[i + 1] - a[i];", INTEGERS, overlaps=DISTANCES),
    Kind("own_past", f"{EACH} out[i + STEP] = out[i] + a[i];", steps=(2, 3, 4, 7, 9, 20)),
    Kind("lookup", f"{EACH} out[i] = a[at[i]];"),
    Kind("scatter", f"{EACH} out[at[i]] = a[i];"),
    Kind("histogram", f"{EACH} out[at[i]] += 1;"),
    Kind("shared", f"{EACH} out[i] = a[i] * b[i / STEP];", steps=(2, 3, 4, 32)),
    Kind("next_around", f"{EACH} out[i] = a[(i + 1) % n] - a[i];"),
    Kind("clamped_neighbours", f"{EACH} out[i] = a[i > 0 ? i - 1 : 0] + a[i < n - 1 ? i + 1 : i];"),
    Kind("midway", f"{EACH} out[i] += i < n / 3 ? a[i] : b[i];"),
    Kind("repeating", f"{EACH} out[i] = a[i] + b[i % step];", steps=(3, 17, 100, 1000)),
    Kind("wrapping_counter", f"i64 j = 0; {EACH} {{ out[i] = a[i] + b[j]; if (++j == step) j = 0; }}", steps=(3, 40, 1000)),
    Kind("read_ring", f"{EACH} out[i] = a[i] + b[(i + 5) & (step - 1)];", steps=(4, 16, 64, 1024)),
    Kind("taps_on_ring", f"{EACH} more[i & (STEP - 1)] = a[i], out[i] = more[(i - 1) & (STEP - 1)] + more[(i - 3) & (STEP - 1)];",
         steps=(16, 256)),
    Kind("row_sums", f"for (i64 r = 0; r < step; r++) {{ T t = 0; {EACH} t += a[r * n + i]; out[r] = t; }}",
         steps=(1, 3, 8), spreads=True),
    Kind("column_sums", f"for (i64 x = 0; x < step; x++) {{ T t = 0; {EACH} t += a[i * step + x]; out[x] = t; }}",
         steps=(1, 2, 3, 8), spreads=True),
    Kind("short_rows", f"{EACH} {{ T t = 0; for (i64 k = 0; k < step; k++) t += a[i * step + k]; out[i] = t; }}",
         steps=(1, 3, 8), spreads=True),
    Kind("filter_taps", f"{EACH} {{ T t = 0; for (i64 k = 0; k < step; k++) t += a[i + k] * b[k]; out[i] = t; }}", steps=(1, 4, 20)),
    Kind("few_outputs", f"for (i64 k = 0; k < step; k++) {{ T t = 0; {EACH} t += a[i + k] * b[i]; out[k] = t; }}", steps=(1, 4, 20)),
    Kind("spread_taps", f"for (i64 k = 0; k < step; k++) {EACH} out[i + k] += a[i] * b[k];", steps=(1, 4)),
)
