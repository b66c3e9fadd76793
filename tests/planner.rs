//! The planner alone, as an embedder with its own back end uses it.

use vplan::interp::{Interpreter, Lanes};
use vplan::ir::{Module, Type};
use vplan::target::{Cost, MachineModel, Operation, Unit};
use vplan::{Compiler, Error, Options, Vectorized};

/// Two loops: the first triples the positive numbers in place, and the second sums them all.
const SOURCE: &str = "
define i32 @f(ptr noalias %a, i64 %n) {
entry:
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %positive = icmp sgt i32 %x, 0
  br i1 %positive, label %then, label %latch
then:
  %y = mul i32 %x, 3
  store i32 %y, ptr %p
  br label %latch
latch:
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %second, label %first
second:
  %j = phi i64 [ 0, %latch ], [ %further, %second ]
  %sum = phi i32 [ 0, %latch ], [ %more, %second ]
  %q = getelementptr inbounds i32, ptr %a, i64 %j
  %z = load i32, ptr %q
  %more = add i32 %sum, %z
  %further = add nuw i64 %j, 1
  %over = icmp eq i64 %further, %n
  br i1 %over, label %exit, label %second
exit:
  ret i32 %more
}";

struct Model {
    bits: u32,
    masks: bool,
    /// The extra cycles of each vector operation.
    penalty: f32,
}

const PLAIN: Model = Model { bits: 128, masks: false, penalty: 0.0 };

impl MachineModel for Model {
    fn vector_bits(&self) -> u32 {
        self.bits
    }

    fn vector_registers(&self) -> u32 {
        16
    }

    fn supports(&self, access: &Operation) -> bool {
        self.masks && ["masked.load", "masked.store"].contains(&access.name())
    }

    fn cost(&self, operation: &Operation) -> Cost {
        operation
            .typical_cost(self.bits)
            .on(Unit::Issue, if operation.result().is_vector() { self.penalty } else { 0.0 })
    }
}

/// Also checks that the vector IR computes the right result.
fn plan(options: Options, model: &Model) -> Result<Vectorized, Error> {
    let module = vplan::text::parse(SOURCE).unwrap();
    let vectorized = Compiler::new(options.describe(true).verify(true)).vectorize_for(&module, model)?;
    for module in [vectorized.module(), &vectorized.module().without_idioms()] {
        let mut interpreter = Interpreter::new(module).unwrap();
        let numbers = interpreter.memory().allocate(&Vec::from_iter((-50..=50_i32).flat_map(i32::to_le_bytes)));
        assert_eq!(interpreter.call("f", &[numbers.into(), 101.into()]), Ok(Lanes::from(2 * 1275)));
    }
    Ok(vectorized)
}

fn has(module: &Module, operation: &str) -> bool {
    module.blocks("f").unwrap().iter().flat_map(|block| block.instructions()).any(|it| it.operation() == operation)
}

#[test]
fn the_model_decides() {
    let summing = |model| plan(Options::new(), &model).unwrap().loops()[1].vf();
    assert_eq!([64, 128, 512].map(|bits| summing(Model { bits, ..PLAIN })), [2, 4, 16]);
    assert_eq!(summing(Model { penalty: 100.0, ..PLAIN }), 1);
    for masks in [false, true] {
        assert_eq!(has(plan(Options::new().vf(4), &Model { masks, ..PLAIN }).unwrap().module(), "masked.store"), masks);
    }
}

#[test]
fn nonsense_from_the_model_is_refused_or_harmless() {
    for bits in [0, 96, 4096] {
        assert!(matches!(plan(Options::new(), &Model { bits, ..PLAIN }), Err(Error::Unsupported(_))));
    }
    for penalty in [f32::NAN, f32::INFINITY, -5.0] {
        plan(Options::new(), &Model { penalty, ..PLAIN }).unwrap();
    }
}

#[test]
fn each_candidate_can_be_picked_for_one_loop() {
    let listed = plan(Options::new(), &PLAIN).unwrap();
    let second = &listed.loops()[1];
    assert!(second.candidates().len() > 2);
    for candidate in second.candidates() {
        let options = Options::new().vf(2).uf(3).loop_pair("f", second.number(), candidate.vf(), candidate.uf());
        let pairs = Vec::from_iter(plan(options, &PLAIN).unwrap().loops().iter().map(|it| (it.vf(), it.uf())));
        assert_eq!(pairs, [(2, 3), (candidate.vf(), candidate.uf())]);
    }
    assert!(matches!(plan(Options::new().loop_pair("f", 2, 4, 1), &PLAIN), Err(Error::NoSuchLoop(_, 2))));
    assert!(matches!(plan(Options::new().loop_pair("g", 0, 4, 1), &PLAIN), Err(Error::NoSuchLoop(_, 0))));
    assert!(matches!(plan(Options::new().loop_pair("f", 0, 5, 1), &PLAIN), Err(Error::InvalidVf(5))));
}

#[test]
fn recipes_lead_to_the_definers_of_their_operands() {
    let vectorized = plan(Options::new().vf(4), &Model { masks: true, ..PLAIN }).unwrap();
    let recipes = vectorized.loops()[0].recipes();
    let store = recipes.iter().find(|recipe| recipe.operation() == "store").unwrap();
    let test = &recipes[store.mask().unwrap().definer().unwrap()];
    assert_eq!(
        (test.kind(), test.operation(), test.results()),
        ("WIDEN", "icmp sgt", &[store.mask().unwrap().clone()][..])
    );
    let [x, zero] = test.operands() else { panic!("{test:?}") };
    assert_eq!((x.name(), x.ty(), x.varies()), ("ir<%x>", Type::I32, true));
    assert_eq!((zero.name(), zero.definer(), zero.varies()), ("ir<0>", None, false));
    assert!(store.cycles().unwrap() > 0.0);
}

#[test]
fn the_walk_shows_all_of_an_instruction() {
    let module = vplan::text::parse(
        "@table = constant [2 x i16] [i16 1, i16 2]
         define <2 x float> @f(i64 %i, <2 x float> %v) {
         entry:
           %p = getelementptr inbounds i16, ptr @table, i64 %i
           %x = load volatile i16, ptr %p, align 2
           %c = icmp ult i16 %x, -1
           %s = shufflevector <2 x float> %v, <2 x float> <float 0.0, float 1.0>, <2 x i32> <i32 3, i32 poison>
           %t = call <2 x float> @llvm.trunc.v2f32(<2 x float> %s)
           br i1 %c, label %exit, label %exit
         exit:
           %r = phi <2 x float> [ %t, %entry ], [ %t, %entry ]
           ret <2 x float> %r
         }",
    )
    .unwrap();
    let blocks = module.blocks("f").unwrap();
    let [p, x, c, s, t, branch] = Vec::from_iter(blocks[0].instructions())[..] else { panic!() };
    let [table, i] = Vec::from_iter(p.operands())[..] else { panic!() };
    assert_eq!((p.operation(), p.immediate(), p.flags()), ("getelementptr", Some(2), vplan::ir::Flags::INBOUNDS));
    assert_eq!((table.symbol(), i.operation(), i.immediate()), (Some("table"), "parameter", Some(0)));
    assert_eq!((x.alignment(), x.is_volatile(), x.operands().next().unwrap().id()), (Some(2), true, p.id()));
    assert_eq!((c.variant(), c.operands().nth(1).unwrap().constant()), (Some("ult"), Some(vec![0xffff])));
    assert_eq!(
        (s.shuffle_mask(), s.operands().nth(1).unwrap().constant()),
        (Some(vec![Some(3), None]), Some(vec![0, 0x3f80_0000]))
    );
    assert_eq!(t.operation(), "ftrunc");
    assert_eq!(Vec::from_iter(branch.blocks().map(|block| block.id())), [blocks[1].id(); 2]);
    assert_eq!(blocks[1].instructions().next().unwrap().blocks().next().unwrap().name(), Some("entry"));
    assert!(module.blocks("table").is_none());
}

/// It notes what it is asked about.
struct Curious {
    offers: bool,
    asked: std::cell::RefCell<Vec<(&'static str, &'static str, Option<u32>)>>,
}

impl MachineModel for Curious {
    fn vector_bits(&self) -> u32 {
        128
    }

    fn vector_registers(&self) -> u32 {
        32
    }

    fn offers(&self, operation: &Operation) -> bool {
        self.offers && operation.variant() == Some("signedbytes")
    }

    fn cost(&self, operation: &Operation) -> Cost {
        self.asked
            .borrow_mut()
            .extend(operation.variant().map(|variant| (operation.name(), variant, operation.fields())));
        operation.typical_cost(128)
    }
}

#[test]
fn a_model_tells_variants_apart_and_gets_only_the_idioms_that_it_offers() {
    let source = "define i32 @f(ptr %pairs, i64 %n) {
        entry: br label %loop
        loop:
          %i = phi i64 [ 0, %entry ], [ %next, %loop ]
          %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
          %first = getelementptr inbounds [2 x i8], ptr %pairs, i64 %i, i64 0
          %second = getelementptr inbounds [2 x i8], ptr %pairs, i64 %i, i64 1
          %x = load i8, ptr %first
          %y = load i8, ptr %second
          %wx = sext i8 %x to i32
          %wy = sext i8 %y to i32
          %product = mul i32 %wx, %wy
          %more = add i32 %sum, %product
          %next = add nuw i64 %i, 1
          %done = icmp eq i64 %next, %n
          br i1 %done, label %exit, label %loop
        exit: ret i32 %more }";
    for offers in [false, true] {
        let model = Curious { offers, asked: Vec::new().into() };
        Compiler::new(Options::new().verify(true)).vectorize_for(&vplan::text::parse(source).unwrap(), &model).unwrap();
        let asked = model.asked.into_inner();
        assert!(asked.contains(&("shufflevector", "deinterleave", Some(2))), "{asked:?}");
        assert_eq!(asked.contains(&("dot", "signedbytes", None)), offers, "{asked:?}");
    }
}
