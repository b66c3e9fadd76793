//! Math functions, inline in vectors.

include!("prelude.rs");

loops! {
    // vector: WIDEN exp; approximate
    fn sigmoid(out: Out<f32>, a: In<f32>, n: usize) {
        for i in 0..n { out[i] = 1.0 / (1.0 + (-a[i]).exp()); }
    }

    // vector: WIDEN log; approximate
    fn guarded_logarithm(a: Out<f64>, n: i32) {
        for i in 0..n { if a[i] > 0.0 { a[i] = a[i].ln(); } }
    }

    // vector: WIDEN sin, WIDEN cos; approximate
    fn polar_from_the_end(x: Out<f32>, y: Out<f32>, angle: In<f32>, n: usize) {
        for i in (0..n).rev() { x[i] = 2.0 * angle[i].cos(); y[i] = 2.0 * angle[i].sin(); }
    }

    // vector: WIDEN exp2; approximate
    fn octaves_by_pointer(a: Out<f64>, n: usize) {
        let mut at = Walker::at(a, 0);
        while at < Walker::at(a, n) { at.set(at.get().exp2()); at.step(1); }
    }

    // vector: WIDEN pow; approximate
    fn gamma_of_bytes(out: Out<f32>, pixel: In<u8>, n: u32) {
        for i in 0..n { out[i] = (pixel[i] as f32 / 255.0).powf(2.2); }
    }

    // forced: REPLICATE frem
    fn remainder(out: Out<f64>, a: In<f64>, b: In<f64>, n: usize) {
        for i in 0..n { out[i] = a[i] % b[i]; }
    }
}
