//! Least-squares lines and parabolas through timed samples.

use glam::{DVec3, Vec3};

/// The sums that least squares needs: of t⁰ to t⁴, of the value times t⁰ to t², and of its square.
#[derive(Default)]
pub(super) struct Moments {
    times: [f64; 5],
    values: [DVec3; 3],
    squares: DVec3,
}

impl Moments {
    pub fn add(&mut self, time: f64, value: Vec3) {
        let value = value.as_dvec3();
        self.squares += value * value;
        let powers = [1.0, time, time * time, time * time * time, (time * time) * (time * time)];
        self.times.iter_mut().zip(powers).for_each(|(sum, power)| *sum += power);
        self.values.iter_mut().zip(powers).for_each(|(sum, power)| *sum += value * power);
    }

    /// The slope at time zero of the nearest parabola that has this `curvature`.
    pub fn slope(&self, curvature: Vec3) -> Vec3 {
        let [count, t1, t2, t3, _] = self.times;
        let [v0, v1, _] = self.values;
        let bend = curvature.as_dvec3() * ((count * t3 - t1 * t2) / 2.0);
        finite((count * v1 - t1 * v0 - bend) / (count * t2 - t1 * t1))
    }

    /// The second derivative of the nearest parabola, and the samples' standard deviation from it.
    pub fn parabola(&self) -> (Vec3, Vec3) {
        let [count, t1, t2, t3, t4] = self.times;
        let [v0, v1, v2] = self.values;
        if count < 3.0 {
            return (Vec3::ZERO, Vec3::ZERO);
        }
        let [a, b, c] = [count * t2 - t1 * t1, count * t3 - t1 * t2, count * t4 - t2 * t2];
        let line = count * v1 - t1 * v0;
        let bend = count * v2 - t2 * v0 - line * (b / a);
        let weight = c - b * b / a;
        let left = count * self.squares - v0 * v0 - line * line / a - bend * bend / weight;
        let variance = left.max(DVec3::ZERO) / (count * (count - 3.0));
        (finite(2.0 * bend / weight), finite(variance.map(f64::sqrt)))
    }
}

/// Too few samples give 0 / 0, which stands for "not known".
fn finite(value: DVec3) -> Vec3 {
    Some(value.as_vec3()).filter(|value| value.length_squared().is_finite()).unwrap_or_default()
}
