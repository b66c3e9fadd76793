//! Loads, stores, and everything else that moves lanes without computing.

macro_rules! movement_rows {
    ([$next:ident $($rest:ident)*] $($rows:tt)*) => { $next! { [$($rest)*] $($rows)*
        /// Between registers.
        Movaps = sse(0x0F_28, UNARY, 4, Move).broadcast(0).and(NoMemory);
        Movups = sse(0x0F_10, UNARY, 4, Move).broadcast(0).and(Unaligned);
        MovupsStore = sse(0x0F_11, OUTWARD, 4, Move).and(Unaligned).and(MemoryOnly);
        Movupd = sse(0x66_0F_10, UNARY, 8, Move).broadcast(0).and(Unaligned);
        MovupdStore = sse(0x66_0F_11, OUTWARD, 8, Move).and(Unaligned).and(MemoryOnly);
        Movdqu8 = evex(0xF2_0F_6F, UNARY, 1, Move).and(Unaligned);
        Movdqu8Store = evex(0xF2_0F_7F, OUTWARD, 1, Move).and(Unaligned).and(MemoryOnly);
        Movdqu16 = evex(0xF2_0F_6F, UNARY, 2, Move).w(true).and(Unaligned);
        Movdqu16Store = evex(0xF2_0F_7F, OUTWARD, 2, Move).w(true).and(Unaligned).and(MemoryOnly);
        Movdqu32 = sse(0xF3_0F_6F, UNARY, 4, Move).broadcast(0).and(Unaligned);
        Movdqu32Store = sse(0xF3_0F_7F, OUTWARD, 4, Move).and(Unaligned).and(MemoryOnly);
        Movdqu64 = sse(0xF3_0F_6F, UNARY, 8, Move).broadcast(0).and(Unaligned);
        Movdqu64Store = sse(0xF3_0F_7F, OUTWARD, 8, Move).and(Unaligned).and(MemoryOnly);
        /// The other lanes are cleared.
        MovssLoad = sse(0xF3_0F_10, UNARY, 4, Move).scalar().and(MemoryOnly);
        MovssStore = sse(0xF3_0F_11, OUTWARD, 4, Move).scalar().and(MemoryOnly);
        /// The first source, with the lowest lane of the second.
        Movss = sse(0xF3_0F_10, BINARY, 4, Blend).scalar().and(NoMemory);
        /// The other lanes are cleared.
        MovsdLoad = sse(0xF2_0F_10, UNARY, 8, Move).scalar().and(MemoryOnly);
        MovsdStore = sse(0xF2_0F_11, OUTWARD, 8, Move).scalar().and(MemoryOnly);
        /// The first source, with the lowest lane of the second.
        Movsd = sse(0xF2_0F_10, BINARY, 8, Blend).scalar().and(NoMemory);
        /// From a general register or memory, clearing the rest: `movd` or `movq`.
        MovdIn = sse(0x66_0F_6E, UNARY, 4, Transfer).regs("vg").integer_sized();
        MovdOut = sse(0x66_0F_7E, OUTWARD, 4, Transfer).regs("gv").integer_sized();
        /// The low 8 bytes, clearing the rest.
        Movq = sse(0xF3_0F_7E, UNARY, 8, Move).scalar().unmasked();
        Movlps = sse(0x0F_12, BINARY, 4, Shuffle).memory(Bytes(8)).widths(16, 16).unmasked().and(MemoryOnly);
        Movhps = sse(0x0F_16, BINARY, 4, Shuffle).memory(Bytes(8)).widths(16, 16).unmasked().and(MemoryOnly);
        MovhpsStore = sse(0x0F_17, OUTWARD, 4, Move).memory(Bytes(8)).widths(16, 16).unmasked().and(MemoryOnly);
        Pmovmskb = sse(0x66_0F_D7, UNARY, 1, Transfer).regs("gv").no_evex().and(NoMemory);
        Movmskps = sse(0x0F_50, UNARY, 4, Transfer).regs("gv").no_evex().and(NoMemory);
        Movmskpd = sse(0x66_0F_50, UNARY, 8, Transfer).regs("gv").no_evex().and(NoMemory);
        Pinsrb = sse(0x66_0F3A_20, BINARY, 1, Transfer).regs("vvg").scalar().unmasked().imm8();
        Pinsrw = sse(0x66_0F_C4, BINARY, 2, Transfer).regs("vvg").scalar().unmasked().imm8();
        Pinsrd = sse(0x66_0F3A_22, BINARY, 4, Transfer).regs("vvg").scalar().unmasked().imm8();
        Pinsrq = sse(0x66_0F3A_22, BINARY, 8, Transfer).regs("vvg").scalar().unmasked().imm8().w(true);
        Pextrb = sse(0x66_0F3A_14, OUTWARD, 1, Transfer).regs("gv").scalar().unmasked().imm8();
        Pextrw = sse(0x66_0F3A_15, OUTWARD, 2, Transfer).regs("gv").scalar().unmasked().imm8();
        Pextrd = sse(0x66_0F3A_16, OUTWARD, 4, Transfer).regs("gv").scalar().unmasked().imm8();
        Pextrq = sse(0x66_0F3A_16, OUTWARD, 8, Transfer).regs("gv").scalar().unmasked().imm8().w(true);
        Extractps = sse(0x66_0F3A_17, OUTWARD, 4, Transfer).regs("gv").scalar().unmasked().imm8();
        /// From memory it reads one float, and ignores the immediate's choice of lane.
        Insertps = sse(0x66_0F3A_21, BINARY, 4, Shuffle).scalar().unmasked().imm8();

        // A load takes `(mask)` and clears the other lanes; a store takes `(mask, value)`.
        Maskmovps = avx(0x66_0F38_2C, BINARY, 4, MaskedMove).no_evex().and(MemoryOnly);
        MaskmovpsStore = avx(0x66_0F38_2E, MASKED_STORE, 4, MaskedMove).no_evex().and(MemoryOnly);
        Maskmovpd = avx(0x66_0F38_2D, BINARY, 8, MaskedMove).w(false).no_evex().and(MemoryOnly);
        MaskmovpdStore = avx(0x66_0F38_2F, MASKED_STORE, 8, MaskedMove).w(false).no_evex().and(MemoryOnly);
        Pmaskmovd = avx(0x66_0F38_8C, BINARY, 4, MaskedMove).no_evex().and(MemoryOnly);
        PmaskmovdStore = avx(0x66_0F38_8E, MASKED_STORE, 4, MaskedMove).no_evex().and(MemoryOnly);
        Pmaskmovq = avx(0x66_0F38_8C, BINARY, 8, MaskedMove).no_evex().and(MemoryOnly);
        PmaskmovqStore = avx(0x66_0F38_8E, MASKED_STORE, 8, MaskedMove).no_evex().and(MemoryOnly);
        // The letters are the index's size and the data's. These take `(passthrough, mask)`, both vectors.
        PgatherddVex = indexed(avx(0x66_0F38_90, ACCUMULATE, 4, Gather), Size::Full).no_evex();
        PgatherdqVex = indexed(avx(0x66_0F38_90, ACCUMULATE, 8, Gather), Size::Full).no_evex();
        PgatherqdVex = indexed(avx(0x66_0F38_91, ACCUMULATE, 4, Gather), Half).no_evex();
        PgatherqqVex = indexed(avx(0x66_0F38_91, ACCUMULATE, 8, Gather), Size::Full).no_evex();
        // These need a predicate, and a gather a pass-through value.
        Pgatherdd = indexed(evex(0x66_0F38_90, UNARY, 4, Gather), Size::Full);
        Pgatherdq = indexed(evex(0x66_0F38_90, UNARY, 8, Gather), Size::Full);
        Pgatherqd = indexed(evex(0x66_0F38_91, UNARY, 4, Gather), Half);
        Pgatherqq = indexed(evex(0x66_0F38_91, UNARY, 8, Gather), Size::Full);
        Pscatterdd = indexed(evex(0x66_0F38_A0, OUTWARD, 4, Scatter), Size::Full);
        Pscatterdq = indexed(evex(0x66_0F38_A0, OUTWARD, 8, Scatter), Size::Full);
        Pscatterqd = indexed(evex(0x66_0F38_A1, OUTWARD, 4, Scatter), Half);
        Pscatterqq = indexed(evex(0x66_0F38_A1, OUTWARD, 8, Scatter), Size::Full);
        Pcompressb = evex(0x66_0F38_63, OUTWARD, 1, Compress).and(Packs).needs(Vbmi2);
        Pcompressw = evex(0x66_0F38_63, OUTWARD, 2, Compress).w(true).and(Packs).needs(Vbmi2);
        Pcompressd = evex(0x66_0F38_8B, OUTWARD, 4, Compress).and(Packs);
        Pcompressq = evex(0x66_0F38_8B, OUTWARD, 8, Compress).and(Packs);
        Pexpandb = evex(0x66_0F38_62, UNARY, 1, Compress).and(Packs).needs(Vbmi2);
        Pexpandw = evex(0x66_0F38_62, UNARY, 2, Compress).w(true).and(Packs).needs(Vbmi2);
        Pexpandd = evex(0x66_0F38_89, UNARY, 4, Compress).and(Packs).broadcast(0);
        Pexpandq = evex(0x66_0F38_89, UNARY, 8, Compress).and(Packs).broadcast(0);

        Pbroadcastb = avx(0x66_0F38_78, UNARY, 1, Crossing).memory(Bytes(1));
        Pbroadcastw = avx(0x66_0F38_79, UNARY, 2, Crossing).memory(Bytes(2));
        Pbroadcastd = avx(0x66_0F38_58, UNARY, 4, Crossing).memory(Bytes(4));
        Pbroadcastq = avx(0x66_0F38_59, UNARY, 8, Crossing).memory(Bytes(8)).evex_w(true);
        PbroadcastbGeneral = evex(0x66_0F38_7A, UNARY, 1, Transfer).regs("vg").and(NoMemory);
        PbroadcastwGeneral = evex(0x66_0F38_7B, UNARY, 2, Transfer).regs("vg").and(NoMemory);
        PbroadcastdGeneral = evex(0x66_0F38_7C, UNARY, 4, Transfer).regs("vg").and(NoMemory);
        PbroadcastqGeneral = evex(0x66_0F38_7C, UNARY, 8, Transfer).regs("vg").and(NoMemory);
        Broadcastss = avx(0x66_0F38_18, UNARY, 4, Crossing).memory(Bytes(4));
        Broadcastsd = avx(0x66_0F38_19, UNARY, 8, Crossing).memory(Bytes(8)).evex_w(true).widths(32, 64);
        Broadcasti32x4 = avx(0x66_0F38_5A, UNARY, 4, Crossing).memory(Bytes(16)).widths(32, 64).and(MemoryOnly);
        Broadcasti64x4 = evex(0x66_0F38_5B, UNARY, 8, Crossing).memory(Bytes(32)).widths(64, 64).and(MemoryOnly);
        Movddup = sse(0xF2_0F_12, UNARY, 8, Shuffle).memory(Duplicated);
        Movsldup = sse(0xF3_0F_12, UNARY, 4, Shuffle).broadcast(0);
        Movshdup = sse(0xF3_0F_16, UNARY, 4, Shuffle).broadcast(0);

        Pmovsxbw = resize(sse(0x66_0F38_20, UNARY, 2, Crossing), Half);
        Pmovsxbd = resize(sse(0x66_0F38_21, UNARY, 4, Crossing), Quarter);
        Pmovsxbq = resize(sse(0x66_0F38_22, UNARY, 8, Crossing), Eighth);
        Pmovsxwd = resize(sse(0x66_0F38_23, UNARY, 4, Crossing), Half);
        Pmovsxwq = resize(sse(0x66_0F38_24, UNARY, 8, Crossing), Quarter);
        Pmovsxdq = resize(sse(0x66_0F38_25, UNARY, 8, Crossing), Half);
        Pmovzxbw = resize(sse(0x66_0F38_30, UNARY, 2, Crossing), Half);
        Pmovzxbd = resize(sse(0x66_0F38_31, UNARY, 4, Crossing), Quarter);
        Pmovzxbq = resize(sse(0x66_0F38_32, UNARY, 8, Crossing), Eighth);
        Pmovzxwd = resize(sse(0x66_0F38_33, UNARY, 4, Crossing), Half);
        Pmovzxwq = resize(sse(0x66_0F38_34, UNARY, 8, Crossing), Quarter);
        Pmovzxdq = resize(sse(0x66_0F38_35, UNARY, 8, Crossing), Half);
        Pmovwb = resize(evex(0xF3_0F38_30, OUTWARD, 1, Permute), Half);
        Pmovdb = resize(evex(0xF3_0F38_31, OUTWARD, 1, Permute), Quarter);
        Pmovqb = resize(evex(0xF3_0F38_32, OUTWARD, 1, Permute), Eighth);
        Pmovdw = resize(evex(0xF3_0F38_33, OUTWARD, 2, Permute), Half);
        Pmovqw = resize(evex(0xF3_0F38_34, OUTWARD, 2, Permute), Quarter);
        Pmovqd = resize(evex(0xF3_0F38_35, OUTWARD, 4, Permute), Half);
        Pmovswb = resize(evex(0xF3_0F38_20, OUTWARD, 1, Permute), Half);
        Pmovsdb = resize(evex(0xF3_0F38_21, OUTWARD, 1, Permute), Quarter);
        Pmovsqb = resize(evex(0xF3_0F38_22, OUTWARD, 1, Permute), Eighth);
        Pmovsdw = resize(evex(0xF3_0F38_23, OUTWARD, 2, Permute), Half);
        Pmovsqw = resize(evex(0xF3_0F38_24, OUTWARD, 2, Permute), Quarter);
        Pmovsqd = resize(evex(0xF3_0F38_25, OUTWARD, 4, Permute), Half);
        Pmovuswb = resize(evex(0xF3_0F38_10, OUTWARD, 1, Permute), Half);
        Pmovusdb = resize(evex(0xF3_0F38_11, OUTWARD, 1, Permute), Quarter);
        Pmovusqb = resize(evex(0xF3_0F38_12, OUTWARD, 1, Permute), Eighth);
        Pmovusdw = resize(evex(0xF3_0F38_13, OUTWARD, 2, Permute), Half);
        Pmovusqw = resize(evex(0xF3_0F38_14, OUTWARD, 2, Permute), Quarter);
        Pmovusqd = resize(evex(0xF3_0F38_15, OUTWARD, 4, Permute), Half);
        Packsswb = sse(0x66_0F_63, BINARY, 1, Shuffle);
        Packuswb = sse(0x66_0F_67, BINARY, 1, Shuffle);
        Packssdw = sse(0x66_0F_6B, BINARY, 2, Shuffle).broadcast(4);
        Packusdw = sse(0x66_0F38_2B, BINARY, 2, Shuffle).broadcast(4);

        Punpcklbw = sse(0x66_0F_60, BINARY, 1, Shuffle);
        Punpcklwd = sse(0x66_0F_61, BINARY, 2, Shuffle);
        Punpckldq = sse(0x66_0F_62, BINARY, 4, Shuffle);
        Punpcklqdq = sse(0x66_0F_6C, BINARY, 8, Shuffle);
        Punpckhbw = sse(0x66_0F_68, BINARY, 1, Shuffle);
        Punpckhwd = sse(0x66_0F_69, BINARY, 2, Shuffle);
        Punpckhdq = sse(0x66_0F_6A, BINARY, 4, Shuffle);
        Punpckhqdq = sse(0x66_0F_6D, BINARY, 8, Shuffle);
        Unpcklps = sse(0x0F_14, BINARY, 4, Shuffle);
        Unpckhps = sse(0x0F_15, BINARY, 4, Shuffle);
        Unpcklpd = sse(0x66_0F_14, BINARY, 8, Shuffle);
        Unpckhpd = sse(0x66_0F_15, BINARY, 8, Shuffle);
        Movlhps = sse(0x0F_16, BINARY, 4, Shuffle).widths(16, 16).unmasked().and(NoMemory);
        Movhlps = sse(0x0F_12, BINARY, 4, Shuffle).widths(16, 16).unmasked().and(NoMemory);
        Shufps = sse(0x0F_C6, BINARY, 4, Shuffle).imm8();
        Shufpd = sse(0x66_0F_C6, BINARY, 8, Shuffle).imm8();
        Pshufb = sse(0x66_0F38_00, BINARY, 1, Shuffle);
        Pshufd = sse(0x66_0F_70, UNARY, 4, Shuffle).imm8();
        Pshuflw = sse(0xF2_0F_70, UNARY, 2, Shuffle).imm8();
        Pshufhw = sse(0xF3_0F_70, UNARY, 2, Shuffle).imm8();
        PermilpsImm = avx(0x66_0F3A_04, UNARY, 4, Shuffle).imm8();
        PermilpdImm = avx(0x66_0F3A_05, UNARY, 8, Shuffle).evex_w(true).imm8();
        /// `(value, indices)`.
        Permilps = avx(0x66_0F38_0C, BINARY, 4, Shuffle);
        Pslldq = sse(0x66_0F_73, IN_PLACE, 1, Shuffle).digit(7).imm8().unmasked();
        Psrldq = sse(0x66_0F_73, IN_PLACE, 1, Shuffle).digit(3).imm8().unmasked();
        /// `(high, low)`.
        Palignr = sse(0x66_0F3A_0F, BINARY, 1, Shuffle).imm8();
        Alignd = evex(0x66_0F3A_03, BINARY, 4, Permute).imm8();
        Alignq = evex(0x66_0F3A_03, BINARY, 8, Permute).imm8();

        // A set bit, or a negative lane of the third source, picks the second source.
        Blendps = sse(0x66_0F3A_0C, BINARY, 4, VectorAlu).no_evex().imm8().commutes_by(Commute::BlendBits);
        Blendpd = sse(0x66_0F3A_0D, BINARY, 8, VectorAlu).no_evex().imm8().commutes_by(Commute::BlendBits);
        Pblendw = sse(0x66_0F3A_0E, BINARY, 2, VectorAlu).no_evex().imm8().commutes_by(Commute::BlendBits);
        Pblendd = avx(0x66_0F3A_02, BINARY, 4, VectorAlu).no_evex().imm8().commutes_by(Commute::BlendBits);
        Pblendvb = sse(0x66_0F38_10, SELECT, 1, Blend).no_evex().vex_opcode(0x4C);
        Blendvps = sse(0x66_0F38_14, SELECT, 4, Blend).no_evex().vex_opcode(0x4A);
        Blendvpd = sse(0x66_0F38_15, SELECT, 8, Blend).no_evex().vex_opcode(0x4B);

        // VEX calls those of 16 bytes `128`. The width is that of the whole vector.
        Insertf32x4 = avx(0x66_0F3A_18, BINARY, 4, Crossing).memory(Bytes(16)).widths(32, 64).imm8();
        Insertf64x4 = evex(0x66_0F3A_1A, BINARY, 8, Crossing).memory(Half).widths(64, 64).imm8();
        Extractf32x4 = resize(avx(0x66_0F3A_19, OUTWARD, 4, Crossing), Bytes(16)).widths(32, 64).imm8();
        Extractf64x4 = resize(evex(0x66_0F3A_1B, OUTWARD, 8, Crossing), Half).w(true).widths(64, 64).imm8();
        Inserti32x4 = avx(0x66_0F3A_38, BINARY, 4, Crossing).memory(Bytes(16)).widths(32, 64).imm8();
        Inserti64x4 = evex(0x66_0F3A_3A, BINARY, 8, Crossing).memory(Half).widths(64, 64).imm8();
        Extracti32x4 = resize(avx(0x66_0F3A_39, OUTWARD, 4, Crossing), Bytes(16)).widths(32, 64).imm8();
        Extracti64x4 = resize(evex(0x66_0F3A_3B, OUTWARD, 8, Crossing), Half).w(true).widths(64, 64).imm8();
        Perm2f128 = avx(0x66_0F3A_06, BINARY, 4, Crossing).no_evex().widths(32, 32).imm8();
        Perm2i128 = avx(0x66_0F3A_46, BINARY, 4, Crossing).no_evex().widths(32, 32).imm8();
        Shuff32x4 = evex(0x66_0F3A_23, BINARY, 4, Permute).widths(32, 64).imm8();
        Shuff64x2 = evex(0x66_0F3A_23, BINARY, 8, Permute).widths(32, 64).imm8();
        Shufi32x4 = evex(0x66_0F3A_43, BINARY, 4, Permute).widths(32, 64).imm8();
        Shufi64x2 = evex(0x66_0F3A_43, BINARY, 8, Permute).widths(32, 64).imm8();
        PermqImm = avx(0x66_0F3A_00, UNARY, 8, Permute).widths(32, 64).imm8();
        PermpdImm = avx(0x66_0F3A_01, UNARY, 8, Permute).widths(32, 64).imm8();

        // `(indices, value)`.
        Permb = evex(0x66_0F38_8D, BINARY, 1, Permute).needs(Vbmi);
        Permw = evex(0x66_0F38_8D, BINARY, 2, Permute).w(true);
        Permd = avx(0x66_0F38_36, BINARY, 4, Permute).widths(32, 64);
        Permq = evex(0x66_0F38_36, BINARY, 8, Permute).widths(32, 64);
        Permps = avx(0x66_0F38_16, BINARY, 4, Permute).widths(32, 64);
        Permpd = evex(0x66_0F38_16, BINARY, 8, Permute).widths(32, 64);
        Pmultishiftqb = evex(0x66_0F38_83, BINARY, 1, Shuffle).w(true).broadcast(8).needs(Vbmi);
        // `t2` takes `(low, indices, high)`, and `i2` takes `(indices, low, high)`.
        Permt2b = evex(0x66_0F38_7D, ACCUMULATE, 1, Permute).needs(Vbmi).becomes(Opcode::Permi2b);
        Permi2b = evex(0x66_0F38_75, ACCUMULATE, 1, Permute).needs(Vbmi).becomes(Opcode::Permt2b);
        Permt2w = evex(0x66_0F38_7D, ACCUMULATE, 2, Permute).w(true).becomes(Opcode::Permi2w);
        Permi2w = evex(0x66_0F38_75, ACCUMULATE, 2, Permute).w(true).becomes(Opcode::Permt2w);
        Permt2d = evex(0x66_0F38_7E, ACCUMULATE, 4, Permute).becomes(Opcode::Permi2d);
        Permi2d = evex(0x66_0F38_76, ACCUMULATE, 4, Permute).becomes(Opcode::Permt2d);
        Permt2q = evex(0x66_0F38_7E, ACCUMULATE, 8, Permute).becomes(Opcode::Permi2q);
        Permi2q = evex(0x66_0F38_76, ACCUMULATE, 8, Permute).becomes(Opcode::Permt2q);
        Permt2ps = evex(0x66_0F38_7F, ACCUMULATE, 4, Permute).becomes(Opcode::Permi2ps);
        Permi2ps = evex(0x66_0F38_77, ACCUMULATE, 4, Permute).becomes(Opcode::Permt2ps);
        Permt2pd = evex(0x66_0F38_7F, ACCUMULATE, 8, Permute).becomes(Opcode::Permi2pd);
        Permi2pd = evex(0x66_0F38_77, ACCUMULATE, 8, Permute).becomes(Opcode::Permt2pd);
    }};
}

pub(super) use movement_rows;
