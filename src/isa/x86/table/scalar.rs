//! Pseudo instructions, control, and operations on general registers.

macro_rules! scalar_rows {
    ([$next:ident $($rest:ident)*] $($rows:tt)*) => { $next! { [$($rest)*] $($rows)*
        Phi = pseudo(1, 0);
        /// Within a class. The bytes beyond its width are undefined.
        Copy = pseudo(1, 1);
        Undefined = pseudo(1, 0);
        /// Defines the registers that hold parameters.
        Entry = pseudo(0, 0).imm(Immediate::Registers).and(Effect);
        /// A vector of zeros.
        Zero = pseudo(1, 0).regs("v");
        /// A vector with every bit set.
        Ones = pseudo(1, 0).regs("v");
        MaskZero = pseudo(1, 0).regs("k");
        MaskOnes = pseudo(1, 0).regs("k");
        ReadStack = pseudo(1, 0).and(Effect);
        WriteStack = pseudo(0, 1).and(Effect);
        /// Puts the stack pointer below an address, with room for outgoing arguments between.
        GrowStack = pseudo(0, 1).and(Effect);

        /// Its memory operand names the callee.
        Call = control(0xE8, NOTHING).imm(Immediate::Registers).and(WritesFlags);
        CallIndirect = control(0xFF, CONSUME).digit(2).imm(Immediate::Registers).and(WritesFlags).and(NoMemory);
        JumpIndirect = control(0xFF, CONSUME).digit(4).and(NoMemory);
        Ret = control(0xC3, NOTHING).imm(Immediate::Registers);
        Int3 = control(0xCC, NOTHING);
        Ud2 = control(0x0F_0B, NOTHING);
        Vzeroupper = bmi(0x0F_77, NOTHING, Control).widths(4, 4).and(Effect);
        Push = control(0x50, [Field::Absent, Field::Opcode, Field::Absent, Field::Absent]);
        Pop = control(0x58, IN_OPCODE);

        /// A load, or between registers of 4 bytes, a zero extension.
        Mov = general(0x8B, UNARY, Move).widths(1, 8);
        /// A load from the segment `fs`.
        MovThread = general(0x8B, UNARY, Move).widths(8, 8).and(MemoryOnly);
        MovStore = general(0x89, OUTWARD, Move).widths(1, 8).and(MemoryOnly);
        /// It leaves the flags alone; zero becomes an `xor` where they are dead.
        MovImm = general(0xB8, IN_OPCODE, Move).widths(4, 8).imm(Immediate::Wide);
        MovImmStore = general(0xC7, PRODUCE, Move).widths(1, 8).imm(Immediate::Sized).and(MemoryOnly);
        MovzxByte = general(0x0F_B6, UNARY, Move).widths(4, 8).memory(Bytes(1));
        MovzxWord = general(0x0F_B7, UNARY, Move).widths(4, 8).memory(Bytes(2));
        MovsxByte = general(0x0F_BE, UNARY, Alu).widths(4, 8).memory(Bytes(1));
        MovsxWord = general(0x0F_BF, UNARY, Alu).widths(4, 8).memory(Bytes(2));
        Movsxd = general(0x63, UNARY, Alu).widths(8, 8).memory(Bytes(4));
        Movbe = general(0x0F38_F0, UNARY, Alu).needs(V3).and(MemoryOnly);
        MovbeStore = general(0x0F38_F1, OUTWARD, Alu).needs(V3).and(MemoryOnly);
        Prefetchnta = general(0x0F_18, CONSUME, Move).digit(0).widths(4, 4).memory(Bytes(1)).and(MemoryOnly).and(Effect);
        Prefetcht0 = general(0x0F_18, CONSUME, Move).digit(1).widths(4, 4).memory(Bytes(1)).and(MemoryOnly).and(Effect);
        Prefetcht1 = general(0x0F_18, CONSUME, Move).digit(2).widths(4, 4).memory(Bytes(1)).and(MemoryOnly).and(Effect);
        Prefetcht2 = general(0x0F_18, CONSUME, Move).digit(3).widths(4, 4).memory(Bytes(1)).and(MemoryOnly).and(Effect);
        /// It locks without a prefix.
        Xchg = general(0x87, EXCHANGE, Alu).widths(1, 8).and(MemoryOnly).and(Updates).and(Effect);
        Xadd = alu(0x0F_C1, EXCHANGE, Alu).and(MemoryOnly).and(Updates).and(Effect).and(Locked);
        /// `(value, expected)` gives the old value.
        Cmpxchg = alu(0x0F_B1, COMPARE_EXCHANGE, Alu).and(MemoryOnly).and(Updates).and(Effect).and(Locked);
        Lea = general(0x8D, UNARY, Alu).widths(4, 8).and(MemoryOnly);
        Bswap = general(0x0F_C8, [Field::Opcode, Field::Tied, Field::Absent, Field::Absent], Alu).widths(4, 8);
        /// The second source if the condition holds, else the first.
        Cmov = general(0x0F_40, BINARY, Alu).imm(Immediate::Condition).and(ReadsFlags).commutes_by(Commute::Condition);
        /// Only the low byte of the result is defined.
        Set = general(0x0F_90, PRODUCE, Alu).widths(1, 1).imm(Immediate::Condition).and(ReadsFlags);

        Add = alu(0x03, BINARY, Alu).commutes();
        AddImm = alu(0x81, IN_PLACE, Alu).digit(0).imm(Immediate::Shrinking);
        AddStore = alu(0x01, AGAINST, Alu).and(MemoryOnly).and(Updates);
        AddImmStore = alu(0x81, CONSUME, Alu).digit(0).imm(Immediate::Shrinking).and(MemoryOnly).and(Updates);
        Or = alu(0x0B, BINARY, Alu).commutes();
        OrImm = alu(0x81, IN_PLACE, Alu).digit(1).imm(Immediate::Shrinking);
        OrStore = alu(0x09, AGAINST, Alu).and(MemoryOnly).and(Updates);
        OrImmStore = alu(0x81, CONSUME, Alu).digit(1).imm(Immediate::Shrinking).and(MemoryOnly).and(Updates);
        Adc = alu(0x13, BINARY, Alu).and(ReadsFlags).commutes();
        AdcImm = alu(0x81, IN_PLACE, Alu).digit(2).imm(Immediate::Shrinking).and(ReadsFlags);
        Sbb = alu(0x1B, BINARY, Alu).and(ReadsFlags);
        SbbImm = alu(0x81, IN_PLACE, Alu).digit(3).imm(Immediate::Shrinking).and(ReadsFlags);
        And = alu(0x23, BINARY, Alu).commutes();
        AndImm = alu(0x81, IN_PLACE, Alu).digit(4).imm(Immediate::Shrinking);
        AndStore = alu(0x21, AGAINST, Alu).and(MemoryOnly).and(Updates);
        AndImmStore = alu(0x81, CONSUME, Alu).digit(4).imm(Immediate::Shrinking).and(MemoryOnly).and(Updates);
        Sub = alu(0x2B, BINARY, Alu);
        SubImm = alu(0x81, IN_PLACE, Alu).digit(5).imm(Immediate::Shrinking);
        SubStore = alu(0x29, AGAINST, Alu).and(MemoryOnly).and(Updates);
        SubImmStore = alu(0x81, CONSUME, Alu).digit(5).imm(Immediate::Shrinking).and(MemoryOnly).and(Updates);
        Xor = alu(0x33, BINARY, Alu).commutes();
        XorImm = alu(0x81, IN_PLACE, Alu).digit(6).imm(Immediate::Shrinking);
        XorStore = alu(0x31, AGAINST, Alu).and(MemoryOnly).and(Updates);
        XorImmStore = alu(0x81, CONSUME, Alu).digit(6).imm(Immediate::Shrinking).and(MemoryOnly).and(Updates);
        Cmp = alu(0x3B, COMPARE, Alu);
        /// The same, with the first source in memory.
        CmpMemory = alu(0x39, AGAINST, Alu);
        CmpImm = alu(0x81, CONSUME, Alu).digit(7).imm(Immediate::Shrinking);
        Test = alu(0x85, AGAINST, Alu).commutes();
        TestImm = alu(0xF7, CONSUME, Alu).imm(Immediate::Sized);
        /// The bit of the first source that the second numbers goes to the carry flag.
        Bt = general(0x0F_A3, AGAINST, Alu).and(WritesFlags).and(NoMemory);
        BtImm = general(0x0F_BA, CONSUME, Alu).digit(4).imm8().and(WritesFlags);
        Not = general(0xF7, IN_PLACE, Alu).digit(2).widths(1, 8);
        Neg = alu(0xF7, IN_PLACE, Alu).digit(3);

        Imul = general(0x0F_AF, BINARY, Multiply).and(WritesFlags).commutes();
        ImulImm = general(0x69, UNARY, Multiply).imm(Immediate::Shrinking).and(WritesFlags);
        /// `(a, b)` gives the low and the high half.
        MulWide = alu(0xF7, WIDE_PRODUCT, Multiply).digit(4).widths(2, 8).and(WritesRdx);
        ImulWide = alu(0xF7, WIDE_PRODUCT, Multiply).digit(5).widths(2, 8).and(WritesRdx);
        /// `(divisor, low, high)` gives the quotient and the remainder.
        Div = alu(0xF7, QUOTIENT, Divide).digit(6).widths(2, 8).and(WritesRdx);
        Idiv = alu(0xF7, QUOTIENT, Divide).digit(7).widths(2, 8).and(WritesRdx);
        /// The sign in every bit: `cdq` or `cqo`.
        Cdq = general(0x99, [Field::Fixed(2), Field::Fixed(0), Field::Absent, Field::Absent], Shift).widths(4, 8);

        Rol = alu(0xD3, BY_CL, Shift).digit(0);
        RolImm = alu(0xC1, IN_PLACE, Shift).digit(0).imm8();
        Ror = alu(0xD3, BY_CL, Shift).digit(1);
        RorImm = alu(0xC1, IN_PLACE, Shift).digit(1).imm8();
        Shl = alu(0xD3, BY_CL, Shift).digit(4);
        ShlImm = alu(0xC1, IN_PLACE, Shift).digit(4).imm8();
        Shr = alu(0xD3, BY_CL, Shift).digit(5);
        ShrImm = alu(0xC1, IN_PLACE, Shift).digit(5).imm8();
        Sar = alu(0xD3, BY_CL, Shift).digit(7);
        SarImm = alu(0xC1, IN_PLACE, Shift).digit(7).imm8();
        /// `(value, filler, count)`.
        Shld = alu(0x0F_A5, [Field::Vvvv, Field::Rm, Field::Reg, Field::Fixed(1)], Multiply).widths(2, 8);
        Shrd = alu(0x0F_AD, [Field::Vvvv, Field::Rm, Field::Reg, Field::Fixed(1)], Multiply).widths(2, 8);
        ShldImm = alu(0x0F_A4, [Field::Vvvv, Field::Rm, Field::Reg, Field::Absent], Multiply).widths(2, 8).imm8();
        ShrdImm = alu(0x0F_AC, [Field::Vvvv, Field::Rm, Field::Reg, Field::Absent], Multiply).widths(2, 8).imm8();
        Shlx = bmi(0x66_0F38_F7, REVERSED, Shift);
        Shrx = bmi(0xF2_0F38_F7, REVERSED, Shift);
        Sarx = bmi(0xF3_0F38_F7, REVERSED, Shift);
        Rorx = bmi(0xF2_0F3A_F0, UNARY, Shift).imm8();

        /// A zero source sets the zero flag, and leaves the result undefined.
        Bsf = general(0x0F_BC, UNARY, BitCount).and(WritesFlags);
        Bsr = general(0x0F_BD, UNARY, BitCount).and(WritesFlags);
        Popcnt = general(0xF3_0F_B8, UNARY, BitCount).and(WritesFlags);
        Tzcnt = general(0xF3_0F_BC, UNARY, BitCount).and(WritesFlags).needs(V3);
        Lzcnt = general(0xF3_0F_BD, UNARY, BitCount).and(WritesFlags).needs(V3);
        /// The first source is the inverted one.
        Andn = bmi(0x0F38_F2, BINARY, Alu).and(WritesFlags);
        Blsr = bmi(0x0F38_F3, IN_PLACE, Alu).digit(1).and(WritesFlags);
        Blsmsk = bmi(0x0F38_F3, IN_PLACE, Alu).digit(2).and(WritesFlags);
        Blsi = bmi(0x0F38_F3, IN_PLACE, Alu).digit(3).and(WritesFlags);
        Bzhi = bmi(0x0F38_F5, REVERSED, Alu).and(WritesFlags);
        Pext = bmi(0xF3_0F38_F5, BINARY, Multiply);
    }};
}

pub(super) use scalar_rows;
