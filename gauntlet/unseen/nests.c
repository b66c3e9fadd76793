// Nests from linear algebra, stencils and statistics.

//! fused; c[(n%170)*(n%190)]; a[(n%150)*(n%170)]; b[(n%150)*(n%190)]; a=0..1; b=0..1; c=0..1; m=n%170; p=n%190; depth=n%150
void transposed_times(f64 *c, const f64 *a, const f64 *b, i32 m, i32 p, i32 depth) {
    for (i32 j = 0; j < p; j++)
        for (i32 i = 0; i < m; i++)
            for (i32 k = 0; k < depth; k++) c[i * p + j] += a[k * m + i] * b[k * p + j];
}

//! out[(n%11+5)*(n%50+20)*(n%50+20)]; a[(n%11+5)*(n%50+20)*(n%50+20)]; b[(n%11+5)*(n%50+20)*(n%50+20)]; batches=n%11+5; n=n%50+20
void batched_products(f32 *restrict out, const f32 *a, const f32 *b, i64 batches, i64 n) {
    for (i64 t = 0; t < batches; t++)
        for (i64 i = 0; i < n; i++)
            for (i64 j = 0; j < n; j++) {
                f32 sum = 0;
                for (i64 k = 0; k < n; k++) sum += a[(t * n + i) * n + k] * b[(t * n + k) * n + j];
                out[(t * n + i) * n + j] = sum > 0 ? sum : 0;
            }
}

//! y[n%170]; z[n%170]; a[(n%170)*(n%170)]; p[n%170]; r[n%170]; n=n%170
void both_matvecs(f64 *restrict y, f64 *restrict z, const f64 *a, const f64 *p, const f64 *r, i32 n) {
    for (i32 i = 0; i < n; i++) {
        y[i] = 0;
        for (i32 j = 0; j < n; j++) {
            z[j] += r[i] * a[i * n + j];
            y[i] += a[i * n + j] * p[j];
        }
    }
}

//! b[(n%170)*(n%170)]; l[(n%170)*(n%170)]; l=-0.01..0.01; n=n%170
void forward_substitution(f64 *restrict b, const f64 *l, i64 n) {
    for (i64 j = 0; j < n; j++)
        for (i64 i = 0; i < n; i++)
            for (i64 k = 0; k < i; k++) b[i * n + j] -= l[i * n + k] * b[k * n + j];
}

//! out[(n%40+3)*(n%40+3)*(n%40+3)*8]; in[(n%40+3)*(n%40+3)*(n%40+3)*8]; n=2*(n%40+3)
void heat_across_planes(f32 *restrict out, const f32 *in, i32 n) {
    for (i32 x = 1; x < n - 1; x++)
        for (i32 y = 1; y < n - 1; y++)
            for (i32 z = 1; z < n - 1; z++) {
                const f32 *at = in + (z * n + y) * n + x;
                out[(z * n + y) * n + x] = at[0] + 0.1f * (at[-1] + at[1] + at[-n] + at[n] + at[-n * n] + at[n * n] - 6 * at[0]);
            }
}

//! out[(n%13+7)*(n%170)]; in[(n%7+5)*(n%170+8)]; w[(n%13+7)*(n%7+5)*8]; filters=n%13+7; channels=n%7+5; taps=n%5+2; n=n%170
void convolution_layer(f32 *out, const f32 *in, const f32 *w, i64 filters, i64 channels, i64 taps, i64 n) {
    for (i64 f = 0; f < filters; f++)
        for (i64 x = 0; x < n; x++) {
            f32 sum = 0;
            for (i64 c = 0; c < channels; c++)
                for (i64 t = 0; t < taps; t++) sum += w[(f * channels + c) * taps + t] * in[c * (n + 8) + x + t];
            out[f * n + x] = sum;
        }
}

//! low[n%170]; high[n%170]; table[(n%190)*(n%170)]; rows=n%190; columns=n%170
void column_ranges(i32 *restrict low, i32 *restrict high, const i32 *table, i32 rows, i32 columns) {
    for (i32 c = 0; c < columns; c++) {
        low[c] = 2147483647, high[c] = -2147483647;
        for (i32 r = 0; r < rows; r++) {
            if (table[r * columns + c] < low[c]) low[c] = table[r * columns + c];
            if (table[r * columns + c] > high[c]) high[c] = table[r * columns + c];
        }
    }
}

//! gram[(n%170)*(n%170)]; x[(n%190)*(n%170)]; weight[n%190]; rows=n%190; n=n%170
void weighted_moments(f32 *restrict gram, const f32 *x, const f32 *weight, i64 rows, i64 n) {
    for (i64 r = 0; r < rows; r++)
        for (i64 i = 0; i < n; i++)
            for (i64 j = 0; j <= i; j++) gram[i * n + j] += weight[r] * x[r * n + i] * x[r * n + j];
}

//! label[n%300]; points[(n%300)*(n%30)]; centres[20*(n%30)]; count=n%300; k=n%13+8; d=n%30
void nearest_centre(i32 *restrict label, const f32 *points, const f32 *centres, i64 count, i32 k, i64 d) {
    for (i64 p = 0; p < count; p++) {
        f32 least = 1e30f;
        i32 best = 0;
        for (i32 c = 0; c < k; c++) {
            f32 distance = 0;
            for (i64 j = 0; j < d; j++) distance += (points[p * d + j] - centres[c * d + j]) * (points[p * d + j] - centres[c * d + j]);
            if (distance < least) least = distance, best = c;
        }
        label[p] = best;
    }
}

//! out[(n%170)*(n%190)]; in[(n%170)*(n%190)]; height=n%170; width=n%190
void rotate_quarter(u32 *out, const u32 *in, i32 height, i32 width) {
    for (i32 y = 0; y < height; y++)
        for (i32 x = 0; x < width; x++) out[x * height + (height - 1 - y)] = in[y * width + x];
}
