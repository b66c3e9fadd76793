//! Operations on lanes.

macro_rules! vector_rows {
    ([$next:ident $($rest:ident)*] $($rows:tt)*) => { $next! { [$($rest)*] $($rows)*
        MovLanes = row!(fixed 0x4EA0_1C00, [d(Bytes), n(0, Bytes), m(0, Hidden)], Move);
        MoviMask = row!(fixed 0x6F00_E400, [d(Lanes), Imm(Field::ByteMask)], VectorAlu).widths(8, 8);
        MoviBytes = row!(fixed 0x4F00_E400, [d(Lanes), Imm(Field::LaneByte)], VectorAlu).widths(1, 1);
        MoviHalves = row!(fixed 0x4F00_8400, [d(Lanes), Imm(Field::LaneByte)], VectorAlu).widths(2, 2);
        MoviWords = row!(fixed 0x4F00_0400, [d(Lanes), Imm(Field::LaneByte)], VectorAlu).widths(4, 4);
        MvniHalves = row!(fixed 0x6F00_8400, [d(Lanes), Imm(Field::LaneByte)], VectorAlu).widths(2, 2);
        MvniWords = row!(fixed 0x6F00_0400, [d(Lanes), Imm(Field::LaneByte)], VectorAlu).widths(4, 4);
        FmovLanes = row!(float 0x4F00_F400, [d(Lanes), Imm(Field::LaneFloat)], VectorAlu).sized(Sizing::Double(1 << 29));

        AndLanes = bitwise(0x4E20_1C00);
        BicLanes = bitwise(0x4E60_1C00);
        OrrLanes = bitwise(0x4EA0_1C00);
        OrnLanes = bitwise(0x4EE0_1C00);
        EorLanes = bitwise(0x6E20_1C00);
        MvnLanes = row!(fixed 0x6E20_5800, [d(Bytes), n(0, Bytes)], VectorAlu);
        /// `(mask, then, otherwise)`. The next two select too, with the mask and another source exchanged.
        Bsl = row!(fixed 0x6E60_1C00, [d(Bytes), n(1, Bytes), m(2, Bytes)], VectorAlu).and(Tied);
        Bit = row!(fixed 0x6EA0_1C00, [d(Bytes), n(1, Bytes), m(2, Bytes)], VectorAlu).and(Tied);
        Bif = row!(fixed 0x6EE0_1C00, [d(Bytes), n(2, Bytes), m(1, Bytes)], VectorAlu).and(Tied);

        AddLanes = same(0x4E20_8400, 2, VectorAlu);
        SubLanes = same(0x6E20_8400, 2, VectorAlu);
        Abs = same(0x4E20_B800, 1, VectorAlu);
        NegLanes = same(0x6E20_B800, 1, VectorAlu);
        Smax = same(0x4E20_6400, 2, VectorAlu).widths(1, 4);
        Umax = same(0x6E20_6400, 2, VectorAlu).widths(1, 4);
        Smin = same(0x4E20_6C00, 2, VectorAlu).widths(1, 4);
        Umin = same(0x6E20_6C00, 2, VectorAlu).widths(1, 4);
        Uabd = same(0x6E20_7400, 2, VectorAlu).widths(1, 4);
        Urhadd = same(0x6E20_1400, 2, VectorAlu).widths(1, 4);
        Sqadd = same(0x4E20_0C00, 2, VectorAlu);
        Uqadd = same(0x6E20_0C00, 2, VectorAlu);
        Sqsub = same(0x4E20_2C00, 2, VectorAlu);
        Uqsub = same(0x6E20_2C00, 2, VectorAlu);
        MulLanes = same(0x4E20_9C00, 2, VectorMultiply).widths(1, 4);
        Mla = adding(0x4E20_9400, VectorMultiply).widths(1, 4);
        Mls = adding(0x6E20_9400, VectorMultiply).widths(1, 4);
        MulElement = row!(fixed 0x4F80_8000, [d(Lanes), n(0, Lanes), Lane(SOURCE + 1, 16, Field::Element)], VectorMultiply).widths(4, 4);
        MlaElement = row!(fixed 0x6F80_0000, [d(Lanes), n(1, Lanes), Lane(SOURCE + 2, 16, Field::Element)], VectorMultiply)
            .widths(4, 4).and(Tied);
        Sqrdmulh = same(0x6E20_B400, 2, VectorMultiply).widths(2, 4);
        Cnt = same(0x4E20_5800, 1, VectorAlu).widths(1, 1);
        ClzLanes = same(0x6E20_4800, 1, VectorAlu).widths(1, 4);
        RbitLanes = row!(fixed 0x6E60_5800, [d(Bytes), n(0, Bytes)], VectorAlu);

        Cmeq = same(0x6E20_8C00, 2, VectorAlu);
        Cmgt = same(0x4E20_3400, 2, VectorAlu);
        Cmge = same(0x4E20_3C00, 2, VectorAlu);
        Cmhi = same(0x6E20_3400, 2, VectorAlu);
        Cmhs = same(0x6E20_3C00, 2, VectorAlu);
        Cmtst = same(0x4E20_8C00, 2, VectorAlu);
        CmeqZero = with_zero(0x4E20_9800);
        CmgtZero = with_zero(0x4E20_8800);
        CmgeZero = with_zero(0x6E20_8800);
        CmltZero = with_zero(0x4E20_A800);
        CmleZero = with_zero(0x6E20_9800);

        /// A negative count shifts right.
        Sshl = same(0x4E20_4400, 2, VectorShift);
        Ushl = same(0x6E20_4400, 2, VectorShift);
        Shl = row!(fixed 0x4F00_5400, [d(Lanes), n(0, Lanes), Imm(Field::LanesLeft)], VectorShift).widths(1, 8);
        Sshr = right_shift(0x4F00_0400);
        Ushr = right_shift(0x6F00_0400);
        Ssra = shifting_in(0x4F00_1400, Accumulate);
        Usra = shifting_in(0x6F00_1400, Accumulate);
        Sri = shifting_in(0x6F00_4400, VectorShift);

        Sshll = long_shift(0x0F00_A400);
        Sshll2 = long_shift(0x4F00_A400);
        Ushll = long_shift(0x2F00_A400);
        Ushll2 = long_shift(0x6F00_A400);
        Saddl = long(0x0E20_0000, VectorAlu);
        Saddl2 = long(0x4E20_0000, VectorAlu);
        Uaddl = long(0x2E20_0000, VectorAlu);
        Uaddl2 = long(0x6E20_0000, VectorAlu);
        Ssubl = long(0x0E20_2000, VectorAlu);
        Ssubl2 = long(0x4E20_2000, VectorAlu);
        Usubl = long(0x2E20_2000, VectorAlu);
        Usubl2 = long(0x6E20_2000, VectorAlu);
        Saddw = wide(0x0E20_1000);
        Saddw2 = wide(0x4E20_1000);
        Uaddw = wide(0x2E20_1000);
        Uaddw2 = wide(0x6E20_1000);
        Ssubw = wide(0x0E20_3000);
        Ssubw2 = wide(0x4E20_3000);
        Usubw = wide(0x2E20_3000);
        Usubw2 = wide(0x6E20_3000);
        Smull = long(0x0E20_C000, LongMultiply);
        Smull2 = long(0x4E20_C000, LongMultiply);
        Umull = long(0x2E20_C000, LongMultiply);
        Umull2 = long(0x6E20_C000, LongMultiply);
        Smlal = long_adding(0x0E20_8000);
        Smlal2 = long_adding(0x4E20_8000);
        Umlal = long_adding(0x2E20_8000);
        Umlal2 = long_adding(0x6E20_8000);
        Smlsl = long_adding(0x0E20_A000);
        Smlsl2 = long_adding(0x4E20_A000);
        Umlsl = long_adding(0x2E20_A000);
        Umlsl2 = long_adding(0x6E20_A000);

        Sqxtn = narrow(0x0E21_4800, Accumulate);
        Sqxtn2 = narrow(0x4E21_4800, Accumulate);
        Uqxtn = narrow(0x2E21_4800, Accumulate);
        Uqxtn2 = narrow(0x6E21_4800, Accumulate);
        Sqxtun = narrow(0x2E21_2800, Accumulate);
        Sqxtun2 = narrow(0x6E21_2800, Accumulate);
        Shrn = narrow_shift(0x0F00_8400, VectorShift);
        Shrn2 = narrow_shift(0x4F00_8400, VectorShift);
        Rshrn = narrow_shift(0x0F00_8C00, Accumulate);
        Rshrn2 = narrow_shift(0x4F00_8C00, Accumulate);
        Sqshrn = narrow_shift(0x0F00_9400, Accumulate);
        Sqshrn2 = narrow_shift(0x4F00_9400, Accumulate);
        Sqshrun = narrow_shift(0x2F00_8400, Accumulate);
        Sqshrun2 = narrow_shift(0x6F00_8400, Accumulate);

        Addp = same(0x4E20_BC00, 2, VectorAlu);
        Umaxp = same(0x6E20_A400, 2, VectorAlu).widths(1, 4);
        Uminp = same(0x6E20_AC00, 2, VectorAlu).widths(1, 4);
        Saddlp = row!(lanes 0x4E20_2800, [d(WideLanes), n(0, Lanes)], VectorAlu).widths(1, 4);
        Uaddlp = row!(lanes 0x6E20_2800, [d(WideLanes), n(0, Lanes)], VectorAlu).widths(1, 4);
        Sadalp = row!(lanes 0x4E20_6800, [d(WideLanes), n(1, Lanes)], Accumulate).widths(1, 4).and(Tied);
        Uadalp = row!(lanes 0x6E20_6800, [d(WideLanes), n(1, Lanes)], Accumulate).widths(1, 4).and(Tied);
        Sdot = dot(0x4E80_9400, DotProduct);
        Udot = dot(0x6E80_9400, DotProduct);
        Usdot = dot(0x4E80_9C00, I8mm);
        /// Like each scalar result, it clears the rest of the vector.
        Addv = across(0x4E31_B800);
        AddvHalf = row!(lanes 0x0E31_B800, [d(Scalar), n(0, HalfLanes)], Across).widths(1, 2);
        AddpOfTwo = row!(fixed 0x5EF1_B800, [d(Scalar), n(0, Lanes)], VectorAlu).widths(8, 8);
        Smaxv = across(0x4E30_A800);
        Umaxv = across(0x6E30_A800);
        Sminv = across(0x4E31_A800);
        Uminv = across(0x6E31_A800);

        FaddLanes = floats(0x4E20_D400, 2, FloatAdd);
        FsubLanes = floats(0x4EA0_D400, 2, FloatAdd);
        FmulLanes = floats(0x6E20_DC00, 2, FloatMultiply);
        FdivLanes = floats(0x6E20_FC00, 2, FloatDivide);
        FmaxLanes = floats(0x4E20_F400, 2, FloatAdd);
        FminLanes = floats(0x4EA0_F400, 2, FloatAdd);
        FmaxnmLanes = floats(0x4E20_C400, 2, FloatAdd);
        FminnmLanes = floats(0x4EA0_C400, 2, FloatAdd);
        FabdLanes = floats(0x6EA0_D400, 2, FloatAdd);
        FabsLanes = floats(0x4EA0_F800, 1, VectorAlu);
        FnegLanes = floats(0x6EA0_F800, 1, VectorAlu);
        FsqrtLanes = floats(0x6EA1_F800, 1, SquareRoot);
        Fmla = adding(0x4E20_CC00, Fma).sized(Sizing::Double(SZ)).widths(4, 8);
        Fmls = adding(0x4EA0_CC00, Fma).sized(Sizing::Double(SZ)).widths(4, 8);
        FmulElement = row!(float 0x4F80_9000, [d(Lanes), n(0, Lanes), Lane(SOURCE + 1, 16, Field::Element)], FloatMultiply);
        FmlaElement = row!(float 0x4F80_1000, [d(Lanes), n(1, Lanes), Lane(SOURCE + 2, 16, Field::Element)], Fma).and(Tied);
        FmlsElement = row!(float 0x4F80_5000, [d(Lanes), n(1, Lanes), Lane(SOURCE + 2, 16, Field::Element)], Fma).and(Tied);
        Fcmeq = floats(0x4E20_E400, 2, FloatAdd);
        Fcmge = floats(0x6E20_E400, 2, FloatAdd);
        Fcmgt = floats(0x6EA0_E400, 2, FloatAdd);
        FrintnLanes = floats(0x4E21_8800, 1, Convert);
        FrintpLanes = floats(0x4EA1_8800, 1, Convert);
        FrintmLanes = floats(0x4E21_9800, 1, Convert);
        FrintzLanes = floats(0x4EA1_9800, 1, Convert);
        FrintaLanes = floats(0x6E21_8800, 1, Convert);
        Scvtf = floats(0x4E21_D800, 1, Convert);
        Ucvtf = floats(0x6E21_D800, 1, Convert);
        /// Each of these saturates, and gives zero for a NaN.
        Fcvtzs = floats(0x4EA1_B800, 1, Convert);
        Fcvtzu = floats(0x6EA1_B800, 1, Convert);
        Fcvtns = floats(0x4E21_A800, 1, Convert);
        Fcvtps = floats(0x4EA1_A800, 1, Convert);
        Fcvtms = floats(0x4E21_B800, 1, Convert);
        Fcvtas = floats(0x4E21_C800, 1, Convert);
        Fcvtl = row!(fixed 0x0E61_7800, [d(WideLanes), n(0, HalfLanes)], Convert).widths(4, 4);
        Fcvtl2 = row!(fixed 0x4E61_7800, [d(WideLanes), n(0, Lanes)], Convert).widths(4, 4);
        Fcvtn = narrow(0x0E61_6800, Convert).sized(Sizing::Double(0)).widths(4, 4);
        Fcvtn2 = narrow(0x4E61_6800, Convert).sized(Sizing::Double(0)).widths(4, 4);
        Faddp = floats(0x6E20_D400, 2, FloatAdd);
        FaddpOfTwo = of_two_lanes(0x7E30_D800);
        FmaxpOfTwo = of_two_lanes(0x7E30_F800);
        FminpOfTwo = of_two_lanes(0x7EB0_F800);
        FmaxnmpOfTwo = of_two_lanes(0x7E30_C800);
        FminnmpOfTwo = of_two_lanes(0x7EB0_C800);
        Fmaxv = across(0x6E30_F800).sized(Sizing::Double(0)).widths(4, 4);
        Fminv = across(0x6EB0_F800).sized(Sizing::Double(0)).widths(4, 4);
        Fmaxnmv = across(0x6E30_C800).sized(Sizing::Double(0)).widths(4, 4);
        Fminnmv = across(0x6EB0_C800).sized(Sizing::Double(0)).widths(4, 4);

        Dup = row!(fixed 0x4E00_0400, [d(Lanes), Lane(SOURCE, 5, Field::Lane)], Shuffle).widths(1, 8);
        DupScalar = row!(fixed 0x5E00_0400, [d(Scalar), Lane(SOURCE, 5, Field::Lane)], Shuffle).widths(1, 8);
        DupGeneral = row!(lanes 0x4E00_0C00, [d(Lanes), n(0, General)], TransferIn).sized(Sizing::Bytes);
        Ins = row!(fixed 0x6E00_0400, [Lane(RESULT, 0, Field::Lane), Lane(SOURCE + 1, 5, Field::SourceLane)], Shuffle)
            .widths(1, 8).and(Tied);
        InsGeneral = row!(fixed 0x4E00_1C00, [Lane(RESULT, 0, Field::Lane), n(1, General)], TransferIn).widths(1, 8).and(Tied);
        Umov = row!(lanes 0x0E00_3C00, [d(General), Lane(SOURCE, 5, Field::Lane)], TransferOut).sized(Sizing::Double(1 << 30));
        Zip1 = same(0x4E00_3800, 2, Shuffle);
        Zip2 = same(0x4E00_7800, 2, Shuffle);
        Uzp1 = same(0x4E00_1800, 2, Shuffle);
        Uzp2 = same(0x4E00_5800, 2, Shuffle);
        Trn1 = same(0x4E00_2800, 2, Shuffle);
        Trn2 = same(0x4E00_6800, 2, Shuffle);
        Rev16 = same(0x4E20_1800, 1, Shuffle).widths(1, 1);
        Rev32 = same(0x6E20_0800, 1, Shuffle).widths(1, 2);
        Rev64 = same(0x4E20_0800, 1, Shuffle).widths(1, 4);
        Ext = row!(fixed 0x6E00_0000, [d(Bytes), n(0, Bytes), m(1, Bytes), plain(0, 4, 11)], Shuffle);
        /// `(indices, table)`. An index past the table gives zero.
        Tbl = row!(fixed 0x4E00_0000, [d(Bytes), n(1, Listed), m(0, Bytes)], Table).widths(1, 1);
        TblOfTwo = row!(fixed 0x4E00_2000, [d(Bytes), List(2, 5, Bytes), m(0, Bytes)], Table).and(ReadsList);
        TblOfThree = row!(fixed 0x4E00_4000, [d(Bytes), List(3, 5, Bytes), m(0, Bytes)], Table).and(ReadsList);
        TblOfFour = row!(fixed 0x4E00_6000, [d(Bytes), List(4, 5, Bytes), m(0, Bytes)], Table).and(ReadsList);

        Ld1r = row!(lanes 0x4D40_C000, [d(Listed), STRUCTURE], Shuffle).sized(Sizing::Log(10));
        Ld1 = row!(fixed 0x0D40_0000, [Lane(RESULT, 0, Field::MovedLane), STRUCTURE], Shuffle).widths(1, 8).and(Tied);
        St1 = row!(fixed 0x0D00_0000, [Lane(SOURCE, 0, Field::MovedLane), STRUCTURE], Shuffle).widths(1, 8).and(Stores);
        Ld2 = row!(records 0x4C40_8000, [List(2, 0, Lanes), STRUCTURE], Shuffle);
        Ld2Half = row!(records 0x0C40_8000, [List(2, 0, HalfLanes), STRUCTURE], Shuffle);
        Ld3 = row!(records 0x4C40_4000, [List(3, 0, Lanes), STRUCTURE], Shuffle);
        Ld3Half = row!(records 0x0C40_4000, [List(3, 0, HalfLanes), STRUCTURE], Shuffle);
        Ld4 = row!(records 0x4C40_0000, [List(4, 0, Lanes), STRUCTURE], Shuffle);
        Ld4Half = row!(records 0x0C40_0000, [List(4, 0, HalfLanes), STRUCTURE], Shuffle);
        St2 = row!(records 0x4C00_8000, [List(2, 0, Lanes), STRUCTURE], Shuffle);
        St2Half = row!(records 0x0C00_8000, [List(2, 0, HalfLanes), STRUCTURE], Shuffle);
        St3 = row!(records 0x4C00_4000, [List(3, 0, Lanes), STRUCTURE], Shuffle);
        St3Half = row!(records 0x0C00_4000, [List(3, 0, HalfLanes), STRUCTURE], Shuffle);
        St4 = row!(records 0x4C00_0000, [List(4, 0, Lanes), STRUCTURE], Shuffle);
        St4Half = row!(records 0x0C00_0000, [List(4, 0, HalfLanes), STRUCTURE], Shuffle);
    } };
}
pub(super) use vector_rows;
