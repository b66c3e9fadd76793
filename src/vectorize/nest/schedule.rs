//! The ways to run a kernel: an order of its loops, the one that gives the lanes, and the tile that stays in registers.

use std::rc::Rc;

use smallvec::SmallVec;

use super::arrays::Array;
use super::kernel::Kernel;
use super::model::{Access, Diagonal, Formula, Level, Levels, Nest};
use crate::ir::Type;
use crate::target::Machine;

/// The sizes of a tile that are tried.
const ROWS: [u32; 5] = [2, 3, 4, 6, 8];
const PARTS: [u32; 5] = [1, 2, 3, 4, 6];
/// The bytes that the panels of a kernel may take, which is half of a small first-level cache.
const PANEL_BYTES: u32 = 16 << 10;
/// The bytes within which lanes are cheap to move.
pub(super) const BLOCK_BYTES: u32 = 16;

#[derive(Clone)]
pub(super) struct Schedule {
    pub kernel: Rc<Kernel>,
    /// The loops around the stores, from the outermost. Those of a tile step by its size.
    pub order: SmallVec<[Level; 5]>,
    pub strategy: Strategy,
}

#[derive(Clone, PartialEq, Debug)]
pub(super) enum Strategy {
    /// Scalar loops, the innermost of which is then planned like any other. It also runs the iterations of
    /// these loops just around it, since their rows follow each other in memory.
    Stream {
        collapsed: Levels,
    },
    Tile(Tile),
}

/// Some iterations of two parallel loops, which run side by side through the loops within.
#[derive(Clone, PartialEq, Debug)]
pub(super) struct Tile {
    pub lanes: Level,
    pub vf: u32,
    pub parts: u32,
    /// The loop that is unrolled and jammed, if there is one. Each of its copies is a *row*.
    pub jammed: Option<Level>,
    pub rows: u32,
    pub blocking: Option<Blocking>,
}

/// A serial loop that runs in blocks. For each, some accesses go through *panels*: copies on the stack, with the tile's
/// lanes side by side for one iteration after the other.
#[derive(Clone, PartialEq, Debug)]
pub(super) struct Blocking {
    pub level: Level,
    /// The most iterations in a block.
    pub length: u32,
    pub panels: SmallVec<[usize; 2]>,
}

impl Tile {
    pub fn width(&self) -> u32 {
        self.vf * self.parts
    }

    /// The elements of a type that are transposed together.
    pub fn square(&self, ty: Type) -> u32 {
        (BLOCK_BYTES / ty.bytes()).min(self.vf)
    }

    pub fn is_panelled(&self, access: usize) -> bool {
        self.blocking.as_ref().is_some_and(|blocking| blocking.panels.contains(&access))
    }

    /// The diagonal between its rows and its lanes, if there is one, with the inner of those loops.
    pub fn cut_by<'a>(&self, nest: &'a Nest) -> Option<(Level, &'a Diagonal)> {
        nest.diagonals().find(|&(level, diagonal)| self.has(level) && self.has(diagonal.source))
    }

    /// Whether an access must be kept from going beyond that diagonal.
    pub fn is_masked(&self, nest: &Nest, access: &Access) -> bool {
        self.cut_by(nest).is_some() && self.spans(access.address.levels())
    }

    fn has(&self, level: Level) -> bool {
        level == self.lanes || Some(level) == self.jammed
    }

    /// Whether both its rows and its lanes are among these loops.
    fn spans(&self, levels: Levels) -> bool {
        levels.iter().filter(|&level| self.has(level)).count() == 2
    }

    /// How many rows and parts a value has that changes with these loops.
    pub fn shape(&self, levels: Levels) -> (u32, u32) {
        let rows = if self.jammed.is_some_and(|level| levels.has(level)) { self.rows } else { 1 };
        (rows, if levels.has(self.lanes) { self.parts } else { 1 })
    }
}

impl Schedule {
    /// The loops that a tile runs through, in the input's order.
    pub fn serial(&self) -> Levels {
        let inner = match &self.strategy {
            Strategy::Tile(tile) => {
                self.order.iter().copied().skip_while(|&level| level != tile.lanes).skip(1).collect()
            }
            Strategy::Stream { .. } => Levels::default(),
        };
        inner | self.kernel.folds()
    }

    /// Whether each loop with a diagonal knows its bound when it starts, or else the diagonal cuts the tile.
    pub fn follows_diagonals(&self, nest: &Nest) -> bool {
        let kernel = &self.kernel;
        let place = |level: Level| self.order.iter().copied().chain(kernel.folds().iter()).position(|it| it == level);
        let divides = |id: usize| matches!(kernel.nodes[id].formula, Formula::Operation(op, _) if op.is_division());
        let follows = |(level, diagonal): (Level, &Diagonal)| match &self.strategy {
            _ if place(level).is_none() => true,
            Strategy::Tile(tile) if tile.has(level) || tile.has(diagonal.source) => {
                let may_trap = kernel.live.iter().any(|&id| divides(id) && tile.spans(kernel.levels[id]));
                tile.has(level) && tile.has(diagonal.source) && !may_trap
            }
            _ => place(diagonal.source).is_some() && place(diagonal.source) < place(level),
        };
        nest.diagonals().all(follows)
    }

    /// Whether it keeps every iteration in its turn.
    pub fn is_in_order(&self) -> bool {
        matches!(self.strategy, Strategy::Stream { .. }) && self.order.is_sorted()
    }

    /// The input's own order.
    pub fn as_written(kernel: &Rc<Kernel>) -> Schedule {
        let strategy = Strategy::Stream { collapsed: Levels::default() };
        Schedule { kernel: kernel.clone(), order: kernel.chain.iter().collect(), strategy }
    }
}

pub(super) fn streams(nest: &Nest, kernel: &Rc<Kernel>) -> Vec<Schedule> {
    let carries = kernel.chain.iter().any(|level| kernel.carried(level).next().is_some());
    let last = kernel.chain.iter().next_back();
    if carries || !kernel.folds().is_empty() {
        return Vec::new();
    }
    let stream = |inner: Level| {
        let mut order: SmallVec<[Level; 5]> =
            kernel.chain.iter().filter(|&level| level != inner).chain([inner]).collect();
        let is_legal = kernel.parallel.has(inner) || Some(inner) == last;
        // A load of what is stored must stay within the loops that it was in.
        let stays = |(id, at): (usize, usize)| !kernel.is_mutable[at] || kernel.levels[id] == kernel.chain;
        if !is_legal || !kernel.loads().all(stays) {
            return None;
        }
        if kernel.parallel == kernel.chain {
            let strides = &nest.accesses[kernel.stores[0].0].address.strides;
            let outer = order.len() - 1;
            order[..outer].sort_by_key(|&level| strides[level].as_constant().is_some());
        }
        let collapsed =
            order.iter().rev().skip(1).copied().take_while(|&level| may_collapse(nest, kernel, inner, level)).collect();
        Some(Schedule { kernel: kernel.clone(), order, strategy: Strategy::Stream { collapsed } })
    };
    kernel.chain.iter().filter_map(stream).collect()
}

/// Whether each row of every access may begin where the one before ends. A check at run time will tell.
fn may_collapse(nest: &Nest, kernel: &Kernel, inner: Level, level: Level) -> bool {
    let follows = |at: usize| {
        let access = &nest.accesses[at];
        let stride = &access.address.strides[level];
        let count = &nest.loops[inner].count;
        let is_known_apart = stride.as_constant().is_some() && count.as_constant().is_none()
            || count.scaled(access.bytes()).distance_to(stride).is_some_and(|gap| gap != 0) && level + 1 == inner;
        access.is_consecutive_in(inner) && !stride.is_zero() && !is_known_apart
    };
    let counts = |&id: &usize| matches!(kernel.nodes[id].formula, Formula::Counter(_));
    nest.diagonals().next().is_none() && kernel.accesses().all(follows) && !kernel.live.iter().any(counts)
}

pub(super) fn tiles(nest: &Nest, arrays: &[Array], kernel: &Rc<Kernel>, machine: &dyn Machine) -> Vec<Schedule> {
    let kernel = &kernel.with_accumulators(nest, arrays).map_or_else(|| kernel.clone(), Rc::new);
    let serial = kernel.chain.without(kernel.parallel);
    let is_flat = (serial | kernel.folds()).is_empty();
    let mut found = Vec::new();
    for lanes in kernel.parallel.iter() {
        let others = kernel.parallel.without(Levels::only(lanes));
        // With no serial loop, a tile is of use only to transpose, and a parallel one takes the part.
        let choices = others.iter().map(Some).chain((!is_flat).then_some(None));
        for chosen in choices {
            let (jammed, serial) = if is_flat { (None, chosen.into_iter().collect()) } else { (chosen, serial) };
            let outer = others.iter().filter(|&level| Some(level) != chosen);
            let order: SmallVec<[Level; 5]> = outer.chain(jammed).chain([lanes]).chain(serial.iter()).collect();
            let varying = kernel.live.iter().filter(|&&id| kernel.levels[id].has(lanes)).map(|&id| kernel.nodes[id].ty);
            let stored = kernel.stores.iter().map(|&(at, _)| nest.accesses[at].ty);
            let vf = machine.vector_bits() / varying.chain(stored).map(Type::bits).fold(8, u32::max);
            let rows = if jammed.is_some() { &ROWS[..] } else { &[1] };
            for (&rows, &parts) in rows.iter().flat_map(|rows| PARTS.iter().map(move |parts| (rows, parts))) {
                // The first two parts of a row overlap, and must both load before either stores.
                if vf < 2 || parts == 1 && kernel.updates(arrays) {
                    continue;
                }
                let mut tile = Tile { lanes, vf, parts, jammed, rows, blocking: None };
                tile.blocking = blocking(nest, arrays, kernel, &tile, serial | kernel.folds());
                found.push((order.clone(), tile));
            }
        }
    }
    found
        .into_iter()
        .map(|(order, tile)| Schedule { kernel: kernel.clone(), order, strategy: Strategy::Tile(tile) })
        .collect()
}

/// Gives panels to the accesses whose lanes lie apart, and to those that all rows share.
fn blocking(nest: &Nest, arrays: &[Array], kernel: &Kernel, tile: &Tile, serial: Levels) -> Option<Blocking> {
    let level = serial.iter().next().filter(|&level| serial.len() == 1 && nest.loops[level].diagonal.is_none())?;
    let wants_panel = |&at: &usize| {
        let access = &nest.accesses[at];
        let levels = access.address.levels();
        let is_shared = tile.jammed.is_some_and(|jammed| !levels.has(jammed));
        let can_copy = if access.is_consecutive_in(tile.lanes) { is_shared } else { access.is_consecutive_in(level) };
        levels.has(tile.lanes) && levels.has(level) && can_copy && (is_shared || tile.jammed.is_none())
    };
    let panels: SmallVec<[usize; 2]> = kernel.accesses().filter(wants_panel).collect();
    // A panel is filled before its block and emptied after it, so each iteration must have its element to itself.
    let is_private = |array: &Array| {
        let inside = |&at: &usize| kernel.accesses().any(|it| it == at) && nest.accesses[at].chain.has(level);
        let mut inside = array.accesses().filter(inside).map(|at| &nest.accesses[at].address);
        let first = inside.next();
        !array.accesses().any(|at| panels.contains(&at) && kernel.is_mutable[at]) || inside.all(|it| Some(it) == first)
    };
    // Each block loads again what the loop uses from before it.
    let is_reloaded = |id: usize| !kernel.levels[id].has(level) && kernel.reads_memory_that_changes(id);
    let uses_stale = |&id: &usize| {
        let skipped = usize::from(matches!(kernel.nodes[id].formula, Formula::Carried(_)));
        kernel.levels[id].has(level) && kernel.nodes[id].operands[skipped..].iter().any(|&operand| is_reloaded(operand))
    };
    let stores_stale = kernel.stores.iter().any(|store| is_reloaded(store.1));
    if !arrays.iter().all(is_private) || kernel.chain.has(level) && (stores_stale || kernel.live.iter().any(uses_stale))
    {
        return None;
    }
    if kernel.carried(level).chain(kernel.lasts(level)).any(|id| kernel.nodes[id].ty.is_bool()) {
        return None;
    }
    let bytes: u32 = panels.iter().map(|&at| nest.accesses[at].ty.bytes() * tile.width()).sum();
    let length = PANEL_BYTES.checked_div(bytes)? / BLOCK_BYTES * BLOCK_BYTES;
    (length >= 2 * BLOCK_BYTES).then_some(Blocking { level, length, panels })
}
