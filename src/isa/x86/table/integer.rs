//! Arithmetic on vectors of integers.

macro_rules! integer_rows {
    ([$next:ident $($rest:ident)*] $($rows:tt)*) => { $next! { [$($rest)*] $($rows)*
        Paddb = sse(0x66_0F_FC, BINARY, 1, VectorAlu).commutes();
        Paddw = sse(0x66_0F_FD, BINARY, 2, VectorAlu).commutes();
        Paddd = sse(0x66_0F_FE, BINARY, 4, VectorAlu).commutes();
        Paddq = sse(0x66_0F_D4, BINARY, 8, VectorAlu).commutes();
        Psubb = sse(0x66_0F_F8, BINARY, 1, VectorAlu);
        Psubw = sse(0x66_0F_F9, BINARY, 2, VectorAlu);
        Psubd = sse(0x66_0F_FA, BINARY, 4, VectorAlu);
        Psubq = sse(0x66_0F_FB, BINARY, 8, VectorAlu);
        Paddsb = sse(0x66_0F_EC, BINARY, 1, VectorAlu).commutes();
        Paddsw = sse(0x66_0F_ED, BINARY, 2, VectorAlu).commutes();
        Paddusb = sse(0x66_0F_DC, BINARY, 1, VectorAlu).commutes();
        Paddusw = sse(0x66_0F_DD, BINARY, 2, VectorAlu).commutes();
        Psubsb = sse(0x66_0F_E8, BINARY, 1, VectorAlu);
        Psubsw = sse(0x66_0F_E9, BINARY, 2, VectorAlu);
        Psubusb = sse(0x66_0F_D8, BINARY, 1, VectorAlu);
        Psubusw = sse(0x66_0F_D9, BINARY, 2, VectorAlu);
        Pavgb = sse(0x66_0F_E0, BINARY, 1, VectorAlu).commutes();
        Pavgw = sse(0x66_0F_E3, BINARY, 2, VectorAlu).commutes();
        Pminsb = sse(0x66_0F38_38, BINARY, 1, VectorAlu).commutes();
        Pminsw = sse(0x66_0F_EA, BINARY, 2, VectorAlu).commutes();
        Pminsd = sse(0x66_0F38_39, BINARY, 4, VectorAlu).commutes();
        Pminsq = evex(0x66_0F38_39, BINARY, 8, VectorAlu).commutes();
        Pmaxsb = sse(0x66_0F38_3C, BINARY, 1, VectorAlu).commutes();
        Pmaxsw = sse(0x66_0F_EE, BINARY, 2, VectorAlu).commutes();
        Pmaxsd = sse(0x66_0F38_3D, BINARY, 4, VectorAlu).commutes();
        Pmaxsq = evex(0x66_0F38_3D, BINARY, 8, VectorAlu).commutes();
        Pminub = sse(0x66_0F_DA, BINARY, 1, VectorAlu).commutes();
        Pminuw = sse(0x66_0F38_3A, BINARY, 2, VectorAlu).commutes();
        Pminud = sse(0x66_0F38_3B, BINARY, 4, VectorAlu).commutes();
        Pminuq = evex(0x66_0F38_3B, BINARY, 8, VectorAlu).commutes();
        Pmaxub = sse(0x66_0F_DE, BINARY, 1, VectorAlu).commutes();
        Pmaxuw = sse(0x66_0F38_3E, BINARY, 2, VectorAlu).commutes();
        Pmaxud = sse(0x66_0F38_3F, BINARY, 4, VectorAlu).commutes();
        Pmaxuq = evex(0x66_0F38_3F, BINARY, 8, VectorAlu).commutes();
        Pabsb = sse(0x66_0F38_1C, UNARY, 1, VectorAlu);
        Pabsw = sse(0x66_0F38_1D, UNARY, 2, VectorAlu);
        Pabsd = sse(0x66_0F38_1E, UNARY, 4, VectorAlu);
        Pabsq = evex(0x66_0F38_1F, UNARY, 8, VectorAlu);
        Psignb = sse(0x66_0F38_08, BINARY, 1, VectorAlu).no_evex();
        Psignw = sse(0x66_0F38_09, BINARY, 2, VectorAlu).no_evex();
        Psignd = sse(0x66_0F38_0A, BINARY, 4, VectorAlu).no_evex();

        // Before EVEX these have no lane size, and no last letter.
        Pandd = sse(0x66_0F_DB, BINARY, 4, VectorAlu).commutes();
        Pandq = sse(0x66_0F_DB, BINARY, 8, VectorAlu).commutes();
        Pord = sse(0x66_0F_EB, BINARY, 4, VectorAlu).commutes();
        Porq = sse(0x66_0F_EB, BINARY, 8, VectorAlu).commutes();
        Pxord = sse(0x66_0F_EF, BINARY, 4, VectorAlu).commutes();
        Pxorq = sse(0x66_0F_EF, BINARY, 8, VectorAlu).commutes();
        /// The first source is the inverted one.
        Pandnd = sse(0x66_0F_DF, BINARY, 4, VectorAlu);
        Pandnq = sse(0x66_0F_DF, BINARY, 8, VectorAlu);
        /// The first source gives the highest bit of the index into the truth table.
        Pternlogd = evex(0x66_0F3A_25, ACCUMULATE, 4, VectorAlu).imm8().commutes_by(Commute::TruthTable);
        Pternlogq = evex(0x66_0F3A_25, ACCUMULATE, 8, VectorAlu).imm8().commutes_by(Commute::TruthTable);

        // These give a vector of all-zero and all-one lanes.
        Pcmpeqb = sse(0x66_0F_74, BINARY, 1, VectorAlu).no_evex().commutes();
        Pcmpeqw = sse(0x66_0F_75, BINARY, 2, VectorAlu).no_evex().commutes();
        Pcmpeqd = sse(0x66_0F_76, BINARY, 4, VectorAlu).no_evex().commutes();
        Pcmpeqq = sse(0x66_0F38_29, BINARY, 8, VectorAlu).no_evex().commutes();
        Pcmpgtb = sse(0x66_0F_64, BINARY, 1, VectorAlu).no_evex();
        Pcmpgtw = sse(0x66_0F_65, BINARY, 2, VectorAlu).no_evex();
        Pcmpgtd = sse(0x66_0F_66, BINARY, 4, VectorAlu).no_evex();
        Pcmpgtq = sse(0x66_0F38_37, BINARY, 8, VectorAlu).no_evex();
        Ptest = sse(0x66_0F38_17, COMPARE, 1, Transfer).no_evex().and(WritesFlags);

        Pmullw = sse(0x66_0F_D5, BINARY, 2, VectorMultiply).commutes();
        Pmulld = sse(0x66_0F38_40, BINARY, 4, LongMultiply).commutes();
        Pmullq = evex(0x66_0F38_40, BINARY, 8, LongMultiply).commutes();
        Pmulhw = sse(0x66_0F_E5, BINARY, 2, VectorMultiply).commutes();
        Pmulhuw = sse(0x66_0F_E4, BINARY, 2, VectorMultiply).commutes();
        Pmulhrsw = sse(0x66_0F38_0B, BINARY, 2, VectorMultiply).commutes();
        Pmuldq = sse(0x66_0F38_28, BINARY, 8, VectorMultiply).commutes();
        Pmuludq = sse(0x66_0F_F4, BINARY, 8, VectorMultiply).commutes();
        Pmaddwd = sse(0x66_0F_F5, BINARY, 4, VectorMultiply).broadcast(0).commutes();
        /// The first source is the unsigned one.
        Pmaddubsw = sse(0x66_0F38_04, BINARY, 2, VectorMultiply);
        Psadbw = sse(0x66_0F_F6, BINARY, 8, VectorMultiply).broadcast(0).w(false).unmasked().commutes();
        /// `(sums, unsigned, signed)`.
        Pdpbusd = vnni(0x66_0F38_50);
        Pdpwssd = vnni(0x66_0F38_52).commutes_by(Commute::Factors);
        Phminposuw = sse(0x66_0F38_41, UNARY, 2, VectorMultiply).no_evex().widths(16, 16);

        PsllwImm = sse(0x66_0F_71, IN_PLACE, 2, VectorShift).digit(6).imm8();
        PslldImm = sse(0x66_0F_72, IN_PLACE, 4, VectorShift).digit(6).imm8();
        PsllqImm = sse(0x66_0F_73, IN_PLACE, 8, VectorShift).digit(6).imm8();
        PsrlwImm = sse(0x66_0F_71, IN_PLACE, 2, VectorShift).digit(2).imm8();
        PsrldImm = sse(0x66_0F_72, IN_PLACE, 4, VectorShift).digit(2).imm8();
        PsrlqImm = sse(0x66_0F_73, IN_PLACE, 8, VectorShift).digit(2).imm8();
        PsrawImm = sse(0x66_0F_71, IN_PLACE, 2, VectorShift).digit(4).imm8();
        PsradImm = sse(0x66_0F_72, IN_PLACE, 4, VectorShift).digit(4).imm8();
        PsraqImm = evex(0x66_0F_72, IN_PLACE, 8, VectorShift).digit(4).imm8();
        ProldImm = evex(0x66_0F_72, IN_PLACE, 4, VectorShift).digit(1).imm8();
        ProlqImm = evex(0x66_0F_72, IN_PLACE, 8, VectorShift).digit(1).imm8();
        PrordImm = evex(0x66_0F_72, IN_PLACE, 4, VectorShift).digit(0).imm8();
        ProrqImm = evex(0x66_0F_72, IN_PLACE, 8, VectorShift).digit(0).imm8();
        // The count is the low 8 bytes of the second source.
        Psllw = sse(0x66_0F_F1, BINARY, 2, VectorShift).memory(Bytes(16));
        Pslld = sse(0x66_0F_F2, BINARY, 4, VectorShift).memory(Bytes(16));
        Psllq = sse(0x66_0F_F3, BINARY, 8, VectorShift).memory(Bytes(16));
        Psrlw = sse(0x66_0F_D1, BINARY, 2, VectorShift).memory(Bytes(16));
        Psrld = sse(0x66_0F_D2, BINARY, 4, VectorShift).memory(Bytes(16));
        Psrlq = sse(0x66_0F_D3, BINARY, 8, VectorShift).memory(Bytes(16));
        Psraw = sse(0x66_0F_E1, BINARY, 2, VectorShift).memory(Bytes(16));
        Psrad = sse(0x66_0F_E2, BINARY, 4, VectorShift).memory(Bytes(16));
        Psraq = evex(0x66_0F_E2, BINARY, 8, VectorShift).memory(Bytes(16));
        Psllvw = evex(0x66_0F38_12, BINARY, 2, VectorShift).w(true);
        Psllvd = avx(0x66_0F38_47, BINARY, 4, VectorShift);
        Psllvq = avx(0x66_0F38_47, BINARY, 8, VectorShift);
        Psrlvw = evex(0x66_0F38_10, BINARY, 2, VectorShift).w(true);
        Psrlvd = avx(0x66_0F38_45, BINARY, 4, VectorShift);
        Psrlvq = avx(0x66_0F38_45, BINARY, 8, VectorShift);
        Psravw = evex(0x66_0F38_11, BINARY, 2, VectorShift).w(true);
        Psravd = avx(0x66_0F38_46, BINARY, 4, VectorShift);
        Psravq = evex(0x66_0F38_46, BINARY, 8, VectorShift);
        Prolvd = evex(0x66_0F38_15, BINARY, 4, VectorShift);
        Prolvq = evex(0x66_0F38_15, BINARY, 8, VectorShift);
        Prorvd = evex(0x66_0F38_14, BINARY, 4, VectorShift);
        Prorvq = evex(0x66_0F38_14, BINARY, 8, VectorShift);
        // `(value, filler)`, and then the counts if there is no immediate.
        PshldwImm = evex(0x66_0F3A_70, BINARY, 2, VectorShift).w(true).imm8().needs(Vbmi2);
        PshlddImm = evex(0x66_0F3A_71, BINARY, 4, VectorShift).imm8().needs(Vbmi2);
        PshldqImm = evex(0x66_0F3A_71, BINARY, 8, VectorShift).imm8().needs(Vbmi2);
        PshrdwImm = evex(0x66_0F3A_72, BINARY, 2, VectorShift).w(true).imm8().needs(Vbmi2);
        PshrddImm = evex(0x66_0F3A_73, BINARY, 4, VectorShift).imm8().needs(Vbmi2);
        PshrdqImm = evex(0x66_0F3A_73, BINARY, 8, VectorShift).imm8().needs(Vbmi2);
        Pshldvw = evex(0x66_0F38_70, ACCUMULATE, 2, VectorShift).w(true).needs(Vbmi2);
        Pshldvd = evex(0x66_0F38_71, ACCUMULATE, 4, VectorShift).needs(Vbmi2);
        Pshldvq = evex(0x66_0F38_71, ACCUMULATE, 8, VectorShift).needs(Vbmi2);
        Pshrdvw = evex(0x66_0F38_72, ACCUMULATE, 2, VectorShift).w(true).needs(Vbmi2);
        Pshrdvd = evex(0x66_0F38_73, ACCUMULATE, 4, VectorShift).needs(Vbmi2);
        Pshrdvq = evex(0x66_0F38_73, ACCUMULATE, 8, VectorShift).needs(Vbmi2);

        Popcntb = evex(0x66_0F38_54, UNARY, 1, VectorShift).needs(Bitalg);
        Popcntw = evex(0x66_0F38_54, UNARY, 2, VectorShift).w(true).needs(Bitalg);
        Popcntd = evex(0x66_0F38_55, UNARY, 4, VectorShift).needs(Vpopcntdq);
        Popcntq = evex(0x66_0F38_55, UNARY, 8, VectorShift).needs(Vpopcntdq);
        Plzcntd = evex(0x66_0F38_44, UNARY, 4, VectorMultiply);
        Plzcntq = evex(0x66_0F38_44, UNARY, 8, VectorMultiply);
        Pconflictd = evex(0x66_0F38_C4, UNARY, 4, Conflict);
        Pconflictq = evex(0x66_0F38_C4, UNARY, 8, Conflict);
        Gf2p8affineqb = sse(0x66_0F3A_CE, BINARY, 1, VectorMultiply).broadcast(8).imm8().needs(Gfni).vex_w();
    }};
}

pub(super) use integer_rows;
