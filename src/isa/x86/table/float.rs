//! Arithmetic on floats, and conversions.

macro_rules! float_rows {
    ([$next:ident $($rest:ident)*] $($rows:tt)*) => { $next! { [$($rest)*] $($rows)*
        Addps = sse(0x0F_58, BINARY, 4, FloatAdd).commutes();
        Addpd = sse(0x66_0F_58, BINARY, 8, FloatAdd).commutes();
        Addss = sse(0xF3_0F_58, BINARY, 4, FloatAdd).scalar().commutes();
        Addsd = sse(0xF2_0F_58, BINARY, 8, FloatAdd).scalar().commutes();
        Subps = sse(0x0F_5C, BINARY, 4, FloatAdd);
        Subpd = sse(0x66_0F_5C, BINARY, 8, FloatAdd);
        Subss = sse(0xF3_0F_5C, BINARY, 4, FloatAdd).scalar();
        Subsd = sse(0xF2_0F_5C, BINARY, 8, FloatAdd).scalar();
        Mulps = sse(0x0F_59, BINARY, 4, FloatMultiply).commutes();
        Mulpd = sse(0x66_0F_59, BINARY, 8, FloatMultiply).commutes();
        Mulss = sse(0xF3_0F_59, BINARY, 4, FloatMultiply).scalar().commutes();
        Mulsd = sse(0xF2_0F_59, BINARY, 8, FloatMultiply).scalar().commutes();
        Divps = sse(0x0F_5E, BINARY, 4, FloatDivide);
        Divpd = sse(0x66_0F_5E, BINARY, 8, FloatDivide);
        Divss = sse(0xF3_0F_5E, BINARY, 4, FloatDivide).scalar();
        Divsd = sse(0xF2_0F_5E, BINARY, 8, FloatDivide).scalar();
        // With a NaN or two zeros these give the second source, so they do not commute.
        Minps = sse(0x0F_5D, BINARY, 4, FloatCompare);
        Minpd = sse(0x66_0F_5D, BINARY, 8, FloatCompare);
        Minss = sse(0xF3_0F_5D, BINARY, 4, FloatCompare).scalar();
        Minsd = sse(0xF2_0F_5D, BINARY, 8, FloatCompare).scalar();
        Maxps = sse(0x0F_5F, BINARY, 4, FloatCompare);
        Maxpd = sse(0x66_0F_5F, BINARY, 8, FloatCompare);
        Maxss = sse(0xF3_0F_5F, BINARY, 4, FloatCompare).scalar();
        Maxsd = sse(0xF2_0F_5F, BINARY, 8, FloatCompare).scalar();
        Andps = sse(0x0F_54, BINARY, 4, VectorAlu).commutes();
        Andpd = sse(0x66_0F_54, BINARY, 8, VectorAlu).commutes();
        Andnps = sse(0x0F_55, BINARY, 4, VectorAlu);
        Andnpd = sse(0x66_0F_55, BINARY, 8, VectorAlu);
        Orps = sse(0x0F_56, BINARY, 4, VectorAlu).commutes();
        Orpd = sse(0x66_0F_56, BINARY, 8, VectorAlu).commutes();
        Xorps = sse(0x0F_57, BINARY, 4, VectorAlu).commutes();
        Xorpd = sse(0x66_0F_57, BINARY, 8, VectorAlu).commutes();

        // A unary operation on a scalar has two sources: it waits for the first, and works on the second.
        // Estimates, to 11 and to 14 bits.
        Rcpps = sse(0x0F_53, UNARY, 4, Convert).no_evex();
        Rsqrtps = sse(0x0F_52, UNARY, 4, Convert).no_evex();
        Rcp14ps = evex(0x66_0F38_4C, UNARY, 4, LongMultiply);
        Rsqrt14ps = evex(0x66_0F38_4E, UNARY, 4, LongMultiply);
        Sqrtps = sse(0x0F_51, UNARY, 4, SquareRoot);
        Sqrtpd = sse(0x66_0F_51, UNARY, 8, SquareRoot);
        Sqrtss = sse(0xF3_0F_51, BINARY, 4, SquareRoot).scalar();
        Sqrtsd = sse(0xF2_0F_51, BINARY, 8, SquareRoot).scalar();
        // EVEX calls these `vrndscale`.
        Roundps = sse(0x66_0F3A_08, UNARY, 4, Convert).imm8();
        Roundpd = sse(0x66_0F3A_09, UNARY, 8, Convert).imm8();
        Roundss = sse(0x66_0F3A_0A, BINARY, 4, Convert).scalar().imm8();
        Roundsd = sse(0x66_0F3A_0B, BINARY, 8, Convert).scalar().imm8();
        Scalefps = evex(0x66_0F38_2C, BINARY, 4, FloatMultiply);
        Scalefpd = evex(0x66_0F38_2C, BINARY, 8, FloatMultiply);
        Getexpps = evex(0x66_0F38_42, UNARY, 4, FloatMultiply);
        Getexppd = evex(0x66_0F38_42, UNARY, 8, FloatMultiply);
        Getmantps = evex(0x66_0F3A_26, UNARY, 4, FloatMultiply).imm8();
        Getmantpd = evex(0x66_0F3A_26, UNARY, 8, FloatMultiply).imm8();
        Rangeps = evex(0x66_0F3A_50, BINARY, 4, FloatCompare).imm8();
        Rangepd = evex(0x66_0F3A_50, BINARY, 8, FloatCompare).imm8();

        // These give a vector of all-zero and all-one lanes. The legacy encoding has predicates 0 to 7 only.
        Cmpps = sse(0x0F_C2, BINARY, 4, FloatCompare).no_evex().compares(Commute::FloatPredicate);
        Cmppd = sse(0x66_0F_C2, BINARY, 8, FloatCompare).no_evex().compares(Commute::FloatPredicate);
        Cmpss = sse(0xF3_0F_C2, BINARY, 4, FloatCompare).scalar().no_evex().compares(Commute::FloatPredicate);
        Cmpsd = sse(0xF2_0F_C2, BINARY, 8, FloatCompare).scalar().no_evex().compares(Commute::FloatPredicate);
        Ucomiss = sse(0x0F_2E, COMPARE, 4, Transfer).scalar().unmasked().and(WritesFlags);
        Ucomisd = sse(0x66_0F_2E, COMPARE, 8, Transfer).scalar().unmasked().and(WritesFlags);
        Testps = avx(0x66_0F38_0E, COMPARE, 4, Transfer).no_evex().and(WritesFlags);
        Testpd = avx(0x66_0F38_0F, COMPARE, 8, Transfer).no_evex().w(false).and(WritesFlags);

        // With an immediate of 0, `(a, b, c)` gives `a * b + c`; `sub` negates `c`, and `n` the product.
        Fmaddps = fma(0x66_0F38_A8, 4);
        Fmaddpd = fma(0x66_0F38_A8, 8);
        Fmaddss = fma(0x66_0F38_A9, 4).scalar();
        Fmaddsd = fma(0x66_0F38_A9, 8).scalar();
        Fmsubps = fma(0x66_0F38_AA, 4);
        Fmsubpd = fma(0x66_0F38_AA, 8);
        Fmsubss = fma(0x66_0F38_AB, 4).scalar();
        Fmsubsd = fma(0x66_0F38_AB, 8).scalar();
        Fnmaddps = fma(0x66_0F38_AC, 4);
        Fnmaddpd = fma(0x66_0F38_AC, 8);
        Fnmaddss = fma(0x66_0F38_AD, 4).scalar();
        Fnmaddsd = fma(0x66_0F38_AD, 8).scalar();
        Fnmsubps = fma(0x66_0F38_AE, 4);
        Fnmsubpd = fma(0x66_0F38_AE, 8);
        Fnmsubss = fma(0x66_0F38_AF, 4).scalar();
        Fnmsubsd = fma(0x66_0F38_AF, 8).scalar();

        Cvtdq2ps = sse(0x0F_5B, UNARY, 4, Convert);
        Cvtps2dq = sse(0x66_0F_5B, UNARY, 4, Convert);
        Cvttps2dq = sse(0xF3_0F_5B, UNARY, 4, Convert);
        Cvtudq2ps = evex(0xF2_0F_7A, UNARY, 4, Convert);
        Cvttps2udq = evex(0x0F_78, UNARY, 4, Convert);
        Cvtqq2pd = evex(0xF3_0F_E6, UNARY, 8, Convert);
        Cvtuqq2pd = evex(0xF3_0F_7A, UNARY, 8, Convert);
        Cvttpd2qq = evex(0x66_0F_7A, UNARY, 8, Convert);
        Cvttpd2uqq = evex(0x66_0F_78, UNARY, 8, Convert);
        Cvtps2pd = resize(sse(0x0F_5A, UNARY, 8, Convert), Half).broadcast(4);
        Cvtdq2pd = resize(sse(0xF3_0F_E6, UNARY, 8, Convert), Half).broadcast(4);
        Cvtudq2pd = resize(evex(0xF3_0F_7A, UNARY, 8, Convert), Half).broadcast(4);
        Cvttps2qq = resize(evex(0x66_0F_7A, UNARY, 8, Convert), Half).broadcast(4);
        Cvttps2uqq = resize(evex(0x66_0F_78, UNARY, 8, Convert), Half).broadcast(4);
        Cvtpd2ps = sse(0x66_0F_5A, UNARY, 4, Convert).result(Half).broadcast(8).evex_w(true);
        Cvttpd2dq = sse(0x66_0F_E6, UNARY, 4, Convert).result(Half).broadcast(8).evex_w(true);
        Cvtpd2dq = sse(0xF2_0F_E6, UNARY, 4, Convert).result(Half).broadcast(8).evex_w(true);
        Cvttpd2udq = evex(0x0F_78, UNARY, 4, Convert).result(Half).broadcast(8).evex_w(true);
        Cvtqq2ps = evex(0x0F_5B, UNARY, 4, Convert).result(Half).broadcast(8).evex_w(true);
        Cvtuqq2ps = evex(0xF2_0F_7A, UNARY, 4, Convert).result(Half).broadcast(8).evex_w(true);
        Cvtss2sd = sse(0xF3_0F_5A, BINARY, 4, Convert).scalar().unmasked();
        Cvtsd2ss = sse(0xF2_0F_5A, BINARY, 8, Convert).scalar().unmasked();
        Cvtsi2ss = sse(0xF3_0F_2A, BINARY, 4, Transfer).regs("vvg").integer_sized();
        Cvtusi2ss = evex(0xF3_0F_7B, BINARY, 4, Transfer).regs("vvg").integer_sized();
        Cvttss2si = sse(0xF3_0F_2C, UNARY, 4, Transfer).regs("gv").integer_sized().memory(Bytes(4));
        Cvttss2usi = evex(0xF3_0F_78, UNARY, 4, Transfer).regs("gv").integer_sized().memory(Bytes(4));
        Cvtsi2sd = sse(0xF2_0F_2A, BINARY, 8, Transfer).regs("vvg").integer_sized();
        Cvtusi2sd = evex(0xF2_0F_7B, BINARY, 8, Transfer).regs("vvg").integer_sized();
        Cvttsd2si = sse(0xF2_0F_2C, UNARY, 8, Transfer).regs("gv").integer_sized().memory(Bytes(8));
        Cvttsd2usi = evex(0xF2_0F_78, UNARY, 8, Transfer).regs("gv").integer_sized().memory(Bytes(8));
    }};
}

pub(super) use float_rows;
