//! Values kept from the iteration with the best key, or from the last that met a condition.

include!("prelude.rs");

loops! {
    // vector: stamp of first
    fn first_minimum(a: In<f32>, n: usize) -> usize {
        let mut at = usize::MAX;
        let mut low = f32::INFINITY;
        for i in 0..n { if a[i] < low { (at, low) = (i, a[i]); } }
        at
    }

    // vector: stamp of last; a=0..40
    fn last_maximum(a: In<u8>, n: i32) -> i32 {
        let mut at = -1;
        let mut high = 0;
        for i in 0..n { if high <= a[i] { (at, high) = (i, a[i]); } }
        at
    }

    // vector: stamp of first; a=-9..9
    fn minimum_from_the_end(a: In<i16>, n: usize) -> usize {
        let mut at = n;
        let mut low = i16::MAX;
        for i in (0..n).rev() { if a[i] < low { (at, low) = (i, a[i]); } }
        at
    }

    // vector: stamp of first; a=0..30
    fn maximum_by_its_index(a: In<i32>, n: usize) -> usize {
        let mut best = 0;
        for i in 1..n { if a[i] > a[best] { best = i; } }
        best
    }

    // vector: stamp of first; valid=0..1
    fn cheapest_valid_item(price: In<f64>, item: In<i64>, valid: In<u8>, n: usize) -> i64 {
        let mut found = -1;
        let mut low = 3.0;
        for i in 0..n { if valid[i] != 0 && price[i] < low { (found, low) = (item[i], price[i]); } }
        found
    }

    // vector: stamp of first
    fn strict_maximum(a: In<f64>, n: usize) -> f64 {
        let mut high = -0.0;
        for i in 0..n { if a[i] > high { high = a[i]; } }
        high
    }

    // vector: WIDEN-PHI stamp; key=0..20
    fn last_match(key: In<u16>, value: In<f32>, n: usize) -> f32 {
        let mut found = -1.0;
        for i in 0..n { if key[i] == 7 { found = value[i]; } }
        found
    }

    // vector: stamp of last, exit-if
    fn maximum_that_takes_nan(a: In<f32>, n: usize) -> f32 {
        let mut high = -1.0;
        for i in 0..n { high = if high > a[i] { high } else { a[i] }; }
        high
    }

    // vector: SCAN strict, stamp of first
    fn largest_drawdown(a: In<f32>, n: usize) -> f32 {
        let mut peak = 0.0;
        let mut worst = 0.0;
        for i in 0..n {
            if a[i] > peak { peak = a[i]; }
            if peak - a[i] > worst { worst = peak - a[i]; }
        }
        worst
    }

    // vector: stamp of first
    fn largest_magnitude_by_its_index(a: In<f32>, n: usize) -> usize {
        let mut best = 0_usize;
        for i in 1..n { if a[i].abs() > a[best].abs() { best = i; } }
        best
    }

    // forced: WIDEN-PHI serial; a=0..99
    fn better_by_a_margin(a: In<i32>, n: usize) -> usize {
        let mut at = 0;
        let mut high = 0;
        for i in 0..n { if a[i] > high + 5 { (at, high) = (i, a[i]); } }
        at
    }

    // forced: WIDEN-PHI serial
    fn key_that_is_not_what_is_compared(a: In<i32>, b: In<i32>, n: usize) -> i32 {
        let mut low = 0;
        for i in 0..n { let other = b[i]; if a[i] < low { low = other; } }
        low
    }
}
