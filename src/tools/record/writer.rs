//! Appends frames to a file of limited size, with only what the file still lacks.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::format::{self, Block, Data};
use super::frame::{Frame, Source};
use crate::danger::Hazard;
use crate::util::check;
use crate::{Error, Result, ThreatId};

/// What damage may have cost is written again this often, in seconds.
const REPEAT: f64 = 1.0;
/// Second copies of terrain data take at most one byte in so many.
const COPY_SHARE: usize = 4;

#[derive(Debug)]
pub(super) struct Writer {
    limit: usize,
    /// `None` once a write has failed.
    pub file: Option<Sink>,
    contents: Contents,
}

/// Where the bytes go.
#[derive(Debug)]
pub(super) enum Sink {
    Disk(PathBuf, File),
    Memory { previous: Vec<u8>, latest: Vec<u8> },
}

impl Sink {
    pub fn on_disk(path: &Path) -> Result<Self> {
        Ok(Self::Disk(path.to_owned(), begin(path)?))
    }

    /// Sets what it holds aside, and begins anew.
    fn next(self) -> Result<Self> {
        match self {
            Self::Disk(path, file) => {
                // Windows does not rename an open file.
                drop(file);
                Self::on_disk(&path)
            }
            Self::Memory { latest, .. } => {
                Ok(Self::Memory { previous: latest, latest: Vec::new() })
            }
        }
    }
}

/// What the open file holds.
#[derive(Debug, Default)]
struct Contents {
    size: usize,
    hashes: BTreeSet<u64>,
    hazards: BTreeMap<ThreatId, (ThreatId, f64, Hazard)>,
    /// The blocks of data that it holds only once, and the bytes that second copies have taken.
    single: Vec<Vec<u8>>,
    copied: usize,
    repeat_at: f64,
}

impl Writer {
    pub fn new(sink: Sink, limit: usize) -> Self {
        Self { limit, file: Some(sink), contents: Contents::default() }
    }

    /// Returns whether the frame fitted. If not, [`Self::rotate`] must follow.
    pub fn append(&mut self, frame: &Frame, source: Source, data: &[Data]) -> Result<bool> {
        let bytes = self.contents.add(frame, source, data)?;
        let fits = self.contents.size <= self.limit;
        if fits { self.write(&bytes).map(|()| true) } else { Ok(false) }
    }

    /// Begins a new file with a frame.
    pub fn rotate(&mut self, frame: &Frame, source: Source, data: &[Data]) -> Result<()> {
        self.contents = Contents::default();
        let bytes = self.contents.add(frame, source, data)?;
        check::count("bytes for the level and one frame", bytes.len(), self.limit)?;
        self.file = self.file.take().map(Sink::next).transpose()?;
        self.write(&bytes)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let Some(mut sink) = self.file.take() else { return Ok(()) };
        match &mut sink {
            Sink::Disk(path, file) => file.write_all(bytes).map_err(|it| unwritable(path, &it))?,
            Sink::Memory { latest, .. } => latest.extend(bytes),
        }
        self.file = Some(sink);
        Ok(())
    }
}

impl Contents {
    /// The bytes that a frame adds.
    fn add(&mut self, frame: &Frame, source: Source, data: &[Data]) -> Result<Vec<u8>> {
        let mut bytes = if self.size == 0 { format::opening() } else { Vec::new() };
        if frame.time >= self.repeat_at {
            self.repeat_at = frame.time + REPEAT;
            self.hazards.clear();
            for block in std::mem::take(&mut self.single) {
                if self.copied + block.len() <= self.size / COPY_SHARE {
                    self.copied += block.len();
                    bytes.extend(block);
                } else {
                    self.single.push(block);
                }
            }
        }
        for new in data.iter().filter(|it| self.hashes.insert(it.hash)) {
            let block = format::block(&Block::Data(new.clone()))?;
            bytes.extend(&block);
            self.single.push(block);
        }
        let mut changes = frame.clone();
        changes.hazards.retain(|it| self.hazards.get(&it.0) != Some(it));
        self.hazards = frame.hazards.iter().map(|it| (it.0, it.clone())).collect();
        bytes.extend(format::block(&Block::Frame(changes, source))?);
        self.size += bytes.len();
        Ok(bytes)
    }
}

/// Moves the file that is there aside, and makes a new one.
fn begin(path: &Path) -> Result<File> {
    let mut ending = std::ffi::OsString::from("previous");
    ending.extend(path.extension().into_iter().flat_map(|it| [".".as_ref(), it]));
    let begin = || {
        if path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0) {
            std::fs::rename(path, path.with_extension(&ending))?;
        }
        File::create(path)
    };
    begin().map_err(|error| unwritable(path, &error))
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error::read(format!("cannot be written: {error}")).in_file(path)
}
