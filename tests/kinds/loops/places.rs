//! Fixed places that a loop reads or writes under a condition or in turn.

include!("prelude.rs");

loops! {
    // vector: REDUCE add; total[1]; a=-9..1
    fn conditional_sum(total: Out<i32>, a: In<i32>, n: usize) {
        for i in 0..n { if a[i] > 0 { total[0] += a[i] * 3; } }
    }

    // vector: REDUCE add; total[0]; a=-9..0
    fn sum_that_is_never_touched(total: Out<i64>, a: In<i64>, n: usize) {
        for i in 0..n { if a[i] > 0 { total[0] -= a[i]; } }
    }

    // vector: REDUCE or; failed[1]; b=0..60
    fn error_flag(out: Out<u32>, failed: Out<u8>, a: In<u32>, b: In<u32>, n: usize) {
        for i in 0..n { if b[i] == 0 { failed[0_usize] = 1; } else { out[i] = a[i] / b[i]; } }
    }

    // vector: WIDEN-PHI stamp; found[1]; a=0..60
    fn last_position(found: Out<u32>, a: In<u16>, n: u32) {
        for i in 0..n { if a[i] == 0 { found[0] = i; } }
    }

    // vector: stamp of first; high[1]
    fn maximum(high: Out<f32>, a: In<f32>, n: usize) {
        for i in 0..n { if a[i] > high[0] { high[0] = a[i]; } }
    }

    // vector: CLONE load; fields[3]
    fn field_between_two(out: Out<i32>, fields: In<i32>, a: In<i32>, n: usize) {
        for i in 0..n { if a[i] > fields[0] { out[i] = fields[1] * a[i]; } else { out[i] -= fields[2]; } }
    }

    // vector: CLONE load; fields[1]; fields=5..9; a=0..5
    fn field_beyond_the_end(out: Out<i32>, fields: In<i32>, a: In<i32>, n: usize) {
        for i in 0..n { if a[i] > fields[0] { out[i] = fields[1] * a[i]; } }
    }

    // vector: CLONE load; fields[3]
    fn one_of_two_fields(out: Out<i32>, fields: In<i32>, a: In<i32>, n: usize) {
        for i in 0..n { out[i] = fields[if a[i] > fields[0] { 1_usize } else { 2 }]; }
    }

    // vector: CLONE load; key[4]; first=2
    fn key_that_repeats(out: Out<u8>, a: In<u8>, key: In<u8>, first: usize, n: usize) {
        for i in 0..n { out[i] = a[i] ^ key[(first + i) & 3]; }
    }

    // vector: CLONE load
    fn pattern_longer_than_the_loop(out: Out<f32>, gain: In<f32>, n: u32) {
        for i in 0..n { out[i] *= gain[i % 8]; }
    }

    // vector: WIDEN lookup
    fn hexadecimal_digits(out: Out<u8>, a: In<u8>, n: usize) {
        for i in 0..n { out[i] = b"0123456789abcdef"[(a[i] >> 4) as usize]; }
    }

    // vector: WIDEN lookup; month=0..7
    fn match_of_constants(out: Out<i32>, month: In<u8>, n: usize) {
        for i in 0..n { out[i] = match month[i] { 0 => 31, 1 => 28, 2 => 7, 3 => 30, 4 => -5, _ => 0 }; }
    }

    // vector: load uniform; a[n+1]; end=n/2
    fn next_with_a_wrap(out: Out<f32>, a: In<f32>, end: usize, n: usize) {
        for i in 0..n { out[i] = a[if i == end { 0 } else { i + 1 }] - a[i.saturating_sub(3)]; }
    }

    // vector: load at +6
    fn clamped_at_both_edges(out: Out<i16>, a: In<i16>, n: i64) {
        for i in 0..n { out[i] = a[(i - 1).max(0)] + a[i] + a[(i + 2).min(n - 1)]; }
    }

    // forced: REPLICATE store; product[1]
    fn conditional_mixing(product: Out<u32>, a: In<u32>, n: usize) {
        for i in 0..n { if a[i] > 9 { product[0] = product[0] >> 1 ^ a[i]; } }
    }
}
