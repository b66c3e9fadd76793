//! The rules of the plan's data structure, on plans made by hand.

use super::*;
use crate::ir::{Access, Function, Module, Signature};

/// A loop that sums `x * x`, where `x` comes from outside.
struct Squares {
    plan: Plan,
    block: BlockId,
    x: VPValue,
    square: VPValue,
    phi: VPValue,
    sum: VPValue,
}

fn squares() -> Squares {
    let mut plan = Plan::new(8);
    let block = plan.add_block(plan.body, PlanBlock::basic("vector.body"));
    let [zero, x] = [0, 7].map(|bits| plan.add_value(Origin::Constant(bits), Type::I32, Shape::Invariant));
    let mut define =
        |kind, operands: &[VPValue]| plan.define(block, Recipe::new(kind, operands), Type::I32, Shape::Varying);
    let square = define(Kind::Widen(Op::Mul), &[x, x]);
    let phi = define(Kind::Phi(Carried::Unknown), &[zero]);
    let sum = define(Kind::Widen(Op::Add), &[phi, square]);
    plan.set_inputs(id(&plan, phi), &[zero, sum], None);
    assert_eq!(plan.verify(Order::Scheduled), Ok(()));
    Squares { plan, block, x, square, phi, sum }
}

fn id(plan: &Plan, value: VPValue) -> RecipeId {
    plan.definer(value).unwrap()
}

fn text(plan: &Plan) -> String {
    let function = Function::new(&Signature::new([Type::I32], Type::VOID));
    Printer::new(plan, &Module::new(), &function).text("by hand")
}

#[test]
fn a_recipe_owns_its_values_and_the_plan_those_from_outside() {
    let Squares { mut plan, block, x, .. } = squares();
    let load = plan.append(block, Recipe::new(Kind::Load(Access::default(), Addressing::Scattered), &[x]));
    let fields = [(); 2].map(|()| plan.add_result(load, Type::I32, Shape::Varying));
    assert_eq!(plan[load].results(), fields);
    assert_eq!(fields.map(|field| plan.definer(field)), [Some(load); 2]);
    assert_eq!(plan.definer(x), None);

    plan.erase(load);
    assert_eq!(fields.map(|field| plan.has_value(field)), [false; 2]);
    assert!(plan.has_value(x) && !plan[x].users.contains(&load));
    assert_eq!(plan.verify(Order::Scheduled), Ok(()));
}

#[test]
fn users_follow_operands_and_masks() {
    let Squares { mut plan, x, square, phi, sum, .. } = squares();
    let multiply = id(&plan, square);
    assert_eq!(plan[x].users[..], [multiply; 2]);

    let mask = plan.add_value(Origin::Poison, Type::I1, Shape::Invariant);
    plan.set_inputs(multiply, &[x, phi], Some(mask));
    assert_eq!((&plan[x].users[..], &plan[mask].users[..]), (&[multiply][..], &[multiply][..]));

    plan.replace_uses_if(phi, x, |user, _| user == multiply);
    assert_eq!(plan[multiply].operands(), [x, x]);
    assert_eq!(plan[phi].users[..], [id(&plan, sum)]);

    plan.replace_uses(x, phi);
    assert_eq!(plan[multiply].operands(), [phi, phi]);
    assert!(plan[x].users.is_empty());
    assert_eq!(plan.verify(Order::Scheduled), Ok(()));
}

#[test]
#[should_panic(expected = "still in use")]
fn a_recipe_cannot_go_while_its_value_is_used() {
    let Squares { mut plan, square, .. } = squares();
    plan.erase(id(&plan, square));
}

#[test]
fn a_cycle_lives_only_while_something_needs_it() {
    let Squares { mut plan, block, x, phi, .. } = squares();
    plan.define(plan.middle, Recipe::new(Kind::Emit(Emit::Final), &[phi]), Type::I32, Shape::After);
    plan.remove_dead(|recipe| recipe.kind == Kind::Emit(Emit::Final));
    assert_eq!(plan.recipes_of(block).len(), 3);
    plan.remove_dead(|_| false);
    assert!(plan.recipes_of(block).is_empty() && plan[x].users.is_empty());
    assert_eq!(plan.verify(Order::Scheduled), Ok(()));
}

#[test]
fn phis_come_first_whenever_they_are_added() {
    let Squares { mut plan, block, square, phi, sum, .. } = squares();
    let [phi, square, sum] = [phi, square, sum].map(|value| id(&plan, value));
    assert_eq!(plan.recipes_of(block), [phi, square, sum]);
    assert_eq!(plan.first_non_phi(block), 1);
    assert_eq!(plan.take_recipes(block)[..], [square, sum]);
    assert_eq!(plan.recipes_of(block), [phi]);
}

#[test]
fn regions_nest() {
    let Squares { mut plan, block, .. } = squares();
    let nested = plan.add_block(plan.body, PlanBlock::region("nested.loop", RegionKind::Loop));
    let lanes = plan.add_block(nested, PlanBlock::region("lanes", RegionKind::Replicate));
    let inner = plan.add_block(lanes, PlanBlock::basic("inner"));
    let after = plan.add_block(plan.body, PlanBlock::basic("after"));
    assert_eq!(plan.basic_blocks(plan.body)[..], [(block, 0), (inner, 1), (after, 0)]);
    assert_eq!((plan[block].successors[0], plan[nested].successors[0]), (nested, after));
    assert!(text(&plan).contains("    <x1> nested.loop: {\n      <xVFxUF> lanes: {\n        inner:\n"));
}

#[test]
fn the_verifier_names_each_fault() {
    type Damage = fn(&mut Squares);
    let faults: [(&str, Damage); 7] = [
        ("is a phi after other recipes", |it| it.plan.recipes_mut(it.block).swap(0, 1)),
        ("uses a value before it is defined", |it| it.plan.recipes_mut(it.block).swap(1, 2)),
        ("lies in no block", |it| it.plan.recipes_mut(it.block).truncate(2)),
        ("is in another block too", |it| it.plan.place(it.plan.middle, id(&it.plan, it.sum))),
        ("does not own its value", |it| it.plan.values[it.square].origin = Origin::Poison),
        ("is not among the users", |it| it.plan.values[it.x].users.clear()),
        ("lists a user that does not use it", |it| {
            let stranger = id(&it.plan, it.phi);
            it.plan.values[it.x].users.push(stranger);
        }),
    ];
    for (message, damage) in faults {
        let mut squares = squares();
        damage(&mut squares);
        let fault = squares.plan.verify(Order::Scheduled).expect_err(message);
        assert!(fault.contains(message), "{fault}");
    }
}

#[test]
fn values_are_numbered_when_printed() {
    let Squares { mut plan, x, square, .. } = squares();
    assert!(text(&plan).contains("WIDEN vp<%2> = mul ir<7>, ir<7>\n      WIDEN vp<%3> = add vp<%1>, vp<%2>\n"));
    plan.replace_uses(square, x);
    plan.erase(id(&plan, square));
    assert!(text(&plan).contains("WIDEN vp<%2> = add vp<%1>, ir<7>\n"));
}
