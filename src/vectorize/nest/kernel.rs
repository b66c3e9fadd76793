//! Loop distribution: cuts a nest into *kernels*, which run one after the other, and finds the parallel loops of each.
//!
//! A kernel is the stores that lie in one loop and move with the same ones, with all that they need. It may compute
//! again what another does.

use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::arrays::Array;
use super::model::{Access, Formula, Level, Levels, Nest, Node, NodeId};

#[derive(Clone)]
pub(super) struct Kernel {
    /// The loops around its stores.
    pub chain: Levels,
    /// Those of them whose iterations are independent. They may go anywhere in the order, and give lanes or rows.
    pub parallel: Levels,
    /// Each access, with what it stores.
    pub stores: SmallVec<[(usize, NodeId); 2]>,
    pub nodes: Vec<Node>,
    /// Those that the stores need, each after its operands, except for the next value of one that is carried.
    pub live: Vec<NodeId>,
    /// For each node, the loops that it changes with.
    pub levels: Vec<Levels>,
    /// For each access, whether its array is written anywhere in the nest.
    pub is_mutable: Vec<bool>,
}

/// The kernels in the order in which they must run, if there is one.
pub(super) fn distribute(nest: &Nest, arrays: &[Array]) -> Option<Vec<Rc<Kernel>>> {
    let mut is_mutable = vec![false; nest.accesses.len()];
    for at in arrays.iter().filter(|array| array.is_written).flat_map(Array::accesses) {
        is_mutable[at] = true;
    }
    let stores = nest.accesses.iter().enumerate().filter_map(|(at, access)| Some((at, access.stored?)));
    let stores: SmallVec<[(usize, NodeId); 4]> = stores.collect();
    let place = |&(at, _): &(usize, NodeId)| (nest.accesses[at].chain, nest.accesses[at].address.levels());
    let kernel = |stores: &[(usize, NodeId)]| {
        let chain = place(&stores[0]).0;
        let nodes = nest.nodes.clone();
        let is_mutable = is_mutable.clone();
        let mut kernel = Kernel {
            chain,
            parallel: chain,
            stores: stores.into(),
            nodes,
            live: Vec::new(),
            levels: Vec::new(),
            is_mutable,
        };
        kernel.survey(nest);
        kernel.parallel = chain.iter().filter(|&level| kernel.is_parallel(nest, arrays, level)).collect();
        kernel
    };
    let kernels: Vec<Kernel> = stores.chunk_by(|a, b| place(a) == place(b)).map(kernel).collect();
    let may_part =
        |(at, later): (usize, &Kernel)| kernels[..at].iter().all(|earlier| earlier.may_precede(later, nest, arrays));
    let knows_empty = |kernel: &Kernel| {
        let mut levels = kernel.folds().iter().filter(|&level| nest.loops[level].may_be_empty);
        levels.all(|level| kernel.lasts(level).all(|last| kernel.carrier_of(level, last).is_some()))
    };
    let is_sound = kernels.iter().all(knows_empty)
        && kernels.iter().all(|kernel| kernel.loads_first(nest, arrays))
        && kernels.iter().enumerate().all(may_part);
    is_sound.then(|| kernels.into_iter().map(Rc::new).collect())
}

impl Kernel {
    /// Finds the live nodes, and what each changes with.
    fn survey(&mut self, nest: &Nest) {
        let mut is_seen = vec![false; self.nodes.len()];
        let mut pending: Vec<NodeId> = self.stores.iter().rev().map(|store| store.1).collect();
        self.live.clear();
        while let Some(root) = pending.pop() {
            self.visit(root, &mut is_seen, &mut pending);
        }
        self.levels = vec![Levels::default(); self.nodes.len()];
        let source_of =
            |level: Level| nest.loops[level].diagonal.iter().map(|diagonal| diagonal.source).collect::<Levels>();
        let mut is_settled = false;
        while !std::mem::replace(&mut is_settled, true) {
            for &id in &self.live {
                let Node { formula, operands, .. } = &self.nodes[id];
                let inherited = operands.iter().fold(Levels::default(), |all, &operand| all | self.levels[operand]);
                let levels = match *formula {
                    Formula::Counter(ref form) => form.levels(),
                    Formula::Load(at) if self.is_mutable[at] => nest.accesses[at].chain,
                    Formula::Load(at) => nest.accesses[at].address.levels(),
                    Formula::Carried(level) => inherited | Levels::only(level) | source_of(level),
                    Formula::Last(level) => inherited.without(Levels::only(level)) | source_of(level),
                    Formula::Fixed(..) | Formula::Operation(..) => inherited,
                };
                is_settled &= std::mem::replace(&mut self.levels[id], levels) == levels;
            }
        }
    }

    fn visit(&mut self, id: NodeId, is_seen: &mut [bool], pending: &mut Vec<NodeId>) {
        if !std::mem::replace(&mut is_seen[id], true) {
            let mut operands = self.nodes[id].operands.clone();
            if matches!(self.nodes[id].formula, Formula::Carried(_)) {
                pending.extend(operands.pop());
            }
            for operand in operands {
                self.visit(operand, is_seen, pending);
            }
            self.live.push(id);
        }
    }

    /// Each live load, with its access.
    pub fn loads(&self) -> impl Iterator<Item = (NodeId, usize)> + Clone {
        self.live
            .iter()
            .filter_map(|&id| if let Formula::Load(at) = self.nodes[id].formula { Some((id, at)) } else { None })
    }

    pub fn accesses(&self) -> impl Iterator<Item = usize> + Clone {
        self.loads().map(|load| load.1).chain(self.stores.iter().map(|store| store.0))
    }

    /// The live values that a loop carries.
    pub fn carried(&self, level: Level) -> impl Iterator<Item = NodeId> {
        self.live
            .iter()
            .copied()
            .filter(move |&id| matches!(self.nodes[id].formula, Formula::Carried(own) if own == level))
    }

    /// The live values that are taken from a loop's last iteration.
    pub fn lasts(&self, level: Level) -> impl Iterator<Item = NodeId> {
        self.live
            .iter()
            .copied()
            .filter(move |&id| matches!(self.nodes[id].formula, Formula::Last(own) if own == level))
    }

    /// The carried value whose next one is a last value too.
    pub fn carrier_of(&self, level: Level, last: NodeId) -> Option<NodeId> {
        let is_alike = |id: NodeId| self.levels[id].without(Levels::only(level)) == self.levels[last];
        self.carried(level).find(|&id| self.nodes[id].operands[1] == self.nodes[last].operands[0] && is_alike(id))
    }

    /// Whether a value follows from a load of an array that is written.
    pub fn reads_memory_that_changes(&self, id: NodeId) -> bool {
        let mut is_seen = vec![false; self.nodes.len()];
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            if matches!(self.nodes[id].formula, Formula::Load(at) if self.is_mutable[at]) {
                return true;
            }
            let operands = self.nodes[id].operands.iter();
            pending.extend(operands.filter(|&&operand| !std::mem::replace(&mut is_seen[operand], true)));
        }
        false
    }

    /// The loops that only compute values for the stores.
    pub fn folds(&self) -> Levels {
        self.live
            .iter()
            .filter_map(|&id| if let Formula::Last(level) = self.nodes[id].formula { Some(level) } else { None })
            .collect()
    }

    /// Whether it loads from an array that it stores to, so that no iteration may run twice.
    pub fn updates(&self, arrays: &[Array]) -> bool {
        self.written(arrays).any(|array| self.loads().any(|(_, at)| array.accesses().any(|it| it == at)))
    }

    fn written<'a>(&self, arrays: &'a [Array]) -> impl Iterator<Item = &'a Array> {
        arrays.iter().filter(|array| array.accesses().any(|at| self.stores.iter().any(|store| store.0 == at)))
    }

    fn touches(&self, at: usize) -> bool {
        self.accesses().any(|own| own == at)
    }

    fn is_parallel(&self, nest: &Nest, arrays: &[Array], level: Level) -> bool {
        let is_divided = |array: &Array| array.is_divided_by(nest, level, |at| self.touches(at));
        self.carried(level).next().is_none() && self.written(arrays).all(is_divided)
    }

    /// Whether each load of an array comes before the stores to it, as it will when the kernel is generated. And no
    /// loop may be both around the stores and a source of their values.
    fn loads_first(&self, nest: &Nest, arrays: &[Array]) -> bool {
        let is_ordered = |array: &Array| {
            let own = || array.accesses().filter(|&at| self.touches(at)).map(|at| &nest.accesses[at]);
            let first_store = own().filter(|it| it.stored.is_some()).map(|it| it.position).min();
            own().all(|it| it.stored.is_some() || Some(it.position) < first_store)
        };
        self.written(arrays).all(is_ordered) && (self.folds() & self.chain).is_empty()
    }

    /// Whether all of this kernel may run before any of a later one.
    fn may_precede(&self, later: &Kernel, nest: &Nest, arrays: &[Array]) -> bool {
        let is_free = |array: &Array| {
            let of = |kernel: &Kernel| {
                array.accesses().filter(|&at| kernel.touches(at)).map(|at| &nest.accesses[at]).collect::<Vec<_>>()
            };
            let [own, other] = [self, later].map(of);
            let pairs = || {
                own.iter()
                    .flat_map(|a| other.iter().map(move |b| (a, b)))
                    .filter(|(a, b)| a.stored.or(b.stored).is_some())
            };
            let shared = pairs().fold(Levels::default(), |all, (a, b)| all | a.chain & b.chain);
            let is_divided = |level| array.is_divided_by(nest, level, |at| self.touches(at) || later.touches(at));
            pairs().all(|(a, b)| a.position < b.position) && shared.iter().all(is_divided)
        };
        arrays.iter().all(is_free)
    }

    /// The same with its stores taken out of the loops that are not parallel, if none moves with those. What the stores
    /// accumulate is then carried instead.
    pub fn with_accumulators(&self, nest: &Nest, arrays: &[Array]) -> Option<Kernel> {
        let serial = self.chain.without(self.parallel);
        let mut kernel = Kernel { chain: self.parallel, ..self.clone() };
        for (number, &(at, _)) in self.stores.iter().enumerate() {
            let store = &nest.accesses[at];
            let array = arrays.iter().find(|array| array.accesses().any(|it| it == at))?;
            let mut others =
                array.accesses().filter(|&other| other != at && self.touches(other)).map(|it| &nest.accesses[it]);
            let is_inside = |chain: Levels| !(chain & serial).is_empty();
            let is_reload = |it: &Access| {
                it.stored.is_none() && (it.address == store.address) && it.chain == store.chain && it.ty == store.ty
            };
            if serial.is_empty()
                || is_inside(store.address.levels())
                || !others.all(|it| is_reload(it) || !is_inside(it.chain))
            {
                return None;
            }
            let reloads: SmallVec<[(NodeId, usize); 2]> = self
                .loads()
                .filter(|&(_, load)| array.accesses().any(|it| it == load) && is_inside(nest.accesses[load].chain))
                .collect();
            kernel.stores[number].1 = kernel.accumulate(serial, kernel.stores[number].1, &reloads);
        }
        kernel.survey(nest);
        Some(kernel)
    }

    /// Carries what some loads read through some loops, and gives the last value that is stored.
    fn accumulate(&mut self, loops: Levels, stored: NodeId, reloads: &[(NodeId, usize)]) -> NodeId {
        let ty = self.nodes[stored].ty;
        let mut add = |formula: Formula, operands: &[NodeId]| {
            self.nodes.push(Node { formula, ty, operands: operands.into() });
            self.nodes.len() - 1
        };
        let mut nexts: SmallVec<[NodeId; 4]> = smallvec![stored];
        for level in loops.iter().rev() {
            nexts.insert(0, add(Formula::Last(level), &nexts[..1]));
        }
        let Some(&(_, access)) = reloads.first() else { return nexts[0] };
        let first = add(Formula::Load(access), &[]);
        let current = loops
            .iter()
            .zip(&nexts[1..])
            .fold(first, |start, (level, &next)| add(Formula::Carried(level), &[start, next]));
        // Only the kernel's own carried value changes the element now.
        self.is_mutable[access] = false;
        let stored = self.stores.iter_mut().map(|store| &mut store.1);
        for operand in self.nodes.iter_mut().flat_map(|node| &mut node.operands).chain(stored) {
            if reloads.iter().any(|reload| reload.0 == *operand) {
                *operand = current;
            }
        }
        nexts[0]
    }
}
