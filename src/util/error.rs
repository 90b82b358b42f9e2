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
    #[error("{place}{problem}{}", .place.quote())]
    #[non_exhaustive]
    Read {
        /// Where the fault is, as far as is known.
        place: Place,
        /// What is wrong there.
        problem: String,
    },
    /// A file has more than one fault. Each is printed on lines of its own.
    #[error("{}", .0.iter().map(Error::to_string).collect::<Vec<_>>().join("\n"))]
    Several(Vec<Error>),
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
    /// The line itself, or the part of a long one that is near the column, and how many characters
    /// of it come before the column.
    excerpt: Option<(Box<str>, u8)>,
}

impl Place {
    /// An excerpt has at most this many characters on each side of the column.
    const REACH: usize = 100;

    /// The spot at a byte of a text.
    pub(crate) fn of(text: &str, offset: usize) -> Self {
        let (before, after) = text.split_at_checked(offset).unwrap_or((text, ""));
        let left = before.rsplit('\n').next().unwrap_or_default();
        let count = left.chars().count();
        let right = after.lines().next().unwrap_or_default().chars().take(Self::REACH);
        let shown = left.chars().skip(count.saturating_sub(Self::REACH)).chain(right);
        // A tab would push the line out of step with its pointer.
        let shown = shown.map(|letter| if letter.is_control() { ' ' } else { letter });
        Self {
            file: None,
            line: Some(before.split('\n').count()),
            column: Some(count + 1),
            excerpt: Some((shown.collect(), count.min(Self::REACH) as u8)),
        }
    }

    /// An error that points here.
    pub fn error(self, problem: impl Into<String>) -> Error {
        Error::Read { place: self, problem: problem.into() }
    }

    /// The line and a pointer under it, each after a line break.
    fn quote(&self) -> String {
        let Some((line, (text, lead))) = self.line.zip(self.excerpt.as_ref()) else {
            return String::new();
        };
        format!("\n{line:>5} | {}\n      | {}^", text.trim_end(), " ".repeat(usize::from(*lead)))
    }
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
        let place = Place { line: Some(line), column, ..Place::default() };
        Self::Read { place, problem: problem.into() }
    }

    /// One error for any number of faults.
    pub fn all(faults: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut faults: Vec<_> = faults.into_iter().flat_map(Self::into_faults).collect();
        if faults.len() > 1 { Some(Self::Several(faults)) } else { faults.pop() }
    }

    /// Each fault by itself.
    pub fn into_faults(self) -> Vec<Self> {
        if let Self::Several(faults) = self { faults } else { vec![self] }
    }

    /// Names the file that the fault is in, unless the error names one already.
    #[must_use]
    pub fn in_file(self, file: &Path) -> Self {
        let (mut place, problem) = match self {
            Self::Several(all) => {
                return Self::Several(all.into_iter().map(|it| it.in_file(file)).collect());
            }
            Self::Read { place, problem } => (place, problem),
            Self::Invalid { .. } | Self::Limit { .. } | Self::UnknownId { .. } => {
                (Place::default(), self.to_string())
            }
        };
        place.file.get_or_insert_with(|| file.to_owned());
        Self::Read { place, problem }
    }
}
