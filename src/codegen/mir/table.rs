//! Makes the opcodes of an instruction set from the rows of its table.

/// Ends a chain of macros, each of which adds its file's rows and calls the next.
macro_rules! table {
    ([] $($(#[$doc:meta])* $name:ident = $row:expr;)*) => {
        /// A row of the table.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub(crate) enum Opcode { $($(#[$doc])* $name,)* }

        static ROWS: [Row; Opcode::ALL.len()] = [$($row.finished()),*];

        impl Opcode {
            pub const ALL: &[Opcode] = &[$(Opcode::$name),*];

            /// The first word of its name.
            pub fn mnemonic(self) -> String {
                let name = format!("{self:?}");
                name[..name[1..].find(char::is_uppercase).map_or(name.len(), |at| at + 1)].to_lowercase()
            }

            #[inline]
            pub fn row(self) -> &'static Row {
                &ROWS[self as usize]
            }
        }

        impl From<Opcode> for u64 {
            fn from(op: Opcode) -> u64 {
                op as u64
            }
        }
    };
}
pub(crate) use table;
