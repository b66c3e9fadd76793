//! Splits the text into tokens, and steps through them.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use logos::{Lexer, Logos};

use super::{ParseError, Result};

#[derive(Logos, Clone, Copy, PartialEq, Eq, Debug)]
#[logos(skip r"[ \t\r\n]+")]
pub(super) enum Kind {
    /// A keyword or a number.
    #[regex(r"[-+a-zA-Z$._0-9]+")]
    Word,
    #[regex(r"%[-a-zA-Z$._0-9]+")]
    #[token("%\"", close_quote)]
    Local,
    #[regex(r"@[-a-zA-Z$._0-9]+")]
    #[token("@\"", close_quote)]
    Global,
    #[regex(r"![-a-zA-Z$._0-9]+")]
    Metadata,
    /// An attribute group or a debug record.
    #[regex(r"#[a-z_0-9]+")]
    Hash,
    #[token("\"", close_quote)]
    String,
    #[regex(r"[(\[{<]")]
    Open,
    #[regex(r"[)\]}>]")]
    Close,
    #[token(";", end_line)]
    Comment,
    /// A word or a string, and the colon after it.
    Label,
    /// Any other character.
    Mark,
    End,
}

const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// The number of lines that end in some text, each with LF, CR or both.
pub(super) fn count_lines(text: &[u8]) -> u32 {
    let ends_line = |at: usize| text[at] == b'\n' || text[at] == b'\r' && text.get(at + 1) != Some(&b'\n');
    (0..text.len()).filter(|&at| ends_line(at)).count() as u32
}

fn close_quote(lexer: &mut Lexer<'_, Kind>) -> bool {
    lexer.remainder().find('"').map(|length| lexer.bump(length + 1)).is_some()
}

fn end_line(lexer: &mut Lexer<'_, Kind>) {
    lexer.bump(lexer.remainder().find(LINE_ENDS).unwrap_or(lexer.remainder().len()));
}

#[derive(Clone, Copy)]
struct Token {
    kind: Kind,
    start: u32,
    end: u32,
    line: u32,
}

/// The index of a token.
pub(super) type Position = usize;

pub(super) struct Tokens<'s> {
    source: &'s str,
    /// The last is `End`.
    tokens: Vec<Token>,
    pub position: Position,
}

impl<'s> Tokens<'s> {
    pub fn new(source: &'s str) -> Tokens<'s> {
        let mut tokens: Vec<Token> = Vec::new();
        let mut line = 1;
        let mut counted = 0;
        let end = (Ok(Kind::End), source.len()..source.len());
        for (kind, span) in Kind::lexer(source).spanned().chain([end]) {
            line += count_lines(&source.as_bytes()[counted..span.start]);
            counted = span.start;
            let token =
                Token { kind: kind.unwrap_or(Kind::Mark), start: span.start as u32, end: span.end as u32, line };
            match tokens.last_mut() {
                Some(last) if source.get(span) == Some(":") && matches!(last.kind, Kind::Word | Kind::String) => {
                    last.kind = Kind::Label;
                }
                _ if token.kind == Kind::Comment => {}
                _ => tokens.push(token),
            }
        }
        Tokens { source, tokens, position: 0 }
    }

    fn token(&self, at: Position) -> Token {
        self.tokens[at.min(self.tokens.len() - 1)]
    }

    pub fn kind_at(&self, at: Position) -> Kind {
        self.token(at).kind
    }

    pub fn text_at(&self, at: Position) -> &'s str {
        let Token { start, end, .. } = self.token(at);
        self.source.get(start as usize..end as usize).unwrap_or("?")
    }

    pub fn line_at(&self, at: Position) -> u32 {
        self.token(at).line
    }

    /// A name or a label without its sigil and quotes.
    pub fn name_at(&self, at: Position) -> Cow<'s, str> {
        let text = self.text_at(at);
        let bare = if matches!(self.kind_at(at), Kind::Local | Kind::Global) { &text[1..] } else { text };
        match unescape(bare) {
            Cow::Borrowed(bytes) => String::from_utf8_lossy(bytes),
            Cow::Owned(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
        }
    }

    /// The name in `$name` or `$"name"`.
    pub fn comdat_at(&self, at: Position) -> Cow<'s, str> {
        match self.text_at(at) {
            "$" => self.name_at(at + 1),
            word => word.strip_prefix('$').unwrap_or(word).into(),
        }
    }

    pub fn kind(&self) -> Kind {
        self.kind_at(self.position)
    }

    /// The next token, if it is a keyword or punctuation; a label never passes for a keyword.
    pub fn peek(&self) -> &'s str {
        if self.kind() == Kind::Label { ":" } else { self.text_at(self.position) }
    }

    pub fn advance(&mut self) -> &'s str {
        let text = self.peek();
        self.position += 1;
        text
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek() == text;
        self.position += usize::from(found);
        found
    }

    /// Passes a comma that is followed by an operand, not by an attachment or an alignment.
    pub fn eat_operand_comma(&mut self) -> bool {
        let next = self.position + 1;
        self.kind_at(next) != Kind::Metadata && !matches!(self.text_at(next), "align" | "addrspace") && self.eat(",")
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { self.expected(format_args!("`{text}`")) }
    }

    /// Passes a token of this kind, and returns its position.
    pub fn take(&mut self, kind: Kind, what: &str) -> Result<Position> {
        if self.kind() != kind {
            return self.expected(what);
        }
        self.position += 1;
        Ok(self.position - 1)
    }

    pub fn number<T: FromStr>(&mut self) -> Result<T> {
        let number = self.peek().parse().or_else(|_| self.expected("a number in range"))?;
        self.position += 1;
        Ok(number)
    }

    /// A power of two, as its logarithm.
    pub fn alignment(&mut self) -> Result<u8> {
        match self.number::<u32>()? {
            bytes if bytes.is_power_of_two() => Ok(bytes.ilog2() as u8),
            _ => self.fail_at(self.position - 1, "an alignment must be a power of two"),
        }
    }

    /// Passes one token, or a whole group in brackets.
    pub fn skip(&mut self) -> Result<()> {
        let start = self.position;
        let mut depth = 0_usize;
        loop {
            match self.kind() {
                Kind::Open => depth += 1,
                Kind::Close if depth > 0 => depth -= 1,
                Kind::End if depth > 0 => return self.fail_at(start, "this bracket is never closed"),
                Kind::Close | Kind::End => return self.fail(format_args!("unexpected {}", self.found())),
                _ => {}
            }
            self.position += 1;
            if depth == 0 {
                return Ok(());
            }
        }
    }

    /// Whether a list that `close` ends has another item. Passes the comma before it, or `close`.
    pub fn next_item(&mut self, close: &str, is_first: bool) -> Result<bool> {
        if self.eat(close) {
            Ok(false)
        } else if is_first || self.eat(",") {
            Ok(true)
        } else {
            self.expected(format_args!("`,` or `{close}`"))
        }
    }

    pub fn expected<T>(&self, what: impl Display) -> Result<T> {
        self.fail(format_args!("expected {what}, found {}", self.found()))
    }

    fn found(&self) -> String {
        match self.kind() {
            Kind::End => "the end of the text".into(),
            _ => format!("`{}`", self.text_at(self.position).chars().take(60).collect::<String>().escape_debug()),
        }
    }

    pub fn unsupported<T>(&self, at: Position, what: impl Display) -> Result<T> {
        let failure = self.fail_at(at, format_args!("{what} is not supported"));
        failure.map_err(|error| ParseError { is_unsupported: true, ..error })
    }

    pub fn fail<T>(&self, message: impl Display) -> Result<T> {
        self.fail_at(self.position, message)
    }

    pub fn fail_at<T>(&self, at: Position, message: impl Display) -> Result<T> {
        let Token { start, line, .. } = self.token(at);
        let before = self.source.get(..start as usize).unwrap_or_default();
        let column = before.chars().rev().take_while(|character| !LINE_ENDS.contains(character)).count() as u32 + 1;
        Err(ParseError::new(line, column, message.to_string()))
    }
}

/// The bytes that a string stands for; a bare word stands for itself.
pub(super) fn unescape(text: &str) -> Cow<'_, [u8]> {
    let mut rest = text.trim_matches('"').as_bytes();
    if !rest.contains(&b'\\') {
        return rest.into();
    }
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|it| it as u8);
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some(&first) = rest.first() {
        let (byte, length) = match *rest {
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => {
                digit(high).zip(digit(low)).map_or((first, 1), |(high, low)| (high << 4 | low, 3))
            }
            _ => (first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    bytes.into()
}
