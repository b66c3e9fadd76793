/* Strings, decimals, lists, nulls and groups, spelled otherwise than in field/sql.c. */
//! starts[n+1]; chars[12*n+16]; then for (i64 i = 0, at = 0; i <= n; i++) { i64 step = 1 + (u64)starts[i] % 9; starts[i] = at; at += step; } for (i64 i = 0; i < 12 * n + 16; i++) chars[i] = 'x' + chars[i] % 2;
i64 count_with_suffix(const i64 *starts, const u8 *chars, i32 n) {
    i64 found = 0;
    for (i32 row = 0; row < n; row++) {
        const u8 *first = chars + starts[row], *end = chars + starts[row + 1];
        if (end - first >= 2 && __builtin_memcmp(end - 2, "xy", 2) == 0) found++;
    }
    return found;
}
//! views[4*n]; then for (i64 i = 0; i < n; i++) { views[4 * i] = 4 + (views[4 * i] & 1); views[4 * i + 1] = views[4 * i + 1] & 4 ? 0x4b435254 : 0x43555254; views[4 * i + 2] = views[4 * i] == 5 ? 'K' : 0; views[4 * i + 3] = 0; }
i64 views_equal(u16 *restrict rows, const u32 *views, i64 n) {
    i64 kept = 0;
    for (i64 i = 0; i < n; i++) {
        if (views[4 * i] != 5) continue;
        if (__builtin_memcmp(views + 4 * i + 1, "TRUCK", 5)) continue;
        rows[kept++] = i;
    }
    return kept;
}
//! offsets[n+1]; chars[16*n+16]; then for (i64 i = 0, at = 0; i <= n; i++) { i64 step = (u32)offsets[i] % 16; offsets[i] = at; at += step; }
void code_points(i32 *restrict out, const i32 *offsets, const u8 *chars, i64 n) {
    for (i64 i = 0; i < n; i++) {
        i32 count = 0;
        for (i32 at = offsets[i]; at < offsets[i + 1]; at++) count += (chars[at] & 0xc0) != 0x80;
        out[i] = count;
    }
}
//! code=0..400
i64 sum_of_rates(const i16 *code, const i32 *amount, i64 n) {
    i64 sum = 0;
    for (i64 i = 0; i < n; i++) {
        i32 rate;
        switch (code[i]) {
        case 4: rate = 19; break; case 17: rate = 7; break; case 33: rate = 21; break; case 41: rate = 5; break;
        case 58: rate = 23; break; case 90: rate = 8; break; case 111: rate = 17; break; case 130: rate = 25; break;
        case 152: rate = 10; break; case 177: rate = 20; break; case 203: rate = 22; break; case 240: rate = 6; break;
        case 268: rate = 27; break; case 301: rate = 12; break; case 333: rate = 15; break; case 388: rate = 9; break;
        default: rate = 0;
        }
        sum += (i64)amount[i] * rate;
    }
    return sum;
}
//! out[2*n]; a[2*n]; b[2*n]
void decimal_differences(u64 *restrict out, const u64 *a, const u64 *b, i64 n) {
    typedef __int128 __attribute__((aligned(8), may_alias)) decimal;
    for (i64 i = 0; i < n; i++) ((decimal *)out)[i] = (unsigned __int128)((const decimal *)a)[i] - ((const decimal *)b)[i];
}
//! x[2*n]; then for (i64 i = 0; i < n; i++) x[2 * i + 1] = x[2 * i] >> 63;
void decimal_cents(i16 *restrict cents, const i64 *x, i64 n) {
    typedef __int128 __attribute__((aligned(8), may_alias)) decimal;
    for (i64 i = 0; i < n; i++) cents[i] = ((const decimal *)x)[i] % 10000;
}
//! x[2*n]; low=-1000000000000000; high=2000000000000000; then for (i64 i = 0; i < n; i++) x[2 * i + 1] = x[2 * i] >> 63;
void decimal_between(u8 *restrict out, const i64 *x, i64 low, i64 high, i64 n) {
    typedef __int128 __attribute__((aligned(8), may_alias)) decimal;
    for (i64 i = 0; i < n; i++) out[i] = ((const decimal *)x)[i] >= low && ((const decimal *)x)[i] <= high;
}
//! counts[3]; sums[3]; flag=0..2; counts=0..9; sums=0..9
void three_groups(i32 *restrict counts, i64 *restrict sums, const i32 *flag, const i32 *quantity, i64 n) {
    for (i64 i = 0; i < n; i++) {
        u32 group = (u32)flag[i] % 3;
        counts[group]++;
        sums[group] += quantity[i];
    }
}
//! size[1]; out[n+1]
void append_rows(u32 *restrict out, u32 *restrict size, const f64 *x, i32 n) {
    *size &= 1;
    for (i32 i = 0; i < n; i++)
        if (x[i] < 0.5) {
            out[*size] = i;
            *size += 1;
        }
}
//! valid[n/8+1]; result[2]
void greatest_valid(i64 *restrict result, const i64 *x, const u8 *valid, i64 n) {
    _Bool is_empty = 1;
    i64 best = 0;
    for (i64 i = 0; i < n; i++) {
        if (!(valid[i / 8] & 1 << i % 8)) continue;
        if (is_empty || best < x[i]) best = x[i];
        is_empty = 0;
    }
    result[0] = best, result[1] = is_empty;
}
