//! The error of every reader and writer.

use std::fmt::{self, Display};

/// The result of reading or writing a format.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file could not be read or written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The bytes are cut or damaged.
    Malformed,
    /// The file may be sound, but uses something that Cartwheel does not read.
    Unsupported,
    /// The file asks for more than the [limits](crate::limits) allow.
    OverLimit,
    /// A value given to a writer does not fit the format.
    InvalidValue,
    /// The operating system refused a read or a write.
    Io,
}

/// A failure, with the offset at which it was noticed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    offset: Option<u64>,
    message: String,
}

impl Error {
    /// An error that no offset describes.
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, offset: None, message: message.to_string() }
    }

    /// Cut or damaged bytes at `offset`.
    pub fn malformed(offset: usize, message: impl Display) -> Self {
        Self::new(ErrorKind::Malformed, message).at(offset as u64)
    }

    /// A feature at `offset` that Cartwheel does not read.
    pub fn unsupported(offset: usize, message: impl Display) -> Self {
        Self::new(ErrorKind::Unsupported, message).at(offset as u64)
    }

    /// A request for more than a limit allows.
    pub fn over_limit(message: impl Display) -> Self {
        Self::new(ErrorKind::OverLimit, message)
    }

    /// A value that a writer cannot store.
    pub fn invalid_value(message: impl Display) -> Self {
        Self::new(ErrorKind::InvalidValue, message)
    }

    /// The same error, placed at `offset`.
    #[must_use]
    pub fn at(self, offset: u64) -> Self {
        Self { offset: Some(offset), ..self }
    }

    /// The same error, for a piece that was read by itself but lies at `start` in its file.
    #[must_use]
    pub fn shifted(self, start: u64) -> Self {
        Self { offset: self.offset.map(|offset| offset.saturating_add(start)), ..self }
    }

    /// The same error, naming the `part` of the file in which it arose.
    #[must_use]
    pub fn within(self, part: impl Display) -> Self {
        Self { message: format!("{part}: {}", self.message), ..self }
    }

    /// Which sort of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Where it was noticed, counted from the start of the unpacked file.
    pub fn offset(&self) -> Option<u64> {
        self.offset
    }

    /// What went wrong, without the kind and the offset.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.kind {
            ErrorKind::Malformed => "malformed",
            ErrorKind::Unsupported => "unsupported",
            ErrorKind::OverLimit => "over a limit",
            ErrorKind::InvalidValue => "invalid value",
            ErrorKind::Io => "I/O error",
        })?;
        if let Some(offset) = self.offset {
            write!(f, " at offset {offset:#x}")?;
        }
        write!(f, ": {}", self.message)
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(ErrorKind::Io, error)
    }
}

/// Names the part of a file that a failed read was in.
pub trait Context {
    /// Applies [`Error::within`], building the name only on failure.
    #[must_use]
    fn within<D: Display>(self, part: impl FnOnce() -> D) -> Self;
}

impl<T> Context for Result<T> {
    fn within<D: Display>(self, part: impl FnOnce() -> D) -> Self {
        self.map_err(|error| error.within(part()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_gives_kind_offset_and_part() {
        let error = Error::malformed(28, "the list is cut").within("shape 2");
        assert_eq!(error.to_string(), "malformed at offset 0x1c: shape 2: the list is cut");
        assert_eq!(Error::over_limit("too deep").to_string(), "over a limit: too deep");
    }
}
