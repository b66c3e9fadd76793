//! Generates interleave groups: whole vectors of records in memory, and a shuffle for each field.

use smallvec::SmallVec;

use super::generator::Generator;

use crate::ir::{Access, Op, POISON_LANE, Type, Value};
use crate::plan::{Group, Recipe};

type Vectors = SmallVec<[Value; 8]>;

impl Generator<'_> {
    pub fn load_group(&mut self, recipe: &Recipe, access: Access, group: Group, part: u32) {
        let ty = self.wide(recipe.result());
        let vf = self.vf();
        let factor = u32::from(group.factor);
        // Nothing may be read past the highest record's last member, so the last vector overlaps the one before.
        // Under a mask that is full in this part, the next part may be disabled.
        let is_full = recipe.mask().is_some() && recipe.mask() == self.full_mask;
        let is_highest = is_full || part == if group.descends { 0 } else { self.state.uf - 1 };
        let is_masked = self.copy.active.is_some() || recipe.mask().is_some() && !is_full;
        let elements = vf * factor - if is_highest && !is_masked { group.trailing_gap() } else { 0 };
        let starts: SmallVec<[u32; 8]> = match vf {
            1 => group.fields().collect(),
            _ => (0..elements).step_by(vf as usize).map(|start| start.min(elements - vf)).collect(),
        };
        let read = |&start: &u32| {
            let address = self.group_address(recipe, group, ty, part, start);
            let mask = self.group_mask(recipe, group, part, start);
            self.read(access, ty, address, mask)
        };
        let vectors: Vectors = starts.iter().map(read).collect();
        for ((&value, field), index) in recipe.results().iter().zip(group.fields()).zip(0..) {
            let elements = (0..vf).map(|lane| record(group, vf, lane) * factor + field);
            let lanes = elements.map(|element| element / vf * vf + element - starts[(element / vf) as usize]);
            let field = if vf == 1 { vectors[index] } else { self.cursor.shuffle(&vectors, lanes.map(u64::from)) };
            self.state.set_vector(value, part, field);
        }
    }

    pub fn store_group(&mut self, recipe: &Recipe, access: Access, group: Group, part: u32) {
        let vf = self.vf();
        let factor = u32::from(group.factor);
        let stored = &recipe.operands()[..recipe.operands().len() - 1];
        let fields: Vectors = stored.iter().map(|&value| self.vector(value, part)).collect();
        let ty = self.cursor.ty(fields[0]);

        let source = |element: u32| group.fields().position(|field| field == element % factor);
        for start in (0..vf * factor).step_by(vf as usize) {
            let elements = start..start + vf;
            let Some(first) = elements.clone().find_map(source) else { continue };
            let lane = |element: u32| Some(source(element)? as u32 * vf + record(group, vf, element / factor));
            let lanes = elements.clone().map(|element| lane(element).map_or(POISON_LANE, u64::from));
            let value = match vf {
                1 => fields[first],
                _ => self.cursor.shuffle(&fields, lanes),
            };
            let address = self.group_address(recipe, group, ty, part, start);
            let enabled = self.group_mask(recipe, group, part, start);
            let members = self.members(group, start);
            let mask = enabled.map_or(members, |enabled| self.cursor.binary(Op::And, enabled, members));
            self.write(access, address, value, Some(mask));
        }
    }

    /// The address of element `start` of a part's records, counted from the lowest.
    fn group_address(&mut self, recipe: &Recipe, group: Group, ty: Type, part: u32, start: u32) -> Value {
        let bytes = i64::from(ty.element().bytes());
        let vf = self.vf();
        let stride = bytes * i64::from(group.factor) * if group.descends { -1 } else { 1 };
        let lowest = stride * i64::from(part * vf + record(group, vf, 0));
        let offset = group.offset.wrapping_add(lowest + bytes * i64::from(start));
        self.element(recipe.operands()[recipe.operands().len() - 1], stride, offset)
    }

    /// The lanes of the vector from element `start` that may be touched, unless that is all.
    fn group_mask(&mut self, recipe: &Recipe, group: Group, part: u32, start: u32) -> Option<Value> {
        let vf = self.vf();
        let factor = u32::from(group.factor);
        if let (Some(active), None, false) = (self.copy.active, recipe.mask(), group.descends) {
            let records = self.cursor.with_constant(Op::UMin, active.count, vf.into());
            let elements = self.cursor.with_constant(Op::Mul, records, factor.into());
            let elements = self.cursor.with_constant(Op::USubSat, elements, group.trailing_gap().into());
            let start = self.number(start);
            return Some(self.cursor.emit(Op::LaneMask, Type::I1.widened(vf), &[start, elements]));
        }
        let records = self.mask(recipe, part)?;
        let lanes = (start..start + vf).map(|element| record(group, vf, element / factor).into());
        let enabled = if vf == 1 { records } else { self.cursor.shuffle(&[records], lanes) };
        let members = self.members(group, start);
        Some(self.cursor.binary(Op::And, enabled, members))
    }

    fn members(&mut self, group: Group, start: u32) -> Value {
        let lanes =
            (start..start + self.vf()).map(|element| (group.members >> (element % u32::from(group.factor)) & 1).into());
        self.cursor.function.vector_constant(Type::I1.widened(self.state.vf), lanes)
    }
}

/// Which record, counted from the lowest, a lane has; or the other way round.
fn record(group: Group, vf: u32, lane: u32) -> u32 {
    if group.descends { vf - 1 - lane } else { lane }
}
