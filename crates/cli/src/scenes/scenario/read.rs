//! How a scenario gets the files that it names.

use std::path::Path;

/// Gives the text of a file.
pub(crate) type Read<'a> = &'a dyn Fn(&Path) -> sidestep::Result<String>;
