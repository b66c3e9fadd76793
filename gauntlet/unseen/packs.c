/* Like operations side by side in one iteration, in other spellings than the gauntlet's. */
//! out[4*n]; top[4*n]; bottom[4*n]; mix=90
void tint_layers(u16 *restrict out, const u16 *top, const u16 *bottom, u32 mix, i64 n) {
    for (const u16 *end = top + 4 * n; top != end; top += 4, bottom += 4, out += 4) {
        out[2] = (top[2] * (mix & 255) + bottom[2] * 64) >> 8;
        out[0] = (bottom[0] * 64 + top[0] * (mix & 255)) >> 8;
        out[1] = ((mix & 255) * top[1] + bottom[1] * 32) >> 8;
        out[3] = 65535;
    }
}
//! a[n]; b[n]
f64 distance_four_ways(const f64 *a, const f64 *b, i32 n) {
    struct { f64 w, x, y, z; } s = {0};
    for (i32 i = 0; i < n - 3; i += 4) {
        f64 w = a[i] - b[i], x = a[i + 1] - b[i + 1], y = a[i + 2] - b[i + 2], z = a[i + 3] - b[i + 3];
        s.z += z * z, s.y += y * y, s.x += x * x, s.w += w * w;
    }
    return s.w + s.x + s.y + s.z;
}
//! out[6*n]; in[6*n]; held[6]
void surround_envelopes(f32 *restrict out, const f32 *in, f32 *restrict held, i64 n) {
    for (i64 t = 0; t < n; t++)
        for (u32 ch = 0; ch < 6; ch++) {
            f32 level = __builtin_fabsf(in[6 * t + ch]), fallen = held[ch] * 0.99f;
            out[6 * t + ch] = held[ch] = level > fallen ? level : fallen;
        }
}
//! seeds[8]; out[8*n]
void eight_generators(u32 *restrict seeds, u32 *restrict out, i64 n) {
    for (i64 i = 0; i < n; i++)
        for (i32 k = 0; k < 8; k++) {
            u32 x = seeds[k];
            x ^= x << 13, x ^= x >> 17, x ^= x << 5;
            *out++ = seeds[k] = x;
        }
}
//! force[3*64]; pull[3*n]; from=0..63; to=0..63
void spring_forces(f64 *restrict force, const f64 *pull, const u16 *from, const u16 *to, i64 n) {
    for (i64 e = 0; e < n; e++) {
        f64 *p = force + 3 * from[e], *q = force + 3 * to[e];
        p[0] += pull[3 * e], p[1] += pull[3 * e + 1], p[2] += pull[3 * e + 2];
        q[0] -= pull[3 * e], q[1] -= pull[3 * e + 1], q[2] -= pull[3 * e + 2];
    }
}
//! picture[20*n]; residual[8*n]; pitch=20
void add_residual_rows(u8 *restrict picture, const i16 *residual, i32 pitch, i32 n) {
    for (i32 y = 0; y < n; y++, picture += pitch, residual += 8) {
#define ADD(x) { i32 v = picture[x] + residual[x]; picture[x] = v < 0 ? 0 : v > 255 ? 255 : v; }
        ADD(0) ADD(1) ADD(2) ADD(3) ADD(4) ADD(5) ADD(6) ADD(7)
    }
}
//! v[4*n]
void hadamard_quads(i32 *v, i64 n) {
    while (n-- > 0) {
        i32 a = v[0] + v[1], b = v[0] - v[1], c = v[2] + v[3], d = v[2] - v[3];
        v[0] = a + c, v[1] = b + d, v[2] = a - c, v[3] = b - d;
        v += 4;
    }
}
//! fused; moments[16]; rows[4*n]
void covariance_4x4(f32 *restrict moments, const f32 *rows, i64 n) {
    for (i64 r = 0; r < n; r++)
        for (i32 i = 0; i < 4; i++)
            for (i32 j = 0; j < 4; j++) moments[4 * i + j] += rows[4 * r + i] * rows[4 * r + j];
}
//! out[2*n]; phase=0.3
void spin_phasor(f64 *restrict out, f64 phase, i64 n) {
    f64 re = 1, im = 0, c = 1 - phase * phase / 2, s = phase;
    for (i64 i = 0; i < n; i++) {
        f64 next = re * c - im * s;
        out[2 * i + 1] = im = im * c + re * s;
        out[2 * i] = re = next;
    }
}
//! rgb[3*n]; lowest[3]; highest[3]
void colour_range(const u8 *rgb, u8 *restrict lowest, u8 *restrict highest, i64 n) {
    for (i64 i = 0; i < 3 * n; i += 3)
        for (i32 c = 0; c < 3; c++) {
            if (rgb[i + c] < lowest[c]) lowest[c] = rgb[i + c];
            highest[c] = rgb[i + c] > highest[c] ? rgb[i + c] : highest[c];
        }
}
