//! What is assumed about the data.
//!
//! Unless the front end says how often a condition holds, it is as likely to hold never, always, or half the time at random.

/// How often a cold block runs.
pub(in crate::vectorize) const COLD: f32 = 1.0 / 64.0;

#[derive(Clone, Copy)]
pub(in crate::vectorize) struct Odds {
    /// How often a nested loop repeats.
    pub nested_rounds: f32,
    /// The shares of iterations in which a condition may hold, each as likely as the others.
    shares: &'static [f32],
    /// Whether every way is taken, even both of two.
    is_census: bool,
}

impl Odds {
    pub const USUAL: Odds = Odds { nested_rounds: 16.0, shares: &[0.0, 0.5, 1.0], is_census: false };
    pub const NEVER: Odds = Odds { shares: &[0.0], ..Odds::USUAL };
    pub const ALWAYS: Odds = Odds { shares: &[1.0], ..Odds::USUAL };
    /// Everything runs, once.
    pub(super) const CENSUS: Odds = Odds { nested_rounds: 1.0, shares: &[1.0], is_census: true };

    fn mean(&self, known: Option<f32>, of: impl Fn(f32) -> f32) -> f32 {
        match known {
            _ if self.is_census => 1.0,
            Some(share) => of(share),
            None => self.shares.iter().map(|&share| of(share)).sum::<f32>() / self.shares.len() as f32,
        }
    }

    /// How often a vector of so many bytes lies in two pages.
    pub(super) fn crossing(&self, bytes: u32) -> f32 {
        if self.is_census { 1.0 } else { bytes as f32 / crate::target::PAGE as f32 }
    }

    /// How often a condition holds in some of so many lanes.
    pub(super) fn any(&self, known: Option<f32>, lanes: u32) -> f32 {
        self.mean(known, |share| 1.0 - (1.0 - share).powi(lanes as i32))
    }

    pub(super) fn all(&self, known: Option<f32>, lanes: u32) -> f32 {
        self.mean(known, |share| share.powi(lanes as i32))
    }

    /// How often it holds in some, but not in all.
    pub(super) fn mixed(&self, known: Option<f32>, lanes: u32) -> f32 {
        self.mean(known, |share| 1.0 - (1.0 - share).powi(lanes as i32) - share.powi(lanes as i32))
    }

    /// How often a branch on whether it holds in any of them is mispredicted.
    pub(super) fn surprise(&self, known: Option<f32>, lanes: u32) -> f32 {
        // A test of many lanes is hardest to predict where a few of them are on.
        let is_usual = self.shares.len() > 1 && lanes > 1;
        let odds = if is_usual { Odds { shares: &[0.0, 0.02, 0.125, 0.5, 1.0], ..*self } } else { *self };
        odds.mean(known, |share| {
            let none = (1.0 - share).powi(lanes as i32);
            none.min(1.0 - none)
        })
    }
}
