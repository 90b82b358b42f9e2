//! Measures a model against what the tracks did next.

use std::sync::Arc;

use anyhow::{Context, Result};
use sidestep::glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use sidestep::level::Collision;
use sidestep::predict::Tuning;

use super::models::{Follower, Kind, Model};
use super::read::{Recording, Row};

/// Rows slower than this, in m/s, are not scored: any model foresees standing still.
const MOVING_SPEED: f32 = 0.5;
/// A position that repeats within this many seconds of a move is a late update, and still moving.
const LATE_UPDATE: f64 = 0.09;
/// The truth is not interpolated over a gap longer than this, in seconds.
const MAX_GAP: f64 = 1.0;
/// Times this close, in seconds, are the same: files round them.
const SAME_TIME: f64 = 1e-4;

/// The windows, in seconds, that are tried for estimated constant velocity.
const LINE_WINDOWS: [f32; 7] = [0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6];

/// What the models are asked.
#[derive(Clone)]
pub struct Question {
    /// What was recorded.
    pub kind: Kind,
    /// Seconds to look ahead.
    pub ahead: f32,
    /// Movement that rises above this height, in meters, is left out.
    pub below: Option<f32>,
    /// Where it was recorded, if that is known.
    pub level: Option<Arc<dyn Collision>>,
}

/// The rows of a recording that can be scored, the same for every model.
pub struct Cases<'a> {
    question: &'a Question,
    recording: &'a Recording,
    /// For each track and row, where the track was `ahead` seconds later.
    truths: Vec<Vec<Option<Vec3>>>,
}

/// Distances in meters, sorted. Its figures are NaN if it is empty.
#[derive(Clone, Debug)]
pub struct Errors(Vec<f32>);

impl FromIterator<f32> for Errors {
    fn from_iter<I: IntoIterator<Item = f32>>(errors: I) -> Self {
        let mut errors = Vec::from_iter(errors);
        errors.sort_unstable_by(f32::total_cmp);
        Self(errors)
    }
}

impl Errors {
    /// The average.
    pub fn mean(&self) -> f32 {
        (self.0.iter().copied().map(f64::from).sum::<f64>() / self.0.len() as f64) as f32
    }

    /// The least value that `share` of them, from 0 to 1, do not exceed.
    pub fn percentile(&self, share: f32) -> f32 {
        let rank = (share * self.0.len() as f32).ceil() as usize;
        self.0.get(rank.saturating_sub(1)).copied().unwrap_or(f32::NAN)
    }
}

/// How one model did.
pub struct Score {
    /// How far off it was.
    pub errors: Errors,
    /// Each error across and along the heading, in units of the spread.
    pub(super) in_spreads: Vec<Vec2>,
}

impl Score {
    /// Whether the model gives a spread.
    pub fn has_spread(&self) -> bool {
        !self.in_spreads.is_empty()
    }

    /// The share of cases in which the spread held the truth.
    pub fn held(&self) -> f32 {
        let held = self.in_spreads.iter().filter(|error| error.length() <= 1.0);
        held.count() as f32 / self.in_spreads.len() as f32
    }
}

impl Question {
    /// About all movement, in no level.
    pub fn new(kind: Kind, ahead: f32) -> Self {
        Self { kind, ahead, below: None, level: None }
    }

    /// Picks the rows that move and whose track goes on, with no teleport, for long enough.
    pub fn cases<'a>(&'a self, recording: &'a Recording) -> Cases<'a> {
        let truths = recording.tracks.iter().map(|track| self.truths(&track.rows)).collect();
        Cases { question: self, recording, truths }
    }

    fn distance(&self, offset: Vec3) -> f32 {
        if self.kind == Kind::Projectile { offset.length() } else { offset.xz().length() }
    }

    fn truths(&self, rows: &[Row]) -> Vec<Option<Vec3>> {
        let max_speed = self.kind.defaults().tracking.max_speed;
        // Counts the teleports and the rows that are too high, up to each row.
        let mut breaks = vec![0; rows.len()];
        let mut moving = vec![false; rows.len()];
        let mut last_move = f64::NEG_INFINITY;
        for (index, pair) in (1..).zip(rows.windows(2)) {
            let way = pair[1].position - pair[0].position;
            let seconds = pair[1].time - pair[0].time;
            let jumped = way.length() > max_speed * seconds.max(LATE_UPDATE) as f32;
            let high = self.below.is_some_and(|top| pair.iter().any(|row| row.position.y > top));
            breaks[index] = breaks[index - 1] + usize::from(jumped || high);
            if seconds > SAME_TIME && self.distance(way) > MOVING_SPEED * seconds as f32 {
                moving[index] = true;
                last_move = pair[1].time;
            } else {
                moving[index] = way == Vec3::ZERO && pair[1].time - last_move < LATE_UPDATE;
            }
        }
        let truth = |index: usize| {
            let time = rows[index].time + f64::from(self.ahead);
            let next = rows.partition_point(|row| row.time < time - SAME_TIME).max(index);
            let after =
                rows.get(next).filter(|_| moving[index] && breaks[next] == breaks[index - 1])?;
            if after.time <= time + SAME_TIME {
                return Some(after.position);
            }
            let before = &rows[next - 1];
            let gap = after.time - rows[next - 1].time;
            let share = ((time - before.time) / gap) as f32;
            (gap <= MAX_GAP).then(|| before.position.lerp(after.position, share))
        };
        (0..rows.len()).map(truth).collect()
    }
}

impl Cases<'_> {
    /// How many rows are scored.
    pub fn count(&self) -> usize {
        self.truths.iter().flatten().flatten().count()
    }

    /// Keeps about `most` cases, evenly spread.
    pub(super) fn thin(&mut self, most: usize) {
        let every = self.count().div_ceil(most).max(1);
        let cases = self.truths.iter_mut().flatten().filter(|truth| truth.is_some());
        cases
            .enumerate()
            .filter(|(index, _)| index % every != 0)
            .for_each(|(_, truth)| *truth = None);
    }

    /// Runs a model over every track. Estimated constant velocity is a line through the samples,
    /// and is given whichever window serves it best on these very cases.
    pub fn score(&self, model: Model, tuning: &Tuning) -> Result<Score> {
        if model != Model::ConstantVelocity {
            return self.run(model, tuning);
        }
        let mut tuning = tuning.clone();
        tuning.tracking.max_acceleration = 0.0;
        let mut best = self.run(model, &tuning)?;
        for window in LINE_WINDOWS {
            tuning.tracking.window = window;
            tuning.tracking.acceleration_window = window;
            let score = self.run(model, &tuning)?;
            if score.errors.mean() < best.errors.mean() {
                best = score;
            }
        }
        Ok(best)
    }

    fn run(&self, model: Model, tuning: &Tuning) -> Result<Score> {
        let mut errors = Vec::new();
        let mut in_spreads = Vec::new();
        for (track, truths) in self.recording.tracks.iter().zip(&self.truths) {
            let mut follower = Follower::new(model, self.question, tuning)?;
            for (row, truth) in track.rows.iter().zip(truths) {
                follower.see(row)?;
                let Some(truth) = truth else { continue };
                let guess = follower.guess().with_context(|| format!("line {}", row.line))?;
                let offset = truth - guess.position;
                errors.push(self.question.distance(offset));
                if let Some(spread) = guess.spread {
                    let turned = (Quat::from_rotation_y(-guess.heading) * offset).xz().abs();
                    let is_round = self.question.kind == Kind::Projectile;
                    let turned = if is_round { Vec2::X * offset.length() } else { turned };
                    in_spreads.push(turned / Vec2::from(spread).max(Vec2::splat(f32::EPSILON)));
                }
            }
        }
        Ok(Score { errors: errors.into_iter().collect(), in_spreads })
    }
}
