//! Operations on the mask registers of AVX-512, and those that make and use masks.

macro_rules! mask_rows {
    ([$next:ident $($rest:ident)*] $($rows:tt)*) => { $next! { [$($rest)*] $($rows)*
        Kand = mask(0x0F_41, BINARY, Sizing::Mask, MaskAlu).and(NoMemory).commutes();
        /// The first source is the inverted one.
        Kandn = mask(0x0F_42, BINARY, Sizing::Mask, MaskAlu).and(NoMemory);
        Kor = mask(0x0F_45, BINARY, Sizing::Mask, MaskAlu).and(NoMemory).commutes();
        Kxnor = mask(0x0F_46, BINARY, Sizing::Mask, MaskAlu).and(NoMemory).commutes();
        Kxor = mask(0x0F_47, BINARY, Sizing::Mask, MaskAlu).and(NoMemory).commutes();
        Kadd = mask(0x0F_4A, BINARY, Sizing::Mask, MaskAlu).and(NoMemory).commutes();
        Knot = mask(0x0F_44, UNARY, Sizing::Mask, MaskAlu).and(NoMemory);
        /// `(high, low)`, at the width of the result.
        Kunpck = mask(0x0F_4B, BINARY, Sizing::MaskPair, MaskAlu).widths(2, 8).and(NoMemory);
        Kshiftl = mask(0x66_0F3A_32, UNARY, Sizing::MaskShift, MaskAlu).imm8().and(NoMemory);
        Kshiftr = mask(0x66_0F3A_30, UNARY, Sizing::MaskShift, MaskAlu).imm8().and(NoMemory);
        Kortest = mask(0x0F_98, COMPARE, Sizing::Mask, Transfer).and(NoMemory).and(WritesFlags);
        Ktest = mask(0x0F_99, COMPARE, Sizing::Mask, Transfer).and(NoMemory).and(WritesFlags);
        Kmov = mask(0x0F_90, UNARY, Sizing::Mask, Move);
        KmovStore = mask(0x0F_91, OUTWARD, Sizing::Mask, Move).and(MemoryOnly);
        KmovIn = mask(0x0F_92, UNARY, Sizing::MaskTransfer, Transfer).regs("kg").and(NoMemory);
        KmovOut = mask(0x0F_93, UNARY, Sizing::MaskTransfer, Transfer).regs("gk").and(NoMemory);

        // A predicate is ANDed into the result. Integer predicates are 0 eq, 1 lt, 2 le, 4 ne, 5 ge and 6 gt.
        Pcmpb = evex(0x66_0F3A_3F, BINARY, 1, CompareToMask).regs("k").compares(Commute::IntPredicate);
        Pcmpw = evex(0x66_0F3A_3F, BINARY, 2, CompareToMask).w(true).regs("k").compares(Commute::IntPredicate);
        Pcmpd = evex(0x66_0F3A_1F, BINARY, 4, CompareToMask).regs("k").compares(Commute::IntPredicate);
        Pcmpq = evex(0x66_0F3A_1F, BINARY, 8, CompareToMask).regs("k").compares(Commute::IntPredicate);
        Pcmpub = evex(0x66_0F3A_3E, BINARY, 1, CompareToMask).regs("k").compares(Commute::IntPredicate);
        Pcmpuw = evex(0x66_0F3A_3E, BINARY, 2, CompareToMask).w(true).regs("k").compares(Commute::IntPredicate);
        Pcmpud = evex(0x66_0F3A_1E, BINARY, 4, CompareToMask).regs("k").compares(Commute::IntPredicate);
        Pcmpuq = evex(0x66_0F3A_1E, BINARY, 8, CompareToMask).regs("k").compares(Commute::IntPredicate);
        Ptestmb = evex(0x66_0F38_26, BINARY, 1, CompareToMask).regs("k").commutes();
        Ptestmw = evex(0x66_0F38_26, BINARY, 2, CompareToMask).w(true).regs("k").commutes();
        Ptestmd = evex(0x66_0F38_27, BINARY, 4, CompareToMask).regs("k").commutes();
        Ptestmq = evex(0x66_0F38_27, BINARY, 8, CompareToMask).regs("k").commutes();
        Ptestnmb = evex(0xF3_0F38_26, BINARY, 1, CompareToMask).regs("k").commutes();
        Ptestnmw = evex(0xF3_0F38_26, BINARY, 2, CompareToMask).w(true).regs("k").commutes();
        Ptestnmd = evex(0xF3_0F38_27, BINARY, 4, CompareToMask).regs("k").commutes();
        Ptestnmq = evex(0xF3_0F38_27, BINARY, 8, CompareToMask).regs("k").commutes();
        CmppsMask = evex(0x0F_C2, BINARY, 4, CompareToMask).regs("k").compares(Commute::FloatPredicate);
        CmppdMask = evex(0x66_0F_C2, BINARY, 8, CompareToMask).regs("k").compares(Commute::FloatPredicate);
        CmpssMask = evex(0xF3_0F_C2, BINARY, 4, CompareToMask).scalar().regs("k").compares(Commute::FloatPredicate);
        CmpsdMask = evex(0xF2_0F_C2, BINARY, 8, CompareToMask).scalar().regs("k").compares(Commute::FloatPredicate);
        Fpclassps = evex(0x66_0F3A_66, UNARY, 4, CompareToMask).regs("k").imm8();
        Fpclasspd = evex(0x66_0F3A_66, UNARY, 8, CompareToMask).regs("k").imm8();
        Pmovb2m = evex(0xF3_0F38_29, UNARY, 1, CompareToMask).regs("kv").unmasked().and(NoMemory);
        Pmovm2b = evex(0xF3_0F38_28, UNARY, 1, VectorAlu).regs("vk").unmasked().and(NoMemory);
        Pmovw2m = evex(0xF3_0F38_29, UNARY, 2, CompareToMask).w(true).regs("kv").unmasked().and(NoMemory);
        Pmovm2w = evex(0xF3_0F38_28, UNARY, 2, VectorAlu).w(true).regs("vk").unmasked().and(NoMemory);
        Pmovd2m = evex(0xF3_0F38_39, UNARY, 4, CompareToMask).regs("kv").unmasked().and(NoMemory);
        Pmovm2d = evex(0xF3_0F38_38, UNARY, 4, VectorAlu).regs("vk").unmasked().and(NoMemory);
        Pmovq2m = evex(0xF3_0F38_39, UNARY, 8, CompareToMask).regs("kv").unmasked().and(NoMemory);
        Pmovm2q = evex(0xF3_0F38_38, UNARY, 8, VectorAlu).regs("vk").unmasked().and(NoMemory);

        // The second source where the predicate is set, else the first.
        Pblendmb = evex(0x66_0F38_66, BINARY, 1, VectorAlu).and(Blends);
        Pblendmw = evex(0x66_0F38_66, BINARY, 2, VectorAlu).w(true).and(Blends);
        Pblendmd = evex(0x66_0F38_64, BINARY, 4, VectorAlu).and(Blends);
        Pblendmq = evex(0x66_0F38_64, BINARY, 8, VectorAlu).and(Blends);
        Blendmps = evex(0x66_0F38_65, BINARY, 4, VectorAlu).and(Blends);
        Blendmpd = evex(0x66_0F38_65, BINARY, 8, VectorAlu).and(Blends);
    }};
}

pub(super) use mask_rows;
