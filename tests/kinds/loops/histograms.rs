//! Updates that may collide go lane by lane, with vector work around them.

include!("prelude.rs");

loops! {
    // vector: WIDEN sqrt, REPLICATE store; bins[64]; a=0..1
    fn roots(bins: Out<u32>, a: In<f32>, n: usize) {
        for i in 0..n { bins[(a[i].sqrt() * 63.0) as u8] += 1; }
    }

    // vector: WIDEN fdiv, REPLICATE fadd; sums[8]; group=0..7; b=1..9
    fn grouped_float_sums(sums: Out<f64>, group: In<i32>, a: In<f64>, b: In<f64>, n: i32) {
        for i in 0..n { sums[group[i]] += a[i].abs().sqrt() / b[i]; }
    }

    // vector: WIDEN mul, REPLICATE store; counts[32]
    fn hashed_from_the_end(counts: Out<u16>, key: In<u32>, n: usize) {
        for i in (0..n).rev() {
            let hash = (key[i] ^ key[i] >> 15) * 0x2c1b_3c6d;
            let hash = (hash ^ hash >> 12) * 0x297a_2d39;
            counts[(hash ^ hash >> 15) * 0x85eb_ca6b >> 27] -= 1;
        }
    }

    // forced: WIDEN mul, REPLICATE smax; highs[4]; group=0..3
    fn grouped_maximum(highs: Out<i32>, group: In<u8>, a: In<i32>, n: usize) {
        for i in 0..n { highs[group[i]] = highs[group[i]].max(a[i] * 7); }
    }

    // forced: BRANCH-ON-MASK, REPLICATE store, REDUCE; bins[10]; a=-5..99
    fn guarded_with_a_count(bins: Out<u64>, a: In<i32>, n: usize) -> u32 {
        let mut outside = 0;
        for i in 0..n { if a[i] >= 0 { bins[a[i] as u32 / 10] += 1; } else { outside += 1; } }
        outside
    }

    // forced: REPLICATE load, REPLICATE store; next[4]; group=0..3
    fn ranks_within_groups(rank: Out<u32>, next: Out<u32>, group: In<u16>, n: usize) {
        for i in 0..n { rank[i] = next[group[i]]; next[group[i]] += 1; }
    }

    // forced: REPLICATE load, REPLICATE store; bins[8]; a=0..7
    fn bin_that_depends_on_a_bin(bins: Out<u8>, a: In<u8>, n: usize) {
        for i in 0..n { let bin = bins[a[i]] & 7; bins[bin] += 1; }
    }
}
