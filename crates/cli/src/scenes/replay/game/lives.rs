//! Tells apart the things that had one id. A loaded save hands ids out again, as another world does.

use std::collections::BTreeMap;
use std::mem::discriminant;

use sidestep::Thing;
use sidestep::record::{Look, Sighting};

use super::timeline::Timeline;

/// One thing, from the first frame that has it to the last.
pub(super) struct Life<'a> {
    pub look: Look,
    pub name: Option<&'a str>,
    /// The first and last of its frames on the page.
    pub shown: Option<(usize, usize)>,
    /// The index of its track, if it is on the page.
    pub track: Option<usize>,
    last: usize,
}

/// By id and first frame, which puts agents first.
pub(super) struct Lives<'a> {
    pub all: BTreeMap<(Thing, usize), Life<'a>>,
    /// For each frame, how many cuts have come before it.
    cuts: Vec<usize>,
}

impl<'a> Lives<'a> {
    pub fn new(timeline: &Timeline<'a>) -> Self {
        let mut lives = Self { all: BTreeMap::new(), cuts: Vec::new() };
        let mut cuts = 0;
        for (index, frame) in timeline.frames.iter().enumerate() {
            cuts += usize::from(timeline.is_cut(index));
            lives.cuts.push(cuts);
            for seen in &frame.things {
                let known = lives.latest(seen.thing, index);
                let same = known.filter(|(_, life)| lives.goes_on(timeline, life, seen, index));
                let first = same.map_or(index, |(first, _)| first);
                let new =
                    Life { look: seen.look, name: None, shown: None, track: None, last: index };
                let life = lives.all.entry((seen.thing, first)).or_insert(new);
                life.last = index;
                life.name = seen.name.as_deref().or(life.name);
                if timeline.shown.contains(&index) {
                    life.shown.get_or_insert((index, index)).1 = index;
                }
            }
        }
        lives
    }

    /// The thing that an id means in a frame. A note may tell of it just before it is first seen.
    pub fn find(&self, thing: Thing, index: usize) -> Option<&Life<'a>> {
        let current = self.latest(thing, index).map(|(_, life)| life);
        let current = current.filter(|life| self.cuts[life.last] >= self.cuts[index]);
        current.or_else(|| {
            let (&(_, first), life) =
                self.all.range((thing, index)..=(thing, usize::MAX)).next()?;
            (self.cuts[first] == self.cuts[index]).then_some(life)
        })
    }

    pub fn track(&self, thing: Thing, index: usize) -> Option<usize> {
        self.find(thing, index)?.track
    }

    fn latest(&self, thing: Thing, index: usize) -> Option<(usize, &Life<'a>)> {
        let (&(_, first), life) = self.all.range((thing, 0)..=(thing, index)).next_back()?;
        Some((first, life))
    }

    fn goes_on(&self, timeline: &Timeline, life: &Life, seen: &Sighting, index: usize) -> bool {
        let before = timeline.sources[life.last];
        let now = timeline.sources[index];
        let cut = self.cuts[life.last] != self.cuts[index];
        if before.worlds != now.worlds || discriminant(&life.look) != discriminant(&seen.look) {
            false
        } else if matches!(seen.look, Look::Body(_)) {
            !cut || life.name == seen.name.as_deref()
        } else {
            // A grenade that a save brings back explodes again.
            !cut && (life.last + 1 >= index || before.restores == now.restores)
        }
    }
}
