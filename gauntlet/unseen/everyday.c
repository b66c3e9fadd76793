//!
void mix_two_voices(f32 *out, const f32 *left, const f32 *right, f32 share, i64 n) {
    while (n-- > 0) *out++ = *left++ * share + *right++ * (1 - share);
}
//!
void price_after_discount(f64 *restrict net, const f64 *price, const u8 *percent, i64 n) {
    for (int row = 0; row < n; ++row) net[row] = price[row] * (100 - percent[row]) * 0.01;
}
//!
i64 count_in_window(const i16 *level, i64 n) {
    i64 count = 0;
    for (const i16 *at = level; at != level + n; at++) count += *at >= -1000 && *at < 1000;
    return count;
}
//!
void silence_below_threshold(i16 *sample, i64 n) {
    for (u64 k = 0; k < (u64)n; k++)
        if (sample[k] < 300 && sample[k] > -300) sample[k] = 0;
}
//!
u32 largest_gap(const u32 *start, const u32 *end, i64 n) {
    u32 largest = 0;
    for (i64 i = n; i--;)
        if (end[i] - start[i] > largest) largest = end[i] - start[i];
    return largest;
}
//! a=1..255; then if (n) a[n - 1] = 0;
i64 first_zero_byte(const u8 *a, i64 n) {
    i64 at = 0;
    while (at < n && a[at]) at++;
    return at;
}
//!
i64 keep_odd_keys(i64 *restrict kept, const i64 *key, i64 n) {
    i64 *next = kept;
    for (i64 i = 0; i < n; i++)
        if (key[i] & 1) *next++ = key[i];
    return next - kept;
}
//! x[n+2]
void smooth_bytes(u8 *restrict y, const u8 *x, i64 n) {
    for (i64 i = 1; i <= n; i++) y[i - 1] = (x[i - 1] + 2 * x[i] + x[i + 1] + 2) >> 2;
}
//! fast
f64 weighted_squares(const f64 *error, const f32 *weight, i64 n) {
    f64 total = 0;
    for (i64 i = 0; i < n; i++) total += weight[i] * error[i] * error[i];
    return total;
}
//! flag=0..1
void negate_where_flagged(i32 *restrict out, const i32 *value, const u8 *flag, i64 n) {
    for (i64 i = 0; i < n; i++) out[i] = flag[i] ? -value[i] : value[i];
}
