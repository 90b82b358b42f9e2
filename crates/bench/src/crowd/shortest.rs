//! The shortest way of a round body past a box, from geometry alone.

use std::f32::consts::TAU;

use sidestep::glam::{Vec2, Vec3, Vec3Swizzles};
use sidestep_cli::scenes::scenario::Vehicle;

/// Points on the circle around each corner.
const POINTS: u8 = 64;

/// In meters. The straight line must meet the box, and both ends lie well outside it.
pub fn round(it: &Vehicle, radius: f32, from: Vec3, to: Vec3) -> f32 {
    let (from, to) = (from.xz(), to.xz());
    let turn = Vec2::from_angle(-it.heading_deg.to_radians());
    let corners = [Vec2::ONE, Vec2::NEG_ONE, Vec2::ONE.perp(), Vec2::NEG_ONE.perp()]
        .map(|sign| it.at.xz() + turn.rotate(sign * it.size.xz() / 2.0));
    let circle =
        (0..POINTS).map(|step| Vec2::from_angle(TAU * f32::from(step) / f32::from(POINTS)));
    let outline = circle.flat_map(|way| corners.map(|corner| corner + way * radius));
    // A string that is pulled tight goes on to the point that lies farthest to its side.
    let over = |side: f32| {
        let ahead = (to - from).normalize();
        let next = |&at: &Vec2| {
            let is_ahead = |point: &Vec2| (*point - at).dot(ahead) > 1e-6;
            let angle = |point: &Vec2| side * ahead.angle_to(*point - at);
            outline
                .clone()
                .chain([to])
                .filter(is_ahead)
                .max_by(|a, b| angle(a).total_cmp(&angle(b)))
        };
        let string: Vec<_> = std::iter::successors(Some(from), next).collect();
        string.windows(2).map(|leg| leg[0].distance(leg[1])).sum::<f32>()
    };
    over(1.0).min(over(-1.0))
}

#[cfg(test)]
mod tests {
    use sidestep::glam::vec3;

    use super::*;

    #[test]
    fn a_point_goes_round_the_nearer_end_by_its_corners() {
        let it = Vehicle { size: vec3(2.0, 1.0, 8.0), ..Vehicle::new("box", Vec3::Z, 0.0, 0.0) };
        let length = round(&it, 1e-4, vec3(-5.0, 0.0, 0.0), vec3(5.0, 0.0, 0.0));
        assert!((length - (5.0 + 2.0 + 5.0)).abs() < 0.01, "{length}");
    }
}
