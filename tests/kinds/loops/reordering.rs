//! Statements that must change places, and loops with a serial part.

include!("prelude.rs");

loops! {
    // vector: WIDEN store; a[n+1]
    fn load_before_it_is_overwritten(a: Out<f32>, b: Out<f32>, c: In<f32>, n: usize) {
        for i in 0..n { a[i] = c[i] * 2.0; b[i] = a[i + 1] + c[i]; }
    }

    // vector: previous; b[n+1]
    fn use_before_the_store(a: Out<i32>, b: Out<i32>, c: In<i32>, n: usize) {
        for i in 0..n { a[i] = b[i] + c[i]; b[i + 1] = c[i] * 3; }
    }

    // vector: WIDEN store; b[n+2]
    fn store_two_ahead(a: Out<u16>, b: Out<u16>, c: In<u16>, n: usize) {
        for i in 0..n { a[i] += b[i]; b[i + 2] = c[i] >> 1; }
    }

    // vector: store reversed; a[n+1]
    fn descending(a: Out<i64>, b: Out<i64>, c: In<i64>, n: usize) {
        for i in (0..n).rev() { a[i + 1] = c[i] + 1; b[i] = a[i] ^ c[i]; }
    }

    // vector: WIDEN store; a[n+1]
    fn later_store_wins(a: Out<u8>, b: In<u8>, n: usize) {
        for i in 0..n { a[i] = b[i] + 1; a[i + 1] = b[i] >> 1; }
    }

    // vector: WIDEN-PHI serial, REPLICATE lshr, WIDEN fdiv
    fn serial_beside_parallel(state: Out<u32>, out: Out<f64>, a: In<f64>, n: u32) {
        let mut s = 1;
        for i in 0..n { s = s >> 1 ^ i; state[i] = s; out[i] = a[i].abs().sqrt() / (a[i] * a[i] + 1.0); }
    }

    // forced: WIDEN-PHI serial; b[n+1]
    fn cycle_through_two_arrays(a: Out<i32>, b: Out<i32>, c: In<i32>, n: usize) {
        for i in 0..n { a[i] = b[i] >> 1 ^ c[i]; b[i + 1] = a[i] * 3; }
    }
}
