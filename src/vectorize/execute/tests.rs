//! What each recipe generates, before any clean-up, and the rules of the transform state.

use super::state::Instance;
use super::*;
use crate::ir::{Module, Signature};
use crate::plan::{Origin, PlanBlock, VPValue};
use crate::vectorize::Settings;

const FIRST: Instance = Instance { part: 0, lane: 0 };

/// A loop of 64 iterations, which needs no tail. `%x` is `a[i]`, `%c` a test of it, and `%p` is `&out[i]`.
fn source(ty: &str, phis: &str, body: &str, result: &str) -> Module {
    let latch = if body.contains("latch:") { "" } else { "br label %latch\nlatch:" };
    let text = format!(
        "declare i32 @pure(i32) nounwind willreturn memory(none)
         declare void @note(i32) nounwind willreturn memory(inaccessiblemem: readwrite)
         declare void @visit(ptr) nounwind willreturn memory(inaccessiblemem: readwrite)
         define {ty} @f({ty} %start, ptr noalias %out, ptr noalias %a) {{
         entry:
           br label %loop
         loop:
           %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
           {phis}
           %from = getelementptr inbounds i32, ptr %a, i64 %i
           %x = load i32, ptr %from
           %c = icmp sgt i32 %x, 0
           %p = getelementptr inbounds i32, ptr %out, i64 %i
           {body}
           {latch}
           %i.next = add nuw nsw i64 %i, 1
           %done = icmp eq i64 %i.next, 64
           br i1 %done, label %exit, label %loop
         exit:
           %result = phi {ty} [ {result}, %latch ]
           ret {ty} %result
         }}"
    );
    crate::text::parse(&text).unwrap()
}

fn plain(body: &str) -> Module {
    source("i32", "", body, "0")
}

/// A loop that takes `%s` to `%next`.
fn carrying(ty: &str, body: &str) -> Module {
    source(ty, &format!("%s = phi {ty} [ %start, %entry ], [ %next, %latch ]"), body, "%next")
}

/// A loop that runs `then` where `%c` holds, and `after` in every iteration.
fn guarded(then: &str, after: &str) -> Module {
    plain(&format!("br i1 %c, label %then, label %latch\nthen:\n{then}\nbr label %latch\nlatch:\n{after}"))
}

struct Generated {
    function: Function,
    /// The first value that is not the input's.
    first: Value,
    plan: String,
}

fn generate(module: &Module, vf: u32, uf: u32) -> Generated {
    let (symbol, signature, body) = module.functions().next().unwrap();
    let mut function = body.working_copy();
    let machine = &*crate::isa::machine(crate::Target::X86_64_V3);
    let vf = Some(vf);
    let uf = Some(uf);
    let settings = Settings {
        vf,
        uf,
        nest_plan: None,
        is_quick: false,
        unrolls_late: false,
        read_ahead: true,
        approximate_math: false,
        verify: true,
        describe: true,
    };
    let mut reports = crate::vectorize::Reports::default();
    crate::vectorize::run(module, (symbol, signature), (&mut function, None), machine, &settings, &mut reports);
    let loops = reports.loops;
    Generated { function, first: Value(body.value_count() as u32), plan: loops[0].plan_text().unwrap().into() }
}

impl Generated {
    fn all(&self, wanted: impl Fn(Op, Type) -> bool) -> Vec<Value> {
        let is_wanted = |it: &Value| it.0 >= self.first.0 && wanted(self.function[*it].op, self.function.ty(*it));
        self.function.instructions().filter(is_wanted).collect()
    }

    fn of(&self, op: Op, ty: Type) -> Vec<Value> {
        self.all(|own, own_ty| (own, own_ty) == (op, ty))
    }

    fn calls(&self) -> Vec<Value> {
        self.all(|op, _| matches!(op, Op::Call(_)))
    }

    fn phis_in(&self, label: &str, ty: Type) -> Vec<Value> {
        self.of(Op::Phi, ty).into_iter().filter(|&phi| self.label(phi) == label).collect()
    }

    fn label(&self, value: Value) -> &str {
        self.function[self.function[value].block].label.text().unwrap()
    }

    fn arg(&self, value: Value, index: usize) -> Value {
        self.function.args(value)[index]
    }

    fn op(&self, value: Value) -> Op {
        self.function[value].op
    }

    fn is_start(&self, value: Value) -> bool {
        self.op(value) == Op::Param(0)
    }
}

fn ints(lanes: u32) -> Type {
    Type::I32.widened(lanes)
}

#[test]
fn a_plan_that_is_dropped_leaves_the_input_untouched() {
    let mut module = carrying("i32", "%next = add i32 %s, %x\nstore i32 %next, ptr %p");
    let before = crate::text::print(&module);
    let code = generate(&module, 1, 1);
    assert!(code.plan.contains("not used") && code.plan.contains("SCAN"), "{}", code.plan);
    module.set_body(module.lookup("f").unwrap(), code.function);
    assert_eq!(crate::text::print(&module), before);
}

#[test]
fn a_sum_starts_in_lane_0_of_part_0_and_elsewhere_at_the_identity() {
    let cases = [
        (Type::I32, "%next = add i32 %s, %x", 0),
        (Type::I32, "%next = mul i32 %s, %x", 1),
        (Type::F32, "%y = sitofp i32 %x to float\n%next = fadd reassoc float %s, %y", (-0f32).to_bits().into()),
    ];
    for (ty, body, identity) in cases {
        let code = generate(&carrying(&ty.to_string(), body), 4, 2);
        let [first, second] = code.phis_in("vector.body", ty.widened(4))[..] else { panic!("one phi for each part") };
        let start = code.arg(first, 0);
        let rest = code.arg(second, 0);
        assert_eq!(code.function.as_constant(rest), Some(identity));
        assert_eq!((code.op(start), code.arg(start, 0)), (Op::InsertLane, rest));
        assert!(code.is_start(code.arg(start, 1)));
        assert_eq!(code.function.as_constant(code.arg(start, 2)), Some(0));
        for phi in [first, second] {
            assert_eq!(code.arg(code.arg(phi, 1), 0), phi, "each part comes around to its own phi");
        }
    }
}

#[test]
fn a_maximum_starts_in_all_lanes() {
    let code = generate(&carrying("i32", "%next = call i32 @llvm.smax.i32(i32 %s, i32 %x)"), 4, 2);
    let starts = Vec::from_iter(code.phis_in("vector.body", ints(4)).into_iter().map(|phi| code.arg(phi, 0)));
    assert_eq!(starts, [starts[0]; 2]);
    assert!(code.op(starts[0]) == Op::Splat && code.is_start(code.arg(starts[0], 0)));
}

#[test]
fn at_vf_1_the_phis_are_scalar() {
    let code = generate(&carrying("i32", "%next = add i32 %s, %x"), 1, 4);
    let starts = Vec::from_iter(code.phis_in("vector.body", Type::I32).into_iter().map(|phi| code.arg(phi, 0)));
    assert!(code.is_start(starts[0]));
    assert_eq!(Vec::from_iter(starts[1..].iter().map(|&it| code.function.as_constant(it))), [Some(0); 3]);
    assert_eq!(code.all(|_, ty| ty.is_vector()), []);
}

#[test]
fn an_in_order_sum_chains_one_scalar_phi_through_the_parts() {
    let code = generate(&carrying("float", "%y = sitofp i32 %x to float\n%next = fadd float %s, %y"), 4, 2);
    let [phi] = code.phis_in("vector.body", Type::F32)[..] else { panic!("one phi") };
    let [first, second] = code.all(|op, _| matches!(op, Op::Reduce(_)))[..] else { panic!("a sum for each part") };
    assert_eq!([code.arg(first, 0), code.arg(second, 0), code.arg(phi, 1)], [phi, first, second]);
    assert_eq!(code.function[first].flags, Flags::NONE);
    assert_eq!(code.phis_in("vector.body", Type::F32.widened(4)), []);
}

#[test]
fn a_recurrence_has_one_vector_phi_that_the_last_part_feeds() {
    let code = generate(&carrying("i32", "%next = mul i32 %x, %x\nstore i32 %s, ptr %p"), 4, 4);
    let [phi] = code.phis_in("vector.body", ints(4))[..] else { panic!("one phi") };
    let parts = code.of(Op::Mul, ints(4));
    assert_eq!((parts.len(), code.arg(phi, 1)), (4, parts[3]));
}

#[test]
fn a_pointer_induction_gives_lanes_or_a_phi_plus_offsets() {
    let pointers = Type::PTR.widened(4);
    let walk =
        |body: &str| generate(&carrying("ptr", &format!("{body}\n%next = getelementptr i8, ptr %s, i64 4")), 4, 2);

    let by_lane = walk("call void @visit(ptr %s)");
    assert_eq!((by_lane.calls().len(), by_lane.all(|_, ty| ty == pointers)), (8, vec![]));
    let consecutive = walk("%y = load i32, ptr %s\nstore i32 %y, ptr %p");
    assert_eq!(consecutive.all(|op, ty| ty == pointers || op == Op::Phi && ty.is_ptr()), []);

    let whole = walk("%slot = getelementptr ptr, ptr %out, i64 %i\nstore ptr %s, ptr %slot");
    let [phi] = whole.phis_in("vector.body", Type::PTR)[..] else { panic!("one pointer phi") };
    let first = whole.of(Op::Gep(1), pointers)[0];
    assert_eq!((whole.arg(first, 0), whole.function.ty(whole.arg(first, 1))), (phi, Type::I64.widened(4)));
}

#[test]
fn a_blend_is_a_chain_of_selects_over_masks_that_are_selects() {
    let body = "br i1 %c, label %test, label %latch
        test: %big = icmp sgt i32 %x, 9
              br i1 %big, label %then, label %latch
        then: br label %latch
        latch: %r = phi i32 [ 1, %loop ], [ 2, %test ], [ 3, %then ]
               store i32 %r, ptr %p";
    let code = generate(&plain(body), 4, 1);
    let [inner, outer] = code.of(Op::Select, ints(4))[..] else { panic!("a select for each value but one") };
    assert_eq!(code.arg(outer, 2), inner);
    assert_eq!(code.of(Op::And, Type::I1.widened(4)), []);
    let masks = code.of(Op::Select, Type::I1.widened(4));
    assert!(!masks.is_empty() && masks.iter().all(|&it| code.function.as_constant(code.arg(it, 2)) == Some(0)));
}

#[test]
fn a_blend_of_one_value_needs_no_mask() {
    let code = generate(&guarded("", "%r = phi i32 [ %x, %loop ], [ %x, %then ]\nstore i32 %r, ptr %p"), 4, 1);
    assert_eq!(code.all(|op, _| op == Op::Select), []);
    assert_eq!(code.all(|op, _| matches!(op, Op::Store(_))).len(), 1);
}

#[test]
fn a_replicate_runs_for_each_lane_and_a_clone_once() {
    let body = "%once = udiv i32 %start, 3\n%y = call i32 @pure(i32 %x)\n%z = add i32 %y, %once\nstore i32 %z, ptr %p";
    let code = generate(&plain(body), 4, 2);
    assert_eq!((code.calls().len(), code.of(Op::InsertLane, ints(4)).len()), (8, 8));
    assert_eq!(code.all(|op, _| op == Op::UDiv).len(), 1);
    assert_eq!(Vec::from_iter(code.of(Op::Splat, ints(4)).into_iter().map(|it| code.label(it))), ["entry"]);
}

#[test]
fn each_lane_of_a_region_branches_on_its_own_bit() {
    let code = generate(&guarded("call void @note(i32 %x)", ""), 4, 2);
    let calls = code.calls();
    assert_eq!(calls.len(), 8);
    for (call, lane) in calls.into_iter().zip((0..4).cycle()) {
        let mut branches = code.function.blocks().filter_map(|block| code.function.terminator(block));
        let branch = branches.find(|&it| code.function.targets(it).first() == Some(&code.function[call].block));
        let bit = code.arg(branch.unwrap(), 0);
        assert_eq!((code.label(call), code.op(bit)), ("pred.if", Op::ExtractLane));
        assert_eq!(code.function.as_constant(code.arg(bit, 1)), Some(lane));
    }
}

#[test]
fn a_packed_value_merges_as_the_vector_before_and_after_its_insert() {
    let after = "%r = phi i32 [ 0, %loop ], [ %y, %then ]\nstore i32 %r, ptr %p";
    let code = generate(&guarded("%y = call i32 @pure(i32 %x)", after), 4, 1);
    let phis = code.phis_in("pred.continue", ints(4));
    assert_eq!(phis.len(), 4);
    assert_eq!(code.op(code.arg(phis[0], 0)), Op::Poison);
    for (lane, &phi) in phis.iter().enumerate() {
        let before = code.arg(phi, 0);
        let insert = code.arg(phi, 1);
        assert_eq!((code.op(insert), code.arg(insert, 0)), (Op::InsertLane, before));
        assert!(lane == 0 || before == phis[lane - 1], "the next lane inserts into the merged vector");
    }
}

#[test]
fn a_value_for_lanes_merges_as_poison_and_a_scalar() {
    let code = generate(&guarded("%y = call i32 @pure(i32 %x)\ncall void @note(i32 %y)", ""), 4, 1);
    let phis = code.phis_in("pred.continue", Type::I32);
    let calls = code.calls();
    assert_eq!((phis.len(), code.of(Op::InsertLane, ints(4))), (4, vec![]));
    for (lane, &phi) in phis.iter().enumerate() {
        assert_eq!((code.op(code.arg(phi, 0)), code.arg(phi, 1)), (Op::Poison, calls[lane]));
        assert_eq!(code.arg(calls[4 + lane], 1), phi);
    }
}

#[test]
fn promises_are_dropped_from_masked_addresses_reordered_sums_and_narrowed_arithmetic() {
    let narrowed = "%b = load i8, ptr %a.i\n%w = zext i8 %b to i32\n%y = mul nuw nsw i32 %w, 3
                    %t = trunc i32 %y to i8\n%q = getelementptr i8, ptr %out, i64 %i\nstore i8 %t, ptr %q";
    let cases = [
        (guarded("store i32 %x, ptr %p", ""), Op::Gep(4), Type::PTR),
        (carrying("i32", "%next = add nuw nsw i32 %s, %x"), Op::Add, ints(4)),
        (plain(&format!("%a.i = getelementptr i8, ptr %a, i64 %i\n{narrowed}")), Op::Mul, Type::I8.widened(4)),
    ];
    for (module, op, ty) in cases {
        let code = generate(&module, 4, 2);
        let made = code.of(op, ty);
        assert!(!made.is_empty() && made.iter().all(|&it| code.function[it].flags == Flags::NONE), "{}", code.plan);
    }
}

/// Hands `test` a generator at VF 4 and UF 2 that writes into a loop's body, a value from outside, and one that varies.
fn with_generator(test: impl FnOnce(&mut Generator<'_>, VPValue, VPValue, Value)) {
    let mut function = Function::new(&Signature::new([Type::I32], Type::VOID));
    function.add_block(crate::ir::Label::Unnamed);
    let zero = function.int(Type::I64, 0);
    let input = function.leaf(Op::Param(0), Type::I32);
    let mut plan = Plan::new(2);
    let block = plan.add_block(plan.body, PlanBlock::basic("vector.body"));
    let outside = plan.add_value(Origin::LiveIn(input), Type::I32, Shape::Invariant);
    let varying = plan.define(block, Recipe::new(Kind::replicate(Op::Abs), &[outside]), Type::I32, Shape::Varying);
    let choice = Choice { vf: 4, uf: 2, ..Choice::default() };
    let machine = &*crate::isa::machine(crate::Target::X86_64_V3);
    let mut generator = Generator::new(&mut function, &plan, &choice, machine, Block::ENTRY, zero);
    let body = generator.add_block("vector.body");
    generator.continue_in(body);
    test(&mut generator, outside, varying, input);
}

fn written(generator: &Generator<'_>) -> usize {
    generator.cursor.function[generator.cursor.block].insts.len()
}

#[test]
fn set_fills_an_empty_slot_and_reset_a_full_one() {
    with_generator(|generator, _, value, old| {
        let new = generator.number(1);
        let state = &mut generator.state;
        state.set_vector(value, 1, old);
        state.set_scalar(value, FIRST, old);
        state.reset_vector(value, 1, new);
        assert_eq!(
            [state.vector(value, 0), state.vector(value, 1), state.scalar(value, FIRST)],
            [None, Some(new), Some(old)]
        );
        state.reset_scalar(value, FIRST, new);
        assert_eq!([state.scalar(value, FIRST), state.scalar(value, Instance { part: 1, lane: 0 })], [Some(new), None]);
    });
}

#[test]
fn to_mistake_set_and_reset_is_an_error() {
    type Mistake = fn(&mut TransformState, VPValue, Value);
    let mistakes: [(&str, Mistake); 4] = [
        ("a vector is set twice", |state, value, it| (0..2).for_each(|_| state.set_vector(value, 0, it))),
        ("a scalar is set twice", |state, value, it| (0..2).for_each(|_| state.set_scalar(value, FIRST, it))),
        ("a vector is reset before it is set", |state, value, it| state.reset_vector(value, 0, it)),
        ("a scalar is reset before it is set", |state, value, it| state.reset_scalar(value, FIRST, it)),
    ];
    for (message, mistake) in mistakes {
        let run = || with_generator(|generator, _, value, output| mistake(&mut generator.state, value, output));
        assert_eq!(std::panic::catch_unwind(run).unwrap_err().downcast_ref(), Some(&message));
    }
}

#[test]
fn a_live_in_is_broadcast_once_before_the_loop() {
    with_generator(|generator, outside, _, _| {
        let vector = generator.vector(outside, 1);
        assert_eq!(generator.vector(outside, 0), vector);
        assert_eq!((generator.cursor.function[vector].block, written(generator)), (Block::ENTRY, 0));
    });
}

#[test]
fn lanes_are_packed_once() {
    with_generator(|generator, _, value, input| {
        (0..4).for_each(|lane| generator.state.set_scalar(value, Instance { part: 1, lane }, input));
        assert_eq!(generator.vector(value, 1), generator.vector(value, 1));
        assert_eq!(written(generator), 4);
    });
}

#[test]
fn an_extract_is_reused_only_where_it_dominates() {
    with_generator(|generator, _, value, input| {
        let vector = generator.splat(input);
        let condition = generator.cursor.compare_constant(IntPredicate::Eq, input, 0);
        let vector = generator.cursor.unary(Op::Abs, vector);
        generator.state.set_vector(value, 0, vector);
        let mut under_branch = None;
        generator.if_any(Some(condition), |this| *under_branch.insert(this.scalar(value, FIRST)));
        let after = generator.scalar(value, FIRST);
        assert_ne!(Some(after), under_branch);
        generator.if_any(Some(condition), |this| *under_branch.insert(this.scalar(value, FIRST)));
        assert_eq!(Some(after), under_branch);
    });
}
