//! Reads a recording back, and derives the danger from it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;

use glam::Vec3;

use super::Frame;
use super::format::{self, Ground};
use crate::danger::{Coverage, DangerMap, Subject};
use crate::debug::Shape;
use crate::nav::Terrain;
use crate::util::text;
use crate::{Error, Result, Thing};

/// Danger is derived for a body of this radius, in meters.
const BODY: f32 = 0.3;
/// No world's clock gets this far, in seconds.
const MAX_CLOCK: f64 = 1e15;

/// What a [`Recorder`](super::Recorder) wrote.
pub struct Recording {
    terrain: Option<Terrain>,
    cell_size: f32,
    floor: Vec<Vec3>,
    frames: Vec<Frame>,
    cut_short: bool,
}

impl Recording {
    /// Reads a file, as far as it is whole.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_bytes(&text::read_bytes(path)?).map_err(|error| error.in_file(path))
    }

    /// Reads a file's bytes, as far as they are whole. There must be at least one frame.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut rest = format::blocks(bytes)?;
        let too_short = || Error::read("this recording is cut or damaged before its first frame");
        let (terrain, cell_size, floor) = match format::take(&mut rest).ok_or_else(too_short)? {
            Ground::Cells(size, centers) => (None, size, centers),
            Ground::Baked(bytes) => {
                let terrain = Terrain::from_bytes(&bytes)?;
                let centers = terrain.grid().cells().map(|cell| cell.center).collect();
                let size = terrain.grid().cell_size();
                (Some(terrain), size, centers)
            }
        };
        let frames: Vec<Frame> = std::iter::from_fn(|| format::take(&mut rest)).collect();
        frames.first().ok_or_else(too_short)?;
        let timely = frames.iter().all(|frame| frame.time.abs() <= MAX_CLOCK)
            && frames.is_sorted_by(|a, b| a.time <= b.time);
        if !timely {
            return Err(Error::read("this recording is damaged: its clock does not run forward"));
        }
        Ok(Self { terrain, cell_size, floor, frames, cut_short: !rest.is_empty() })
    }

    /// The frames in order. There is at least one.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// Whether the file goes on past its last whole frame, as after a crash.
    pub fn is_cut_short(&self) -> bool {
        self.cut_short
    }

    /// The side of a walkable cell and the center of each, in meters.
    pub fn floor(&self) -> (f32, &[Vec3]) {
        (self.cell_size, &self.floor)
    }

    /// Passes on the danger squares of every `stride`th frame within `times`, with that frame's
    /// index and their threat. There are none if the game used its own collision queries.
    pub fn danger(
        &self,
        times: RangeInclusive<f64>,
        stride: usize,
        mut draw: impl FnMut(usize, Thing, Shape<'_>),
    ) -> Result<()> {
        let Some(terrain) = &self.terrain else { return Ok(()) };
        let mut map = DangerMap::new(Coverage::new(Subject::new(BODY)))?;
        let mut known = BTreeMap::new();
        // The file's ids size no table: each threat is stamped in turn under this one.
        let slot = map.add(terrain, 0.0, crate::danger::Hazard::default())?;
        for (index, frame) in self.frames.iter().enumerate() {
            // A checksum guards against accidents only.
            let sound = frame
                .hazards
                .iter()
                .filter(|it| it.1.abs() <= MAX_CLOCK && it.2.check(terrain.grid()).is_ok());
            known.extend(sound.map(|it| (Thing::from(it.0), it)));
            known.retain(|&thing, _| frame.things.iter().any(|seen| seen.thing == thing));
            if times.contains(&frame.time) && index.is_multiple_of(stride.max(1)) {
                for (&thing, (_, start, hazard)) in &known {
                    map.stamp(terrain, *start, slot, hazard.clone());
                    map.draw(terrain, frame.time, BODY, slot, &mut |it| draw(index, thing, it));
                }
            }
        }
        Ok(())
    }
}
