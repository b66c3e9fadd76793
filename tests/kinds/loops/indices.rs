//! Indices that are regular without being affine: quotients, remainders, rings and edges.

include!("prelude.rs");

loops! {
    // vector: load shared by 2; a[n/2]
    fn halves(out: Out<i32>, a: In<i32>, n: usize) {
        for i in 0..n { out[i] = a[i / 2]; }
    }

    // vector: shared by 2 staggered; a[n]
    fn halves_rounded_up(out: Out<u16>, a: In<u16>, n: u32) {
        for i in 0..n { out[i] = a[i >> 1] ^ a[(i + 1) >> 1]; }
    }

    // vector: load shared by 32; scale[n/32]
    fn scale_for_each_block(out: Out<f32>, a: In<i8>, scale: In<f32>, n: i32) {
        for i in 0..n { out[i] = f32::from(a[i]) * scale[i / 32]; }
    }

    // vector: load shared by 4; first=8
    fn quarters_from_a_multiple(out: Out<u8>, a: In<u8>, first: usize, n: usize) {
        for i in first..n { out[i] = a[i >> 2]; }
    }

    // vector: load shared by 4; first=5
    fn quarters_out_of_step(out: Out<u64>, a: In<u64>, first: usize, n: usize) {
        for i in first..n { out[i] = a[i >> 2] + 1; }
    }

    // vector: load shared by 2
    fn halves_of_what_is_written(out: Out<i32>, a: In<i32>, n: usize) {
        for i in 0..n { out[i] += a[i / 2] * a[i]; }
    }

    // forced: REPLICATE load
    fn parents_in_a_heap(heap: Out<i32>, n: usize) {
        for i in 0..n { heap[i] += heap[i / 2]; }
    }

    // vector: load at +4
    fn next_around(out: Out<f32>, a: In<f32>, n: usize) {
        for i in 0..n { out[i] = a[(i + 1) % n] - a[i]; }
    }

    // vector: WIDEN load
    fn both_neighbours_around(out: Out<i16>, a: In<i16>, n: i32) {
        for i in 0..n { out[i] = a[if i == 0 { n - 1 } else { i - 1 }] + a[if i == n - 1 { 0 } else { i + 1 }]; }
    }

    // vector: WIDEN load
    fn zero_beyond_the_edges(out: Out<u8>, a: In<u8>, n: usize) {
        for i in 0..n { out[i] = (if i >= 2 { a[i - 2] } else { 0 }) ^ if i + 3 < n { a[i + 3] } else { 7 }; }
    }

    // vector: REDUCE add
    fn first_few_count_less(a: In<u32>, n: u32) -> u32 {
        let mut sum = 0;
        for i in 0..n { sum += a[i] >> u32::from(i < 3); }
        sum
    }

    // vector: WIDEN load; by=40
    fn rotated(out: Out<i64>, a: In<i64>, by: usize, n: usize) {
        for i in 0..n { out[i] = a[(i + by) % n]; }
    }

    // vector: WIDEN load; key[100]
    fn constant_period(out: Out<u8>, a: In<u8>, key: In<u8>, n: i32) {
        for i in 0..n { out[i] = a[i] ^ key[i % 100]; }
    }

    // vector: WIDEN load; ring[70]; size=70; at=66
    fn counter_that_starts_over(out: Out<f32>, ring: In<f32>, size: u32, at: u32, n: usize) -> u32 {
        let mut at = at;
        for i in 0..n { out[i] = ring[at]; at += 1; if at == size { at = 0; } }
        at
    }

    // vector: WIDEN store; ring[5]; size=5; at=2
    fn ring_that_is_too_small(ring: Out<i32>, a: In<i32>, size: i32, at: i32, n: usize) -> i32 {
        let mut at = at;
        for i in 0..n { ring[at] = a[i]; at = if at + 1 >= size { 0 } else { at + 1 }; }
        at
    }

    // vector: WIDEN load; ring[91]; size=40; at=90
    fn start_outside_the_ring(out: Out<i32>, ring: In<i32>, size: i64, at: i64, n: usize) -> i64 {
        let mut at = at;
        for i in 0..n { out[i] = ring[at]; at += 1; if at >= size { at = 0; } }
        at
    }

    // vector: WIDEN store; line[256]
    fn long_delay(out: Out<i32>, line: Out<i32>, a: In<i32>, n: usize) {
        for i in 0..n { out[i] = line[(i + 156) & 255]; line[i & 255] = a[i]; }
    }

    // forced: WIDEN store; line[64]
    fn short_delay(out: Out<i32>, line: Out<i32>, a: In<i32>, n: usize) {
        for i in 0..n { out[i] = line[(i + 55) & 63]; line[i & 63] = a[i]; }
    }
}
