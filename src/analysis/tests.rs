//! The analyses, against every input of small functions and against distances worked out by hand.

use smallvec::smallvec;

use super::*;
use crate::ir::{Block, Cursor, Function, Label, Op, Signature, Type, Value};

fn function(source: &str) -> (Function, Value) {
    let module = crate::text::parse(&format!("define void @f(i8 %a, i8 %b, i8 %w) {{ {source} ret void }}")).unwrap();
    let function = module.body("f").unwrap().clone();
    let last = function.instructions().filter(|&it| function.ty(it) != Type::VOID).last().unwrap();
    (function, last)
}

#[test]
fn a_blend_stays_within_its_ends_however_it_is_spelled() {
    let widen = "%x = zext i8 %a to i32  %y = zext i8 %b to i32  %t = zext i8 %w to i32";
    let sum = "%p = mul i32 %x, %t  %q = mul i32 %u, %y  %r = add i32 %p, %q";
    for (blend, high) in [
        (format!("%u = sub i32 255, %t  {sum}"), 255 * 255),
        (format!("%u = xor i32 %t, 255  {sum}"), 255 * 255),
        (format!("%n = xor i8 %w, -1  %u = zext i8 %n to i32  {sum}"), 255 * 255),
        (format!("%u = sub i32 256, %t  {sum}"), 255 * 256),
        ("%d = sub i32 %x, %y  %p = mul i32 %d, %t  %q = shl i32 %y, 8  %r = add i32 %q, %p".into(), 255 * 256),
        // These weights do not add up to a constant.
        (format!("%u = add i32 %t, 0  {sum}"), 2 * 255 * 255),
    ] {
        let (function, value) = function(&format!("{widen} {blend}"));
        assert_eq!(range(&function, value), Range::up_to(high), "{blend}");
    }
}

#[test]
fn known_bits_turn_an_or_into_a_sum() {
    let (function, value) = function("%twice = shl i8 %a, 2  %r = or i8 %twice, 3");
    assert_eq!(Step::of(&function, value).unwrap().terms.len(), 2);
    let (function, value) = self::function("%twice = shl i8 %a, 1  %r = or i8 %twice, 3");
    assert!(Step::of(&function, value).is_none());
}

/// Random expressions of two 4-bit inputs: the bounds of each value must hold for all 256 inputs.
#[test]
fn bounds_hold_for_every_input() {
    use Op::*;
    let operations =
        [Add, Sub, Mul, Mul, Add, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor, SMin, SMax, UMin, UMax];
    let mut state = 1_u64;
    let mut random = move |below: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % below
    };
    let mut telling = 0;
    for _ in 0..1500 {
        let mut function = Function::new(&Signature::new([Type::int(4); 2], Type::VOID));
        let block = function.add_block(Label::Unnamed);
        let mut cursor = Cursor::new(&mut function, block);
        let mut values = vec![Value(0), Value(1)];
        for _ in 0..7 {
            let bits = [4, 6, 8, 12, 64, 128][random(6)];
            let [a, b] = [(); 2].map(|()| match random(5) {
                0 => cursor.int(Type::int(bits), [-1, 0, 1, 2, 3, 15, -8, 100][random(8)]),
                pick => cursor.resize(if pick == 1 { SExt } else { ZExt }, values[random(values.len())], bits),
            });
            values.push(match random(12) {
                0 => cursor.unary([Abs, Ctpop][random(2)], a),
                _ => cursor.binary(operations[random(operations.len())], a, b),
            });
        }
        let all: Vec<Value> = function.instructions().collect();
        let claims: Vec<Bounds> = all.iter().map(|&value| bounds(&function, value)).collect();
        telling += claims.iter().filter(|it| it.signed().high.abs_diff(it.signed().low) < 15).count();
        for input in 0..256_u128 {
            let mut actual = vec![None; function.value_count()];
            actual[..2].copy_from_slice(&[Some(input & 15), Some(input >> 4)]);
            for (&value, claim) in all.iter().zip(&claims) {
                let args = function.args(value);
                let operands: Option<Vec<u128>> =
                    args.iter().map(|&it| function.as_constant(it).or(actual[it.index()])).collect();
                let ty = function.ty(value);
                let Some(bits) = operands.and_then(|it| evaluate(function[value].op, ty, function.ty(args[0]), &it))
                else {
                    continue;
                };
                actual[value.index()] = Some(bits);
                let signed = Range::exactly(crate::ir::sign_extend(bits, ty.bits()));
                let agrees = bits & claim.known.zeros == 0 && bits & claim.known.ones == claim.known.ones;
                assert!(
                    claim.signed().contains(signed) && bits <= claim.largest() && agrees,
                    "{bits} is not {claim:?}"
                );
            }
        }
    }
    assert!(telling > 2000, "only {telling} narrow ranges");
}

#[test]
fn distances_cover_a_whole_nest() {
    let sum = |terms: &[(char, i64)], constant: i64| Linear { constant, terms: terms.into() };
    // a[k][j][i], with planes of `p` bytes and rows of `r`.
    let cell = |start: Linear<char>| Affine {
        inner_steps: vec![sum(&[('r', 1)], 0), sum(&[('p', 1)], 0)],
        ..Affine::new(start, Linear::constant(4))
    };
    let own = cell(sum(&[('a', 1)], 0));
    let above = cell(sum(&[('a', 1), ('p', 2), ('r', -1)], 0));
    let exactly = |all: [i64; 3]| Dependence::At(all.into_iter().map(Distance::exactly).collect());
    assert_eq!(dependence((&own, 4), (&above, 4)), exactly([0, -1, 2]));
    assert_eq!(dependence((&above, 4), (&own, 4)), exactly([0, 1, -2]));
    assert_eq!(dependence((&own, 4), (&cell(sum(&[('b', 1)], 0)), 4)), Dependence::Unknown);

    let row = |offset: i64, step: i64| Affine::new(sum(&[('a', 1)], offset), Linear::constant(step));
    assert_eq!(dependence((&row(0, 8), 4), (&row(4, 8), 4)), Dependence::None);
    assert_eq!(dependence((&row(0, -4), 4), (&row(8, -4), 4)), Dependence::At(smallvec![Distance::exactly(-2)]));
    assert_eq!(dependence((&row(0, 4), 4), (&row(6, 4), 4)), Dependence::At(smallvec![Distance { least: 1, most: 2 }]));
}

#[test]
fn a_pointer_from_a_value_that_was_folded_away_may_point_anywhere() {
    let (mut function, address) = function("%base = inttoptr i8 %a to ptr  %at = getelementptr i8, ptr %base, i64 4");
    let base = function.args(address)[0];
    assert_eq!(roots(&function, address)[..], [base]);
    function[base].block = Block::NONE;
    assert!(roots(&function, address).is_empty());
}
