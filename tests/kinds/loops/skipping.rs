//! Work that is skipped where no lane needs it, and searches that may end at once.

include!("prelude.rs");

loops! {
    // vector: if-any; level=0..40
    fn rare_update(x: Out<i32>, y: Out<i32>, level: In<i32>, step: In<i32>, n: usize) {
        for i in 0..n { if level[i] == 0 { x[i] += step[i]; y[i] -= step[i] * 3; } }
    }

    // vector: if-any; level=0..90
    fn nearly_always_update(x: Out<u8>, y: Out<u8>, level: In<u8>, step: In<u8>, n: usize) {
        for i in 0..n { if level[i] != 0 { x[i] += step[i]; y[i] ^= step[i]; } }
    }

    // vector: WIDEN load; a[0]; c=0..0
    fn load_that_is_never_made(c: In<i16>, a: In<i16>, n: usize) -> i16 {
        let mut sum = 0;
        for i in 0..n { if c[i] != 0 { sum += a[i]; } }
        sum
    }

    // vector: WIDEN load; a[n/2]; c=0..1
    fn load_that_stops_halfway(c: In<u8>, a: In<u8>, n: usize) -> u8 {
        let mut sum = 0;
        for i in 0..n { if c[i] != 0 && 2 * i < n { sum ^= a[i]; } }
        sum
    }

    // vector: udiv; b=0..1
    fn rare_division(out: Out<u32>, a: In<u32>, b: In<u32>, n: usize) {
        for i in 0..n { out[i] = if b[i] > 0 && a[i] % 16 == 0 { a[i] / b[i] } else { 1 }; }
    }

    // vector: REDUCE add; a=-3..9
    fn sum_by_a_filtering_iterator(a: In<i32>, n: usize) -> i64 {
        let mut sum = 0;
        let mut i = 0;
        loop {
            while i != n && a[i] <= 0 { i += 1; }
            if i == n { return sum; }
            sum += i64::from(a[i]);
            i += 1;
        }
    }

    // vector: exit-if; a=0..9
    fn lengths_of_runs(out: Out<u32>, a: In<u8>, n: usize) -> usize {
        let mut runs = 0;
        let mut i = 0;
        while i < n {
            let start = i;
            while i < n && a[i] != 0 { i += 1; }
            out[runs] = (i - start) as u32;
            runs += 1;
            i += 1;
        }
        runs
    }

    // vector: exit-if; a=0..30
    fn sums_of_runs(out: Out<u32>, a: In<u32>, n: usize) {
        for row in 0..n {
            let mut sum = 0;
            let mut i = row;
            while i < n && a[i] != 0 { sum += a[i]; i += 1; }
            out[row] = sum;
        }
    }
}
