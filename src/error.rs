//! The one error type: what is wrong, then the way forward.

use std::fmt;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq)]
pub struct Error(Box<Details>);

#[derive(Debug, Clone, PartialEq)]
struct Details {
    message: String,
    hint: Option<String>,
    kind: ErrorKind,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ErrorKind {
    /// The command broke a rule, or its input was wrong.
    Refused,
    /// The words were not a command.
    Usage,
    /// This person may not do that.
    Forbidden,
    /// A real die is wanted. The prompt asks this question and tries again.
    DieWanted(String),
    /// A typed face that its die cannot show. The prompt asks for it again.
    BadFace,
    /// The log holds something that only a later Rollbook knows.
    Newer,
    /// The log could not be read or written.
    Storage,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), hint: None, kind: ErrorKind::Refused }))
    }

    /// The words were not a command.
    pub fn usage(message: impl Into<String>, hint: &str) -> Self {
        Self::new(message).hint(hint).of_kind(ErrorKind::Usage)
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    pub fn of_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Says where the fault lies, ahead of what it is.
    pub fn within(mut self, place: impl fmt::Display) -> Self {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }

    /// Names the line of a file and quotes it.
    pub fn at_line(self, file: &str, number: usize, line: &str) -> Self {
        let mut error = self.within(format_args!("{file}, line {number}"));
        let excerpt = crate::text::excerpt(line, 68);
        error.0.message.push_str(&format!("\n  {number} | {excerpt}"));
        error
    }

    /// As `at_line`, for the line that holds this byte.
    pub fn at_offset(self, file: &str, text: &str, offset: usize) -> Self {
        let (number, line) = crate::text::line_at(text, offset);
        self.at_line(file, number, line)
    }

    pub fn newer(what: impl fmt::Display) -> Self {
        Self::new(format!("this log is from a newer Rollbook: {what}"))
            .hint("upgrade Rollbook to use it")
            .of_kind(ErrorKind::Newer)
    }

    pub fn file(verb: &str, path: &std::path::Path, cause: &std::io::Error) -> Self {
        use std::io::ErrorKind::{FileTooLarge, NotFound, QuotaExceeded, StorageFull};
        let hint = match cause.kind() {
            NotFound => "check the name and the folder",
            StorageFull | QuotaExceeded | FileTooLarge => {
                "free some space on the disk and try again"
            }
            _ => "check the name, and that you may use that file and its folder",
        };
        Self::new(format!("cannot {verb} {}: {cause}", path.display())).hint(hint)
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn remedy(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// Whether the rules or the input were at fault, and not the file.
    pub fn is_refusal(&self) -> bool {
        !matches!(self.0.kind, ErrorKind::Storage | ErrorKind::Newer)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}

/// Returns a refusal: `refuse!("what is wrong"; "the remedy")`, both as format strings.
macro_rules! refuse {
    ($message:literal $(, $arg:expr)* ; $hint:literal $(, $hint_arg:expr)* $(,)?) => {
        return Err($crate::error::Error::new(format!($message $(, $arg)*))
            .hint(format!($hint $(, $hint_arg)*)))
    };
}
pub(crate) use refuse;
