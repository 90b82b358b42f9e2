//! What a game hands over as a threat.

use crate::Result;
use crate::danger::{Area, Hazard};
use crate::nav::Grid;
use crate::predict::{Projectile, Vehicle};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Source {
    Projectile(Projectile),
    Vehicle(Vehicle),
    Fixed(Hazard),
}

/// Anything that can hurt: a [`Projectile`], a [`Vehicle`], an [`Area`], or the game's own forecast
/// as a [`Hazard`]. Each converts into this.
#[derive(Clone, Debug, PartialEq)]
pub struct Threat {
    pub(super) source: Source,
    pub(super) team: Option<u32>,
    pub(super) tags: Vec<String>,
}

impl Threat {
    /// A threat of no team.
    pub fn new(source: impl Into<Self>) -> Self {
        source.into()
    }

    /// The same threat, caused by a team. Profiles say how they take their own team's.
    #[must_use]
    pub fn with_team(self, team: u32) -> Self {
        Self { team: Some(team), ..self }
    }

    /// The same threat with one more tag, by which profiles may weigh it.
    #[must_use]
    pub fn with_tag(mut self, tag: impl Into<String>) -> Self {
        self.tags.push(tag.into());
        self
    }

    fn of(source: Source, tags: Vec<String>) -> Self {
        Self { source, team: None, tags }
    }

    pub(super) fn check(&self, grid: &Grid) -> Result<()> {
        match &self.source {
            Source::Projectile(projectile) => {
                projectile.check()?;
                Hazard::blast(projectile.position, 0.0, projectile.blast, 0.0).check(grid)
            }
            Source::Vehicle(vehicle) => {
                vehicle.check()?;
                Hazard::sweep(&[], &vehicle.boxes, vehicle.damage).check(grid)
            }
            Source::Fixed(hazard) => hazard.check(grid),
        }
    }
}

impl From<Projectile> for Threat {
    fn from(mut projectile: Projectile) -> Self {
        let tags = std::mem::take(&mut projectile.tags);
        Self::of(Source::Projectile(projectile), tags)
    }
}

impl From<Vehicle> for Threat {
    fn from(mut vehicle: Vehicle) -> Self {
        let tags = std::mem::take(&mut vehicle.tags);
        Self::of(Source::Vehicle(vehicle), tags)
    }
}

impl From<Hazard> for Threat {
    fn from(hazard: Hazard) -> Self {
        Self::of(Source::Fixed(hazard), Vec::new())
    }
}

impl From<Area> for Threat {
    fn from(area: Area) -> Self {
        Hazard::from(area).into()
    }
}
