//! Writes a recording while the game runs.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use glam::DVec3;

use super::format::{self, Ground};
use super::{Frame, Note, sight};
use crate::util::{check, text};
use crate::{AgentId, Error, EventKind, Result, Thing, ThreatId, World};

/// The least time between two frames, in seconds: every fourth update at 60 Hz.
const PERIOD: f64 = 0.06;
/// The smallest limit, in bytes.
const MIN_BYTES: usize = 4096;
/// Most notes between two frames.
const MAX_NOTES: usize = 100_000;

/// Writes about fifteen frames a second to a file, each at once, so that a crash loses none.
///
/// When the file reaches its limit it is renamed, `fight.sidestep` to `fight.previous.sidestep`,
/// and a new one begins. So the last moments are always kept, in at most twice the limit.
#[derive(Debug)]
pub struct Recorder {
    path: PathBuf,
    limit: usize,
    /// `None` once a write has failed.
    file: Option<File>,
    written: usize,
    /// The terrain's shift when the file began.
    origin: DVec3,
    sampled_at: Option<f64>,
    names: BTreeMap<Thing, String>,
    notes: Vec<Note>,
    /// When each threat whose forecast is in the file was last stamped.
    stamps: BTreeMap<ThreatId, f64>,
}

impl Recorder {
    /// Begins a file of at most `max_bytes`, from 4 KiB to 1 GiB. A file that is there already
    /// becomes the previous one, so that restarting a game does not erase its crash.
    pub fn create(path: impl AsRef<Path>, max_bytes: usize) -> Result<Self> {
        if !(MIN_BYTES..=text::MAX_FILE_BYTES).contains(&max_bytes) {
            let problem = format!("must be from 4 KiB to 1 GiB, not {max_bytes} bytes");
            return Err(Error::invalid("max_bytes", problem));
        }
        let path = path.as_ref().to_owned();
        Ok(Self {
            file: Some(begin(&path)?),
            path,
            limit: max_bytes,
            written: 0,
            origin: DVec3::ZERO,
            sampled_at: None,
            names: BTreeMap::new(),
            notes: Vec::new(),
            stamps: BTreeMap::new(),
        })
    }

    /// Gives a thing the name that the replay shows.
    pub fn name(&mut self, thing: impl Into<Thing>, name: &str) {
        self.names.insert(thing.into(), name.to_owned());
    }

    /// Notes that the game dealt `damage` to an agent, with what the agent had made of the threat.
    /// It is written by the next [`Self::record`].
    pub fn hurt(&mut self, world: &World, agent: AgentId, by: ThreatId, damage: f32) -> Result<()> {
        check::range("damage", damage, 0.0..=1e9, "")?;
        check::count("notes in one frame", self.notes.len() + 1, MAX_NOTES)?;
        world.profile_of(agent)?;
        let why = Some(world.explain(agent, by).to_string());
        let text = format!("took {damage:.1} from");
        let (time, agent, about) = (world.time(), agent.into(), Some(by.into()));
        self.notes.push(Note { time, agent, text, about, damage, why });
        Ok(())
    }

    /// Call it once after each [`World::update`]. After an error, such as a full disk, the file
    /// opens up to that moment, and later calls do nothing.
    pub fn record(&mut self, world: &World) -> Result<()> {
        if self.file.is_none() {
            self.notes.clear();
            self.names.clear();
            return Ok(());
        }
        let time = world.time();
        let urgent = self.notes.iter().any(|note| note.why.is_some());
        self.notes.extend(world.events().iter().filter_map(|event| {
            let (text, about) = describe(event.kind)?;
            let (agent, text) = (event.agent.into(), text.to_owned());
            Some(Note { time, agent, text, about, damage: 0.0, why: None })
        }));
        let due = self.sampled_at.is_none_or(|last| !(0.0..PERIOD).contains(&(time - last)));
        if !due && !urgent && self.notes.len() < MAX_NOTES {
            return Ok(());
        }
        self.sample(world).inspect_err(|_| self.file = None)
    }

    fn sample(&mut self, world: &World) -> Result<()> {
        let mut bytes = if self.written == 0 { self.opening(world)? } else { Vec::new() };
        bytes.extend(format::block(&self.frame(world))?);
        // Another world's clock, as after loading a level, needs a file of its own.
        let rewound = self.sampled_at.is_some_and(|last| world.time() < last);
        if self.written > 0 && (rewound || self.written + bytes.len() > self.limit) {
            // Windows does not rename an open file.
            self.file = None;
            (self.file, self.written) = (Some(begin(&self.path)?), 0);
            return self.sample(world);
        }
        check::count("bytes for the level and one frame", bytes.len(), self.limit)?;
        if let Some(file) = &mut self.file {
            file.write_all(&bytes).map_err(|error| unwritable(&self.path, &error))?;
        }
        self.written += bytes.len();
        self.sampled_at = Some(world.time());
        self.notes.clear();
        self.names.retain(|&thing, _| world.has(thing));
        Ok(())
    }

    fn opening(&mut self, world: &World) -> Result<Vec<u8>> {
        let (terrain, grid) = (world.terrain(), world.terrain().grid());
        self.origin = terrain.shifted();
        self.stamps.clear();
        let cells = |_| Ground::Cells(grid.cell_size(), grid.cells().map(|it| it.center).collect());
        Ok([
            format::opening(),
            format::block(&terrain.to_bytes().map_or_else(cells, Ground::Baked))?,
        ]
        .concat())
    }

    fn frame(&mut self, world: &World) -> Frame {
        let back = (world.terrain().shifted() - self.origin).as_vec3();
        let mut things = sight::sightings(world);
        for seen in &mut things {
            seen.name = self.names.get(&seen.thing).cloned();
            seen.path.iter_mut().chain([&mut seen.position]).for_each(|point| *point += back);
        }
        let (before, mut hazards) = (std::mem::take(&mut self.stamps), Vec::new());
        for (threat, stamped, hazard, start) in sight::hazards(world) {
            self.stamps.insert(threat, stamped);
            if before.get(&threat) != Some(&stamped) {
                let mut hazard = hazard.clone();
                hazard.shift(back);
                hazards.push((threat, start, hazard));
            }
        }
        Frame { time: world.time(), things, notes: self.notes.clone(), hazards }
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

fn describe(kind: EventKind) -> Option<(&'static str, Option<Thing>)> {
    Some(match kind {
        EventKind::ThreatNoticed(threat) => ("noticed", Some(threat.into())),
        EventKind::Shouted(threat) => ("warned of", Some(threat.into())),
        EventKind::DodgeBegun(threat) => ("began to evade", Some(threat.into())),
        EventKind::Trapped(threat) => ("is trapped by", Some(threat.into())),
        EventKind::PlayerReached(player) => ("reached", Some(player.into())),
        EventKind::GaveUp(player) => ("gave up on", Some(player.into())),
        EventKind::Arrived => ("arrived", None),
        _ => return None,
    })
}
