//! The simulator's tick, and the numbers that all its parts share.

/// Ticks in a second.
pub const RATE: u32 = 60;
/// Seconds in a tick.
pub const DT: f32 = 1.0 / RATE as f32;
/// In m/s².
pub const GRAVITY: f32 = 9.81;
/// The damage of a fall, of a vehicle, and of a blast at no distance.
pub const FULL_DAMAGE: f32 = 100.0;
/// The cosine of the steepest slope that counts as ground: 50°.
pub(crate) const MIN_FLATNESS: f32 = 0.642;
/// A blast must see this height on a body of the usual height to hurt it, in meters.
pub(crate) const CHEST: f32 = 1.0;
/// The same on a crouching body.
pub(crate) const CROUCHED_CHEST: f32 = 0.5;
/// The height of its head, in meters. It crouches to half of that.
pub(crate) const HEAD: f32 = 1.65;
/// A time this little after a tick is that tick, written with an `f32`'s rounding. In ticks.
const TICK_TOLERANCE: f64 = 0.01;

/// The first tick at or after a time in seconds.
pub fn tick_at(seconds: f32) -> u32 {
    (f64::from(seconds) * f64::from(RATE) - TICK_TOLERANCE).ceil() as u32
}
