//! Changes to a terrain. Each works only on the chunks that it touches, and is logged.

use glam::{DVec3, IVec2, Vec3, Vec3Swizzles};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use serde::{Deserialize, Serialize};

use super::bake::Block;
use super::chunk::{CHUNK_BITS, CHUNK_COLUMNS, COST_STEP, Chunk};
use super::settings::check_box;
use super::{CellId, Grid, Link, LinkId, Terrain};
use crate::util::check;
use crate::util::pause::{at_once, pause};
use crate::util::work::{self, Meter};
use crate::{Error, Result};

/// Most boxes in the log. Further ones are merged into the last.
const MAX_LOGGED: usize = 64;
/// The highest cost that a cell can hold.
const MAX_COST: f32 = 32.0;
/// The farthest that the origin may end up from where it began, in cells.
pub(super) const MAX_SHIFT: f64 = (1 << 28) as f64;

/// Names an area of a [`Terrain`] that costs more to cross.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CostId(pub(super) u64);

impl CostId {
    /// The id as a number, for a script or another language.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// Undoes [`Self::to_bits`].
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

#[derive(Clone, Debug)]
pub(super) struct CostArea {
    pub area: Aabb,
    pub steps: u8,
}

#[derive(Clone, Debug)]
pub(super) struct TiedLink {
    pub link: Link,
    /// `None` while an end has no floor.
    pub cells: Option<[CellId; 2]>,
}

impl Terrain {
    /// Adds a drop, jump or ladder. While an end has no floor within about a meter, as when its
    /// part is not loaded, the link is not used.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId> {
        link.check()?;
        self.finish_baking();
        self.note_link(&link);
        let ends = [link.start, link.end];
        let key = self.links.insert(TiedLink { link, cells: None }, ends);
        let mut touched = Vec::new();
        self.tie(key, &mut touched);
        self.renew_networks(&touched);
        Ok(LinkId(key))
    }

    /// Removes a link, and returns it.
    pub fn remove_link(&mut self, id: LinkId) -> Result<Link> {
        self.finish_baking();
        let mut touched = Vec::new();
        self.untie(id.0, &mut touched);
        let link = self.links.remove(id.0, "link")?.link;
        self.note_link(&link);
        self.renew_networks(&touched);
        Ok(link)
    }

    /// The link that an id names, unless it was removed. It may be one of [`Self::ledges`].
    pub fn link(&self, id: LinkId) -> Option<&Link> {
        let ledge = || self.networks.iter().find_map(|network| network.ledges.get(id));
        self.links.get(id.0).map(|tied| &tied.link).or_else(ledge)
    }

    /// Every link that the game has added, in order.
    pub fn links(&self) -> impl Iterator<Item = (LinkId, &Link)> {
        self.links.iter().map(|(key, tied)| (LinkId(key), &tied.link))
    }

    /// Makes each meter of floor inside `area` count as `cost` meters (1 to 32, rounded to an
    /// eighth), so that routes avoid mud or keep to a path. Where areas overlap the highest counts.
    pub fn add_cost(&mut self, area: Aabb, cost: f32) -> Result<CostId> {
        check_box("area", &area)?;
        check::range("cost", cost, 1.0..=MAX_COST, "")?;
        self.finish_baking();
        let steps = ((cost - 1.0) / COST_STEP).round() as u8;
        let key = self.costs.insert(CostArea { area, steps }, [area.mins, area.maxs]);
        self.repaint(&area);
        Ok(CostId(key))
    }

    /// Takes back what [`Self::add_cost`] did.
    pub fn remove_cost(&mut self, id: CostId) -> Result<()> {
        self.finish_baking();
        let removed = self.costs.remove(id.0, "cost area")?;
        self.repaint(&removed.area);
        Ok(())
    }

    /// Moves the world's origin to the point `by`, in meters: what was at `p` is now at `p - by`.
    /// Nothing is baked again, and every id stays valid.
    pub fn shift_origin(&mut self, by: Vec3) -> Result<()> {
        check::position("by", by)?;
        let shift = self.shifted() + by.as_dvec3();
        let farthest = MAX_SHIFT * f64::from(self.grid.cell_size());
        if shift.abs().max_element() > farthest {
            let problem = format!("would take the origin over {farthest:.0} m from where it began");
            return Err(Error::invalid("by", problem));
        }
        self.finish_baking();
        self.set_shift(shift);
        for TiedLink { link, .. } in self.links.values_mut() {
            link.start -= by;
            link.end -= by;
        }
        for step in self.grid.ways.values_mut().flatten().map(|way| &mut way.step) {
            step.start -= by;
            step.end -= by;
        }
        for area in self.costs.values_mut().map(|cost| &mut cost.area).chain(&mut self.log) {
            *area = area.translated(-by);
        }
        Ok(())
    }

    pub(super) fn set_shift(&mut self, shift: DVec3) {
        self.scenery.set_shift(shift);
        self.grid.set_shift(shift);
        self.networks.for_each(|network| network.ledges.follow_shift(&self.grid));
    }

    /// The sum of all shifts of the origin, in meters.
    pub fn shifted(&self) -> DVec3 {
        self.scenery.shift()
    }

    /// Appends boxes around everything that changed since the last call, in today's coordinates.
    /// Clearances change up to [`Grid::MAX_CLEARANCE`] beyond them. A shift is not listed.
    pub(crate) fn take_changes(&mut self, into: &mut Vec<Aabb>) {
        into.append(&mut self.log);
    }

    /// Puts newly baked chunks in the grid, and renews what rests on their cells.
    pub(super) async fn install(&mut self, mut chunks: Vec<Chunk>, meter: &Meter) {
        let mut touched: Vec<IVec2> = chunks.iter().map(|chunk| chunk.at).collect();
        let Some(all) = Block::around(touched.iter().copied()) else { return };
        // A link is tied within the greatest radius and the snapping distance of its end.
        let near = self.recipe.surroundings(all, self.shifted()).loosened(Grid::MAX_CLEARANCE);
        let is_near =
            |link: &Link| [link.start, link.end].iter().any(|&end| near.contains_local_point(end));
        let links: Vec<u64> = self.links().filter(|it| is_near(it.1)).map(|it| it.0.0).collect();
        links.iter().for_each(|&key| self.untie(key, &mut touched));
        // Removals go first, to free their slots.
        chunks.sort_by_key(|chunk| !chunk.cells.is_empty());
        for chunk in chunks {
            let at = chunk.at;
            self.grid.replace(chunk);
            self.paint(at);
        }
        links.iter().for_each(|&key| self.tie(key, &mut touched));
        pause(meter, work::SPOT * (touched.len() * CHUNK_COLUMNS) as u64 / 2).await;
        self.networks.renew(&self.grid, self.scenery.collision(), &touched, meter).await;
    }

    /// Marks the cells of a grid that was just read from a file.
    pub(super) fn apply_links_and_costs(&mut self) {
        for key in self.links.iter().map(|it| it.0).collect::<Vec<_>>() {
            self.tie(key, &mut Vec::new());
        }
        if self.costs.iter().next().is_some() {
            (0..self.grid.chunks.len()).for_each(|slot| self.paint(self.grid.chunks[slot].at));
        }
    }

    pub(super) fn note_change(&mut self, area: Aabb) {
        match self.log.get_mut(MAX_LOGGED - 1) {
            Some(last) => last.merge(&area),
            None => self.log.push(area),
        }
    }

    fn renew_networks(&mut self, changed: &[IVec2]) {
        let Self { networks, grid, scenery, .. } = self;
        at_once(async |meter| networks.renew(grid, scenery.collision(), changed, meter).await);
    }

    fn note_link(&mut self, link: &Link) {
        for end in [link.start, link.end] {
            self.note_change(Aabb::new(end, end));
        }
    }

    fn tie(&mut self, key: u64, touched: &mut Vec<IVec2>) {
        let Some(tied) = self.links.get_mut(key) else { return };
        tied.cells = self.grid.tie(LinkId(key), &tied.link);
        touched.extend(tied.cells.iter().flatten().map(|cell| self.grid.chunks[cell.slot()].at));
    }

    fn untie(&mut self, key: u64, touched: &mut Vec<IVec2>) {
        let Some(cells) = self.links.get_mut(key).and_then(|tied| tied.cells.take()) else {
            return;
        };
        self.grid.untie(LinkId(key), cells);
        touched.extend(cells.map(|cell| self.grid.chunks[cell.slot()].at));
    }

    fn repaint(&mut self, area: &Aabb) {
        let reach = self.recipe.reach(area, self.shifted());
        let slots = self.grid.slots_in(reach.low, reach.high);
        let mut touched: Vec<_> = slots.map(|it| self.grid.chunks[it as usize].at).collect();
        touched.iter().for_each(|&at| self.paint(at));
        self.note_change(*area);
        // Only the chunks under the area have other costs than before.
        let chunk = |corner: Vec3| self.grid.column_at(corner.xz()) >> CHUNK_BITS;
        let under = Block { low: chunk(area.mins), high: chunk(area.maxs) };
        touched.retain(|&at| under.contains(at));
        self.renew_networks(&touched);
    }

    /// Sets the costs of a chunk's cells from the areas over them.
    fn paint(&mut self, at: IVec2) {
        let Some(slot) = self.grid.slot(at) else { return };
        let around = self.recipe.surroundings(Block { low: at, high: at }, self.shifted());
        let areas: Vec<_> = self.costs.iter().filter(|it| it.1.area.intersects(&around)).collect();
        let steps_at = |cell| {
            let over =
                areas.iter().filter(|it| it.1.area.contains_local_point(self.grid.center(cell)));
            over.map(|it| it.1.steps).max().unwrap_or(0)
        };
        let costs: Vec<u8> = self.grid.cells_of(slot).map(steps_at).collect();
        let chunk = &mut self.grid.chunks[slot as usize];
        chunk.cells_mut().iter_mut().zip(costs).for_each(|(cell, steps)| cell.cost = steps);
        chunk.near_costs = !areas.is_empty();
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;
    use crate::level::Level;
    use crate::nav::GridSettings;

    #[test]
    fn the_log_stays_short_and_covers_every_change_after_a_shift() {
        let ground = Level::from_boxes([(vec3(0.0, -1.0, 0.0), vec3(8.0, 0.0, 8.0))]).unwrap();
        let mut terrain = Terrain::new(ground, &GridSettings::default()).unwrap();
        let post = Level::from_boxes([(vec3(7.0, 0.0, 7.0), vec3(7.5, 2.0, 7.5))]).unwrap();
        terrain.add_obstacle(post).unwrap();
        let mut changed = vec![vec3(7.2, 1.0, 7.2)];
        for at in (0..200u8).map(|index| vec3(f32::from(index) / 40.0, 0.0, 1.0)) {
            terrain.add_cost(Aabb::new(at - 0.01, at + 0.01), 2.0).unwrap();
            changed.push(at);
        }
        terrain.shift_origin(vec3(50.0, 0.0, 0.0)).unwrap();
        let mut log = Vec::new();
        terrain.take_changes(&mut log);
        assert_eq!(log.len(), MAX_LOGGED);
        let is_logged =
            |at: Vec3| log.iter().any(|area| area.contains_local_point(at - 50.0 * Vec3::X));
        assert!(changed.into_iter().all(is_logged) && !is_logged(vec3(1.0, 0.0, 7.0)));
        terrain.take_changes(&mut log);
        assert_eq!(log.len(), MAX_LOGGED);
    }
}
