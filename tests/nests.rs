//! What users see of nests: reports, forced plans, hints and tuning. `differential` tests what they compute.

use vplan::interp::Interpreter;
use vplan::ir::{Builder, Module, Param, Signature, Type};
use vplan::text::print;
use vplan::{Compiler, Options, Target, Vectorized, all_plans_to_dot};

const SIDE: u64 = 21;

#[derive(Clone, Copy, Default)]
struct Product {
    is_triangular: bool,
    /// A VF for the innermost loop.
    hint: Option<u32>,
}

impl Product {
    /// `c[i][j] += a[i][k] * b[k][j]`, so many times over.
    fn build(self, times: usize) -> Module {
        let mut module = Module::new();
        let signature = Signature::new([Type::PTR, Type::PTR, Type::PTR, Type::I64].map(Param::from), Type::VOID);
        let mut b = Builder::new(&mut module, "f", signature);
        let [product, left, right, n] = b.params();
        let zero = b.int(Type::I64, 0);
        for _ in 0..times {
            b.for_range(zero, n, |b, i| {
                b.for_range(if self.is_triangular { i } else { zero }, n, |b, j| {
                    b.for_range(zero, n, |b, k| {
                        self.hint.into_iter().for_each(|vf| b.set_loop_vf(vf));
                        let [ij, ik, kj] = [(i, j), (i, k), (k, j)].map(|(row, column)| {
                            let start = b.mul(row, n);
                            b.add(start, column)
                        });
                        let [sum, x, y] = [(product, ij), (left, ik), (right, kj)]
                            .map(|(at, index)| b.load_element(Type::F32, at, index));
                        let term = b.fmul(x, y);
                        let sum = b.fadd(sum, term);
                        b.store_element(product, ij, sum);
                    });
                });
            });
        }
        b.finish().unwrap();
        module
    }
}

fn options() -> Options {
    Options::new().target(Target::X86_64_V3).describe(true).verify(true)
}

/// Also checks that the result is the input's, both with three arrays and with the product in place.
fn vectorize(module: &Module, options: Options) -> Vectorized {
    let vectorized = Compiler::new(options).vectorize(module).unwrap();
    for is_in_place in [false, true] {
        let [expected, actual] = [module, vectorized.module()].map(|module| {
            let mut interpreter = Interpreter::new(module).unwrap();
            let numbers = Vec::from_iter((0..SIDE * SIDE).flat_map(|at| (0.1 / (at + 3) as f32).to_le_bytes()));
            let [own, a, b] = [(); 3].map(|()| interpreter.memory().allocate(&numbers));
            let c = if is_in_place { b } else { own };
            interpreter.call("f", &[c, a, b, SIDE].map(Into::into)).unwrap();
            interpreter.memory().read(c, numbers.len()).unwrap()
        });
        assert!(expected == actual);
    }
    vectorized
}

fn chosen(vectorized: &Vectorized) -> String {
    let [nest] = vectorized.nests() else { panic!("there is one nest") };
    nest.candidates()[nest.chosen()].to_string()
}

#[test]
fn a_product_gets_a_tile_behind_checks() {
    let vectorized = vectorize(&Product::default().build(1), options());
    let plan = chosen(&vectorized);
    assert!(["rows", "lanes", "blocks"].iter().all(|word| plan.contains(word)), "{plan}");
    assert!(vectorized.nests()[0].checks().contains(&"two arrays lie apart"));
    let dot = all_plans_to_dot(vectorized.nests(), vectorized.loops(), vectorized.packed_blocks());
    assert!(plan.split(" > ").all(|step| dot.contains(step)));
}

#[test]
fn loops_whose_blocks_share_a_name_go_by_their_numbers() {
    let vectorized = vectorize(&Product::default().build(1), options().nest_plan(0));
    let mut names: Vec<String> = chosen(&vectorized).split(" > ").map(String::from).collect();
    names.sort();
    assert_eq!(names, ["loop 0", "loop 1", "loop 2"]);
}

#[test]
fn a_triangle_gets_a_masked_tile() {
    let vectorized = vectorize(&Product { is_triangular: true, ..Product::default() }.build(1), options());
    assert!(chosen(&vectorized).contains("triangular"));
    assert!(print(vectorized.module()).contains("masked.store"));
}

#[test]
fn each_candidate_can_be_forced() {
    let module = Product::default().build(1);
    let listed = vectorize(&module, options());
    let candidates = listed.nests()[0].candidates();
    assert!(candidates.len() > 3);
    for (number, candidate) in (0..).zip(candidates) {
        assert_eq!(chosen(&vectorize(&module, options().nest_plan(number))), candidate.to_string());
    }
    assert_eq!(vectorize(&module, options().nest_plan(99)).nests()[0].chosen(), candidates.len() - 1);
}

#[test]
fn loops_keep_their_numbers() {
    let module = Product::default().build(1);
    let [planned, written] = [options(), options().nest_plan(0)]
        .map(|options| Vec::from_iter(vectorize(&module, options).loops().iter().map(|it| it.number())));
    assert_eq!(planned, written);
}

#[test]
fn a_hint_or_a_forced_pair_keeps_the_order() {
    let hinted = vectorize(&Product { hint: Some(1), ..Product::default() }.build(1), options());
    assert!(hinted.nests().is_empty());
    let module = Product::default().build(1);
    let number = vectorize(&module, options()).loops()[0].number();
    for options in [options().vf(1).uf(1), options().vf(4), options().loop_pair("f", number, 2, 1)] {
        assert!(vectorize(&module, options).nests().is_empty());
    }
}

#[test]
fn the_nests_of_a_function_share_their_stack() {
    let vectorized = vectorize(&Product::default().build(5), options());
    assert_eq!(vectorized.nests().iter().filter(|nest| nest.chosen() > 0).count(), 5);
    assert_eq!(print(vectorized.module()).matches("alloca").count(), 2);
}

#[test]
fn tuning_tries_the_best_few() {
    let tuning = Compiler::default().tune(&Product::default().build(1), |_| ()).unwrap();
    let plans = Vec::from_iter(tuning.nest_trials().iter().map(|trial| trial.nest_plan()));
    assert_eq!(plans, [0, 1, 2, 3, 4, 5].map(Some));
    assert!(tuning.trials().iter().all(|trial| trial.nest_plan().is_none()));
}
