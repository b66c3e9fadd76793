//! A counter or a pointer that advances under a condition.

include!("prelude.rs");

loops! {
    // vector: store packed, REDUCE count
    fn filter(out: Out<f32>, a: In<f32>, n: usize) -> usize {
        let mut kept = 0;
        for i in 0..n { if a[i] > 0.0 { out[kept] = a[i]; kept += 1; } }
        kept
    }

    // vector: store packed; rows[n+1]
    fn selection_without_branches(rows: Out<u32>, a: In<i64>, b: In<i64>, n: u32) -> u32 {
        let mut kept = 0_u32;
        for i in 0..n { rows[kept] = i; kept += (b[i] >= a[i]) as u32; }
        kept
    }

    // vector: store packed
    fn filter_by_pointers(out: Out<u64>, a: In<u64>, n: usize) -> usize {
        let mut to = Walker::at(out, 0);
        let mut from = Walker::at(a, 0);
        while from != Walker::at(a, n) {
            let x = from.step(1).get();
            if x & 3 != 0 { to.step(1).set(x >> 2); }
        }
        to.index_in(out)
    }

    // vector: store packed; a=0..3
    fn compact_in_place(a: Out<i32>, n: usize) -> usize {
        let mut kept = 0;
        for i in 0..n { if a[i] != 0 { a[kept] = a[i]; kept += 1; } }
        kept
    }

    // vector: store packed, load reversed
    fn filter_from_the_end(keys: Out<i32>, rows: Out<i64>, a: In<i32>, n: usize) -> usize {
        let mut kept = 0;
        for i in (0..n).rev() { if a[i] < 0 { keys[kept] = a[i]; rows[kept] = i as i64; kept += 1; } }
        kept
    }

    // vector: store packed
    fn partition(low: Out<i32>, high: Out<i32>, a: In<i32>, n: usize) -> usize {
        let mut lows = 0;
        let mut highs = 0_usize;
        for i in 0..n {
            if a[i] < 5 { low[lows] = a[i]; lows += 1; } else { high[highs] = a[i] + 1; highs += 1; }
        }
        lows
    }

    // vector: load packed, REDUCE add; present=0..1
    fn expand_and_sum(out: Out<i32>, present: In<u8>, dense: In<i32>, n: usize) -> i32 {
        let mut next = 0_usize;
        let mut sum = 0;
        for i in 0..n {
            out[i] = if present[i] == 0 { -1 } else { next += 1; dense[next - 1] };
            sum += out[i];
        }
        sum
    }

    // vector: store packed; out[n+1]
    fn count_by_the_sign_bit(out: Out<i32>, a: In<i32>, n: usize) -> usize {
        let mut kept = 0;
        for i in 0..n { out[kept] = a[i]; kept += (a[i] < 0) as usize; }
        kept
    }

    // vector: store packed, load bit; rows[n+1]; valid[n/8]
    fn count_by_a_bit(rows: Out<u32>, valid: In<u8>, n: usize) -> usize {
        let mut kept = 0;
        for i in 0..n { rows[kept] = i as u32; kept += (valid[i >> 3] >> (i & 7) & 1) as usize; }
        kept
    }

    // vector: store packed downwards
    fn filter_downwards(out: Out<i32>, a: In<i32>, n: usize) -> usize {
        let mut at = n;
        for i in (0..n).rev() { if a[i] > 7 { at -= 1; out[at] = a[i]; } }
        at
    }

    // vector: store packed downwards; out[n+1]
    fn downwards_without_branches(out: Out<u64>, a: In<u64>, n: usize) -> usize {
        let mut at = n;
        for i in 0..n { out[at] = a[i]; at -= (a[i] & 1) as usize; }
        at
    }

    // vector: load packed downwards; present=0..1
    fn expand_downwards(out: Out<f32>, present: In<u8>, dense: In<f32>, n: usize) {
        let mut at = n;
        for i in 0..n { out[i] = if present[i] != 0 { at -= 1; dense[at] } else { 0.0 }; }
    }

    // vector: store packed downwards; end=n
    fn partition_from_both_ends(out: Out<i32>, a: In<i32>, end: usize, n: usize) -> usize {
        let mut low = 0;
        let mut high = end;
        for i in 0..n { if a[i] < 0 { out[low] = a[i]; low += 1; } else { high -= 1; out[high] = a[i]; } }
        low
    }

    // vector: store packed downwards; out[2n]; a=-1..0; end=n+-1
    fn ends_that_cross(out: Out<i32>, a: In<i32>, end: usize, n: usize) {
        let mut low = 1_usize;
        let mut high = end + 1;
        for i in 0..n { if a[i] < 0 { out[low] = i as i32; low += 1; } else { high -= 1; out[high] = i as i32; } }
    }

    // vector: store packed
    fn others_by_difference(yes: Out<u32>, no: Out<u32>, a: In<f32>, n: usize) -> usize {
        let mut kept = 0;
        for i in 0..n { if a[i] > 0.0 { yes[kept] = i as u32; kept += 1; } else { no[i - kept] = i as u32; } }
        kept
    }

    // vector: load packed; first=0..1
    fn merge_by_pointers(out: Out<f32>, first: In<u8>, a: In<f32>, b: In<f32>, n: usize) {
        let mut a = Walker::at(a, 0);
        let mut b = Walker::at(b, 0);
        for i in 0..n { out[i] = if first[i] != 0 { a.step(1).get() } else { b.step(1).get() }; }
    }

    // vector: store packed, previous; a=0..2
    fn drop_repeats(out: Out<i32>, a: In<i32>, n: usize) -> usize {
        let mut kept = 0;
        let mut last = -1;
        for i in 0..n { if a[i] != last { last = a[i]; out[kept] = last; kept += 1; } }
        kept
    }

    // forced: REPLICATE load; out[n+1]; a=0..3
    fn condition_on_what_was_kept(out: Out<i32>, a: In<i32>, n: usize) -> usize {
        let mut kept = 0;
        for i in 0..n { if out[kept] < a[i] + 2 { out[kept + 1] = a[i] * 3; kept += 1; } }
        kept
    }

    // forced: SCAN add; out[3n+1]; step=0..3
    fn steps_of_any_size(out: Out<i32>, step: In<u8>, n: usize) -> usize {
        let mut at = 0;
        for i in 0..n { out[at] = i as i32; at += step[i] as usize; }
        at
    }
}
