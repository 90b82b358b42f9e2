//! Turns what a game recorded into a replay.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use sidestep::Thing;
use sidestep::debug::{Meaning, Shape};
use sidestep::glam::{Vec2, Vec4Swizzles};
use sidestep::record::{self, Frame, Look, Sighting};

use super::marks::centimeters;
use super::plan::Plan;
use super::{Event, EventKind, Kind, MAX_SAMPLES, Recording, Track, push_change};
use crate::scenes::physics::RATE;

/// Things × ticks. A browser labors over more.
const MAX_POSES: usize = 10_000_000;
/// A projectile that vanishes this near its forecast blast has exploded, in seconds.
const ON_TIME: f64 = 0.15;
/// An area is marked by a dot of this radius, in meters.
const AREA_MARK: f32 = 0.3;

impl Recording {
    /// The part of a game's recording that lies within `times`.
    pub fn of_game(
        title: &str,
        game: &record::Recording,
        times: RangeInclusive<f64>,
    ) -> Result<Self> {
        let skipped = game.frames().partition_point(|frame| frame.time < *times.start());
        let frames = &game.frames()[skipped..];
        let frames = &frames[..frames.partition_point(|frame| times.contains(&frame.time))];
        ensure!(!frames.is_empty(), "nothing was recorded at the time asked for");
        let (size, cells) = game.floor();
        let mut replay = Self::empty(title, "", Plan::from_cells(size, cells));
        replay.start = frames[0].time;
        replay.last_tick = replay.tick(frames[frames.len() - 1].time);
        let indices = replay.cast(game.frames(), frames)?;
        // Shapes are sampled sparsely in a long recording, and each shows until the next.
        let stride = frames.len().div_ceil(MAX_SAMPLES as usize);
        let ticks: Vec<u32> = frames.iter().map(|frame| replay.tick(frame.time)).collect();
        let end = replay.last_tick + 1;
        let span =
            |index: usize, stride| (ticks[index], *ticks.get(index + stride).unwrap_or(&end));
        for (index, frame) in frames.iter().enumerate() {
            for seen in &frame.things {
                replay.follow(seen, &indices, span(index, 1));
                replay.explode(seen, indices[&seen.thing], frame, frames.get(index + 1));
            }
            replay.marks.close(ticks[index]);
            replay.take_notes(frame, &indices);
        }
        let mut open = 0;
        game.danger(times, stride, |index, threat, shape| {
            let (tick, next) = span(index - skipped, stride);
            if tick != open {
                open = tick;
                replay.marks.close(tick - 1);
            }
            replay.marks.add(indices[&threat], shape, tick, next);
        })?;
        replay.events.sort_by_key(|event| event.tick);
        Ok(replay)
    }

    fn tick(&self, time: f64) -> u32 {
        ((time - self.start) * f64::from(RATE)).round() as u32
    }

    /// Makes a track for each thing in `shown`, agents first, and returns their indices.
    fn cast(&mut self, all: &[Frame], shown: &[Frame]) -> Result<HashMap<Thing, usize>> {
        let mut lives = BTreeMap::new();
        for frame in shown {
            let tick = self.tick(frame.time);
            for seen in &frame.things {
                lives.entry(seen.thing).or_insert((seen.look, tick, tick)).2 = tick;
            }
        }
        let poses: usize = lives.values().map(|life| (life.2 - life.1) as usize).sum();
        ensure!(poses <= MAX_POSES, "too much happens for one page; ask for fewer `--seconds`");
        let sightings = all.iter().flat_map(|frame| &frame.things);
        let names: HashMap<_, _> =
            sightings.filter_map(|seen| Some((seen.thing, seen.name.as_ref()?))).collect();
        for (number, (thing, &(look, first, _))) in (1..).zip(&lives) {
            let (kind, word, half_size) = match (thing, look) {
                (Thing::Agent(_), Look::Body(radius)) => {
                    (Kind::Agent, "agent", Vec2::splat(radius))
                }
                (_, Look::Body(radius)) => (Kind::Player, "player", Vec2::splat(radius)),
                (_, Look::Vehicle(half_size)) => (Kind::Vehicle, "vehicle", half_size),
                (_, Look::Projectile(radius, _)) => {
                    (Kind::Grenade, "projectile", Vec2::splat(radius))
                }
                _ => (Kind::Grenade, "area", Vec2::splat(AREA_MARK)),
            };
            let name =
                names.get(thing).map_or_else(|| format!("{word} {number}"), |&it| it.clone());
            self.things.push(Track::new(name, kind, half_size, first));
        }
        Ok(lives.into_keys().zip(0..).collect())
    }

    /// Brings a thing's track up to a sighting, whose shapes show from `tick` to before `next`.
    fn follow(&mut self, seen: &Sighting, indices: &HashMap<Thing, usize>, span: (u32, u32)) {
        let (index, (tick, next)) = (indices[&seen.thing], span);
        let track = &mut self.things[index];
        let pose = centimeters(seen.position).extend(seen.heading.to_degrees().round() as i32);
        let from = track.poses.last().unwrap_or(&pose).as_vec4().xyz();
        let steps = ((tick + 1 - track.first) as usize).saturating_sub(track.poses.len());
        let between = |step| from.lerp(pose.as_vec4().xyz(), step as f32 / steps as f32);
        track.poses.extend((1..=steps).map(|step| between(step).round().as_ivec3().extend(pose.w)));
        let meaning = match seen.look {
            Look::Body(_) => Meaning::Route,
            Look::Vehicle(_) => Meaning::Sweep,
            _ => Meaning::Arc,
        };
        self.marks.add(index, Shape::Line { meaning, points: &seen.path }, tick, next);
        if let (Look::Projectile(radius, Some(_)), Some(&center)) = (seen.look, seen.path.last()) {
            let blast = Shape::Circle { meaning: Meaning::Blast, center, radius };
            self.marks.add(index, blast, tick, next);
        }
        let (what, how) = seen.doing.split_once('\n').unwrap_or_default();
        let about = seen.about.and_then(|it| indices.get(&it)).map(|&it| &self.things[it].name);
        let doing = format!("{what} {}\n{how}", about.map_or("", String::as_str));
        let doing = self.intern(doing);
        push_change(&mut self.things[index].doing, tick, doing);
        let reasons = seen.reasons.iter().filter_map(|(threat, text)| {
            Some((*indices.get(&(*threat).into())?, self.intern(text.clone())))
        });
        let mut reasons: Vec<_> = reasons.collect();
        reasons.sort_unstable();
        push_change(&mut self.things[index].reasons, tick, reasons);
    }

    fn explode(&mut self, seen: &Sighting, thing: usize, frame: &Frame, next: Option<&Frame>) {
        let (Look::Projectile(_, Some(due)), Some(next)) = (seen.look, next) else { return };
        if due <= next.time + ON_TIME && next.things.iter().all(|it| it.thing != seen.thing) {
            let tick = self.tick(due.max(frame.time).min(next.time));
            let track = &mut self.things[thing];
            let last = track.poses.last().copied().unwrap_or_default();
            track.poses.resize((tick + 1 - track.first) as usize, last);
            let text = "exploded".to_owned();
            self.events.push(Event { tick, kind: EventKind::Blast, thing, text, damage: 0.0 });
        }
    }

    fn take_notes(&mut self, frame: &Frame, indices: &HashMap<Thing, usize>) {
        for note in &frame.notes {
            let Some(&thing) = indices.get(&note.agent) else { continue };
            let about = note.about.map_or("", |about| {
                indices.get(&about).map_or("something out of view", |&it| &self.things[it].name)
            });
            let (kind, text) = match &note.why {
                Some(why) => (EventKind::Hurt, format!("{} {about}: {why}", note.text)),
                None => (EventKind::Note, format!("{} {about}", note.text)),
            };
            let tick = self.tick(note.time).min(self.last_tick);
            self.events.push(Event { tick, kind, thing, text, damage: note.damage });
        }
    }
}
