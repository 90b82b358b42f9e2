//! Reads a recording back, and derives the danger from it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::Path;

use glam::Vec3;

use super::format::{self, Block, Data, Ground};
use super::frame::{Frame, Source};
use super::terrain::Rebuild;
use crate::danger::{Coverage, DangerMap, Subject};
use crate::debug::Shape;
use crate::util::text;
use crate::{Error, Result, Thing, ThreatId};

/// Danger is derived for a body of this radius, in meters.
const BODY: f32 = 0.3;
/// No world's clock gets this far, in seconds.
const MAX_CLOCK: f64 = 1e15;

/// What a [`Recorder`](super::Recorder) wrote.
pub struct Recording {
    frames: Vec<Frame>,
    sources: Vec<Source>,
    /// The terrains' data by hash.
    data: BTreeMap<u64, Vec<u8>>,
    floor: (f32, Vec<Vec3>),
    cut_short: bool,
}

impl Recording {
    /// Reads a file, and passes over what is damaged.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_bytes(&text::read_bytes(path)?).map_err(|error| error.in_file(path))
    }

    /// Reads a file's bytes, and passes over what is damaged. There must be at least one frame.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (version, bytes) = format::open(bytes)?;
        let mut read = Self {
            frames: Vec::new(),
            sources: Vec::new(),
            data: BTreeMap::new(),
            floor: (1.0, Vec::new()),
            cut_short: true,
        };
        // Of the bytes up to the last frame, or of good data since, so many are accounted for.
        let mut counted = 0;
        for (place, body) in format::blocks(bytes) {
            let block = match version {
                1 if place.start == 0 => match format::decode(body) {
                    Some(Ground::Baked(bytes)) => Some(Block::Data(Data { hash: 0, bytes })),
                    Some(Ground::Cells(size, centers)) => {
                        read.floor = (size, centers);
                        counted = place.end;
                        None
                    }
                    None => None,
                },
                // No data has the hash 1, so the parts stay as they were baked.
                1 => format::decode(body)
                    .map(|frame| Block::Frame(frame, Source { parts: 1, ..Source::default() })),
                _ => format::decode(body),
            };
            let earliest = read.frames.last().map_or(-MAX_CLOCK, |last| last.time);
            match block {
                Some(Block::Data(Data { hash, bytes })) => {
                    read.data.insert(hash, bytes);
                    counted += place.len();
                }
                Some(Block::Frame(frame, source))
                    if (earliest..=MAX_CLOCK).contains(&frame.time)
                        && source.clock_offset.abs() <= MAX_CLOCK =>
                {
                    read.frames.push(frame);
                    read.sources.push(Source { lost_bytes: place.start - counted, ..source });
                    read.cut_short = place.end < bytes.len();
                    counted = place.end;
                }
                Some(Block::Frame(..)) | None => {}
            }
        }
        let mut floor = None;
        read.floors([0], |_, size, centers| floor = Some((size, centers.to_vec())));
        read.floor = floor.ok_or_else(|| {
            Error::read("this recording is cut or damaged before its first frame")
        })?;
        Ok(read)
    }

    /// The frames in order. There is at least one.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// Where each of the frames comes from.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// Whether the file goes on past its last whole frame, as after a crash.
    pub fn is_cut_short(&self) -> bool {
        self.cut_short
    }

    /// The side of a walkable cell and the center of each in the first frame, in meters.
    pub fn floor(&self) -> (f32, &[Vec3]) {
        (self.floor.0, &self.floor.1)
    }

    /// Passes on the same for each of these frames, with its index. A level that is lost has no cells.
    pub fn floors(
        &self,
        frames: impl IntoIterator<Item = usize>,
        mut draw: impl FnMut(usize, f32, &[Vec3]),
    ) {
        let mut rebuild = Rebuild::default();
        for index in frames.into_iter().filter(|&index| index < self.sources.len()) {
            let source = &self.sources[index];
            match rebuild.terrain(&self.data, source).map(|terrain| terrain.grid()) {
                Some(grid) => {
                    let centers: Vec<_> = grid.cells().map(|cell| cell.center).collect();
                    draw(index, grid.cell_size(), &centers);
                }
                None if source.level == self.sources[0].level => {
                    draw(index, self.floor.0, &self.floor.1)
                }
                None => draw(index, self.floor.0, &[]),
            }
        }
    }

    /// Passes on the level's triangles in each of these frames, with its index. There are none of a level
    /// that is lost, or of the game's own physics.
    pub fn triangles(
        &self,
        frames: impl IntoIterator<Item = usize>,
        mut draw: impl FnMut(usize, Vec<[Vec3; 3]>),
    ) {
        let mut rebuild = Rebuild::default();
        for index in frames.into_iter().filter(|&index| index < self.sources.len()) {
            let terrain = rebuild.terrain(&self.data, &self.sources[index]);
            draw(index, terrain.into_iter().flat_map(|it| it.triangles()).collect());
        }
    }

    /// Passes on the danger squares of every `stride`th frame within `times`, with that frame's
    /// index and their threat. There are none if the game used its own collision queries.
    pub fn danger(
        &self,
        times: RangeInclusive<f64>,
        stride: usize,
        mut draw: impl FnMut(usize, Thing, Shape<'_>),
    ) -> Result<()> {
        let mut rebuild = Rebuild::default();
        let mut map = DangerMap::new(Coverage::new(Subject::new(BODY)))?;
        // The file's ids size no table: each threat is stamped in turn under this one.
        let slot = ThreatId::from_bits(0);
        let mut known = BTreeMap::new();
        for (index, (frame, source)) in self.frames.iter().zip(&self.sources).enumerate() {
            let present: BTreeSet<_> = frame.things.iter().map(|seen| seen.thing).collect();
            known.extend(frame.hazards.iter().map(|it| (Thing::from(it.0), it)));
            known.retain(|thing, _| present.contains(thing));
            let wanted = times.contains(&frame.time) && index.is_multiple_of(stride.max(1));
            if !wanted || known.is_empty() || source.own_collision {
                continue;
            }
            let Some(terrain) = rebuild.terrain(&self.data, source) else { continue };
            for (&thing, (_, start, hazard)) in &known {
                // A checksum guards against accidents only.
                if start.abs() <= MAX_CLOCK && hazard.check(terrain.grid()).is_ok() {
                    map.stamp(terrain, *start, slot, hazard.clone());
                    map.draw(terrain, frame.time, BODY, slot, &mut |it| draw(index, thing, it));
                }
            }
        }
        Ok(())
    }
}
