//! Each operation, in each type and number of lanes, on each target.

mod arithmetic;
mod calls;
mod kernel;
mod lanes;
mod memory;
mod mixtures;

use vplan::ir::Type;

use crate::values::suffix;

const INTEGERS: [Type; 4] = [Type::I8, Type::I16, Type::I32, Type::I64];
const FLOATS: [Type; 2] = [Type::F32, Type::F64];
const ELEMENTS: [Type; 6] = [Type::I8, Type::I16, Type::I32, Type::I64, Type::F32, Type::F64];
const ODD_INTEGERS: [Type; 7] =
    [Type::int(3), Type::int(12), Type::int(24), Type::int(33), Type::int(48), Type::int(65), Type::I128];
const LANES: [u32; 8] = [1, 2, 3, 4, 8, 16, 32, 64];

fn vectors(elements: &[Type]) -> Vec<Type> {
    elements.iter().flat_map(|&element| LANES.map(|lanes| Type::vector(element, lanes))).collect()
}

fn wide_vectors() -> Vec<Type> {
    [1, 2, 3, 4].map(|lanes| Type::vector(Type::I128, lanes)).into()
}

/// Scalars and vectors.
fn shapes(elements: &[Type]) -> Vec<Type> {
    [elements, &vectors(elements)].concat()
}

fn all_integers() -> Vec<Type> {
    [shapes(&INTEGERS), shapes(&[Type::I1]), ODD_INTEGERS.into(), wide_vectors()].concat()
}

/// A call of an intrinsic whose operands all have its result's type.
fn intrinsic(name: &str, ty: Type, operands: &[String], extra: &str) -> String {
    let operands = Vec::from_iter(operands.iter().map(|operand| format!("{ty} {operand}"))).join(", ");
    format!("call {ty} @llvm.{name}.{}({operands}{extra})", suffix(ty))
}
