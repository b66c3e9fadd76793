//! What a plan may try that can make a later transform fail. Planning then starts over without it.

use std::ops::BitOr;

/// A set of liberties.
#[derive(Clone, Copy, PartialEq, Debug, Default)]
pub(super) struct Liberties(u8);

impl Liberties {
    pub const NONE: Liberties = Liberties(0);
    /// Loads go before the loop and stores after it, if a run-time check can show that nothing else touches their places.
    pub const MOVE_ACCESSES: Liberties = Liberties(1);
    /// The accesses to the fields of a record become one, which cannot run lane by lane.
    pub const GROUP_ACCESSES: Liberties = Liberties(2);
    /// A call goes to a vector variant, which cannot either.
    pub const CALL_VARIANTS: Liberties = Liberties(4);
    /// The vector code leaves a rare case to the scalar loop, by an exit that must be tested ahead.
    pub const ADD_EXITS: Liberties = Liberties(8);
    /// Neighbouring lanes share a loaded element, so that each vector must start at a multiple of VF.
    pub const SHARE_LOADS: Liberties = Liberties(16);
    /// A check guesses at a stride or a size. The loop that runs where it fails is planned without this.
    pub const GUESS: Liberties = Liberties(32);
    /// The first iterations are peeled, and the rest is planned without this.
    pub const PEEL: Liberties = Liberties(64);
    /// Like scalars of one iteration become packs. A loop that has any is planned with this and without.
    pub const PACK: Liberties = Liberties(128);
    pub const ALL: Liberties = Liberties(255);

    pub fn contains(self, other: Liberties) -> bool {
        self.0 & other.0 == other.0
    }

    pub fn among(self, other: Liberties) -> Liberties {
        Liberties(self.0 & other.0)
    }

    pub fn without(self, other: Liberties) -> Liberties {
        Liberties(self.0 & !other.0)
    }
}

impl BitOr for Liberties {
    type Output = Liberties;
    fn bitor(self, other: Liberties) -> Liberties {
        Liberties(self.0 | other.0)
    }
}
