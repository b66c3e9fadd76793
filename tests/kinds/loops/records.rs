//! Records whose fields all get the same treatment, and those where that only seems so.

include!("prelude.rs");

loops! {
    // vector: store pack; a[5n]; b[5n]
    fn unrolled_by_hand(a: Out<f32>, b: In<f32>, n: usize) {
        for i in 0..n { for j in 0..5 { a[5 * i + j] += 2.0 * b[5 * i + j]; } }
    }

    // vector: store pack; out[3n]; a[3n]; gain[3]
    fn gain_for_each_channel(out: Out<f32>, a: In<f32>, gain: In<f32>, n: usize) {
        for i in 0..n { for channel in 0..3 { out[3 * i + channel] = a[3 * i + channel] * gain[channel]; } }
    }

    // vector: store pack; samples[2n]
    fn volume_for_each_frame(samples: Out<i16>, volume: In<i16>, n: usize) {
        for i in 0..n {
            let scaled = |sample: i16| (sample as i32 * volume[i] as i32 >> 16) as i16;
            (samples[2 * i], samples[2 * i + 1]) = (scaled(samples[2 * i]), scaled(samples[2 * i + 1]));
        }
    }

    // vector: store pack; out[2n]; a[2n]
    fn limit_for_each_field(out: Out<u8>, a: In<u8>, n: usize) {
        for i in 0..n {
            out[2 * i] = if a[2 * i] > 90 { a[2 * i] / 3 } else { 7 };
            out[2 * i + 1] = if a[2 * i + 1] > 200 { a[2 * i + 1] / 3 } else { 9 };
        }
    }

    // vector: store pack; out[2n]; a[2n]
    fn fields_that_change_places(out: Out<i32>, a: In<i32>, n: usize) {
        for i in 0..n { (out[2 * i], out[2 * i + 1]) = (a[2 * i + 1] + 1, a[2 * i] + 1); }
    }

    // vector: store pack; out[2n]; a[2n]
    fn field_that_is_summed_too(out: Out<i32>, a: In<i32>, n: usize) -> i32 {
        let mut sum = 0;
        for i in 0..n { (out[2 * i], out[2 * i + 1]) = (a[2 * i] * 3, a[2 * i + 1] * 5); sum += a[2 * i]; }
        sum
    }

    // vector: store pack; a[2n]
    fn field_that_scales_both(a: Out<f64>, n: usize) {
        for i in 0..n { (a[2 * i], a[2 * i + 1]) = (a[2 * i] * a[2 * i + 1], a[2 * i + 1] * a[2 * i + 1]); }
    }

    // vector: store fields; out[2n]; a[2n]
    fn other_divisors(out: Out<u16>, a: In<u16>, n: usize) {
        for i in 0..n { (out[2 * i], out[2 * i + 1]) = (a[2 * i] / 7, a[2 * i + 1] / 9); }
    }

    // vector: store pack; out[2n]; a[2n]
    fn one_field_negated(out: Out<f32>, a: In<f32>, n: usize) {
        for i in 0..n { (out[2 * i], out[2 * i + 1]) = (a[2 * i], -a[2 * i + 1]); }
    }

    // vector: store pack; out[4n]; a[4n]
    fn scaled_by_a_field_that_is_kept(out: Out<u8>, a: In<u8>, n: usize) {
        for i in 0..n {
            let alpha = a[4 * i + 3];
            for channel in 0..3 { out[4 * i + channel] = (a[4 * i + channel] as u32 * alpha as u32 >> 8) as u8; }
            out[4 * i + 3] = alpha;
        }
    }

    // vector: store pack; out[4n]; a[3n]
    fn with_a_fixed_field_added(out: Out<u16>, a: In<u16>, n: usize) {
        for i in 0..n {
            for channel in 0..3 { out[4 * i + channel] = a[3 * i + channel] / 5; }
            out[4 * i + 3] = 255;
        }
    }

    // vector: store pack; out[3n]; a[4n]
    fn with_a_field_dropped(out: Out<i32>, a: In<i32>, n: usize) {
        for i in 0..n { for channel in 0..3 { out[3 * i + channel] = a[4 * i + channel] ^ 9; } }
    }

    // vector: load fields; a[2n]
    fn mean_of_signed_fields(out: Out<i16>, a: In<i16>, n: usize) {
        for i in 0..n { out[i] = ((a[2 * i] as i32 + a[2 * i + 1] as i32) >> 1) as i16; }
    }

    // vector: load fields; a[2n]
    fn rounded_mean_of_wide_fields(out: Out<u32>, a: In<u32>, n: usize) {
        for i in 0..n { out[i] = ((a[2 * i] as u64 + a[2 * i + 1] as u64 + 1) >> 1) as u32; }
    }

    // vector: store pack; out[2n]; a[2n]; b[2n]
    fn complex_product(out: Out<f64>, a: In<f64>, b: In<f64>, n: usize) {
        for i in 0..n {
            let p = a[2 * i];
            let q = a[2 * i + 1];
            let r = b[2 * i];
            let s = b[2 * i + 1];
            out[2 * i] = p * r - q * s;
            out[2 * i + 1] = p * s + q * r;
        }
    }

    // vector: store fields; a[2n]
    fn butterfly(a: Out<f32>, n: usize) {
        for i in 0..n { (a[2 * i], a[2 * i + 1]) = (a[2 * i] + a[2 * i + 1], a[2 * i] - a[2 * i + 1]); }
    }
}
