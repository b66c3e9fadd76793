//! Pseudo instructions, control, memory, and operations on general registers and scalar floats.

macro_rules! general_rows {
    ([$next:ident $($rest:ident)*] $($rows:tt)*) => { $next! { [$($rest)*] $($rows)*
        Phi = pseudo(&[]);
        /// Within a class. The bytes beyond its width are undefined.
        Copy = pseudo(&[]);
        Undefined = pseudo(&[]);
        /// Defines the registers that hold parameters.
        Entry = pseudo(&[]).and(Effect);
        /// Its immediate in each doubleword of a vector, or as a scalar float. One instruction can make it.
        Pattern = pseudo(const { &[d(Lanes)] });
        ReadStack = pseudo(const { &[d(General)] }).and(Effect);
        WriteStack = pseudo(&[]).and(Effect);
        /// Puts the stack pointer below an address, with room for outgoing arguments between.
        GrowStack = pseudo(&[]).and(Effect);

        /// Any 64 bits.
        Number = row!(fixed 0, [d(General)], Alu).and(Macro);
        /// That of its memory operand.
        Address = row!(fixed 0, [d(General)], Alu).and(Macro);
        ReturnAddress = row!(fixed 0, [d(General)], Alu).and(Macro);
        /// Compares its memory operand with zero.
        TestMemory = fixed(0, &[], Alu).and(Macro).and(WritesFlags);
        /// Each gives the old value.
        Exchange = row!(fixed 0, [d(General), n(0, General)], Control).and(Macro).and(Stores).and(Effect);
        FetchAdd = row!(fixed 0, [d(General), n(0, General)], Control).and(Macro).and(Stores).and(Effect);
        /// `(value, expected)`, of which the second has zeros above the width.
        CompareExchange = row!(fixed 0, [d(General), n(0, General), m(1, General)], Control).and(Macro).and(Stores).and(Effect);

        /// Its memory operand names the callee.
        Bl = row!(fixed 0x9400_0000, [Target(26, 0)], Control).and(Effect).and(WritesFlags);
        Blr = row!(fixed 0xD63F_0000, [n(0, Doubleword)], Control).and(Effect).and(WritesFlags);
        Br = row!(fixed 0xD61F_0000, [n(0, Doubleword)], Control).and(Effect);
        Ret = fixed(0xD65F_03C0, &[], Control).and(Effect);
        BrkTrap = row!(fixed 0xD420_0020, [Text("#1")], Control).and(Effect);
        BrkDebug = row!(fixed 0xD43E_0000, [Text("#0xf000")], Control).and(Effect);
        Nop = fixed(0xD503_201F, &[], Move);
        Dmb = row!(fixed 0xD503_3BBF, [Text("ish")], Control).and(Effect);
        Mrs = row!(fixed 0xD53B_D040, [d(Doubleword), Text("tpidr_el0")], Alu);
        B = row!(fixed 0x1400_0000, [Target(26, 0)], Control).and(Effect);
        BIf = row!(fixed 0x5400_0000, [Imm(Field::Condition { at: 0, inverted: false }), Target(19, 5)], Control).and(Effect);
        Cbz = row!(general 0x3400_0000, [t(0, General), Target(19, 5)], Control).and(Effect);
        Cbnz = row!(general 0x3500_0000, [t(0, General), Target(19, 5)], Control).and(Effect);
        /// Its width is 8 for a bit of the upper half.
        Tbz = row!(general 0x3600_0000, [t(0, General), Imm(Field::Bit), Target(14, 5)], Control).and(Effect);
        Tbnz = row!(general 0x3700_0000, [t(0, General), Imm(Field::Bit), Target(14, 5)], Control).and(Effect);
        Adr = row!(fixed 0x1000_0000, [d(Doubleword), Place], Alu);
        Adrp = row!(fixed 0x9000_0000, [d(Doubleword), Place], Alu);

        Ldr = row!(access 0x3840_0000, [d(General), ANY], Move);
        Ldrs = row!(access 0x3880_0000, [d(Doubleword), ANY], Move).widths(1, 4).and(Widens);
        Str = row!(access 0x3800_0000, [t(0, General), ANY], Move).and(Stores);
        LdrVector = row!(fixed 0x3C40_0000, [d(Scalar), ANY], Move).sized(Sizing::VectorAccess);
        StrVector = row!(fixed 0x3C00_0000, [t(0, Scalar), ANY], Move).sized(Sizing::VectorAccess).and(Stores);
        LdrLiteral = row!(fixed 0x1C00_0000, [d(Scalar), Target(19, 5)], Move).sized(Sizing::FromFour).widths(4, 16);
        Ldp = row!(general 0x2840_0000, [d(General), Operand::Reg(SECOND_RESULT, 10, General), Memory(Mode::Pair)], Move);
        Stp = row!(general 0x2800_0000, [t(0, General), a(1, General), Memory(Mode::Pair)], Move).and(Stores);
        LdpVector = row!(fixed 0x2C40_0000, [d(Scalar), Operand::Reg(SECOND_RESULT, 10, Scalar), Memory(Mode::Pair)], Move)
            .sized(Sizing::FromFour).widths(4, 16);
        StpVector = row!(fixed 0x2C00_0000, [t(0, Scalar), a(1, Scalar), Memory(Mode::Pair)], Move)
            .sized(Sizing::FromFour).widths(4, 16).and(Stores);
        Prfm = row!(fixed 0xF880_0000, [plain(0, 5, 0), ANY], Move).widths(8, 8).and(Effect);
        Ldar = row!(access 0x08DF_FC00, [d(General), BASE], Move).and(Effect);
        Stlr = row!(access 0x089F_FC00, [t(0, General), BASE], Move).and(Stores);
        Ldaxr = row!(access 0x085F_FC00, [d(General), BASE], Move).and(Effect);
        /// It gives zero if it has stored.
        Stlxr = row!(access 0x0800_FC00, [Operand::Reg(RESULT, 16, Word), t(0, General), BASE], Move).and(Stores);

        /// Between registers of 4 bytes, it is a zero extension.
        Mov = row!(general 0x2A00_03E0, [d(General), m(0, General)], Move);
        Movz = row!(general 0x5280_0000, [d(General), Imm(Field::Quarter)], Alu);
        Movn = row!(general 0x1280_0000, [d(General), Imm(Field::Quarter)], Alu);
        Movk = row!(general 0x7280_0000, [d(General), Imm(Field::Quarter)], Alu).and(Tied);
        Neg = row!(general 0x4B00_03E0, [d(General), m(0, General)], Alu);
        Mvn = row!(general 0x2A20_03E0, [d(General), m(0, General)], Alu);
        Cmp = row!(general 0x6B00_001F, [n(0, General), m(1, General)], Alu).and(WritesFlags);
        CmpImm = row!(general 0x7100_001F, [n(0, Stack), Imm(Field::Arithmetic)], Alu).and(WritesFlags);
        CmnImm = row!(general 0x3100_001F, [n(0, Stack), Imm(Field::Arithmetic)], Alu).and(WritesFlags);
        Tst = row!(general 0x6A00_001F, [n(0, General), m(1, General)], Alu).and(WritesFlags);
        TstImm = row!(general 0x7200_001F, [n(0, General), Imm(Field::Logical)], Alu).and(WritesFlags);
        /// It compares if the condition holds, and else sets the flags to the second byte of its immediate.
        Ccmp = row!(general 0x7A40_0000, [n(0, General), m(1, General), FLAGS, CONDITION], Alu).and(ReadsFlags).and(WritesFlags);
        CcmpImm = row!(general 0x7A40_0800, [n(0, General), plain(2, 5, 16), FLAGS, CONDITION], Alu).and(ReadsFlags).and(WritesFlags);

        Add = shifted(0x0B00_0000);
        Adds = shifted(0x2B00_0000).and(WritesFlags);
        Sub = shifted(0x4B00_0000);
        Subs = shifted(0x6B00_0000).and(WritesFlags);
        Adc = binary(0x1A00_0000, Alu).and(ReadsFlags);
        Sbc = binary(0x5A00_0000, Alu).and(ReadsFlags);
        Sbcs = binary(0x7A00_0000, Alu).and(ReadsFlags).and(WritesFlags);
        And = shifted(0x0A00_0000);
        Bic = shifted(0x0A20_0000);
        Orr = shifted(0x2A00_0000);
        Orn = shifted(0x2A20_0000);
        Eor = shifted(0x4A00_0000);
        Eon = shifted(0x4A20_0000);
        AddImm = arithmetic(0x1100_0000);
        SubImm = arithmetic(0x5100_0000);
        AndImm = logical(0x1200_0000);
        OrrImm = logical(0x3200_0000);
        EorImm = logical(0x5200_0000);
        AddExtended = extending(0x0B20_0000);
        SubExtended = extending(0x4B20_0000);
        /// Its first source may be the stack pointer.
        AddToStack = row!(fixed 0x8B20_6000, [d(Stack), n(0, Stack), m(1, General), Text("uxtx")], Alu).widths(8, 8);

        Mul = binary(0x1B00_7C00, Multiply);
        /// The third source plus the product, and minus it.
        Madd = row!(general 0x1B00_0000, [d(General), n(0, General), m(1, General), a(2, General)], Multiply);
        Msub = row!(general 0x1B00_8000, [d(General), n(0, General), m(1, General), a(2, General)], Multiply);
        Smulh = binary(0x9B40_7C00, Multiply).widths(8, 8);
        Umulh = binary(0x9BC0_7C00, Multiply).widths(8, 8);
        Udiv = binary(0x1AC0_0800, Divide);
        Sdiv = binary(0x1AC0_0C00, Divide);

        Lsl = binary(0x1AC0_2000, Alu);
        Lsr = binary(0x1AC0_2400, Alu);
        Asr = binary(0x1AC0_2800, Alu);
        Ror = binary(0x1AC0_2C00, Alu);
        LsrImm = row!(bitfield 0x5300_0000, [d(General), n(0, General), Imm(Field::Right)], Alu);
        LslImm = row!(bitfield 0x5300_0000, [d(General), n(0, General), Imm(Field::Left)], Alu);
        AsrImm = row!(bitfield 0x1300_0000, [d(General), n(0, General), Imm(Field::Right)], Alu);
        Ubfx = row!(bitfield 0x5300_0000, [d(General), n(0, General), Imm(Field::Extracted)], Alu);
        Sbfx = row!(bitfield 0x1300_0000, [d(General), n(0, General), Imm(Field::Extracted)], Alu);
        Ubfiz = row!(bitfield 0x5300_0000, [d(General), n(0, General), Imm(Field::Inserted)], Alu);
        Sbfiz = row!(bitfield 0x1300_0000, [d(General), n(0, General), Imm(Field::Inserted)], Alu);
        /// The first source above the second, shifted right.
        Extr = row!(bitfield 0x1380_0000, [d(General), n(0, General), m(1, General), plain(0, 6, 10)], Alu);
        Rbit = row!(general 0x5AC0_0000, [d(General), n(0, General)], Alu);
        Clz = row!(general 0x5AC0_1000, [d(General), n(0, General)], Alu);
        Rev = row!(general 0x5AC0_0800, [d(General), n(0, General)], Alu).sized(Sizing::Double(SF | 0x400));

        Cset = row!(general 0x1A9F_07E0, [d(General), Imm(Field::Condition { at: 12, inverted: true })], Alu).and(ReadsFlags);
        Csel = conditional(0x1A80_0000);
        Csinc = conditional(0x1A80_0400);
        Csinv = conditional(0x5A80_0000);
        Csneg = conditional(0x5A80_0400);

        FmovImm = row!(float 0x1E20_1000, [d(Scalar), Imm(Field::ScalarFloat)], VectorAlu);
        /// It clears the rest of the vector.
        FmovIn = row!(bitfield 0x1E27_0000, [d(Scalar), n(0, General)], TransferIn);
        FmovOut = row!(bitfield 0x1E26_0000, [d(General), n(0, Scalar)], TransferOut);
        Fadd = scalar(0x1E20_2800, 2, FloatAdd);
        Fsub = scalar(0x1E20_3800, 2, FloatAdd);
        Fmul = scalar(0x1E20_0800, 2, FloatMultiply);
        Fdiv = scalar(0x1E20_1800, 2, FloatDivide);
        Fmax = scalar(0x1E20_4800, 2, FloatAdd);
        Fmin = scalar(0x1E20_5800, 2, FloatAdd);
        Fmaxnm = scalar(0x1E20_6800, 2, FloatAdd);
        Fminnm = scalar(0x1E20_7800, 2, FloatAdd);
        Fabd = scalar(0x7EA0_D400, 2, FloatAdd);
        Fabs = scalar(0x1E20_C000, 1, VectorAlu);
        Fneg = scalar(0x1E21_4000, 1, VectorAlu);
        Fsqrt = scalar(0x1E21_C000, 1, SquareRoot);
        Frintn = scalar(0x1E24_4000, 1, Convert);
        Frintp = scalar(0x1E24_C000, 1, Convert);
        Frintm = scalar(0x1E25_4000, 1, Convert);
        Frintz = scalar(0x1E25_C000, 1, Convert);
        Frinta = scalar(0x1E26_4000, 1, Convert);
        /// With `c` last: `ab + c`, `-ab + c`, `-ab - c` and `ab - c`.
        Fmadd = scalar(0x1F00_0000, 3, Fma);
        Fmsub = scalar(0x1F00_8000, 3, Fma);
        Fnmadd = scalar(0x1F20_0000, 3, Fma);
        Fnmsub = scalar(0x1F20_8000, 3, Fma);
        Fcmp = row!(float 0x1E20_2000, [n(0, Scalar), m(1, Scalar)], TransferOut).and(WritesFlags);
        FcmpZero = row!(float 0x1E20_2008, [n(0, Scalar), Text("#0.0")], TransferOut).and(WritesFlags);
        Fccmp = row!(float 0x1E20_0400, [n(0, Scalar), m(1, Scalar), FLAGS, CONDITION], TransferOut).and(ReadsFlags).and(WritesFlags);
        Fcsel = row!(float 0x1E20_0C00, [d(Scalar), n(0, Scalar), m(1, Scalar), CONDITION], Table).and(ReadsFlags);
        FcvtUp = row!(fixed 0x1E22_C000, [d(Double), n(0, Single)], Convert);
        FcvtDown = row!(fixed 0x1E62_4000, [d(Single), n(0, Double)], Convert);
        /// The width of these is the integer's.
        ScvtfSingle = row!(general 0x1E22_0000, [d(Single), n(0, General)], TransferIn);
        ScvtfDouble = row!(general 0x1E62_0000, [d(Double), n(0, General)], TransferIn);
        UcvtfSingle = row!(general 0x1E23_0000, [d(Single), n(0, General)], TransferIn);
        UcvtfDouble = row!(general 0x1E63_0000, [d(Double), n(0, General)], TransferIn);
        FcvtzsSingle = row!(general 0x1E38_0000, [d(General), n(0, Single)], TransferOut);
        FcvtzsDouble = row!(general 0x1E78_0000, [d(General), n(0, Double)], TransferOut);
        FcvtzuSingle = row!(general 0x1E39_0000, [d(General), n(0, Single)], TransferOut);
        FcvtzuDouble = row!(general 0x1E79_0000, [d(General), n(0, Double)], TransferOut);
    } };
}
pub(super) use general_rows;
