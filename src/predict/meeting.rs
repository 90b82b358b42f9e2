//! Where a pursuer meets a target that holds its velocity.

use glam::Vec3;

/// The earliest place and time at which a pursuer can be where its target is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Meeting {
    /// Where they meet, in meters.
    pub position: Vec3,
    /// Seconds from now.
    pub time: f32,
    /// The velocity that takes the pursuer there, in m/s.
    pub velocity: Vec3,
}

/// Solves for the earliest meeting in open space, the pursuer moving straight at `speed` m/s.
///
/// Returns `None` if the target gets away, if `speed` is negative or if a number is not finite.
pub fn meeting_point(
    pursuer: Vec3,
    speed: f32,
    target: Vec3,
    target_velocity: Vec3,
) -> Option<Meeting> {
    let offset = target.as_dvec3() - pursuer.as_dvec3();
    let velocity = target_velocity.as_dvec3();
    if !(offset.is_finite() && velocity.is_finite() && (0.0..f32::INFINITY).contains(&speed)) {
        return None;
    }
    let square = offset.length_squared();
    let receding = offset.dot(velocity);
    if square == 0.0 {
        return Some(Meeting { position: target, time: 0.0, velocity: Vec3::ZERO });
    }
    // This form of the quadratic's root holds for equal speeds too, where the usual one is 0 / 0.
    let advantage = f64::from(speed).powi(2) - velocity.length_squared();
    let time = square / ((receding * receding + advantage * square).sqrt() - receding);
    let meeting = Meeting {
        position: (target.as_dvec3() + velocity * time).as_vec3(),
        time: time as f32,
        velocity: (offset / time + velocity).as_vec3(),
    };
    (time > 0.0 && meeting.time.is_finite() && meeting.position.is_finite()).then_some(meeting)
}
