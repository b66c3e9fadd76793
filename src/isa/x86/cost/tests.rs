use super::*;
use crate::ir::Access;
use crate::ir::{DotKind, FloatPredicate, IntPredicate, MathFn, Overflow, ReduceOp};
use crate::isa::x86::Core;
use crate::target::{Machine, Operand, Permutation};

type Costs = crate::codegen::cost::Costs<X86>;

const TARGETS: [Target; 4] =
    [Target::X86_64_V2, Target::X86_64_V3, Target::X86_64_V4, Target::X86_64_V4.tuned_for(Core::Zen4)];

fn cycles(target: Target, op: Op, ty: Type, second: Operand) -> f32 {
    Costs::new(target).cost(op, ty, ty, second).throughput()
}

#[test]
fn every_operation_takes_time() {
    use Op::*;
    let access = Access::default();
    for (target, lanes) in TARGETS.into_iter().flat_map(|target| [1, 2, 8, 64].map(|lanes| (target, lanes))) {
        let [bytes, ints, longs, floats] = [Type::I8, Type::I32, Type::I64, Type::F32].map(|ty| ty.widened(lanes));
        let mut queries = vec![(FCmp(FloatPredicate::Olt), ints.as_bool(), floats), (UiToFp, floats, longs)];
        for ty in [bytes, ints, longs] {
            let ops = [Add, Mul, SDiv, URem, AShr, UMin, SAddSat, Abs, Ctlz, Fshl, UMulHigh, Select, Load(access)];
            queries.extend(ops.map(|op| (op, ty, ty)));
            queries.extend([ICmp(IntPredicate::Ult), Overflows(Overflow::SMul)].map(|op| (op, ty.as_bool(), ty)));
            if lanes > 1 {
                queries.extend(
                    [MaskedLoad(access), Gather(access), ExpandLoad(access), InsertLane].map(|op| (op, ty, ty)),
                );
                queries.extend([MaskedStore, Scatter, CompressStore].map(|op| (op(access), Type::VOID, ty)));
                queries.extend([Reduce(ReduceOp::Add), ExtractLane].map(|op| (op, ty.element(), ty)));
                queries.extend([(Splat, ty, ty.element()), (Dot(DotKind::Bytes), ints, ints)]);
            }
        }
        queries.extend([FAdd, FMulAdd, Sqrt, MinNum, Round, Math(MathFn::Pow)].map(|op| (op, floats, floats)));
        for (op, result, operand) in queries {
            let cost = Costs::new(target).cost(op, result, operand, Operand::Varying);
            assert!(cost.throughput() > 0.0, "{op:?} on {operand} for {target}");
        }
    }
}

#[test]
fn a_longer_vector_costs_in_proportion() {
    let [short, long] = [8, 32].map(|lanes| Type::vector(Type::I32, lanes));
    let [one, four] = [short, long].map(|ty| Costs::new(Target::X86_64_V3).cost(Op::Mul, ty, ty, Operand::Varying));
    assert_eq!((four.throughput(), four.latency()), (4.0 * one.throughput(), one.latency()));
}

#[test]
fn a_level_fears_the_slowest_masked_store() {
    let ty = Type::vector(Type::F32, 8);
    let store = |target| Costs::new(target).cost(Op::MaskedStore(Access::default()), Type::VOID, ty, Operand::Varying);
    let on_core = |core| store(Target::X86_64_V3.tuned_for(core)).throughput();
    assert_eq!(on_core(Core::Zen3), 12.0);
    assert!(on_core(Core::Zen5) < 2.0 && on_core(Core::Skylake) < 2.0);
    assert!(Core::X86_64.into_iter().all(|core| on_core(core) <= store(Target::X86_64_V3).throughput()));
}

#[test]
fn a_known_divisor_is_cheaper() {
    let ty = Type::vector(Type::I32, 16);
    for target in TARGETS {
        let [power, constant, varying] =
            [Operand::Constant(8), Operand::Constant(10), Operand::Varying].map(|it| cycles(target, Op::UDiv, ty, it));
        assert!(power < constant && constant < varying, "{power} {constant} {varying} for {target}");
    }
}

#[test]
fn an_expansion_costs_more_than_the_instruction() {
    let ty = Type::vector(Type::I64, 4);
    let [expanded, native] =
        [Target::X86_64_V3, Target::X86_64_V4].map(|it| cycles(it, Op::UMin, ty, Operand::Varying));
    assert!(expanded > 2.0 * native);
}

#[test]
fn a_wider_stride_costs_more() {
    for target in TARGETS {
        let costs = Costs::new(target);
        let ty = Type::vector(Type::I16, costs.vector_bits() / 16);
        let [two, five] =
            [2, 5].map(|stride| costs.permutation_cost(Permutation::Deinterleave(stride), ty).throughput());
        assert!(0.0 < two && two < five, "{two} {five} for {target}");
    }
}
