//! Conditions that are read or written as bits.

include!("prelude.rs");

loops! {
    // vector: load bit; valid[n/8]
    fn sum_of_valid(a: In<i64>, valid: In<u8>, n: usize) -> i64 {
        let mut sum = 0;
        for i in 0..n { if valid[i >> 3] >> (i & 7) & 1 != 0 { sum += a[i]; } }
        sum
    }

    // vector: load bit; valid[n/8+2]; offset=11
    fn mask_at_an_offset(out: Out<f32>, a: In<f32>, valid: In<u8>, offset: usize, n: usize) {
        for i in 0..n { out[i] = if valid[(i + offset) / 8] & 1 << (i + offset) % 8 == 0 { 0.0 } else { a[i] }; }
    }

    // vector: load bit, store packed; words[n/64]
    fn rows_of_set_bits(rows: Out<u32>, words: In<u64>, n: u32) -> usize {
        let mut count = 0;
        for i in 0..n { if words[i / 64] >> (i % 64) & 1 == 1 { rows[count] = i; count += 1; } }
        count
    }

    // vector: store bit; out[n/8]
    fn or_into_bytes(out: Out<u8>, a: In<i32>, n: usize) {
        for i in 0..n { out[i >> 3] |= ((a[i] < 9) as u8) << (i & 7); }
    }

    // vector: store bit; out[n/32+1]; offset=5
    fn set_or_clear(out: Out<u32>, a: In<f64>, offset: usize, n: usize) {
        for i in 0..n {
            let word = (offset + i) / 32;
            let bit = 1 << (offset + i) % 32;
            if a[i] > 0.0 { out[word] |= bit; } else { out[word] &= !bit; }
        }
    }

    // vector: REDUCE bits; out[n/16]; a[4n+64]; words=n/16
    fn pack_words(out: Out<u64>, a: In<i16>, words: usize) {
        for word in 0..words {
            let mut packed = 0;
            for bit in 0..64 { packed |= ((a[64 * word + bit] > 100) as u64) << bit; }
            out[word] = packed;
        }
    }

    // vector: load bit; valid[n/8+1]; offset=3
    fn highest_bit_first(a: In<i32>, valid: In<u8>, offset: usize, n: usize) -> i32 {
        let mut sum = 0;
        for i in 0..n { if valid[(i + offset) >> 3] >> 7 - ((i + offset) & 7) & 1 != 0 { sum += a[i]; } }
        sum
    }

    // vector: load bit; bits[n/8]
    fn pixels_of_a_bitmap(out: Out<u8>, bits: In<u8>, n: u32) {
        for i in 0..n { out[i] = if bits[i / 8] & 0x80 >> i % 8 != 0 { 255 } else { 0 }; }
    }

    // vector: store bit; out[n/8+1]; offset=6
    fn bitmap_of_pixels(out: Out<u8>, a: In<u8>, offset: usize, n: usize) {
        for i in 0..n {
            let byte = (i + offset) >> 3;
            let bit = 0x80 >> ((i + offset) & 7);
            if a[i] > 99 { out[byte] |= bit; } else { out[byte] &= !bit; }
        }
    }

    // vector: load bit, store bit; out[n/8]; a[n/8+1]; b[n/8]; offset=5
    fn both_valid(out: Out<u8>, a: In<u8>, b: In<u8>, offset: usize, n: usize) {
        for i in 0..n {
            let bit = a[(i + offset) >> 3] >> ((i + offset) & 7) & b[i >> 3] >> (i & 7) & 1;
            out[i >> 3] = out[i >> 3] & !(1 << (i & 7)) | bit << (i & 7);
        }
    }

    // vector: REDUCE bits; out[n/8]; a[n+8]; bytes=n/8
    fn pack_signs_into_bytes(out: Out<u8>, a: In<i32>, bytes: usize) {
        for byte in 0..bytes {
            let mut packed = 0;
            for bit in 0..8 { packed |= (((a[8 * byte + bit] < 0) as u32) << bit) as u8; }
            out[byte] = packed;
        }
    }

    // vector: REDUCE bits; out[n/32]; a[n+32]; words=n/32
    fn pack_with_a_moving_bit(out: Out<u32>, a: In<f32>, words: usize) {
        for word in 0..words {
            let mut packed = 0;
            let mut bit = 1;
            for k in 0..32 { if a[32 * word + k] > 0.0 { packed |= bit; } bit <<= 1; }
            out[word] = packed;
        }
    }

    // vector: WIDEN lshr; out[n+32]; bits[n/32]; words=n/32
    fn unpack_by_shifting(out: Out<u32>, bits: In<u32>, words: usize) {
        for word in 0..words {
            let mut left = bits[word];
            for k in 0..32 { out[32 * word + k] = left & 1; left >>= 1; }
        }
    }

    // vector: load bit; a[n/8]; b[n/8]
    fn bytes_combined_before_the_shift(a: In<u8>, b: In<u8>, value: In<i32>, n: usize) -> i32 {
        let mut sum = 0;
        for i in 0..n { if (a[i >> 3] & !b[i >> 3]) >> (i & 7) & 1 != 0 { sum += value[i]; } }
        sum
    }

    // vector: load fields; out[n/4]
    fn two_bits_for_each_row(out: Out<u8>, a: In<u8>, n: usize) {
        for i in 0..n { out[i >> 2] |= (a[i] & 3) << 2 * (i & 3); }
    }

    // forced: REPLICATE store; out[32]
    fn bits_at_any_position(out: Out<u8>, a: In<u8>, n: usize) {
        for i in 0..n { out[a[i] >> 3] ^= 1 << (a[i] & 7); }
    }

    // vector: load shared by 8; bits[n/8]
    fn both_orders_in_one_byte(out: Out<u8>, bits: In<u8>, n: usize) {
        for i in 0..n { out[i] = (bits[i >> 3] >> (i & 7) & 1) + 2 * (bits[i >> 3] >> 7 - (i & 7) & 1); }
    }

    // forced: REPLICATE load; a[n/8]; b[n/8+1]
    fn bytes_out_of_step(out: Out<u8>, a: In<u8>, b: In<u8>, n: usize) {
        for i in 0..n { out[i] = (a[i >> 3] & b[(i + 3) >> 3]) >> (i & 7) & 1; }
    }
}
