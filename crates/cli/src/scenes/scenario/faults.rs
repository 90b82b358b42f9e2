//! Gathers a scenario's faults, so that one reading reports them all.

use anyhow::Result;
use sidestep::{Error, Place};

/// A file with more faults than this has one cause for most of them.
const MAX_SHOWN: usize = 50;

#[derive(Default)]
pub(super) struct Faults {
    shown: Vec<Error>,
    hidden: usize,
}

impl Faults {
    /// Passes a value on, or keeps its error.
    pub fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        for fault in result.as_ref().err().into_iter().flat_map(split) {
            match self.shown.len() {
                _ if self.shown.contains(&fault) => {}
                MAX_SHOWN => self.hidden += 1,
                _ => self.shown.push(fault),
            }
        }
        result.ok()
    }

    /// Keeps the errors of some checks on one thing, each under that thing's name.
    pub fn keep_all(
        &mut self,
        thing: impl Fn() -> String,
        checks: impl IntoIterator<Item = Result<()>>,
    ) {
        for check in checks {
            self.keep(check.map_err(|error| error.context(thing())));
        }
    }

    pub fn finish(self) -> Result<()> {
        let more = (self.hidden > 0).then(|| plain(format!("and {} more faults", self.hidden)));
        Error::all(self.shown.into_iter().chain(more)).map_or(Ok(()), |it| Err(it.into()))
    }
}

/// Each fault of an error, with the context in front unless it names its own file and line.
pub(crate) fn split(error: &anyhow::Error) -> Vec<Error> {
    let mut context: Vec<String> = error.chain().map(ToString::to_string).collect();
    let last = context.pop().unwrap_or_default();
    let root = error.root_cause().downcast_ref().cloned().unwrap_or_else(|| plain(last));
    let introduce = |fault: Error| {
        let is_located = matches!(&fault, Error::Read { place, .. } if place.file.is_some() && place.line.is_some());
        if context.is_empty() || is_located {
            return fault;
        }
        let message = fault.to_string();
        let parts = context.iter().filter(|part| !message.starts_with(*part));
        plain(parts.map(|part| format!("{part}: ")).collect::<String>() + &message)
    };
    root.into_faults().into_iter().map(introduce).collect()
}

fn plain(message: String) -> Error {
    Place::default().error(message)
}
