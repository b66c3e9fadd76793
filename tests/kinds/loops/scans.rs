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
        let (mut low, mut high) = (1, 0);
        for i in 0..n { low += text[i] as u32; high += low; }
        high << 16 ^ low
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
