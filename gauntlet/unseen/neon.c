/* Loops for what NEON does in its own way: records, widening and narrowing, dot products, and questions about masks. */
//! rgb[3*n]
void luma_of_pixels(u8 *restrict out, const u8 *rgb, i64 n) {
    for (i64 i = 0; i < n; i++, rgb += 3) out[i] = (54 * rgb[0] + 183 * rgb[1] + 19 * rgb[2] + 128) / 256;
}
//! pairs[2*n]
void swap_sides(i32 *pairs, i64 n) {
    for (i32 *end = pairs + 2 * n; pairs != end; pairs += 2) {
        i32 left = pairs[0];
        pairs[0] = pairs[1];
        pairs[1] = -left;
    }
}
//!
void brighten(u8 *restrict out, const i16 *level, const u8 *base, i32 n) {
    for (i32 i = 0; i < n; i++) {
        i32 sum = base[i] + (level[i] >> 6);
        out[i] = sum < 0 ? 0 : sum > 255 ? 255 : sum;
    }
}
//!
u32 energy_of_bytes(const i8 *x, i64 n) {
    u32 energy = 0;
    while (n-- > 0) energy += x[n] * x[n];
    return energy;
}
//!
u64 total_distance(const u16 *a, const u16 *b, i64 n) {
    u64 total = 0;
    for (i64 i = 0; i < n; i++) total += a[i] > b[i] ? a[i] - b[i] : b[i] - a[i];
    return total;
}
//! x[n+2]
void three_taps(f32 *restrict out, const f32 *x, f32 a, f32 b, f32 c, i64 n) {
    for (i64 i = 0; i < n; i++) out[i] = a * x[i] + b * x[i + 1] + c * x[i + 2];
}
//! x=0..100; limit=1000
i64 first_beyond(const i16 *x, i16 limit, i64 n) {
    const i16 *at = x;
    while (at < x + n && *at <= limit) at++;
    return at - x;
}
//! x=-100..100
i32 keep_positive(f32 *restrict out, const f32 *x, i32 n) {
    i32 kept = 0;
    for (i32 i = 0; i < n; i++)
        if (x[i] > 0) out[kept++] = x[i];
    return kept;
}
//!
i64 count_digits(const u8 *text, i64 n) {
    i64 digits = 0;
    for (i64 i = 0; i < n; i++)
        if (text[i] >= '0' && text[i] <= '9') digits++;
    return digits;
}
//! letters[16]
void low_nibbles_to_letters(u8 *restrict out, const u8 *x, const u8 *restrict letters, i64 n) {
    for (i64 i = 0; i < n; i++) out[i] = letters[x[i] & 15];
}
