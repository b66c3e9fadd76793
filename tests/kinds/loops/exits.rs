//! Loops that may leave before their count, or have none.

include!("prelude.rs");

loops! {
    // vector: load ahead, exit-if; a[n+1]; a=0..99; a ends 100; bound=n+500
    fn bound_beyond_the_buffer(a: In<i32>, bound: usize) -> usize {
        for i in 0..bound { if a[i] == 100 { return i; } }
        usize::MAX
    }

    // vector: load ahead, exit-if; text[n+1]; text=10..255; text ends 0
    fn end_of_line_by_pointer(text: In<u8>) -> usize {
        let mut at = Walker::at(text, 0);
        while at.get() != 0 && at.get() != b'\n' { at.step(1); }
        at.index_in(text)
    }

    // vector: load ahead reversed; a=0..60
    fn search_backwards(a: In<u16>, mut n: i32) -> i32 {
        while n > 0 && a[n - 1] != 0 { n -= 1; }
        n
    }

    // vector: exit-if, WIDEN store; a=0..1100000000; b=0..1200000000
    fn add_until_overflow(out: Out<i32>, a: In<i32>, b: In<i32>, n: usize) -> usize {
        for i in 0..n {
            let Some(sum) = a[i].checked_add(b[i]) else { return i };
            out[i] = sum;
        }
        n
    }

    // vector: exit-if, REDUCE add; a=-1..90; b=0..90
    fn two_exits_beside_a_sum(a: In<i64>, b: In<i64>, n: usize) -> i64 {
        let mut sum = 0;
        for i in 0..n {
            if a[i] < 0 { return -sum; }
            sum += a[i];
            if b[i] == 0 { break; }
        }
        sum
    }

    // vector: exit-if, SCAN add; weight=0..9; budget=4n
    fn until_the_total_is_reached(weight: In<u32>, budget: u32, n: usize) -> usize {
        let mut total = 0;
        for i in 0..n { total += weight[i]; if total > budget { return i; } }
        n
    }

    // vector: load ahead; text=9..14
    fn pair_of_bytes(text: In<u8>, n: usize) -> usize {
        let mut i = 0;
        while i + 1 < n { if text[i] == b'\r' && text[i + 1] == b'\n' { return i; } i += 1; }
        n
    }

    // vector: load ahead; a[n+1]; b[n+1]; a=7..7; b=7..7; a ends 0
    fn compare_strings(a: In<u8>, b: In<u8>) -> i32 {
        let mut a = Walker::at(a, 0);
        let mut b = Walker::at(b, 0);
        while a.get() != 0 && a.get() == b.get() { a.step(1); b.step(1); }
        a.get() as i32 - b.get() as i32
    }

    // vector: load ahead; a=0..129
    fn flag_that_skips_its_test(a: In<u8>, n: usize) -> u8 {
        let mut is_ascii = true;
        for i in 0..n { is_ascii = is_ascii && a[i] < 128; }
        is_ascii as u8
    }

    // vector: load ahead, WIDEN store; a[n/2+1]; a=0..99; a ends 7
    fn flag_that_guards_the_end_of_a_buffer(out: Out<u32>, a: In<i32>, n: u32) -> u8 {
        let mut found = false;
        for i in 0..n { found = found || a[i] == 7; out[i] = i * 3 + found as u32; }
        found as u8
    }

    // refused: not consecutive; table[256]; table=0..50
    fn exit_on_a_lookup(table: In<i32>, code: In<u8>, n: usize) -> usize {
        for i in 0..n { if table[code[i]] == 0 { return i; } }
        n
    }

    // refused: not consecutive; next[n+1]; next=0..0
    fn linked_list(next: In<u32>, n: usize) -> usize {
        let mut at = n as u32;
        let mut length = 0;
        while at != 0 { at = next[at]; length += 1; }
        length
    }
}
