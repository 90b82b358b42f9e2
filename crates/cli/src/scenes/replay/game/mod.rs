//! Turns what a game recorded into a replay.

mod levels;
mod lives;
mod timeline;

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use sidestep::Thing;
use sidestep::debug::{Meaning, Shape};
use sidestep::glam::{Vec2, Vec4Swizzles};
use sidestep::record::{self, Look, Note, Sighting};

pub(crate) use timeline::interruptions;

use super::geometry::centimeters;
use super::recording::{Event, EventKind, Recording};
use super::track::{Kind, Track, push_change};
use lives::Lives;
use timeline::Timeline;

/// Things × ticks. A browser labors over more.
const MAX_POSES: usize = 10_000_000;
/// Danger is derived for at most this many frames, and each shows until the next.
const MAX_DANGER_SAMPLES: usize = 2400;
/// A projectile that vanishes this near its forecast blast has exploded, in seconds.
const ON_TIME: f64 = 0.15;
/// An area is marked by a dot of this radius, in meters.
const AREA_MARK: f32 = 0.3;

impl Recording {
    /// The part of a game's recording that lies within `times`, on the recording's clock.
    pub fn of_game(
        title: &str,
        game: &record::Recording,
        times: RangeInclusive<f64>,
    ) -> Result<Self> {
        let timeline = Timeline::new(game, &times)?;
        let lives = Lives::new(&timeline);
        ensure!(
            fits(&timeline, &lives),
            "too much happens for one page; ask for fewer `--seconds`"
        );
        let mut plans = levels::plans(&timeline)?;
        let mut replay = Self::empty(title, "", plans.remove(0).1.into());
        replay.later_plans = plans;
        replay.last_tick = timeline.tick(timeline.shown.end - 1);
        let mut builder = Builder { replay, timeline, lives, last_seen: HashMap::new() };
        builder.add_tracks();
        builder.add_sightings();
        builder.add_cuts();
        builder.add_notes();
        builder.add_danger(times)?;
        builder.replay.events.sort_by_key(|event| event.tick);
        Ok(builder.replay)
    }
}

/// Whether one page holds all that happens within `times`.
pub(crate) fn fits_one_page(game: &record::Recording, times: &RangeInclusive<f64>) -> bool {
    Timeline::new(game, times).is_ok_and(|timeline| fits(&timeline, &Lives::new(&timeline)))
}

fn fits(timeline: &Timeline, lives: &Lives) -> bool {
    let spans = lives.all.values().filter_map(|life| life.shown);
    let ticks = spans.map(|(first, last)| (timeline.tick(last) - timeline.tick(first)) as usize);
    ticks.sum::<usize>() <= MAX_POSES
}

/// In its methods, `index` is a frame's.
struct Builder<'a> {
    replay: Recording,
    timeline: Timeline<'a>,
    lives: Lives<'a>,
    /// The frame that each track has been brought up to.
    last_seen: HashMap<usize, usize>,
}

impl Builder<'_> {
    fn add_tracks(&mut self) {
        let tracks = &mut self.replay.things;
        for (&(thing, _), life) in &mut self.lives.all {
            let Some((first, _)) = life.shown else { continue };
            let (kind, word, half_size) = appearance(thing, life.look);
            let name =
                life.name.map_or_else(|| format!("{word} {}", tracks.len() + 1), str::to_owned);
            life.track = Some(tracks.len());
            tracks.push(Track::new(name, kind, half_size, self.timeline.tick(first)));
        }
    }

    fn add_sightings(&mut self) {
        for index in self.timeline.shown.clone() {
            let frames = self.timeline.frames;
            for seen in &frames[index].things {
                let Some(track) = self.lives.track(seen.thing, index) else { continue };
                self.add_pose(seen, track, index);
                self.add_shapes(seen, track, index);
                self.add_texts(seen, track, index);
                self.add_blast(seen, track, index);
            }
            self.replay.marks.close(self.timeline.tick(index));
        }
    }

    /// Things glide from frame to frame, but not across a cut or a time in which they were absent.
    fn add_pose(&mut self, seen: &Sighting, track: usize, index: usize) {
        let tick = self.timeline.tick(index);
        let before = self.last_seen.insert(track, index);
        let track = &mut self.replay.things[track];
        let pose = centimeters(seen.position).extend(seen.heading.to_degrees().round() as i32);
        let from = *track.poses.last().unwrap_or(&pose);
        let age = (tick - track.first) as usize;
        let interrupted = self.timeline.is_cut(index) || self.timeline.is_gap(index);
        if let Some(before) = before.filter(|before| interrupted || before + 1 < index) {
            track.gaps.push((self.timeline.end_of(before, 1).min(tick), tick));
            track.poses.resize(age, from);
            track.poses.push(pose);
        }
        let steps = (age + 1).saturating_sub(track.poses.len());
        let between = |step| from.as_vec4().lerp(pose.as_vec4(), step as f32 / steps as f32).xyz();
        track.poses.extend((1..=steps).map(|step| between(step).round().as_ivec3().extend(pose.w)));
    }

    fn add_shapes(&mut self, seen: &Sighting, track: usize, index: usize) {
        let tick = self.timeline.tick(index);
        let end = self.timeline.end_of(index, 1);
        let meaning = match self.replay.things[track].kind {
            Kind::Agent | Kind::Player => Meaning::Route,
            Kind::Vehicle => Meaning::Sweep,
            Kind::Grenade | Kind::Shot => Meaning::Arc,
            Kind::Gun => Meaning::Fire,
        };
        self.replay.marks.add(track, Shape::Line { meaning, points: &seen.path }, tick, end);
        if let (Look::Projectile(radius, Some(_)), Some(&center)) = (seen.look, seen.path.last()) {
            let blast = Shape::Circle { meaning: Meaning::Blast, center, radius };
            self.replay.marks.add(track, blast, tick, end);
        }
    }

    fn add_texts(&mut self, seen: &Sighting, track: usize, index: usize) {
        let tick = self.timeline.tick(index);
        let (what, how) = seen.doing.split_once('\n').unwrap_or_default();
        let about = seen.about.and_then(|about| self.name(about, index));
        let doing = self.replay.intern(format!("{what} {}\n{how}", about.unwrap_or_default()));
        push_change(&mut self.replay.things[track].doing, tick, doing);
        let reasons = seen.reasons.iter().filter_map(|(threat, text)| {
            Some((self.lives.track((*threat).into(), index)?, self.replay.intern(text.clone())))
        });
        let mut reasons: Vec<_> = reasons.collect();
        reasons.sort_unstable();
        push_change(&mut self.replay.things[track].reasons, tick, reasons);
    }

    fn add_blast(&mut self, seen: &Sighting, thing: usize, index: usize) {
        let Look::Projectile(_, Some(due)) = seen.look else { return };
        let is_last = |life: &lives::Life| life.shown.is_some_and(|(_, last)| last == index);
        let vanishes = self.lives.find(seen.thing, index).is_some_and(is_last);
        if !vanishes || index + 1 == self.timeline.shown.end || self.timeline.is_cut(index + 1) {
            return;
        }
        let now = self.timeline.frames[index].time;
        let next = self.timeline.frames[index + 1].time;
        if due <= next + ON_TIME {
            let tick = self.timeline.tick_at(due.clamp(now, next));
            let track = &mut self.replay.things[thing];
            let last = track.poses.last().copied().unwrap_or_default();
            track.poses.resize((tick - track.first) as usize + 1, last);
            self.add_event(tick, EventKind::Blast, Some(thing), "exploded".to_owned(), 0.0);
        }
    }

    fn add_cuts(&mut self) {
        let Timeline { game, frames, sources, shown } = &self.timeline;
        let jumps = shown.clone().filter(|&it| it == shown.start || self.timeline.is_cut(it));
        let clock =
            |it: usize| (self.timeline.tick(it), frames[it].time - sources[it].clock_offset);
        self.replay.clocks = jumps.map(clock).collect();
        for (index, text) in interruptions(game) {
            if self.timeline.shown.contains(&index) {
                self.add_event(self.timeline.tick(index), EventKind::Cut, None, text, 0.0);
            }
        }
    }

    /// A rollback plays updates again, so their notes come again under a later count of restores.
    fn add_notes(&mut self) {
        let frames = self.timeline.frames;
        let mut first_told = HashMap::new();
        let mut told = HashSet::new();
        for index in self.timeline.shown.clone() {
            let restores = self.timeline.sources[index].restores;
            for note in &frames[index].notes {
                let key = (note.time.to_bits(), note.agent, note.about, &note.text);
                // One update may deal two equal blows.
                let is_new = match note.why {
                    Some(_) => *first_told.entry(key).or_insert(restores) == restores,
                    None => told.insert(key),
                };
                if is_new {
                    self.add_note(note, index);
                }
            }
        }
    }

    fn add_note(&mut self, note: &Note, index: usize) {
        let thing = self.lives.track(note.agent, index);
        let mut text = note.text.clone();
        if thing.is_none() {
            text = format!(
                "{} {text}",
                self.name(note.agent, index).unwrap_or("an agent out of view")
            );
        }
        if let Some(about) = note.about {
            text = format!("{text} {}", self.name(about, index).unwrap_or("something out of view"));
        }
        let (kind, text) = match &note.why {
            Some(why) => (EventKind::Hurt, format!("{text}: {why}")),
            None => (EventKind::Note, text),
        };
        let tick = self.timeline.tick_at(note.time).min(self.replay.last_tick);
        self.add_event(tick, kind, thing, text, note.damage);
    }

    fn add_danger(&mut self, times: RangeInclusive<f64>) -> Result<()> {
        let Self { replay, timeline, lives, .. } = self;
        let stride = timeline.shown.len().div_ceil(MAX_DANGER_SAMPLES);
        let mut open = None;
        let mut end = 0;
        Ok(timeline.game.danger(times, stride, |index, threat, shape| {
            let tick = timeline.tick(index);
            if open.replace(index) != Some(index) {
                end = timeline.end_of(index, stride);
                replay.marks.close(tick.saturating_sub(1));
            }
            if let Some(track) = lives.track(threat, index) {
                replay.marks.add(track, shape, tick, end);
            }
        })?)
    }

    fn add_event(
        &mut self,
        tick: u32,
        kind: EventKind,
        thing: Option<usize>,
        text: String,
        damage: f32,
    ) {
        self.replay.events.push(Event { tick, kind, thing, text, damage });
    }

    fn name(&self, thing: Thing, index: usize) -> Option<&str> {
        let life = self.lives.find(thing, index)?;
        life.track.map(|track| self.replay.things[track].name.as_str()).or(life.name)
    }
}

/// How a thing is drawn, what it is called if it has no name, and its size.
fn appearance(thing: Thing, look: Look) -> (Kind, &'static str, Vec2) {
    match look {
        Look::Body(radius) if matches!(thing, Thing::Agent(_)) => {
            (Kind::Agent, "agent", Vec2::splat(radius))
        }
        Look::Body(radius) => (Kind::Player, "player", Vec2::splat(radius)),
        Look::Vehicle(half_size) => (Kind::Vehicle, "vehicle", half_size),
        Look::Projectile(radius, _) => (Kind::Grenade, "projectile", Vec2::splat(radius)),
        Look::Area => (Kind::Grenade, "area", Vec2::splat(AREA_MARK)),
        Look::Gun => (Kind::Gun, "gun", Vec2::splat(AREA_MARK)),
        _ => (Kind::Grenade, "thing", Vec2::splat(AREA_MARK)),
    }
}
