//! Samples a running world, on a clock that never goes back.

use std::collections::BTreeMap;
use std::path::Path;

use super::frame::{Frame, Look, Note, Source};
use super::sight;
use super::terrain::Capture;
use super::writer::{Sink, Writer};
use crate::util::{check, text};
use crate::{AgentId, Error, Event, EventKind, Result, Thing, ThreatId, World};

/// The least time between two frames, in seconds: every fourth update at 60 Hz.
const PERIOD: f64 = 0.06;
/// The time that loading a save or changing worlds takes on the recording's clock, in seconds.
const CUT: f64 = 1.0 / 15.0;
/// A restore that moves the clock no further than this is a network rollback, in seconds.
const MAX_ROLLBACK: f64 = 0.5;
/// The smallest limit, in bytes.
const MIN_BYTES: usize = 4096;
/// Most notes between two frames.
const MAX_NOTES: usize = 100_000;
/// Most names kept for things that are gone, which a save may bring back.
const MAX_OLD_NAMES: usize = 10_000;

/// Writes about fifteen frames a second to a file, each at once, so that a crash loses none.
/// Loaded saves and other worlds go on in the same file.
///
/// When the file reaches its limit it is renamed, `fight.sidestep` to `fight.previous.sidestep`,
/// and a new one begins. So the last moments are always kept, in at most twice the limit.
#[derive(Debug)]
pub struct Recorder {
    writer: Writer,
    terrain: Capture,
    source: Source,
    timeline: Option<(u32, u32)>,
    /// The last frame, with all its forecasts.
    last: Option<(Frame, Source)>,
    /// Names given since the last call, which are meant for the next call's world.
    new_names: BTreeMap<Thing, String>,
    names: BTreeMap<Thing, String>,
    old_names: Vec<(Thing, String)>,
    notes: Vec<Note>,
    /// The last call's time and events. A paused game shows them again.
    noted: (f64, Vec<Event>),
}

impl Recorder {
    /// Begins a file of at most `max_bytes`, from 4 KiB to 1 GiB. A file that is there already
    /// becomes the previous one, so that restarting a game does not erase its crash.
    pub fn create(path: impl AsRef<Path>, max_bytes: usize) -> Result<Self> {
        Self::new(max_bytes, || Sink::on_disk(path.as_ref()))
    }

    /// The same where there are no files, as in a browser. [`Self::bytes`] has what they would hold.
    pub fn in_memory(max_bytes: usize) -> Result<Self> {
        Self::new(max_bytes, || Ok(Sink::Memory { previous: Vec::new(), latest: Vec::new() }))
    }

    /// The previous file and the latest of a recording [in memory](Self::in_memory). Either may be empty.
    pub fn bytes(&self) -> Option<[&[u8]; 2]> {
        let Some(Sink::Memory { previous, latest }) = &self.writer.file else { return None };
        Some([previous, latest])
    }

    fn new(max_bytes: usize, sink: impl FnOnce() -> Result<Sink>) -> Result<Self> {
        if !(MIN_BYTES..=text::MAX_FILE_BYTES).contains(&max_bytes) {
            let problem = format!("must be from 4 KiB to 1 GiB, not {max_bytes} bytes");
            return Err(Error::invalid("max_bytes", problem));
        }
        Ok(Self {
            writer: Writer::new(sink()?, max_bytes),
            terrain: Capture::default(),
            source: Source::default(),
            timeline: None,
            last: None,
            new_names: BTreeMap::new(),
            names: BTreeMap::new(),
            old_names: Vec::new(),
            notes: Vec::new(),
            noted: (0.0, Vec::new()),
        })
    }

    /// Gives a thing the name that the replay shows.
    pub fn name(&mut self, thing: impl Into<Thing>, name: &str) {
        self.new_names.insert(thing.into(), name.to_owned());
    }

    /// Notes that the game dealt `damage` to an agent, with what the agent had made of the threat.
    /// It is written by the next [`Self::record`].
    pub fn hurt(&mut self, world: &World, agent: AgentId, by: ThreatId, damage: f32) -> Result<()> {
        check::range("damage", damage, 0.0..=1e9, "")?;
        check::count("notes in one frame", self.notes.len() + 1, MAX_NOTES)?;
        world.profile_of(agent)?;
        let time = self.follow(world)?;
        let why = Some(world.explain(agent, by).to_string());
        let text = format!("took {damage:.1} from");
        let about = Some(by.into());
        self.notes.push(Note { time, agent: agent.into(), text, about, damage, why });
        Ok(())
    }

    /// Call it once after each [`World::update`]. After an error, such as a full disk, the file
    /// opens up to that moment, and later calls do nothing.
    pub fn record(&mut self, world: &World) -> Result<()> {
        if self.writer.file.is_none() {
            self.notes.clear();
            self.new_names.clear();
            return Ok(());
        }
        let time = self.follow(world)?;
        self.names.extend(std::mem::take(&mut self.new_names));
        let urgent = self.notes.iter().any(|note| note.why.is_some());
        if self.noted.0 != time || self.noted.1 != world.events() {
            self.noted = (time, world.events().to_vec());
            self.notes.extend(world.events().iter().filter_map(|event| note(event, time)));
        }
        let due = self.last.as_ref().is_none_or(|(last, _)| time - last.time >= PERIOD);
        if !due && !urgent && self.notes.len() < MAX_NOTES {
            return Ok(());
        }
        self.sample(world).inspect_err(|_| self.writer.file = None)
    }

    /// Notices a loaded save or another world, and returns the time on the recording's clock.
    fn follow(&mut self, world: &World) -> Result<f64> {
        let timeline @ (_, restores) = world.timeline();
        if self.timeline.replace(timeline).is_some_and(|before| before != timeline) {
            let time = world.time() + self.source.clock_offset;
            let near = |(last, _): &(Frame, _)| (time - last.time).abs() <= MAX_ROLLBACK;
            if restores == 0 || !self.last.as_ref().is_some_and(near) {
                self.flush()?;
                let resume = self.last.as_ref().map(|(last, _)| last.time + CUT);
                self.source.clock_offset = resume.map_or(0.0, |resume| resume - world.time());
            }
            // A save brings things back under their ids. New things may get those ids too.
            self.old_names.extend(std::mem::take(&mut self.names));
            if restores == 0 {
                self.source.worlds += 1;
            } else {
                self.source.restores += 1;
                self.names.extend(self.old_names.extract_if(.., |name| world.has(name.0)));
            }
        }
        Ok(world.time() + self.source.clock_offset)
    }

    fn sample(&mut self, world: &World) -> Result<()> {
        let mut frame = self.frame(world)?;
        if !self.writer.append(&frame, self.source, &self.terrain.data)? {
            self.terrain = Capture::default();
            frame = self.frame(world)?;
            self.writer.rotate(&frame, self.source, &self.terrain.data)?;
        }
        self.last = Some((frame, self.source));
        self.notes.clear();
        self.old_names.drain(..self.old_names.len().saturating_sub(MAX_OLD_NAMES));
        self.old_names.extend(self.names.extract_if(.., |&thing, _| !world.has(thing)));
        Ok(())
    }

    fn frame(&mut self, world: &World) -> Result<Frame> {
        self.terrain.update(world, &mut self.source)?;
        let back = (world.terrain().shifted() - self.terrain.origin).as_vec3();
        let offset = self.source.clock_offset;
        let mut things = sight::sightings(world);
        for seen in &mut things {
            seen.name = self.names.get(&seen.thing).cloned();
            seen.path.iter_mut().chain([&mut seen.position]).for_each(|point| *point += back);
            if let Look::Projectile(_, Some(due)) = &mut seen.look {
                *due += offset;
            }
        }
        let hazards = sight::hazards(world).map(|(threat, hazard, start)| {
            let mut hazard = hazard.clone();
            hazard.shift(back);
            (threat, start + offset, hazard)
        });
        // In a rollback the world is behind the last frame.
        let time = self.last.iter().fold(world.time() + offset, |time, it| time.max(it.0.time));
        Ok(Frame { time, things, notes: self.notes.clone(), hazards: hazards.collect() })
    }

    /// Writes the notes of a world that is gone, with the last frame that was taken of it.
    fn flush(&mut self) -> Result<()> {
        let pending = !self.notes.is_empty() && self.writer.file.is_some();
        let Some((frame, source)) = self.last.as_mut().filter(|_| pending) else { return Ok(()) };
        frame.time = self.notes.iter().fold(frame.time, |time, note| time.max(note.time));
        frame.notes = std::mem::take(&mut self.notes);
        if !self.writer.append(frame, *source, &self.terrain.data)? {
            self.writer.rotate(frame, *source, &self.terrain.data)?;
        }
        Ok(())
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        // Nobody is left to tell of an error.
        self.flush().ok();
    }
}

fn note(event: &Event, time: f64) -> Option<Note> {
    let (text, about) = match event.kind {
        EventKind::ThreatNoticed(threat) => ("noticed", Some(threat.into())),
        EventKind::Shouted(threat) => ("warned of", Some(threat.into())),
        EventKind::DodgeBegun(threat) => ("began to evade", Some(threat.into())),
        EventKind::Trapped(threat) => ("is trapped by", Some(threat.into())),
        EventKind::PlayerReached(player) => ("reached", Some(player.into())),
        EventKind::GaveUp(player) => ("gave up on", Some(player.into())),
        EventKind::Arrived => ("arrived", None),
        EventKind::Blocked => ("is blocked", None),
        EventKind::PositionTaken => ("took its position", None),
        EventKind::PositionLost => ("gave up its position", None),
        EventKind::NoPosition => ("found no position", None),
        EventKind::Threw(player) => ("threw a grenade at", Some(player.into())),
        EventKind::NoThrow(player) => ("has no throw at", Some(player.into())),
        EventKind::PlayerLost(player) => ("lost", Some(player.into())),
        EventKind::PlayerFound(player) => ("found", Some(player.into())),
        EventKind::GuardsExit(player) => ("guards an exit against", Some(player.into())),
        EventKind::AmbushSet(player) => ("lies in wait for", Some(player.into())),
        EventKind::AmbushSprung(player) => ("sprang at", Some(player.into())),
        EventKind::AmbushDropped(player) => ("stopped waiting for", Some(player.into())),
        EventKind::DodgeEnded(_) | EventKind::PositionsFound | EventKind::ThrowBegun(_) => {
            return None;
        }
    };
    let agent = event.agent.into();
    Some(Note { time, agent, text: text.to_owned(), about, damage: 0.0, why: None })
}
