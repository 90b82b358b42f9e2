//! Changes to the terrain while the world runs.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Member, Tracked, World};
use crate::nav::{Grid, Terrain};
use crate::util::math2d::Bounds;

impl World {
    /// Changes the terrain: doors, streamed parts, links, costs or the origin, or puts another in its
    /// place. Forecasts and routes that the change touches are renewed in the next update. A shift of
    /// the origin moves everything in the world at once.
    pub fn edit_terrain<T>(&mut self, edit: impl FnOnce(&mut Terrain) -> T) -> T {
        let terrain = Arc::make_mut(&mut self.terrain);
        let before = terrain.shifted();
        terrain.lent = true;
        let result = edit(terrain);
        let replaced = !std::mem::take(&mut terrain.lent);
        let shift = (before - terrain.shifted()).as_vec3();
        let mut edits = Vec::new();
        terrain.take_changes(&mut edits);
        let around = edits.iter().map(|edit| Bounds::between(edit.mins.xz(), edit.maxs.xz()));
        let mut changed: Vec<_> = around.map(|it| it.widened(Grid::MAX_CLEARANCE)).collect();
        if replaced {
            changed = vec![Bounds::between(Vec2::MIN, Vec2::MAX)];
        } else if shift != Vec3::ZERO {
            self.shift(shift);
        } else if changed.is_empty() {
            return result;
        }
        self.terrain_revision += 1;
        self.renew_around(&changed);
        result
    }

    fn renew_around(&mut self, changed: &[Bounds]) {
        for &ground in changed {
            for (id, tracker) in self.threats.iter_mut() {
                if self.map.reach(id).overlaps(ground) || tracker.passes_over(ground) {
                    tracker.invalidate();
                }
            }
            self.agents.iter_mut().for_each(|(_, member)| member.agent.level_changed(ground));
        }
        self.redraw(|reach| changed.iter().any(|ground| ground.overlaps(reach)));
        // The cells of suspended searches may be gone.
        self.agents.iter_mut().for_each(|(_, member)| member.agent.brain.errand = None);
    }

    fn shift(&mut self, by: Vec3) {
        for (id, Member { agent, .. }) in self.agents.iter_mut() {
            agent.shift(by);
            self.desk.post(id, agent.advice);
        }
        self.claims.clear();
        self.desk.reports.iter_mut().flatten().for_each(|report| report.position += by);
        for Tracked { estimator, pending, .. } in self.tracked.values_mut() {
            estimator.shift(by);
            pending.iter_mut().for_each(|motion| motion.position += by);
        }
        for (_, quarry) in self.players.iter_mut() {
            quarry.shift(by);
        }
        self.news.stirs.iter_mut().for_each(|stir| stir.shift(by));
        self.told.shouts.iter_mut().for_each(|shout| shout.position += by);
        for (id, tracker) in self.threats.iter_mut() {
            tracker.shift(by);
            let mut stamp = self.map.take(id);
            stamp.hazard.shift(by);
            self.map.put(id, stamp);
        }
        self.redraw(|_| true);
    }
}
