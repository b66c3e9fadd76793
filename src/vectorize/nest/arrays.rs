//! Finds the arrays that a nest touches, and their dimensions. Dependences follow from the index in each dimension.
//!
//! An address alone does not show where a row ends. So checks at run time make sure that the rows of a written array do
//! not run into each other, and that no other array shares its memory.

use smallvec::{SmallVec, smallvec};

use super::algebra::{Algebra, base};
use super::model::{Access, Check, Checks, Diagonal, Level, Levels, Nest, Sum, offset, plus};
use crate::analysis::Aliases;
use crate::ir::Op;

/// Accesses whose indices differ by more are taken for those of different arrays.
const MAX_OFFSET: i64 = 1 << 12;

/// An access, with the constant in its index for each dimension.
type Member = (usize, SmallVec<[i64; 4]>);

/// Accesses through one pointer, at constant offsets from each other in each dimension.
pub(super) struct Array {
    /// From the smallest. The first is that of an element.
    strides: SmallVec<[Sum; 4]>,
    members: Vec<Member>,
    pub is_written: bool,
}

pub(super) fn find(nest: &Nest, algebra: &Algebra<'_>) -> Vec<Array> {
    let function = &*algebra.cursor.function;
    let mut arrays: Vec<Array> = Vec::new();
    let mut left: Vec<usize> = (0..nest.accesses.len()).collect();
    while let Some(&first) = left.first() {
        let first = &nest.accesses[first];
        let is_related = |it: &Access| {
            base(function, &it.address.start) == base(function, &first.address.start) && it.bytes() == first.bytes()
        };
        let mut strides: SmallVec<[Sum; 4]> = smallvec![Sum::constant(first.bytes())];
        let related = left.iter().map(|&at| &nest.accesses[at]).filter(|it| is_related(it));
        for stride in related.flat_map(|it| it.address.strides.iter().rev()).filter(|stride| !stride.is_zero()) {
            strides.extend((!strides.contains(stride)).then(|| stride.clone()));
        }
        // Which stride is the larger is a guess, and the checks tell.
        strides[1..].sort_by_key(|stride| {
            (algebra.degree(stride), stride.terms.first().map_or(stride.constant, |it| it.1).unsigned_abs())
        });
        let mut members = Vec::new();
        left.retain(|&at| {
            let access = &nest.accesses[at];
            let index =
                is_related(access).then(|| index(&plus(&access.address.start, -1, &first.address.start), &strides));
            index.flatten().map(|index| members.push((at, index))).is_none()
        });
        let is_written = members.iter().any(|&(at, _)| nest.accesses[at].stored.is_some());
        arrays.push(Array { strides, members, is_written });
    }
    arrays
}

/// The small multiples of the strides that add up to a distance.
fn index(distance: &Sum, strides: &[Sum]) -> Option<SmallVec<[i64; 4]>> {
    let mut rest = distance.clone();
    let mut index: SmallVec<[i64; 4]> = smallvec![0; strides.len()];
    for (steps, stride) in index.iter_mut().zip(strides).rev() {
        let (wanted, each) = stride
            .terms
            .last()
            .map_or((rest.constant, stride.constant), |&(term, factor)| (rest.factor_of(term), factor));
        *steps = (wanted as f64 / each as f64).round().clamp(-MAX_OFFSET as f64, MAX_OFFSET as f64) as i64;
        rest.add(stride, -*steps);
    }
    rest.is_zero().then_some(index)
}

impl Array {
    pub fn accesses(&self) -> impl Iterator<Item = usize> + Clone {
        self.members.iter().map(|member| member.0)
    }

    /// Whether different iterations of a loop touch different elements by some of the accesses, whatever the other loops do.
    /// That is so if its counter alone gives their index in one dimension.
    pub fn is_divided_by(&self, nest: &Nest, level: Level, is_counted: impl Fn(usize) -> bool) -> bool {
        let members = self.members.iter().filter(|member| is_counted(member.0));
        let Some(head @ (first, model)) = members.clone().next() else { return true };
        let stride = &nest.accesses[*first].address.strides[level];
        let Some(dimension) = self.dimension_of(stride) else { return false };
        let is_alike = |(at, index): &Member| {
            levels_with(&nest.accesses[*at], stride) == Levels::only(level) && index[dimension] == model[dimension]
        };
        let is_on_diagonal = |(own, diagonal): (Level, &Diagonal)| {
            let address = |it: &Member| &nest.accesses[it.0].address;
            let mut others = members.clone().filter(|it| address(it) != address(head));
            let is_mirrored = others.next().is_some_and(|mirror| {
                others.all(|it| address(it) == address(mirror))
                    && self.mirrors(nest, (own, diagonal), [head, mirror]) == Some(true)
            });
            is_mirrored && [own, diagonal.source].contains(&level)
        };
        members.clone().all(is_alike) || is_alike(head) && nest.diagonals().any(is_on_diagonal)
    }

    fn dimension_of(&self, stride: &Sum) -> Option<usize> {
        self.strides.iter().position(|known| known == stride)
    }

    /// Whether two accesses are like `m[i][j]` and `m[j][i]` in a triangle, and so meet only on its diagonal, in one iteration.
    fn mirrors(&self, nest: &Nest, (level, diagonal): (Level, &Diagonal), [a, b]: [&Member; 2]) -> Option<bool> {
        let [own, other] = [a, b].map(|member| &nest.accesses[member.0]);
        let [row, column] = [diagonal.source, level].map(|level| self.dimension_of(&own.address.strides[level]));
        let [row, column] = [row?, column?];
        let is_exchanged = |(dimension, levels): (usize, [Level; 2])| {
            [own, other].map(|it| levels_with(it, &self.strides[dimension])) == levels.map(Levels::only)
        };
        // Where two iterations meet, their inner counters are together as far ahead of their outer ones as these.
        let leads = [b.1[column] - a.1[column], a.1[row] - b.1[row]];
        let (nearest, inwards) = match &diagonal.first_count {
            Some(count) => (count.as_constant()? - 1, -1),
            None => (0, 1),
        };
        let are_apart = (leads[0] + leads[1] - 2 * nearest) * inwards < 0 || leads == [nearest; 2];
        Some(
            are_apart
                && [(row, [diagonal.source, level]), (column, [level, diagonal.source])].into_iter().all(is_exchanged),
        )
    }

    /// Requires each stride to step over all the indices of the dimensions below it.
    pub fn check_rows(&self, nest: &Nest, algebra: &mut Algebra<'_>, checks: &mut Checks) -> Option<()> {
        let mut covered = self.strides[0].clone();
        for (dimension, stride) in self.strides.iter().enumerate() {
            let size = if stride.terms.iter().all(|term| term.1 > 0) && stride.constant >= 0 {
                stride.clone()
            } else {
                algebra.magnitude(stride)
            };
            checks.require(
                Check::AtLeast(size.clone(), covered.clone()),
                "the rows of an array do not run into each other",
            )?;
            let least = self.members.iter().map(|member| member.1[dimension]).min()?;
            let last = |(at, index): &Member| {
                let levels = levels_with(&nest.accesses[*at], stride).iter();
                levels.fold(Sum::constant(index[dimension] - least), |sum, level| {
                    plus(&offset(&sum, -1), 1, &nest.loops[level].count)
                })
            };
            if dimension + 1 < self.strides.len() {
                let span = self.members.iter().map(last).reduce(|a, b| algebra.apply(Op::SMax, &a, &b))?;
                covered.add(&algebra.times(&size, &span), 1);
            }
        }
        Some(())
    }

    /// The lowest address that it touches, and the one after the highest.
    fn range(&self, nest: &Nest, algebra: &mut Algebra<'_>) -> [Sum; 2] {
        let mut all: Option<[Sum; 2]> = None;
        let origin = &nest.accesses[self.members[0].0].address.start;
        for access in self.accesses().map(|at| &nest.accesses[at]) {
            let start = plus(&access.address.start, -1, origin);
            let [below, above] = algebra.extent(&access.address, |level| &nest.loops[level].count);
            let [low, high] = [plus(&start, 1, &below), plus(&offset(&start, access.bytes()), 1, &above)];
            all = Some(match all {
                Some([least, most]) => [algebra.apply(Op::SMin, &least, &low), algebra.apply(Op::SMax, &most, &high)],
                None => [low, high],
            });
        }
        all.expect("an array has an access").map(|distance| plus(origin, 1, &distance))
    }
}

fn levels_with(access: &Access, stride: &Sum) -> Levels {
    (0..access.address.strides.len()).filter(|&level| access.address.strides[level] == *stride).collect()
}

/// Requires each written array to lie apart from the others.
pub(super) fn check_apart(
    nest: &Nest,
    arrays: &[Array],
    aliases: &Aliases<'_>,
    algebra: &mut Algebra<'_>,
    checks: &mut Checks,
) -> Option<()> {
    let mut ranges: Vec<Option<[Sum; 2]>> = vec![None; arrays.len()];
    for (a, b) in (0..arrays.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let function = &*algebra.cursor.function;
        let meets = |own: usize| {
            let may_alias = |other: usize| {
                let [own, other] = [own, other].map(|at| &nest.accesses[at]);
                own.stored.or(other.stored).is_some()
                    && aliases.may_alias(function, &own.location, &other.location, true)
            };
            arrays[b].accesses().any(may_alias)
        };
        if arrays[a].accesses().any(meets) {
            let [[a_low, a_high], [b_low, b_high]] =
                [a, b].map(|at| ranges[at].get_or_insert_with(|| arrays[at].range(nest, algebra)).clone());
            let gap = algebra.apply(Op::SMax, &plus(&a_low, -1, &b_high), &plus(&b_low, -1, &a_high));
            checks.require(Check::AtLeast(gap, Sum::constant(0)), "two arrays lie apart")?;
        }
    }
    Some(())
}
