//! Encoding and branch relaxation. It needs real instructions, and blocks in their final order. It leaves the bytes:
//! the instructions, the shortest jumps that reach, padding before hot loops, and the constants that are used.

mod notes;

use smallvec::SmallVec;

use self::notes::Notes;
use super::code::JumpTable;
use super::mir::{Anchor, BlockId, Condition, Exit, Function, Inst, Isa};
use super::{CODE_ALIGNMENT, Code, Counters, Relocation, RelocationKind};
use crate::processor::Target;

pub(crate) const LINE: u32 = CODE_ALIGNMENT as u32;
/// The bytes that a decoder takes at once.
pub(crate) const FETCH: u32 = 16;
/// Room for the longest instruction, and for writing whole words near its end.
pub(crate) const ROOM: usize = 24;
/// After this many rounds of lengthening jumps, all become long.
const ROUNDS: usize = 8;

/// How one instruction set writes instructions, jumps and padding.
pub(crate) trait Encode: Isa {
    /// The most bytes of one instruction.
    const LONGEST: usize;
    /// What fills the gaps that control never reaches.
    const FILLER: u8;

    fn encode(inst: &Inst<Self>, target: Target, room: &mut [u8; ROOM]) -> Option<Encoded>;

    /// What must be added to a distance from the field that holds it, given where that lies in an instruction of some length.
    fn addend(field: usize, len: usize) -> i64;

    /// Fills in the distance to a constant or a jump table.
    fn point(field: &mut [u8], distance: i64);

    /// What a jump must know to do the work of the test before it, if it can.
    #[inline]
    fn absorbed(_test: &Inst<Self>, _condition: Condition) -> Option<u32> {
        None
    }

    fn jump_len(jump: Jump) -> u32;

    /// Whether the short form of a jump goes so far from its own start.
    fn reaches(jump: Jump, distance: i32) -> bool;

    fn write_jump(jump: Jump, distance: i32, bytes: &mut Vec<u8>);

    /// An instruction of at most so many bytes that does nothing.
    fn padding(most: usize) -> &'static [u8];

    /// Where a hot loop of some length should start.
    fn loop_start(earliest: u32, len: u32, is_thrifty: bool) -> u32;
}

pub(crate) struct Encoded {
    pub len: usize,
    /// Where it awaits the distance to its memory operand's anchor.
    pub relative: Option<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct Jump {
    pub condition: Option<Condition>,
    /// What [`Encode::absorbed`] has made of the test.
    pub test: Option<u32>,
    pub is_long: bool,
    /// A rank.
    target: u32,
}

/// A block on its way into the code.
struct Chunk {
    /// Its part of the instructions' bytes.
    body: std::ops::Range<usize>,
    /// Where the last of those instructions starts.
    last: usize,
    jumps: SmallVec<[Jump; 3]>,
    /// If it heads a hot innermost loop, the rank after that loop's last block.
    loop_end: Option<usize>,
    offset: u32,
}

impl Chunk {
    fn len<I: Encode>(&self) -> u32 {
        self.body.len() as u32 + self.jumps.iter().map(|&jump| I::jump_len(jump)).sum::<u32>()
    }
}

/// A field that awaits the distance to an anchor.
struct Fixup {
    rank: usize,
    /// From the start of the block.
    offset: u32,
    anchor: Anchor,
    is_call: bool,
    addend: i64,
}

pub(super) fn run<I: Encode>(function: &Function<I>, mut counters: Counters) -> Result<Code, String> {
    let ranks = function.ranks();
    let count: usize = function.order.iter().map(|&block| function[block].insts.len()).sum();
    let bodies = &mut SmallVec::<[u8; 4096]>::from_elem(0, count * I::LONGEST + ROOM)[..];
    let mut at = 0;
    let mut chunks = Vec::with_capacity(function.order.len());
    let mut fixups = Vec::new();
    let mut notes = Notes::new(function);
    for (rank, &block) in function.order.iter().enumerate() {
        let start = at;
        let mut last = at;
        let insts = &function[block].insts[..];
        let test = match (&function[block].exit, insts.last()) {
            (&Exit::Branch(condition, _), Some(&last)) => I::absorbed(&function[last], condition),
            _ => None,
        };
        for &id in
            insts[..insts.len() - usize::from(test.is_some())].iter().filter(|&&id| !I::is_pseudo(function[id].op))
        {
            let inst = &function[id];
            last = at;
            let room = bodies[at..].first_chunk_mut().expect("there is room for each instruction");
            let encoded = I::encode(inst, function.target, room).ok_or_else(|| format!("`{inst}` has no encoding"))?;
            if let Some((field, memory)) = encoded.relative.zip(inst.memory) {
                let offset = (at - start + field) as u32;
                let addend = i64::from(memory.displacement) + I::addend(field, encoded.len);
                fixups.push(Fixup { rank, offset, anchor: memory.anchor, is_call: inst.op == I::CALL, addend });
            }
            at += encoded.len;
            notes.pass(id, rank, (last - start) as u32..(at - start) as u32);
            counters.instructions += 1;
        }
        let jumps = jumps(&function[block].exit, test, rank as u32 + 1, &ranks);
        counters.instructions += jumps.len() as u32;
        chunks.push(Chunk { body: start..at, last, jumps, loop_end: None, offset: 0 });
    }
    if !function.attributes.is_small {
        mark_hot_loops(function, &mut chunks);
    }
    let is_thrifty = function.attributes.is_thrifty();
    let text_len = relax::<I>(&mut chunks, is_thrifty);
    let mut bytes = Vec::with_capacity(text_len as usize + 64 * (function.constants.len() + 1));
    for chunk in &chunks {
        write_chunk::<I>(chunk, &chunks, bodies, &mut bytes);
    }
    let needs_line = !is_thrifty && chunks.iter().any(|chunk| chunk.loop_end.is_some());
    let align_log2 = function.attributes.align_log2.max(if needs_line { LINE } else { FETCH }.ilog2() as u8);
    let mut code = Code { text_len: bytes.len(), bytes, align_log2, counters, ..Code::default() };
    notes.place(&chunks, &ranks, &mut code);
    let constants = append_pool(function, &fixups, &mut code);
    let tables = append_jump_tables(function, |block| chunks[ranks[block.index()] as usize].offset, &mut code);
    apply_fixups(function, &chunks, &fixups, [&constants, &tables], &mut code);
    Ok(code)
}

/// The jumps that end a block, given the rank of the next one.
fn jumps(exit: &Exit, test: Option<u32>, next: u32, ranks: &[u32]) -> SmallVec<[Jump; 3]> {
    let rank = |block: BlockId| ranks[block.index()];
    let mut jumps = SmallVec::new();
    let mut add = |condition: Option<Condition>, target| {
        jumps.push(Jump { condition, test: condition.and(test), target, is_long: false })
    };
    let otherwise = match *exit {
        Exit::None | Exit::Table(..) => next,
        Exit::Jump(target) => rank(target),
        Exit::Branch(condition, targets) => {
            let [yes, no] = targets.map(rank);
            // The conditional jump takes the edge that does not fall through, or else the one that goes back.
            let invert = yes == next || no != next && no < yes;
            let (condition, yes, no) = if invert { (condition.inverted(), no, yes) } else { (condition, yes, no) };
            match condition {
                Condition::NotEqualOrParity => {
                    add(Some(Condition::NotEqual), yes);
                    add(Some(Condition::Parity), yes);
                }
                Condition::EqualAndNoParity => {
                    add(Some(Condition::Parity), no);
                    add(Some(Condition::Equal), yes);
                }
                _ => add(Some(condition), yes),
            }
            no
        }
    };
    if otherwise != next {
        add(None, otherwise);
    }
    jumps
}

fn mark_hot_loops<I: Isa>(function: &Function<I>, chunks: &mut [Chunk]) {
    let mut rank = 0;
    for run in function.order.chunk_by(|&a, &b| function[a].around == function[b].around) {
        let first = &function[run[0]];
        let end = rank + run.len();
        let closes = |chunk: &Chunk| chunk.jumps.iter().any(|jump| jump.target as usize == rank);
        if function.loops[first.around as usize].is_innermost && !first.cold && chunks[rank..end].iter().any(closes) {
            chunks[rank].loop_end = Some(end);
        }
        rank = end;
    }
}

/// Gives each block its offset and each jump its length, and returns the length of the whole.
fn relax<I: Encode>(chunks: &mut [Chunk], is_thrifty: bool) -> u32 {
    for round in 1.. {
        let mut end = 0;
        for rank in 0..chunks.len() {
            let looping = chunks[rank].loop_end.map(|last| chunks[rank..last].iter().map(Chunk::len::<I>).sum());
            chunks[rank].offset = looping.map_or(end, |len| I::loop_start(end, len, is_thrifty));
            end = chunks[rank].offset + chunks[rank].len::<I>();
        }
        let mut grew = false;
        for rank in 0..chunks.len() {
            let mut start = chunks[rank].offset + chunks[rank].body.len() as u32;
            for index in 0..chunks[rank].jumps.len() {
                let jump = chunks[rank].jumps[index];
                let reaches = I::reaches(jump, chunks[jump.target as usize].offset.wrapping_sub(start) as i32);
                start += I::jump_len(jump);
                if !jump.is_long && (!reaches || round == ROUNDS) {
                    chunks[rank].jumps[index].is_long = true;
                    grew = true;
                }
            }
        }
        if !grew {
            return end;
        }
    }
    unreachable!("once every jump is long, none grows")
}

fn write_chunk<I: Encode>(chunk: &Chunk, chunks: &[Chunk], bodies: &[u8], bytes: &mut Vec<u8>) {
    while bytes.len() < chunk.offset as usize {
        bytes.extend_from_slice(I::padding(chunk.offset as usize - bytes.len()));
    }
    bytes.extend_from_slice(&bodies[chunk.body.clone()]);
    for &jump in &chunk.jumps {
        let distance = chunks[jump.target as usize].offset.wrapping_sub(bytes.len() as u32) as i32;
        I::write_jump(jump, distance, bytes);
    }
}

/// `constants` and `tables` have the offsets of those.
fn apply_fixups<I: Encode>(
    function: &Function<I>,
    chunks: &[Chunk],
    fixups: &[Fixup],
    [constants, tables]: [&[u32]; 2],
    code: &mut Code,
) {
    for &Fixup { rank, offset, anchor, is_call, addend } in fixups {
        let offset = chunks[rank].offset + offset;
        let (kind, index) = match anchor {
            Anchor::Constant(index) | Anchor::JumpTable(index) => {
                let offsets = if anchor == Anchor::Constant(index) { constants } else { tables };
                let distance = i64::from(offsets[index as usize]) + addend - i64::from(offset);
                I::point(&mut code.bytes[offset as usize..], distance);
                continue;
            }
            Anchor::Got(index) => (RelocationKind::Got, index),
            Anchor::Symbol(index) => (if is_call { RelocationKind::Call } else { RelocationKind::Direct }, index),
            _ => unreachable!("the frame has replaced every other anchor"),
        };
        code.relocations.push(Relocation { offset, kind, reference: function.references[index as usize], addend });
    }
}

/// Appends the constants in use, the largest first so that all are aligned, and returns their offsets.
fn append_pool<I: Encode>(function: &Function<I>, fixups: &[Fixup], code: &mut Code) -> Vec<u32> {
    let index = |fixup: &Fixup| if let Anchor::Constant(index) = fixup.anchor { Some(index as usize) } else { None };
    let mut used: SmallVec<[usize; 16]> = fixups.iter().filter_map(index).collect();
    used.sort_unstable_by_key(|&index| (std::cmp::Reverse(function.constants[index].len()), index));
    used.dedup();
    let bytes = &mut code.bytes;
    if let Some(&largest) = used.first() {
        let alignment = function.constants[largest].len().next_power_of_two().min(CODE_ALIGNMENT);
        bytes.resize(bytes.len().next_multiple_of(alignment), I::FILLER);
        code.align_log2 = code.align_log2.max(alignment.ilog2() as u8);
    }
    code.pool_start = bytes.len();
    let mut offsets = vec![0; function.constants.len()];
    for index in used {
        let constant = &function.constants[index];
        offsets[index] = bytes.len() as u32;
        bytes.extend_from_slice(constant);
        bytes.resize(offsets[index] as usize + constant.len().next_power_of_two(), 0);
    }
    offsets
}

/// Returns their offsets.
fn append_jump_tables<I: Encode>(
    function: &Function<I>,
    offset_of: impl Fn(BlockId) -> u32,
    code: &mut Code,
) -> Vec<u32> {
    let mut offsets = vec![0; function.jump_tables.len()];
    for &block in &function.order {
        let Exit::Table(number, blocks) = &function[block].exit else { continue };
        let offset = code.bytes.len().next_multiple_of(4) as u32;
        let entries = &function.jump_tables[*number as usize];
        let targets = Vec::from_iter(entries.iter().map(|&entry| offset_of(blocks[entry as usize])));
        code.bytes.resize(offset as usize, I::FILLER);
        code.bytes.extend(targets.iter().flat_map(|target| target.wrapping_sub(offset).to_le_bytes()));
        code.jump_tables.push(JumpTable { offset, targets });
        offsets[*number as usize] = offset;
    }
    offsets
}
