//! Reads gravity, drag and the bounce law from recorded projectiles.

use anyhow::{Result, ensure};
use sidestep::glam::{DMat3, DVec3, Vec3, Vec3Swizzles};
use sidestep::predict::{BounceLaw, Integrator, Physics};

use super::read::Row;
use super::{Errors, Recording};

/// A parabola needs three rows, and a fourth to test it.
const MIN_ROWS: usize = 4;
/// Longest flight in seconds and in rows. Drag bends longer ones away from a parabola.
const MAX_SECONDS: f64 = 1.5;
const MAX_ROWS: usize = 200;
/// A row belongs to a flight within this many times the recording's noise, or this many meters.
const NOISE_FACTOR: f32 = 3.0;
const MIN_TOLERANCE: f32 = 0.002;
/// A stretch that falls slower than this, in m/s², is rolling or lying.
const MIN_FALL: f64 = 0.5;
/// Flights whose fall differs from the usual by over this share hide a bounce.
const FALL_TOLERANCE: f64 = 0.15;
/// Two flights meet in one bounce if they pass within this many tolerances of each other.
const MEETING_TOLERANCES: f64 = 4.0;
/// Moments at which two flights are compared between their rows.
const MEETING_SAMPLES: u32 = 64;
/// Noise swamps a bounce that is slower than this, in m/s.
const MIN_BOUNCE_SPEED: f64 = 1.5;
/// A bounce that keeps its compass direction within 5°, whose cosine this is, was on a floor.
const SAME_DIRECTION: f64 = 0.996;
/// A bounce scales the whole velocity if its two parts keep shares this alike.
const SAME_SHARE: f32 = 0.07;
/// Damping below this, per second, is noise.
const MIN_DAMPING: f64 = 0.01;

/// A stretch of free flight: the parabola through its rows.
struct Flight {
    start: f64,
    end: f64,
    /// The motion halfway.
    position: DVec3,
    velocity: DVec3,
    acceleration: DVec3,
    /// In proportion to the inverse of the acceleration's variance.
    weight: f64,
}

impl Flight {
    fn through(rows: &[Row]) -> Option<Self> {
        let start = rows.first()?.time;
        let end = rows.last()?.time;
        let mut normal = DMat3::ZERO;
        let mut sums = [DVec3::ZERO; 3];
        for row in rows {
            let time = row.time - start.midpoint(end);
            let powers = DVec3::new(1.0, time, time * time / 2.0);
            normal += DMat3::from_cols(powers, powers * powers.y, powers * powers.z);
            (0..3).for_each(|axis| sums[axis] += powers * f64::from(row.position[axis]));
        }
        let inverse = normal.try_inverse()?;
        let solved = inverse * DMat3::from_cols(sums[0], sums[1], sums[2]);
        let [position, velocity, acceleration] = [0, 1, 2].map(|power| solved.row(power));
        Some(Self {
            start,
            end,
            position,
            velocity,
            acceleration,
            weight: inverse.z_axis.z.recip(),
        })
    }

    fn at(&self, time: f64) -> (DVec3, DVec3) {
        let time = time - self.start.midpoint(self.end);
        let velocity = self.velocity + self.acceleration * time;
        (self.position + self.velocity.midpoint(velocity) * time, velocity)
    }

    fn worst_miss(&self, rows: &[Row]) -> f32 {
        let miss = |row: &Row| self.at(row.time).0.as_vec3().distance(row.position);
        rows.iter().map(miss).fold(0.0, f32::max)
    }
}

/// Sets what the recording shows, and leaves the rest of `physics` as it is.
pub(super) fn fit(recording: &Recording, physics: &mut Physics) -> Result<()> {
    let mut tracks: Vec<Vec<Row>> = recording.tracks.iter().map(|t| t.rows.clone()).collect();
    tracks.iter_mut().for_each(|rows| rows.dedup_by_key(|row| row.position));
    let shortest = tracks.iter().flat_map(|rows| rows.windows(2 * MIN_ROWS - 2));
    let misses = shortest.filter_map(|rows| Some(Flight::through(rows)?.worst_miss(rows)));
    // Bounces spoil many stretches, so the noise is read from the better ones.
    let noise = misses.collect::<Errors>().percentile(0.3);
    let tolerance = (NOISE_FACTOR * noise).max(MIN_TOLERANCE);
    let mut flights: Vec<Vec<Flight>> = tracks.iter().map(|rows| split(rows, tolerance)).collect();

    let (gravity, damping) = forces(&flights.iter().flatten().collect::<Vec<_>>())?;
    physics.gravity = Vec3::NEG_Y * rounded(gravity as f32);
    physics.linear_damping = rounded(damping as f32).min(100.0);
    // With the forces known, even a short flight gives a good velocity.
    for flight in flights.iter_mut().flatten() {
        flight.acceleration = DVec3::NEG_Y * gravity - flight.velocity * damping;
    }
    let pairs = flights.iter().flat_map(|flights| flights.windows(2));
    let bounces: Vec<_> = pairs.filter_map(|pair| bounce(pair, tolerance.into())).collect();
    set_bounce_law(&bounces, physics);
    Ok(())
}

/// To three decimals, as a person would write it.
pub(super) fn rounded(value: f32) -> f32 {
    (value * 1000.0).round() / 1000.0
}

/// Cuts a track into the longest stretches that are parabolas.
fn split(mut rows: &[Row], tolerance: f32) -> Vec<Flight> {
    let mut flights = Vec::new();
    while rows.len() >= MIN_ROWS {
        let fits = |count: usize| {
            let flight = Flight::through(&rows[..count])?;
            let short = count == MIN_ROWS || flight.end - flight.start <= MAX_SECONDS;
            (short && flight.worst_miss(&rows[..count]) <= tolerance).then_some((count, flight))
        };
        let longest = (MIN_ROWS..=rows.len().min(MAX_ROWS)).map_while(fits).last();
        rows = &rows[longest.as_ref().map_or(1, |(count, _)| *count)..];
        flights.extend(longest.map(|(_, flight)| flight).filter(|f| -f.acceleration.y > MIN_FALL));
    }
    flights
}

/// Gravity in m/s² and linear damping per second.
fn forces(flights: &[&Flight]) -> Result<(f64, f64)> {
    ensure!(!flights.is_empty(), "a fit needs a track that falls freely for {MIN_ROWS} rows, Y up");
    let damping = weighted_median(flights, |flight| {
        let velocity = flight.velocity.xz();
        let square = flight.velocity.xz().length_squared();
        (-flight.acceleration.xz().dot(velocity) / square.max(f64::EPSILON), square)
    });
    let damping = if damping >= MIN_DAMPING { damping } else { 0.0 };
    let fall = |flight: &Flight| -flight.acceleration.y - damping * flight.velocity.y;
    let usual = weighted_median(flights, |flight| (fall(flight), 1.0));
    let sound = flights.iter().filter(|f| (fall(f) - usual).abs() <= FALL_TOLERANCE * usual.abs());
    let (sum, weight) = sound.fold((0.0, 0.0), |(s, w), f| (s + fall(f) * f.weight, w + f.weight));
    Ok((sum / weight, damping))
}

/// The median of a value that comes with a weight besides the flight's own.
fn weighted_median(flights: &[&Flight], value: impl Fn(&Flight) -> (f64, f64)) -> f64 {
    let mut values: Vec<_> = flights.iter().map(|f| (value(f).0, value(f).1 * f.weight)).collect();
    values.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = values.iter().map(|(_, weight)| weight).sum::<f64>() / 2.0;
    let middle = values.iter().find(|(_, weight)| {
        left -= weight;
        left <= 0.0
    });
    middle.map_or(0.0, |(value, _)| *value)
}

/// The velocities before and after the one bounce that joins two flights, if there is one.
fn bounce(pair: &[Flight], tolerance: f64) -> Option<(DVec3, DVec3)> {
    let [before, after] = pair else { return None };
    // A row just past the bounce may have been taken into the flight before it.
    let gap = after.start - before.end;
    let moments = (0..=MEETING_SAMPLES)
        .map(|step| after.start - 2.0 * gap * f64::from(step) / f64::from(MEETING_SAMPLES));
    let apart = |time: &f64| before.at(*time).0.distance(after.at(*time).0);
    let time = moments.min_by(|a, b| apart(a).total_cmp(&apart(b)))?;
    let arriving = before.at(time).1;
    let leaving = after.at(time).1;
    // An engine that loses the rest of a step at a bounce shifts the second flight a little.
    let slack = MEETING_TOLERANCES * tolerance + arriving.length() * gap.min(1.0 / 30.0);
    let real = arriving.distance(leaving) > MIN_BOUNCE_SPEED;
    (real && apart(&time) <= slack).then_some((arriving, leaving))
}

fn set_bounce_law(bounces: &[(DVec3, DVec3)], physics: &mut Physics) {
    let on_floor = |(arriving, leaving): &&(DVec3, DVec3)| {
        let ways = [arriving, leaving].map(|velocity| velocity.xz().normalize_or_zero());
        let straight_down = arriving.xz().length() < MIN_BOUNCE_SPEED;
        let onward = straight_down || ways[0].dot(ways[1]) > SAME_DIRECTION;
        -arriving.y > MIN_BOUNCE_SPEED && leaving.y > 0.0 && onward
    };
    let kept = |part: fn(DVec3) -> f64| {
        let floors = bounces.iter().filter(on_floor).filter(|b| part(b.0) > MIN_BOUNCE_SPEED);
        floors.map(|&(a, b)| (part(b) / part(a)) as f32).collect::<Errors>().percentile(0.5)
    };
    let upward = kept(|v| v.y.abs());
    let onward = kept(|v| v.xz().length());
    if (upward - onward).abs() <= SAME_SHARE {
        physics.bounce = BounceLaw::Scaled;
        physics.integrator = Integrator::Exact;
        physics.restitution = rounded(kept(DVec3::length)).min(1.0);
    } else if upward.is_finite() {
        physics.bounce = BounceLaw::Rigid;
        physics.restitution = rounded(upward).min(1.0);
    }
}
