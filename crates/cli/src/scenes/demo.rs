//! `sidestep demo`: the built-in scenes.

use std::path::Path;

use anyhow::Result;

use super::run::{self, Options};
use super::scenario::Scene;
use crate::Status;

/// A built-in scene.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Demo {
    /// Agents dodge grenades, flee trucks and cut off a player.
    Street,
    /// Two floors: a bridge shields those on it from what happens below.
    Floors,
    /// A squad crosses a street under a sweeping gun, and takes cover beyond it.
    Gunfire,
    /// Hunters flush a player out of cover, search for another, and ambush a third.
    Hunt,
}

impl Demo {
    pub(super) fn run(self, mut options: Options) -> Result<Status> {
        let (name, page, text) = match self {
            Self::Street => {
                ("street", "sidestep-demo.html", include_str!("../../demos/street.ron"))
            }
            Self::Floors => {
                ("floors", "sidestep-demo-floors.html", include_str!("../../demos/floors.ron"))
            }
            Self::Gunfire => {
                ("gunfire", "sidestep-demo-gunfire.html", include_str!("../../demos/gunfire.ron"))
            }
            Self::Hunt => ("hunt", "sidestep-demo-hunt.html", include_str!("../../demos/hunt.ron")),
        };
        options.replay.get_or_insert_with(|| page.into());
        run::run(Path::new(name), &Scene::parse(text, Path::new(name))?, &options)
    }
}
