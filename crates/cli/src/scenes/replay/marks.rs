//! A policy's debug shapes over time. A shape is kept once, with the ticks for which it shows.

use std::collections::HashMap;

use serde::Serialize;
use sidestep::debug::{Meaning, Shape};
use sidestep::glam::IVec3;

use super::geometry::{centimeters, outline};
use crate::scenes::physics::RATE;

/// A window that moves by no more than this many ticks is the same window.
const SAME_WINDOW: i32 = 6;
/// Nor is it new if its damage changes by no more than this.
const SAME_DAMAGE: i32 = 10;
/// Stands for a window that never ends, in seconds.
const FOREVER: f32 = 10_000.0;

/// A line, circle or footprint, in centimeters.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Figure {
    /// The index of the thing that it belongs to.
    pub owner: usize,
    pub meaning: &'static str,
    /// One point for a circle; a footprint is a closed line.
    pub points: Vec<IVec3>,
    pub radius: i32,
}

/// A figure from the first tick to just before the second.
#[derive(Serialize)]
pub(crate) struct Mark(pub u32, pub u32, pub Figure);

/// A dangerous square: the ticks for which it shows, its center and side in centimeters, the
/// ticks on which its window opens and closes, and its damage.
#[derive(Serialize)]
pub(crate) struct Patch(pub u32, pub u32, pub IVec3, pub i32, pub i32, pub i32, pub i32);

/// A square of a heat map: the ticks for which it shows, the index of its agent or player, its center and side in
/// centimeters, and its score in tenths.
#[derive(Serialize)]
pub(crate) struct Heat(pub u32, pub u32, pub usize, pub IVec3, pub i32, pub u8);

#[derive(Default, Serialize)]
pub(crate) struct Marks {
    pub figures: Vec<Mark>,
    pub danger: Vec<Patch>,
    pub heat: Vec<Heat>,
    /// Where the shapes of the last sample are in the lists above.
    #[serde(skip)]
    shown_figures: HashMap<Figure, usize>,
    #[serde(skip)]
    shown_danger: HashMap<(usize, IVec3), Vec<usize>>,
    #[serde(skip)]
    shown_heat: HashMap<(usize, IVec3, u8), usize>,
}

impl Marks {
    /// Takes a shape that shows from `tick` to just before `next`.
    pub fn add(&mut self, owner: usize, shape: Shape<'_>, tick: u32, next: u32) {
        let (meaning, points, radius) = match shape {
            Shape::Danger { until, .. } if until < 0.0 => return,
            Shape::Danger { center, size, from, until, damage } => {
                let when = |seconds: f32| {
                    tick as i32 + (seconds.clamp(0.0, FOREVER) * RATE as f32).round() as i32
                };
                let size = (size * 100.0).round() as i32;
                let patch = Patch(
                    tick,
                    next,
                    centimeters(center),
                    size,
                    when(from),
                    when(until),
                    damage.ceil() as i32,
                );
                return self.add_danger(owner, patch);
            }
            Shape::Score { center, size, score } => {
                let (center, tenths) = (centimeters(center), (score * 10.0).round() as u8);
                let index = *self.shown_heat.entry((owner, center, tenths)).or_insert_with(|| {
                    self.heat.push(Heat(
                        tick,
                        next,
                        owner,
                        center,
                        (size * 100.0).round() as i32,
                        tenths,
                    ));
                    self.heat.len() - 1
                });
                self.heat[index].1 = next;
                return;
            }
            Shape::Line { meaning, points } => (meaning, points.to_vec(), 0.0),
            Shape::Circle { meaning, center, radius } => (meaning, vec![center], radius),
            Shape::Footprint { meaning, center, half_size, heading } => {
                (meaning, outline(center, half_size, heading).to_vec(), 0.0)
            }
            _ => return,
        };
        let Some(meaning) = name(meaning).filter(|_| !points.is_empty()) else { return };
        let points = points.into_iter().map(centimeters).collect();
        let figure = Figure { owner, meaning, points, radius: (radius * 100.0).round() as i32 };
        if let Some(&index) = self.shown_figures.get(&figure) {
            self.figures[index].1 = next;
        } else {
            self.shown_figures.insert(figure.clone(), self.figures.len());
            self.figures.push(Mark(tick, next, figure));
        }
    }

    fn add_danger(&mut self, owner: usize, patch: Patch) {
        let Patch(tick, next, center, _, from, until, damage) = patch;
        let shown = self.shown_danger.entry((owner, center)).or_default();
        let same = shown.iter().find(|&&index| {
            let Patch(.., old_from, old_until, old_damage) = self.danger[index];
            (old_from.max(tick as i32) - from).abs() <= SAME_WINDOW
                && (old_until - until).abs() <= SAME_WINDOW
                && (old_damage - damage).abs() <= SAME_DAMAGE
        });
        if let Some(&index) = same {
            self.danger[index].1 = next;
        } else {
            shown.push(self.danger.len());
            self.danger.push(patch);
        }
    }

    /// Begins a sample that may come sooner than the last one said.
    pub fn open(&mut self, tick: u32) {
        self.shown_figures.values().for_each(|&index| self.figures[index].1 = tick);
        self.shown_heat.values().for_each(|&index| self.heat[index].1 = tick);
        self.shown_danger.values().flatten().for_each(|&index| self.danger[index].1 = tick);
    }

    /// Ends the sample taken on `tick`, and forgets the shapes that were not in it.
    pub fn close(&mut self, tick: u32) {
        self.shown_figures.retain(|_, index| self.figures[*index].1 > tick);
        self.shown_heat.retain(|_, index| self.heat[*index].1 > tick);
        self.shown_danger.retain(|_, shown| {
            shown.retain(|&index| self.danger[index].1 > tick);
            !shown.is_empty()
        });
    }
}

fn name(meaning: Meaning) -> Option<&'static str> {
    Some(match meaning {
        Meaning::Arc => "arc",
        Meaning::Bounce => "bounce",
        Meaning::Blast => "blast",
        Meaning::Spread => "spread",
        Meaning::Sweep => "sweep",
        Meaning::PlayerForecast => "player",
        Meaning::Route => "route",
        Meaning::Wait => "wait",
        Meaning::Refuge => "refuge",
        Meaning::Destination => "destination",
        Meaning::Meeting => "meeting",
        Meaning::Obstacle => "obstacle",
        Meaning::Blockage => "blockage",
        Meaning::Fire => "fire",
        Meaning::Aim => "aim",
        Meaning::Position => "position",
        Meaning::Enemy => "enemy",
        Meaning::Target => "target",
        _ => return None,
    })
}
