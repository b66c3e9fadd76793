//! Outer loops that go in lanes.

include!("prelude.rs");

loops! {
    // vector: WIDEN-PHI nested; a[n+9]; weight[9]; taps=9
    fn filter_in_order(out: Out<f32>, a: In<f32>, weight: In<f32>, taps: usize, n: usize) {
        for i in 0..n {
            let mut sum = 0.0;
            for t in 0..taps { sum += a[i + t] * weight[t]; }
            out[i] = sum;
        }
    }

    // vector: WIDEN-PHI nested; matrix[5n]; rows=5
    fn column_sums(out: Out<f64>, matrix: In<f64>, rows: usize, n: usize) {
        for column in 0..n {
            let mut sum = 0.0;
            for row in 0..rows { sum += matrix[row * n + column]; }
            out[column] = sum;
        }
    }

    // vector: WIDEN-PHI nested; coefficient[6]; count=6
    fn horner_from_the_top(out: Out<f32>, x: In<f32>, coefficient: In<f32>, count: i32, n: i32) {
        for i in 0..n {
            let mut y = 0.0;
            for k in (0..count).rev() { y = y * x[i] + coefficient[k]; }
            out[i] = y;
        }
    }

    // vector: WIDEN-PHI running; a=1..40
    fn collatz_steps(out: Out<u32>, a: In<u32>, n: usize) {
        for i in 0..n {
            let mut x = a[i];
            let mut steps = 0;
            while x != 1 { x = if x % 2 == 0 { x / 2 } else { 3 * x + 1 }; steps += 1; }
            out[i] = steps;
        }
    }

    // vector: WIDEN-PHI running, REDUCE add; exponent=0..200
    fn sum_of_powers(base: In<u32>, exponent: In<u32>, n: usize) -> u32 {
        let mut sum = 0;
        for i in 0..n {
            let mut square = base[i];
            let mut left = exponent[i];
            let mut power = 1;
            while left != 0 {
                if left & 1 != 0 { power *= square; }
                square = square * square;
                left = left >> 1;
            }
            sum += power;
        }
        sum
    }

    // vector: INTERLEAVE-GROUP load; a[8n]; centre[8]
    fn distances_in_eight_dimensions(out: Out<f32>, a: In<f32>, centre: In<f32>, n: usize) {
        for i in 0..n {
            let mut sum = 0.0;
            for j in 0..8 { sum += (a[8 * i + j] - centre[j]).abs(); }
            out[i] = sum;
        }
    }

    // vector: WIDEN fadd; a[3n+6]; weight[9]
    fn three_by_three(out: Out<f32>, a: In<f32>, weight: In<f32>, n: usize) {
        for i in 0..n {
            let mut sum = 0.0;
            for y in 0..3 { for x in 0..3 { sum += a[y * (n + 2) + i + x] * weight[3 * y + x]; } }
            out[i] = sum;
        }
    }

    // vector: PARTIAL-REDUCE; a[16n]; b[16n]
    fn sum_through_both_loops(a: In<u8>, b: In<u8>, n: usize) -> u32 {
        let mut sum = 3;
        for row in 0..n { for x in 0..16 { sum += a[16 * row + x].abs_diff(b[16 * row + x]) as u32; } }
        sum
    }

    // forced: WIDEN-PHI serial; rounds=3
    fn state_through_both_loops(out: Out<u32>, rounds: u32, n: usize) {
        let mut state = 77;
        for i in 0..n {
            for round in 0..rounds { state = (state >> 3 ^ state) * 5 + round; }
            out[i] = state;
        }
    }
}
