//! Surface materials: numbers on the pieces of a level.

use glam::Vec3Swizzles;
use parry3d::bounding_volume::{Aabb, BoundingVolume};

use super::{Level, Piece, index};

impl Level {
    /// Gives the number `surface` to each triangle and convex shape that lies wholly within
    /// `region`, and returns how many there are. A [`Hit`](super::Hit) on one of them reports it.
    ///
    /// In a tile level it goes by tile: the floor or wall of each tile whose center is in `region`,
    /// at any height that they share. The count is then of the blocks that those are merged into.
    pub fn set_surface(&mut self, region: &Aabb, surface: u16) -> usize {
        if let Some(size) = self.tiles.as_ref().map(|map| map.size()) {
            return self.set_tile_surface(region, size, surface);
        }
        let mut count = 0;
        for index in self.tree.intersect_aabb(region) {
            let piece = &mut self.pieces[index as usize];
            if region.contains(&piece.bounds()) {
                piece.surface = surface;
                count += 1;
            }
        }
        count
    }

    /// Tiles are merged into large blocks, which are cut again where the region ends.
    fn set_tile_surface(&mut self, region: &Aabb, size: f32, surface: u16) -> usize {
        let line = |meters: f32| (meters / size).round() * size;
        let low = region.mins.map(line);
        let high = region.maxs.map(line);
        let mut count = 0;
        let mut cut = Vec::new();
        for index in self.tree.intersect_aabb(region) {
            let piece = &mut self.pieces[index as usize];
            let mut rest = piece.bounds();
            let from = rest.mins.max(low);
            let to = rest.maxs.min(high);
            if (to - from).xz().min_element() < size / 2.0 {
                continue;
            }
            let block = |it: Aabb, surface| Piece { surface, ..Piece::block(it.mins, it.maxs) };
            for axis in [0, 2] {
                let mut before = rest;
                let mut after = rest;
                before.maxs[axis] = from[axis];
                after.mins[axis] = to[axis];
                rest.mins[axis] = from[axis];
                rest.maxs[axis] = to[axis];
                let sides =
                    [before, after].into_iter().filter(|it| it.extents()[axis] > size / 2.0);
                cut.extend(sides.map(|side| block(side, piece.surface)));
            }
            *piece = block(rest, surface);
            count += 1;
        }
        if !cut.is_empty() {
            self.pieces.append(&mut cut);
            let bounds: Vec<_> = self.pieces.iter().map(Piece::bounds).collect();
            (self.tree, self.bins, self.wide) = index(&bounds);
        }
        count
    }
}
