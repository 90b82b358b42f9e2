//! The library's one error type.

use std::fmt;
use std::path::{Path, PathBuf};

/// The result of any call that checks its input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument or setting has a value that cannot be used.
    #[error("`{name}` {problem}")]
    #[non_exhaustive]
    Invalid {
        /// The argument or setting.
        name: String,
        /// What is wrong with it, and what is allowed.
        problem: String,
    },
    /// The input is larger than the library accepts.
    #[error("too many {what}: {found} is past the limit of {limit}")]
    #[non_exhaustive]
    Limit {
        /// What was counted.
        what: &'static str,
        /// How many the input has or asks for.
        found: u64,
        /// How many are allowed.
        limit: u64,
    },
    /// An id names something that was removed, or that belongs to another world.
    #[error("unknown {what} id: it was removed, or belongs to another world")]
    #[non_exhaustive]
    UnknownId {
        /// The kind of thing the id names.
        what: &'static str,
    },
    /// A file or text could not be read.
    #[error("{place}{problem}")]
    #[non_exhaustive]
    Read {
        /// Where the fault is, as far as is known.
        place: Place,
        /// What is wrong there.
        problem: String,
    },
}

/// A spot in a file or text.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// The file, if the text came from one.
    pub file: Option<PathBuf>,
    /// The line, counted from 1.
    pub line: Option<usize>,
    /// The column in characters, counted from 1.
    pub column: Option<usize>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line, self.column) {
            (Some(file), Some(line), Some(column)) => {
                write!(f, "{}:{line}:{column}: ", file.display())
            }
            (Some(file), Some(line), None) => write!(f, "{}:{line}: ", file.display()),
            (Some(file), None, _) => write!(f, "{}: ", file.display()),
            (None, Some(line), Some(column)) => write!(f, "line {line}, column {column}: "),
            (None, Some(line), None) => write!(f, "line {line}: "),
            (None, None, _) => Ok(()),
        }
    }
}

impl Error {
    pub(crate) fn invalid(name: impl Into<String>, problem: impl Into<String>) -> Self {
        Self::Invalid { name: name.into(), problem: problem.into() }
    }

    pub(crate) fn read(problem: impl Into<String>) -> Self {
        Self::Read { place: Place::default(), problem: problem.into() }
    }

    pub(crate) fn at(line: usize, column: Option<usize>, problem: impl Into<String>) -> Self {
        let place = Place { file: None, line: Some(line), column };
        Self::Read { place, problem: problem.into() }
    }

    /// Names the file that the fault is in, unless the error names one already.
    #[must_use]
    pub fn in_file(self, file: &Path) -> Self {
        let (mut place, problem) = match self {
            Self::Read { place, problem } => (place, problem),
            other => (Place::default(), other.to_string()),
        };
        place.file.get_or_insert_with(|| file.to_owned());
        Self::Read { place, problem }
    }
}
