/* Loops of the kinds in field/cliffs.c, in other spellings. */
//! age=0..5000
void expire_old_entries(u32 *restrict state, i64 *restrict stamp, const i32 *age, i64 now, i64 n) {
    for (i64 i = n - 1; i >= 0; i--) {
        if (age[i] < 4990) continue;
        state[i] |= 4;
        stamp[i] = now;
    }
}
//! weight=0..200
void scale_unless_zero(i16 *restrict sample, const i16 *gain, const u8 *weight, i32 n) {
    for (i32 i = 0; i < n; i++)
        if (weight[i]) sample[i] = sample[i] * gain[i] >> 8;
}
//! scales[n/16+1]; zeros[n/64+1]
void dequantize(f32 *restrict out, const i8 *q, const f32 *scales, const f32 *zeros, u32 n) {
    for (u32 i = 0; i != n; ++i) out[i] = q[i] * scales[i >> 4] - zeros[i >> 6];
}
//! low[n/2+1]
void upsample_bytes(u8 *restrict out, const u8 *low, i32 n) {
    for (i32 x = 0; x < n; x++) out[x] = (low[x / 2] + low[(x + 1) / 2] + 1) >> 1;
}
//!
void periodic_laplacian(f64 *restrict out, const f64 *u, i32 n) {
    for (i32 i = 0; i < n; i++) out[i] = u[i ? i - 1 : n - 1] - 2 * u[i] + u[i < n - 1 ? i + 1 : 0];
}
//! table[500]; size=500; phase=123
void play_wavetable(f32 *restrict out, const f32 *table, const f32 *envelope, i32 size, i32 phase, i32 n) {
    for (i32 i = 0; i < n; i++) {
        out[i] = table[phase++] * envelope[i];
        if (phase >= size) phase = 0;
    }
}
//! text=0..40
i64 count_words(const u8 *text, i64 n) {
    i64 words = 0;
    const u8 *p = text, *end = text + n;
    while (p < end) {
        while (p < end && *p < 3) p++;
        if (p == end) break;
        words++;
        while (p < end && *p >= 3) p++;
    }
    return words;
}
//! fused; out[4]; x[n+4]; lags=4; x=0..1
void few_lags(f32 *restrict out, const f32 *x, i32 lags, i32 n) {
    for (i32 lag = 0; lag < lags; lag++) {
        i32 agree = 0;
        for (i32 i = 0; i < n; i++) agree += (x[i] > 0.5f) == (x[i + lag] > 0.5f);
        out[lag] = agree;
    }
}
//! pixels[4*n]
void set_alpha(u8 *restrict pixels, const u8 *cover, i64 n) {
    for (u8 *p = pixels + 3; n--; p += 4) *p = 255 - *cover++;
}
//! x[3*n]; stride=3
void strided_roots(f32 *restrict out, const f32 *x, i64 stride, i64 n) {
    for (i64 i = 0; i < n; i++, x += stride) out[i] = 1 / __builtin_sqrtf(*x * *x + 1);
}
