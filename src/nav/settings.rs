//! How a level is turned into a grid.

use parry3d::bounding_volume::Aabb;

use crate::util::check;
use crate::{Error, Result};

/// How a level is turned into a [`Grid`](super::Grid).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GridSettings {
    /// The widest a cell may be, in meters (0.05 to 100). `None` picks 0.25 for meshes and shapes,
    /// and 0.5 for tile maps, whose tiles are always split into whole cells.
    pub cell_size: Option<f32>,
    /// The headroom that agents need, in meters (0.1 to 100): 1.8 by default.
    pub height: f32,
    /// The highest step that agents take up or down, in meters (below `height`): 0.4 by default.
    pub step: f32,
    /// The steepest floor, in radians (0 to 1.4, which is 80°): 45° by default.
    pub slope: f32,
    /// The radius of the smallest agent, in meters (0 to 1): 0.2 by default. Floor that it cannot
    /// come near, such as the top of a railing, is left out. Larger agents share the same grid.
    pub radius: f32,
    /// Only floor inside this box is baked, in meters. `None` bakes all of it.
    pub bounds: Option<Aabb>,
}

impl Default for GridSettings {
    fn default() -> Self {
        let slope = std::f32::consts::FRAC_PI_4;
        Self { cell_size: None, height: 1.8, step: 0.4, slope, radius: 0.2, bounds: None }
    }
}

impl GridSettings {
    pub(super) fn check(&self) -> Result<()> {
        if let Some(size) = self.cell_size {
            check::range("cell_size", size, 0.05..=100.0, "m")?;
        }
        check::range("height", self.height, 0.1..=100.0, "m")?;
        check::range("step", self.step, 0.0..=self.height, "m")?;
        check::range("slope", self.slope, 0.0..=1.4, "radians")?;
        check::range("radius", self.radius, 0.0..=1.0, "m")?;
        self.bounds.map_or(Ok(()), |bounds| check_box("bounds", &bounds))
    }
}

pub(super) fn check_box(name: &str, area: &Aabb) -> Result<()> {
    check::position(name, area.mins)?;
    check::position(name, area.maxs)?;
    if area.mins.cmpgt(area.maxs).any() {
        let problem =
            format!("has its least corner {} beyond its greatest {}", area.mins, area.maxs);
        return Err(Error::invalid(name, problem));
    }
    Ok(())
}
