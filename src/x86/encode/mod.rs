//! Encoding and branch relaxation. It needs real instructions, and blocks in their final order. It leaves the bytes:
//! the instructions, the shortest jumps that reach, padding before hot loops, and the constants that are used.

mod inst;
mod notes;
#[cfg(test)]
mod tests;

use smallvec::SmallVec;

use self::inst::{ROOM, encode};
use self::notes::Notes;
use super::code::JumpTable;
use super::mir::{Anchor, BlockId, Condition, Exit, Function};
use super::table::{Opcode, Trait};
use super::{CODE_ALIGNMENT, Code, Counters, Relocation, RelocationKind};

const LINE: u32 = CODE_ALIGNMENT as u32;
/// The bytes that a decoder takes at once.
const FETCH: u32 = 16;
const LONGEST: usize = 15;
const TRAP: u8 = 0xCC;
/// After this many rounds of lengthening jumps, all become long.
const ROUNDS: usize = 8;

const NOPS: [&[u8]; 10] = [
    &[0x90],
    &[0x66, 0x90],
    &[0x0F, 0x1F, 0x00],
    &[0x0F, 0x1F, 0x40, 0x00],
    &[0x0F, 0x1F, 0x44, 0x00, 0x00],
    &[0x66, 0x0F, 0x1F, 0x44, 0x00, 0x00],
    &[0x0F, 0x1F, 0x80, 0x00, 0x00, 0x00, 0x00],
    &[0x0F, 0x1F, 0x84, 0x00, 0x00, 0x00, 0x00, 0x00],
    &[0x66, 0x0F, 0x1F, 0x84, 0x00, 0x00, 0x00, 0x00, 0x00],
    &[0x66, 0x2E, 0x0F, 0x1F, 0x84, 0x00, 0x00, 0x00, 0x00, 0x00],
];

#[derive(Clone, Copy)]
struct Jump {
    condition: Option<Condition>,
    /// A rank.
    target: u32,
    is_long: bool,
}

impl Jump {
    fn len(self) -> u32 {
        if self.is_long { 5 + u32::from(self.condition.is_some()) } else { 2 }
    }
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
    fn len(&self) -> u32 {
        self.body.len() as u32 + self.jumps.iter().map(|jump| jump.len()).sum::<u32>()
    }
}

/// Four bytes that await the distance to an anchor.
struct Fixup {
    rank: usize,
    /// From the start of the block.
    offset: u32,
    anchor: Anchor,
    is_call: bool,
    addend: i64,
}

pub(super) fn run(function: &Function, mut counters: Counters) -> Result<Code, String> {
    let ranks = function.ranks();
    let count: usize = function.order.iter().map(|&block| function[block].insts.len()).sum();
    let bodies = &mut SmallVec::<[u8; 4096]>::from_elem(0, count * LONGEST + ROOM)[..];
    let mut at = 0;
    let mut chunks = Vec::with_capacity(function.order.len());
    let mut fixups = Vec::new();
    let mut notes = Notes::new(function);
    for (rank, &block) in function.order.iter().enumerate() {
        let start = at;
        let mut last = at;
        for &id in function[block].insts.iter().filter(|&&id| !function[id].row().is(Trait::Pseudo)) {
            let inst = &function[id];
            last = at;
            let room = bodies[at..].first_chunk_mut().expect("there is room for each instruction");
            let encoded = encode(inst, function.target, room).ok_or_else(|| format!("`{inst}` has no encoding"))?;
            if let Some((field, memory)) = encoded.relative.zip(inst.memory) {
                let offset = (at - start + field) as u32;
                let addend = i64::from(memory.displacement) - (encoded.len - field) as i64;
                fixups.push(Fixup { rank, offset, anchor: memory.anchor, is_call: inst.op == Opcode::Call, addend });
            }
            at += encoded.len;
            notes.pass(id, rank, (last - start) as u32..(at - start) as u32);
            counters.instructions += 1;
        }
        let jumps = jumps(&function[block].exit, rank as u32 + 1, &ranks);
        counters.instructions += jumps.len() as u32;
        chunks.push(Chunk { body: start..at, last, jumps, loop_end: None, offset: 0 });
    }
    if !function.attributes.is_small {
        mark_hot_loops(function, &mut chunks);
    }
    let is_thrifty = function.attributes.is_thrifty();
    let text_len = relax(&mut chunks, if is_thrifty { thrifty_loop_start } else { loop_start });
    let mut bytes = Vec::with_capacity(text_len as usize + 64 * (function.constants.len() + 1));
    for chunk in &chunks {
        write_chunk(chunk, &chunks, bodies, &mut bytes);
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

#[cfg(test)]
pub(super) fn bytes_of(inst: &super::mir::Inst, target: super::Target) -> Option<Vec<u8>> {
    let mut bytes = [0; ROOM];
    let len = encode(inst, target, &mut bytes)?.len;
    Some(bytes[..len].to_vec())
}

/// The jumps that end a block, given the rank of the next one.
fn jumps(exit: &Exit, next: u32, ranks: &[u32]) -> SmallVec<[Jump; 3]> {
    let rank = |block: BlockId| ranks[block.index()];
    let mut jumps = SmallVec::new();
    let mut add = |condition, target| jumps.push(Jump { condition, target, is_long: false });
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

fn mark_hot_loops(function: &Function, chunks: &mut [Chunk]) {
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
fn relax(chunks: &mut [Chunk], loop_start: fn(u32, u32) -> u32) -> u32 {
    for round in 1.. {
        let mut end = 0;
        for rank in 0..chunks.len() {
            let looping = chunks[rank].loop_end.map(|last| chunks[rank..last].iter().map(Chunk::len).sum());
            chunks[rank].offset = looping.map_or(end, |len| loop_start(end, len));
            end = chunks[rank].offset + chunks[rank].len();
        }
        let mut grew = false;
        for rank in 0..chunks.len() {
            let mut after = chunks[rank].offset + chunks[rank].body.len() as u32;
            for index in 0..chunks[rank].jumps.len() {
                let jump = chunks[rank].jumps[index];
                after += jump.len();
                let reaches = i8::try_from(chunks[jump.target as usize].offset.wrapping_sub(after) as i32).is_ok();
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

/// Where a loop should start so as to touch few cache lines. The longer it is, the less padding that is worth.
fn loop_start(earliest: u32, len: u32) -> u32 {
    let saves_a_line = |start: u32| (start % LINE + len).div_ceil(LINE) > len.div_ceil(LINE);
    let line = earliest.next_multiple_of(LINE);
    let aligned = earliest.next_multiple_of(16);
    if saves_a_line(earliest) && (len <= 2 * LINE || line - earliest < LINE / 2) {
        line
    } else if saves_a_line(aligned) && !saves_a_line(earliest) {
        earliest
    } else {
        aligned
    }
}

/// The same where padding is dear, and the function does not start on a line.
fn thrifty_loop_start(earliest: u32, len: u32) -> u32 {
    if len <= 4 * LINE { earliest.next_multiple_of(FETCH) } else { earliest }
}

fn write_chunk(chunk: &Chunk, chunks: &[Chunk], bodies: &[u8], bytes: &mut Vec<u8>) {
    while bytes.len() < chunk.offset as usize {
        bytes.extend_from_slice(NOPS[(chunk.offset as usize - bytes.len()).min(NOPS.len()) - 1]);
    }
    bytes.extend_from_slice(&bodies[chunk.body.clone()]);
    for jump in &chunk.jumps {
        let distance = chunks[jump.target as usize].offset.wrapping_sub(bytes.len() as u32 + jump.len()).to_le_bytes();
        match (jump.condition, jump.is_long) {
            (None, false) => bytes.extend([0xEB, distance[0]]),
            (Some(condition), false) => bytes.extend([0x70 + condition as u8, distance[0]]),
            (None, true) => bytes.push(0xE9),
            (Some(condition), true) => bytes.extend([0x0F, 0x80 + condition as u8]),
        }
        if jump.is_long {
            bytes.extend(distance);
        }
    }
}

/// `constants` and `tables` have the offsets of those.
fn apply_fixups(
    function: &Function,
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
                code.bytes[offset as usize..][..4].copy_from_slice(&(distance as i32).to_le_bytes());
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
fn append_pool(function: &Function, fixups: &[Fixup], code: &mut Code) -> Vec<u32> {
    let index = |fixup: &Fixup| if let Anchor::Constant(index) = fixup.anchor { Some(index as usize) } else { None };
    let mut used: SmallVec<[usize; 16]> = fixups.iter().filter_map(index).collect();
    used.sort_unstable_by_key(|&index| (std::cmp::Reverse(function.constants[index].len()), index));
    used.dedup();
    let bytes = &mut code.bytes;
    if let Some(&largest) = used.first() {
        let alignment = function.constants[largest].len().next_power_of_two().min(CODE_ALIGNMENT);
        bytes.resize(bytes.len().next_multiple_of(alignment), TRAP);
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
fn append_jump_tables(function: &Function, offset_of: impl Fn(BlockId) -> u32, code: &mut Code) -> Vec<u32> {
    let mut offsets = vec![0; function.jump_tables.len()];
    for &block in &function.order {
        let Exit::Table(number, blocks) = &function[block].exit else { continue };
        let offset = code.bytes.len().next_multiple_of(4) as u32;
        let entries = &function.jump_tables[*number as usize];
        let targets = Vec::from_iter(entries.iter().map(|&entry| offset_of(blocks[entry as usize])));
        code.bytes.resize(offset as usize, TRAP);
        code.bytes.extend(targets.iter().flat_map(|target| target.wrapping_sub(offset).to_le_bytes()));
        code.jump_tables.push(JumpTable { offset, targets });
        offsets[*number as usize] = offset;
    }
    offsets
}
