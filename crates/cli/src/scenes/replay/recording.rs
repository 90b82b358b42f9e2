//! The data that the page and the pictures are drawn from.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;

use super::marks::Marks;
use super::palette::{PALETTE, Palette};
use super::plan::Plan;
use super::sampling::Sampling;
use super::track::Track;
use crate::scenes::physics::RATE;
use crate::scenes::scenario::Thing;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum EventKind {
    Blast,
    Hurt,
    Done,
    Note,
    /// A loaded save, another world or level, or damage to the file.
    Cut,
}

#[derive(Serialize)]
pub(crate) struct Event {
    pub tick: u32,
    pub kind: EventKind,
    /// The index of the thing that it happened to, if that is on the page.
    pub thing: Option<usize>,
    pub(super) text: String,
    pub(super) damage: f32,
}

/// A run, ready to be drawn.
#[derive(Serialize)]
pub struct Recording {
    pub(crate) title: String,
    /// Empty for a game's recording.
    pub(crate) policy: String,
    pub(super) rate: u32,
    /// The game's clock in seconds, on the first tick and wherever it jumps.
    pub(super) clocks: Vec<(u32, f64)>,
    pub(crate) last_tick: u32,
    pub(super) palette: Palette,
    /// It is large and seldom changes, so it is sent apart from the rest.
    #[serde(skip)]
    pub(crate) plan: Arc<Plan>,
    /// The plan of each later level, and its first tick.
    pub(super) later_plans: Vec<(u32, Plan)>,
    /// Agents come first.
    pub(crate) things: Vec<Track>,
    #[serde(flatten)]
    pub(crate) marks: Marks,
    pub(crate) events: Vec<Event>,
    pub(super) texts: Vec<String>,
    pub(super) failed: Vec<String>,
    #[serde(skip)]
    pub(super) text_indices: HashMap<String, usize>,
    #[serde(skip)]
    pub(crate) indices: HashMap<Thing, usize>,
    #[serde(skip)]
    pub(super) sampling: Sampling,
}

impl Recording {
    pub(super) fn empty(title: &str, policy: &str, plan: Arc<Plan>) -> Self {
        Self {
            title: title.to_owned(),
            policy: policy.to_owned(),
            rate: RATE,
            clocks: vec![(0, 0.0)],
            last_tick: 0,
            palette: PALETTE,
            plan,
            later_plans: Vec::new(),
            things: Vec::new(),
            marks: Marks::default(),
            events: Vec::new(),
            texts: Vec::new(),
            failed: Vec::new(),
            text_indices: HashMap::new(),
            indices: HashMap::new(),
            sampling: Sampling::default(),
        }
    }

    pub(super) fn intern(&mut self, text: String) -> usize {
        *self.text_indices.entry(text).or_insert_with_key(|text| {
            self.texts.push(text.clone());
            self.texts.len() - 1
        })
    }
}
