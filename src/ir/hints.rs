//! What a front end says about how its code runs.

use super::{Block, Function, FunctionAttributes, Op, Value};

/// The contents of `!llvm.loop`.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub(crate) struct LoopHints {
    pub vf: Option<u32>,
    pub uf: Option<u32>,
    /// Whether to vectorize whatever it costs, or never.
    pub enable: Option<bool>,
    /// No iteration touches memory that another writes.
    pub independent: bool,
    /// The usual number of iterations.
    pub count: Option<u32>,
    /// It stands behind the plan of a nest, and runs only where that does not. So its code should be small.
    pub is_spare: bool,
    /// It is one of many in program logic, or its function is to be small. So more code must gain much.
    pub is_minor: bool,
    /// What the vectorizer leaves to our own back end. The loop is right without it.
    pub unrolling: Option<Unrolling>,
}

/// How often to copy the machine code of a loop.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Unrolling {
    pub factor: u32,
    /// Whether that divides the number of rounds, so that only the last copy can leave.
    pub divides: bool,
}

/// How often a condition is expected to hold, if that is known.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub(crate) struct Chance(u16);

impl Chance {
    pub const UNKNOWN: Chance = Chance(0);
    const WHOLE: u32 = 1 << 16;

    /// A share from 0 to 1. No expectation is a certainty, so both ends are left out.
    pub fn new(share: f64) -> Chance {
        Chance(((share * f64::from(Chance::WHOLE)).round() as u16).max(1))
    }

    pub fn share(self) -> Option<f32> {
        self.weights().map(|[holds, _]| holds as f32 / Chance::WHOLE as f32)
    }

    /// As the weights of a branch.
    pub fn weights(self) -> Option<[u32; 2]> {
        (self != Chance::UNKNOWN).then(|| [self.0.into(), Chance::WHOLE - u32::from(self.0)])
    }

    fn opposite(self) -> Chance {
        Chance(self.0.wrapping_neg())
    }
}

impl FunctionAttributes {
    /// Whether more code is likelier to cost time than to save it.
    pub fn is_thrifty(&self) -> bool {
        self.is_small || self.is_intricate
    }
}

impl Function {
    /// Notes how often a condition holds. Folding may strip its negation, so what it negates gets a note too.
    pub fn expect(&mut self, condition: Value, chance: Chance) {
        if matches!(self[condition].op, Op::Const(_)) {
            return;
        }
        self[condition].chance = chance;
        if let Some([inner, ones]) = self.made_by(condition, Op::Xor)
            && self.as_constant(ones) == Some(1)
        {
            self[inner].chance = chance.opposite();
        }
    }

    /// How often the branch that ends `from` leads to `to`, if that is known.
    pub fn edge_share(&self, from: Block, to: Block) -> Option<f32> {
        let branch = self.terminator(from)?;
        let [condition] = self.made_by(branch, Op::Branch)?;
        let holds = self[condition].chance.share()?;
        Some(if self.targets(branch)[0] == to { holds } else { 1.0 - holds })
    }
}
