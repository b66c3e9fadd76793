//! Like operations side by side in one iteration: carried, summed, in rows or behind an index.

include!("prelude.rs");

loops! {
    // vector: WIDEN-PHI serial pack, REPLICATE fadd pack; a[4n]
    fn strict_partial_sums(a: In<f64>, n: usize) -> f64 {
        let (mut p, mut q, mut r, mut s) = (0.0, 0.0, 0.0, 0.0);
        for i in 0..n { s += a[4 * i + 3]; p += a[4 * i]; r += a[4 * i + 2]; q += a[4 * i + 1]; }
        (p + q) - (r + s)
    }

    // vector: WIDEN-PHI reduction add pack; sums[3]; a[3n]
    fn sum_for_each_channel(sums: Out<u32>, a: In<u32>, n: usize) {
        for i in 0..n { for channel in 0..3 { sums[channel] += a[3 * i + channel]; } }
    }

    // vector: WIDEN-PHI serial pack, REPLICATE add pack; a[4n+4]
    fn each_pixel_from_the_one_before(a: Out<u8>, n: usize) {
        for i in 0..n { for channel in 0..4 { a[4 * i + 4 + channel] += a[4 * i + channel]; } }
    }

    // vector: WIDEN-PHI serial pack, REPLICATE shuffle [1 0 3 2; state[8]; a[8n]
    fn state_that_changes_places(state: Out<u32>, a: In<u32>, n: usize) {
        for i in 0..n {
            let mut next = [0; 8];
            for k in 0..8 { next[k] = (state[k ^ 1] >> 1) + a[8 * i + k]; }
            for k in 0..8 { state[k] = next[k]; }
        }
    }

    // vector: WIDEN-PHI serial pack, REPLICATE fadd pack; tile[64]; a[4n]; b[16n]
    fn tile(tile: Out<f32>, a: In<f32>, b: In<f32>, n: usize) {
        for k in 0..n { for row in 0..4 { for column in 0..16 { tile[16 * row + column] += a[4 * k + row] * b[16 * k + column]; } } }
    }

    // vector: PARTIAL-REDUCE distances pack, REPLICATE load pack; a[20n]; b[20n]; pitch=20
    fn distance_of_blocks(a: In<u8>, b: In<u8>, pitch: usize, n: usize) -> u32 {
        let mut total = 0;
        for y in 0..n { for x in 0..16 { total += a[y * pitch + x].abs_diff(b[y * pitch + x]) as u32; } }
        total
    }

    // vector: REPLICATE store pack; bodies[64]; push[4n]; which=0..15
    fn records_behind_an_index(bodies: Out<f32>, push: In<f32>, which: In<u8>, n: usize) {
        for i in 0..n { for k in 0..4 { bodies[4 * which[i] as usize + k] += push[4 * i + k]; } }
    }

    // vector: WIDEN load pack, WIDEN store pack; a[6n+1]
    fn neighbours_in_place(a: Out<i32>, n: usize) {
        for i in 0..n { for k in 0..6 { a[6 * i + k] -= a[6 * i + k + 1]; } }
    }

    // vector: WIDEN mul pack; out[4n]; a[4n]
    fn some_fields_do_without(out: Out<u32>, a: In<u32>, n: usize) {
        for i in 0..n {
            out[4 * i] = a[4 * i] * 3 + 1;
            out[4 * i + 1] = 7 + (a[4 * i + 1] << 2);
            out[4 * i + 2] = a[4 * i + 2] + 5;
            out[4 * i + 3] = a[4 * i + 3] * 11;
        }
    }

    // forced: store; a[4n+4]
    fn each_field_from_the_one_before(a: Out<i32>, n: usize) {
        for i in 0..n { for k in 0..4 { a[4 * i + k + 1] = a[4 * i + k + 1] * 3 + a[4 * i + k]; } }
    }

    // forced: store; out[2n+2]; a[4n]
    fn records_that_overlap(out: Out<i32>, a: In<i32>, n: usize) {
        for i in 0..n { for k in 0..4 { out[2 * i + k] += a[4 * i + k]; } }
    }
}
