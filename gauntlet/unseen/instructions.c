/* Loops that hinge on one instruction, spelled otherwise than in field/idioms.c. */
//! alphabet[64]
void sextets_to_letters(u8 *restrict out, const u8 *x, const u8 *alphabet, i32 n) {
    for (i32 i = 0; i < n; i++) out[i] = alphabet[x[i] % 64];
}
//! gains[8]
void gain_by_class(f32 *restrict x, const u8 *class, const f32 *restrict gains, i64 n) {
    for (i64 i = 0; i < n; i++) x[i] *= gains[class[i] >> 5];
}
//! out[4*n]
void join_four_channels(i16 *restrict out, const i16 *a, const i16 *b, const i16 *c, const i16 *d, i64 n) {
    while (n--) *out++ = *a++, *out++ = *b++, *out++ = *c++, *out++ = *d++;
}
//! out[8*n]; planes[8*n]
void join_eight_planes(u8 *restrict out, const u8 *planes, i64 n) {
    for (i64 i = 0; i < n; i++)
        for (i32 plane = 0; plane < 8; plane++) out[8 * i + plane] = planes[plane * n + i];
}
//! out[3*n]
void join_three_axes(f32 *restrict out, const f32 *x, const f32 *y, const f32 *z, i64 n) {
    for (i64 i = 0; i < n; i++) out[3 * i] = x[i], out[3 * i + 1] = y[i], out[3 * i + 2] = z[i];
}
//! x=-1.3..1.3
void round_to_samples(i16 *restrict out, const f32 *x, i64 n) {
    for (i64 i = 0; i < n; i++) {
        long level = lrintf(x[i] * 32768);
        if (level > 32767) level = 32767;
        if (level < -32768) level = -32768;
        out[i] = level;
    }
}
//! gain=23170
void q15_gain(i16 *restrict x, i16 gain, i64 n) {
    for (i64 i = 0; i < n; i++) x[i] = ((x[i] * gain >> 14) + 1) >> 1;
}
//!
void ticks_to_seconds(f64 *restrict out, const i64 *ticks, i64 n) {
    for (i64 i = 0; i < n; i++) out[i] = ticks[i] * 1e-9;
}
//! fast; x=0.5..4
void phases(f32 *restrict out, const f32 *x, const f32 *y, i64 n) {
    for (i64 i = 0; i < n; i++) out[i] = atan2f(y[i], x[i]) + log1pf(x[i]);
}
//! odd
f32 least_or_nan(const f32 *x, i64 n) {
    f32 low = INFINITY;
    for (i64 i = 0; i < n; i++)
        if (isnan(x[i]) || x[i] < low) low = x[i];
    return low;
}
