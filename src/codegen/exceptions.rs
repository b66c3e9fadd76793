//! The language-specific data area (LSDA), from which a personality learns what a function catches.

use std::ops::Range;

use gimli::write::{EndianVec, Writer};
use gimli::{DwEhPe, LittleEndian};

use crate::ir::{Clause, ExceptionType, Handler, Symbol};

/// A pointer in the tables is four bytes of distance: to its target, or to a cell that holds the target's address.
pub(crate) const DIRECT: DwEhPe = DwEhPe(gimli::DW_EH_PE_pcrel.0 | gimli::DW_EH_PE_sdata4.0);
pub(crate) const INDIRECT: DwEhPe = DwEhPe(DIRECT.0 | gimli::DW_EH_PE_indirect.0);

pub(crate) type Bytes = EndianVec<LittleEndian>;
pub(crate) const FITS: &str = "the tables of a function that could be compiled can be written";

/// What one function catches.
#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) struct Catches {
    pub personality: Symbol,
    /// They cover all the code, in order.
    pub sites: Vec<Site>,
    actions: Vec<u8>,
    /// The first has the selector 1.
    types: Vec<ExceptionType>,
    filters: Vec<u8>,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) struct Site {
    pub code: Range<u32>,
    /// Zero if an exception passes on.
    pub pad: u32,
    /// One more than the offset of its first action, or zero for a clean-up alone.
    action: u32,
}

/// A piece of an LSDA.
pub(crate) enum Entry {
    Bytes(Vec<u8>),
    /// Four bytes with the distance between two places in the code.
    Distance {
        from: u32,
        to: u32,
    },
    /// An [`INDIRECT`] pointer.
    Type(Symbol),
}

/// The number by which a landing pad knows a type.
pub(crate) fn selector(types: &mut Vec<ExceptionType>, ty: ExceptionType) -> i64 {
    if !types.contains(&ty) {
        types.push(ty);
    }
    types.iter().position(|&it| it == ty).map_or(0, |at| at as i64 + 1)
}

fn unsigned(number: usize) -> Vec<u8> {
    let mut bytes = Bytes::new(LittleEndian);
    bytes.write_uleb128(number as u64).expect(FITS);
    bytes.into_vec()
}

impl Catches {
    /// `calls` has the code of each catching call, its pad and its handler, in order. `types` has those that the code has numbered.
    pub(crate) fn new(
        personality: Symbol,
        calls: &[(Range<u32>, u32, &Handler)],
        types: Vec<ExceptionType>,
        end: u32,
    ) -> Catches {
        let mut catches = Catches { personality, sites: Vec::new(), actions: Vec::new(), types, filters: Vec::new() };
        let mut known: Vec<(&Handler, u32)> = Vec::new();
        for (code, pad, handler) in calls {
            let action = known.iter().rev().take(16).find(|it| it.0 == *handler).map(|it| it.1).unwrap_or_else(|| {
                known.push((handler, catches.add_actions(handler)));
                known[known.len() - 1].1
            });
            catches.pass_on_until(code.start);
            catches.sites.push(Site { code: code.clone(), pad: *pad, action });
        }
        catches.pass_on_until(end);
        catches
    }

    /// Code without a site would end the program.
    fn pass_on_until(&mut self, end: u32) {
        let start = self.sites.last().map_or(0, |site| site.code.end);
        self.sites.extend((start < end).then_some(Site { code: start..end, pad: 0, action: 0 }));
    }

    /// Each action is a selector, and the distance to the next action.
    fn add_actions(&mut self, handler: &Handler) -> u32 {
        if handler.clauses.is_empty() {
            return 0;
        }
        let mut selectors = Vec::from_iter(handler.clauses.iter().map(|clause| self.selector_of(clause)));
        selectors.extend(handler.cleans_up.then_some(0));
        let mut bytes = Bytes::new(LittleEndian);
        for (number, &selector) in (1..).zip(&selectors) {
            bytes.write_sleb128(selector).expect(FITS);
            bytes.write_u8((number < selectors.len()).into()).expect(FITS);
        }
        let first = self.actions.len() as u32 + 1;
        self.actions.extend(bytes.slice());
        first
    }

    fn selector_of(&mut self, clause: &Clause) -> i64 {
        match clause {
            &Clause::Catch(ty) => selector(&mut self.types, ty),
            Clause::Filter(allowed) => {
                let start = self.filters.len() as i64;
                for &ty in allowed {
                    self.filters.extend(unsigned(selector(&mut self.types, ty) as usize));
                }
                self.filters.push(0);
                -1 - start
            }
        }
    }

    /// The LSDA, in the form that GCC defines and every personality reads.
    pub fn entries(&self) -> Vec<Entry> {
        let mut body = Vec::new();
        let mut site_bytes = 0;
        for Site { code, pad, action } in &self.sites {
            let action = unsigned(*action as usize);
            site_bytes += 12 + action.len();
            let distances = [(0, code.start), (code.start, code.end), (0, *pad)];
            body.extend(distances.map(|(from, to)| Entry::Distance { from, to }));
            body.push(Entry::Bytes(action));
        }
        body.push(Entry::Bytes(self.actions.clone()));
        body.extend(self.types.iter().rev().map(|ty| ty.map_or(Entry::Bytes(vec![0; 4]), Entry::Type)));
        body.push(Entry::Bytes(self.filters.clone()));

        let sites_head = [vec![gimli::DW_EH_PE_udata4.0], unsigned(site_bytes)].concat();
        let to_end_of_types = sites_head.len() + site_bytes + self.actions.len() + 4 * self.types.len();
        let head = [vec![gimli::DW_EH_PE_omit.0, INDIRECT.0], unsigned(to_end_of_types), sites_head].concat();
        body.insert(0, Entry::Bytes(head));
        body
    }

    /// The LSDA's bytes, and where each type awaits its pointer.
    pub fn bytes(&self) -> (Vec<u8>, Vec<(usize, Symbol)>) {
        let mut bytes = Vec::new();
        let mut pointers = Vec::new();
        for entry in self.entries() {
            match entry {
                Entry::Bytes(known) => bytes.extend(known),
                Entry::Distance { from, to } => bytes.extend((to - from).to_le_bytes()),
                Entry::Type(symbol) => {
                    pointers.push((bytes.len(), symbol));
                    bytes.extend([0; 4]);
                }
            }
        }
        (bytes, pointers)
    }

    /// What its tables refer to.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol> + '_ {
        self.types.iter().flatten().copied().chain([self.personality])
    }
}
