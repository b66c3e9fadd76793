//! What has been generated so far for each value of the plan.

use smallvec::SmallVec;

use crate::ir::Value;
use crate::plan::{Plan, Table, VPValue};

/// One lane of one part.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(in crate::vectorize) struct Instance {
    pub part: u32,
    pub lane: u32,
}

#[derive(Default)]
struct Outputs {
    /// The scalar of a value that all lanes share.
    uniform: Option<Value>,
    /// At VF 1 these are scalars.
    vectors: SmallVec<[Option<Value>; 4]>,
    scalars: Vec<Option<Value>>,
}

/// A *set* fills an empty slot and a *reset* overwrites a full one. To mistake them is a fault in
/// the vectorizer, and stops the compilation in any build.
pub(in crate::vectorize) struct TransformState {
    pub vf: u32,
    pub uf: u32,
    /// The lane that a replicate region is running for.
    pub instance: Option<Instance>,
    outputs: Table<VPValue, Outputs>,
}

impl TransformState {
    pub fn new(plan: &Plan, vf: u32, uf: u32) -> TransformState {
        TransformState { vf, uf, instance: None, outputs: plan.value_map() }
    }

    /// Starts on another copy of the loop. Scalars that `stays` accepts are kept, and their broadcasts if VF is the same.
    pub fn restart(&mut self, vf: u32, uf: u32, stays: impl Fn(VPValue) -> bool) {
        for (value, outputs) in self.outputs.iter_mut() {
            if !stays(value) {
                *outputs = Outputs::default();
            } else if vf != self.vf || vf == 1 {
                outputs.vectors.clear();
            }
        }
        self.vf = vf;
        self.uf = uf;
    }

    pub fn uniform(&self, value: VPValue) -> Option<Value> {
        self.outputs.get(value)?.uniform
    }

    pub fn vector(&self, value: VPValue, part: u32) -> Option<Value> {
        *self.outputs.get(value)?.vectors.get(part as usize)?
    }

    pub fn scalar(&self, value: VPValue, at: Instance) -> Option<Value> {
        *self.outputs.get(value)?.scalars.get((at.part * self.vf + at.lane) as usize)?
    }

    pub fn set_uniform(&mut self, value: VPValue, output: Value) {
        assert!(self.outputs(value).uniform.replace(output).is_none(), "a uniform value is set twice");
    }

    pub fn set_vector(&mut self, value: VPValue, part: u32, output: Value) {
        assert!(self.vector_slot(value, part).replace(output).is_none(), "a vector is set twice");
    }

    pub fn reset_vector(&mut self, value: VPValue, part: u32, output: Value) {
        assert!(self.vector_slot(value, part).replace(output).is_some(), "a vector is reset before it is set");
    }

    /// Empties a slot whose vector was made on another path.
    pub fn forget_vector(&mut self, value: VPValue, part: u32) {
        *self.vector_slot(value, part) = None;
    }

    pub fn set_scalar(&mut self, value: VPValue, at: Instance, output: Value) {
        assert!(self.scalar_slot(value, at).replace(output).is_none(), "a scalar is set twice");
    }

    pub fn reset_scalar(&mut self, value: VPValue, at: Instance, output: Value) {
        assert!(self.scalar_slot(value, at).replace(output).is_some(), "a scalar is reset before it is set");
    }

    fn outputs(&mut self, value: VPValue) -> &mut Outputs {
        self.outputs.slot(value).get_or_insert_default()
    }

    fn vector_slot(&mut self, value: VPValue, part: u32) -> &mut Option<Value> {
        let count = self.uf as usize;
        let vectors = &mut self.outputs(value).vectors;
        if vectors.len() < count {
            vectors.resize(count, None);
        }
        &mut vectors[part as usize]
    }

    fn scalar_slot(&mut self, value: VPValue, at: Instance) -> &mut Option<Value> {
        let vf = self.vf;
        let uf = self.uf;
        let scalars = &mut self.outputs(value).scalars;
        scalars.resize((vf * uf) as usize, None);
        &mut scalars[(at.part * vf + at.lane) as usize]
    }
}
