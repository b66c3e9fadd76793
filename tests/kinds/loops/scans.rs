//! Running totals, and integer linear recurrences.

include!("prelude.rs");

loops! {
    // vector: SCAN add
    fn inclusive_sum(out: Out<u32>, a: In<u32>, n: usize) {
        let mut sum = 5;
        for i in 0..n { sum += a[i]; out[i] = sum; }
    }

    // vector: SCAN add
    fn exclusive_sum_in_place(a: Out<i16>, n: i32) -> i16 {
        let mut sum = 0;
        for i in 0..n { (a[i], sum) = (sum, a[i] + sum); }
        sum
    }

    // vector: SCAN xor
    fn xor_through_memory(a: Out<u8>, n: usize) {
        for i in 1..n { a[i] ^= a[i - 1]; }
    }

    // vector: SCAN smin, store reversed
    fn suffix_minimum(out: Out<i32>, a: In<i32>, n: usize) {
        let mut low = i32::MAX;
        for i in (0..n).rev() { low = low.min(a[i]); out[i] = low; }
    }

    // vector: SCAN last; a=0..2
    fn forward_fill(out: Out<i32>, a: In<i32>, n: usize) {
        let mut last = -1;
        for i in 0..n { if a[i] != 0 { last = a[i]; } out[i] = last; }
    }

    // vector: WIDEN-PHI polynomial
    fn hash_by_shifts(text: In<u8>, n: usize) -> u32 {
        let mut hash = 5381;
        for i in 0..n { hash = (hash << 5) + hash + text[i] as u32; }
        hash
    }

    // vector: SCAN add, REDUCE add
    fn sum_of_sums(text: In<u8>, n: usize) -> u32 {
        let mut low = 1;
        let mut high = 0;
        for i in 0..n { low += text[i] as u32; high += low; }
        high << 16 ^ low
    }

    // vector: WIDEN-PHI polynomial; factor=131
    fn hash_with_any_factor(a: In<u16>, factor: u32, n: usize) -> u32 {
        let mut hash = 7;
        for i in 0..n { hash = (hash + a[i] as u32) * factor; }
        hash
    }

    // vector: SCAN linear
    fn hash_of_each_prefix(out: Out<u16>, text: In<u8>, n: usize) {
        let mut hash = 0;
        for i in 0..n { hash = 31 * hash + text[i] as u16; out[i] = hash; }
    }

    // vector: SCAN linear; state=99
    fn random_numbers(out: Out<u32>, mut state: u32, n: usize) -> u32 {
        for i in 0..n { state = state * 1664525 + 1013904223; out[i] = state >> 8; }
        state
    }

    // vector: SCAN linear; flag=0..5
    fn sum_that_starts_over(out: Out<i16>, a: In<i16>, flag: In<u8>, n: usize) {
        let mut sum = 9;
        for i in 0..n { if flag[i] == 0 { sum = 0; } sum += a[i]; out[i] = sum; }
    }

    // vector: SCAN strict
    fn running_float_maximum(out: Out<f32>, a: In<f32>, n: usize) {
        let mut high = -0.0;
        for i in 0..n { if a[i] > high { high = a[i]; } out[i] = high; }
    }

    // vector: SCAN strict; valid=0..1
    fn running_minimum_of_valid(out: Out<f32>, a: In<f32>, valid: In<u8>, n: usize) {
        let mut low = 0.0;
        for i in 0..n { out[i] = low; let x = a[i].abs() * a[i]; if (valid[i] != 0) & (low >= x) { low = x; } }
    }

    // vector: SCAN strict, exit-if
    fn running_maximum_that_takes_nan(out: Out<f32>, a: In<f32>, n: usize) {
        let mut high = -9.0;
        for i in 0..n { high = if high > a[i] { high } else { a[i] }; out[i] = high; }
    }

    // forced: REPLICATE fadd
    fn floats_keep_their_order(out: Out<f32>, a: In<f32>, n: usize) {
        let mut sum = 0.0;
        for i in 0..n { sum += a[i]; out[i] = sum; }
    }

    // forced: REPLICATE mul
    fn hash_that_is_not_linear(text: In<u8>, n: usize) -> u32 {
        let mut hash = 0x811c_9dc5_u32;
        for i in 0..n { hash = (hash ^ text[i] as u32) * 0x0100_0193; }
        hash
    }
}
