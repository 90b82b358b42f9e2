//! Rays and balls cast against a level's pieces.

use glam::Vec3;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::Pose;
use parry3d::query::{Ray, ShapeCastOptions, cast_shapes};
use parry3d::shape::Ball;

use super::{Collision, Hit, Level};

impl Collision for Level {
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<Hit> {
        if !(from.is_finite() && to.is_finite() && radius.is_finite()) || from == to {
            return None;
        }
        let (piece, fraction, normal) =
            if radius > 0.0 { self.ball(from, to, radius)? } else { self.ray(from, to)? };
        let surface = self.pieces[piece as usize].surface;
        Some(Hit { fraction, normal, surface, piece: Some(piece) })
    }
}

impl Level {
    fn ray(&self, from: Vec3, to: Vec3) -> Option<(u32, f32, Vec3)> {
        let ray = Ray::new(from, to - from);
        let (index, hit) = self.tree.find_best(
            1.0,
            |node, best| node.cast_ray(&ray, best),
            |index, best| {
                let (pose, shape) = self.pieces[index as usize].shape();
                shape.cast_ray_and_get_normal(&pose, &ray, best, true)
            },
        )?;
        // A ray that starts inside a solid has no normal.
        Some((index, hit.time_of_impact, hit.normal.normalize_or(-ray.dir.normalize_or_zero())))
    }

    fn ball(&self, from: Vec3, to: Vec3, radius: f32) -> Option<(u32, f32, Vec3)> {
        let swept = Aabb::new(from.min(to), from.max(to)).loosened(radius);
        let options = ShapeCastOptions {
            stop_at_penetration: false,
            ..ShapeCastOptions::with_max_time_of_impact(1.0)
        };
        let (start, ball) = (Pose::from_translation(from), Ball::new(radius));
        let cast = |index: u32| {
            let (pose, shape) = self.pieces[index as usize].shape();
            let hit = cast_shapes(&start, to - from, &ball, &pose, Vec3::ZERO, shape, options);
            hit.ok().flatten().map(|hit| (index, hit.time_of_impact, -hit.normal1))
        };
        self.tree.intersect_aabb(&swept).filter_map(cast).min_by(|a, b| a.1.total_cmp(&b.1))
    }
}
