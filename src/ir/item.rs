//! What a module holds under each name: a function, a datum or an alias, and how it is linked.

use super::{Effects, Function, Signature, Symbol};

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub(crate) enum Linkage {
    /// `internal` or `private`.
    Local,
    #[default]
    Global,
    /// `weak`, `linkonce`, `extern_weak` and their kin.
    Weak,
    /// Zeros that the linker merges with others of the name, keeping the largest size.
    Common,
    /// A copy of what is defined elsewhere. An object file leaves it out.
    AvailableExternally,
}

impl Linkage {
    /// Whether a different definition may take this one's place when the program is linked.
    pub fn may_be_replaced(self) -> bool {
        matches!(self, Linkage::Weak | Linkage::Common)
    }
}

/// Who sees a symbol outside the shared object that defines it.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub(crate) enum Visibility {
    #[default]
    Default,
    Hidden,
    Protected,
    /// `dllimport`, which like the next is the default outside Windows.
    Imported,
    /// `dllexport`.
    Exported,
}

/// A place in a datum that the linker fills in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pointer {
    pub offset: u64,
    pub target: Symbol,
    pub addend: i64,
    /// Whether it holds the 32-bit distance from itself, rather than the address.
    pub is_relative: bool,
}

impl Pointer {
    pub fn bytes(self) -> u64 {
        if self.is_relative { 4 } else { 8 }
    }

    /// What it holds in a datum at `start`, given its target's address. A distance may be too long.
    pub fn contents(self, start: u64, target: u64) -> Option<Vec<u8>> {
        let address = target.wrapping_add_signed(self.addend);
        if !self.is_relative {
            return Some(address.to_le_bytes().into());
        }
        let distance = i32::try_from(address.wrapping_sub(start + self.offset) as i64).ok()?;
        Some(distance.to_le_bytes().into())
    }
}

/// A global variable or a constant table.
#[derive(Clone, Debug, Default)]
pub(crate) struct Data {
    pub size: u64,
    /// The first bytes, the rest being zero; `None` if the datum is defined elsewhere.
    pub bytes: Option<Vec<u8>>,
    /// In order of offset.
    pub pointers: Vec<Pointer>,
    pub align_log2: u8,
    pub constant: bool,
}

impl Data {
    pub fn is_zero(&self) -> bool {
        self.pointers.is_empty() && self.bytes.iter().flatten().all(|&byte| byte == 0)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Definition {
    Function { signature: Signature, effects: Effects, body: Option<Box<Function>> },
    Data(Data),
}

#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub definition: Definition,
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub section: Option<Box<str>>,
    /// `linkonce_odr` or `weak_odr`: any definition that takes its place means the same.
    pub is_one_definition: bool,
    /// It is listed in `llvm.used`, so it stays though nothing refers to it.
    pub is_used: bool,
    /// The definition that an alias is another name for, and how many bytes into it. An alias has no contents.
    pub aliasee: Option<(Symbol, i64)>,
}

impl Item {
    pub fn new(linkage: Linkage, definition: Definition) -> Item {
        Item {
            definition,
            linkage,
            visibility: Visibility::Default,
            section: None,
            is_one_definition: false,
            is_used: false,
            aliasee: None,
        }
    }

    /// Whether the program may get a definition that does something else.
    pub fn may_differ_elsewhere(&self) -> bool {
        self.linkage.may_be_replaced() && !self.is_one_definition
    }

    /// Whether it comes from a DLL.
    pub fn is_imported(&self) -> bool {
        self.visibility == Visibility::Imported && !self.is_defined()
    }

    /// Whether it has contents of which a linker is to keep any one copy.
    pub fn is_comdat(&self) -> bool {
        self.linkage == Linkage::Weak && self.is_one_definition && self.is_defined() && self.aliasee.is_none()
    }

    pub fn is_defined(&self) -> bool {
        self.aliasee.is_some() || self.body().is_some() || self.data().is_some_and(|data| data.bytes.is_some())
    }

    /// Makes it a declaration of something that is defined elsewhere.
    pub fn forget_contents(&mut self) {
        self.linkage = Linkage::Global;
        self.aliasee = None;
        self.is_used = false;
        match &mut self.definition {
            Definition::Function { body, .. } => *body = None,
            Definition::Data(data) => {
                data.bytes = None;
                data.pointers.clear();
            }
        }
    }

    pub fn body(&self) -> Option<&Function> {
        match &self.definition {
            Definition::Function { body, .. } => body.as_deref(),
            Definition::Data(_) => None,
        }
    }

    pub fn data(&self) -> Option<&Data> {
        match &self.definition {
            Definition::Data(data) => Some(data),
            Definition::Function { .. } => None,
        }
    }

    /// The datum, if it is a table whose bytes are known for good.
    pub fn constant_table(&self) -> Option<(&Data, &[u8])> {
        let data = self.data()?;
        let is_final = data.constant && data.pointers.is_empty() && !self.linkage.may_be_replaced();
        is_final.then_some((data, data.bytes.as_deref()?))
    }
}
