//! How a level is turned into a grid.

use crate::{Result, check};

/// How a level is turned into a [`Grid`](super::Grid).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct GridSettings {
    /// The widest a cell may be, in meters (0.05 to 100). `None` picks 0.5 for tile maps, whose
    /// tiles are always split into whole cells.
    pub cell_size: Option<f32>,
}

impl GridSettings {
    pub(super) fn check(&self) -> Result<()> {
        self.cell_size.map_or(Ok(()), |size| check::range("cell_size", size, 0.05..=100.0, "m"))
    }
}
