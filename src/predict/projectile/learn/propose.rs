//! Comes up with other constants to try: small steps from the present ones, each engine's
//! defaults, and values that are read off the spans.

use glam::Vec3;

use super::super::laws;
use super::constants::{Constants, rounded};
use super::span::{Sort, Span, Spans};
use crate::predict::{BodyAxis, BodyShape, BounceLaw, Engine, Integrator, Physics};
use crate::util::ring::quantile;
use crate::util::{portable, random};

/// The step rates that games use.
const RATES: [f32; 10] = [20.0, 30.0, 50.0, 60.0, 64.0, 72.0, 90.0, 100.0, 120.0, 240.0];
/// The bounce thresholds of the engines, in m/s, and some between.
const THRESHOLDS: [f32; 7] = [0.0, 0.2, 0.5, 1.0, 1.5, 2.0, 3.0];
/// The least and the most that a step changes a value by, as a share of its usual size.
const STEPS: [f32; 2] = [0.002, 0.5];
/// The sizes that are tried, in meters.
const SIZES: std::ops::RangeInclusive<f32> = 0.005..=2.0;
/// A spin below this, in rad/s, tells nothing of its damping or its limit.
const LEAST_SPIN: f32 = 2.0;

/// The ways to change the constants. One that is listed twice is tried twice as often. Those that
/// keep the solver come first.
const CHANGES: [fn(&mut Constants, &mut Proposer); 16] = [
    restitution,
    friction,
    size,
    measured_shape,
    restitution,
    friction,
    size,
    angular_damping,
    spin_limit,
    bounce_threshold,
    rolling_resistance,
    measured_shape,
    engine,
    step_rate,
    engine,
    bounce_law,
];
const SAME_SOLVER: usize = 11;

/// The proposal of this number. The same number and spans always give the same one.
pub(super) fn propose(
    from: &Constants,
    spans: &Spans,
    number: u32,
    same_solver: bool,
) -> Constants {
    let mut proposal = *from;
    let change = CHANGES[number as usize % if same_solver { SAME_SOLVER } else { CHANGES.len() }];
    change(&mut proposal, &mut Proposer { spans, seed: number.into(), draws: 0 });
    plainest(proposal)
}

/// A capsule that is hardly longer than it is wide is a ball.
fn plainest(it: Constants) -> Constants {
    let is_round =
        matches!(it.shape, BodyShape::Capsule { length, .. } if length < 2.1 * it.radius);
    Constants { shape: if is_round { BodyShape::Ball } else { it.shape }, ..it }
}

/// A fresh start of this number, on each engine in turn, for when small steps gain no more.
pub(super) fn restart(from: &Constants, spans: &Spans, number: u32) -> Constants {
    let mut start = Constants { rolling_resistance: 0.0, bounce: BounceLaw::Rigid, ..*from };
    let draw = &mut Proposer { spans, seed: (!number).into(), draws: 0 };
    let preset = Physics::preset(Engine::RECORDED[number as usize % Engine::RECORDED.len()]);
    start.integrator = measured_rate(preset.integrator, from, spans);
    start.bounce_threshold = preset.bounce_threshold;
    measured_shape(&mut start, draw);
    plainest(start)
}

struct Proposer<'a> {
    spans: &'a Spans,
    seed: u64,
    draws: u64,
}

impl Proposer<'_> {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        self.draws += 1;
        low + (high - low) * random::unit(self.seed, self.draws)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[(self.between(0.0, choices.len() as f32) as usize).min(choices.len() - 1)]
    }

    fn coin(&mut self) -> bool {
        self.pick(&[false, true])
    }

    /// Up or down, and small as often as large.
    fn step(&mut self) -> f32 {
        let [least, most] = STEPS.map(f32::sqrt).map(f32::sqrt);
        self.between(least, most).powi(4) * self.pick(&[-1.0, 1.0])
    }

    /// A step from a value whose size is at least `usual`. People choose round numbers.
    fn stepped(&mut self, value: f32, usual: f32, most: f32) -> f32 {
        rounded(value + self.step() * value.max(usual), self.pick(&[20.0, 100.0, 1000.0]))
            .clamp(0.0, most)
    }

    /// One of the lower values of a measure that is too large whenever the body is not touching.
    /// `measure` is given a surface's normal in the body's frame, and the center's height over it.
    fn lower_bound(&mut self, measure: impl Fn(Vec3, f32) -> Option<f32>) -> Option<f32> {
        let measures = self.spans.iter().filter_map(|span| {
            let face = span.faces.0.iter().min_by(|a, b| a.height.total_cmp(&b.height))?;
            measure(portable::rotate(span.start.rotation.conjugate(), face.normal), face.height)
        });
        let share = self.between(0.03, 0.4);
        quantile::<{ Spans::PLACES }>(measures, share).map(sized)
    }
}

fn sized(meters: f32) -> f32 {
    rounded(meters, 10_000.0).clamp(*SIZES.start(), *SIZES.end())
}

fn engine(it: &mut Constants, draw: &mut Proposer) {
    let preset = Physics::preset(draw.pick(&Engine::RECORDED));
    let measured = measured_rate(preset.integrator, it, draw.spans);
    let same_rate = it.integrator.hz().map_or(measured, |hz| measured.with_hz(hz));
    it.integrator = draw.pick(&[measured, measured, measured, same_rate, Integrator::Exact]);
    if draw.coin() {
        it.bounce_threshold = preset.bounce_threshold;
    }
}

/// An engine at the step rate that would explain how far falling bodies run ahead of the textbook.
/// If no usual rate would, it keeps its own.
fn measured_rate(integrator: Integrator, it: &Constants, spans: &Spans) -> Integrator {
    let leads = spans.of(Sort::Flight).iter().map(|Span { start, end, seconds, .. }| {
        let ahead = end.position / seconds - start.velocity.midpoint(end.velocity);
        ahead.dot(it.gravity) / it.gravity.length_squared()
    });
    let lead = quantile::<{ Spans::PLACES }>(leads, 0.5).unwrap_or(0.0);
    let off = |integrator| (laws::head_start(integrator) / lead - 1.0).abs();
    let rates = RATES.into_iter().map(|hz| integrator.with_hz(hz)).filter(|&it| off(it) < 0.15);
    rates.min_by(|&a, &b| off(a).total_cmp(&off(b))).unwrap_or(integrator)
}

fn step_rate(it: &mut Constants, draw: &mut Proposer) {
    it.integrator = it.integrator.with_hz(draw.pick(&RATES));
}

fn restitution(it: &mut Constants, draw: &mut Proposer) {
    it.restitution = draw.stepped(it.restitution, 0.5, 1.0);
}

fn friction(it: &mut Constants, draw: &mut Proposer) {
    it.friction = draw.stepped(it.friction, 0.5, 10.0);
}

fn rolling_resistance(it: &mut Constants, draw: &mut Proposer) {
    let stepped = draw.stepped(it.rolling_resistance, 0.1, 1.0);
    it.rolling_resistance = draw.pick(&[stepped, stepped, 0.0]);
}

fn bounce_threshold(it: &mut Constants, draw: &mut Proposer) {
    let stepped = draw.stepped(it.bounce_threshold, 1.0, 100.0);
    it.bounce_threshold = if draw.coin() { stepped } else { draw.pick(&THRESHOLDS) };
}

fn bounce_law(it: &mut Constants, draw: &mut Proposer) {
    it.bounce = match it.bounce {
        BounceLaw::Rigid => BounceLaw::Scaled,
        BounceLaw::Scaled => BounceLaw::Rigid,
    };
    it.restitution = rounded(draw.between(0.1, 0.9), 100.0);
}

fn angular_damping(it: &mut Constants, draw: &mut Proposer) {
    let flights = draw.spans.of(Sort::Flight).iter();
    let spinning = flights.filter(|span| span.has_spin && span.start.spin.length() > LEAST_SPIN);
    let rates = spinning.map(|span| {
        let [before, after] = [span.start.spin, span.end.spin].map(Vec3::length);
        (before - after) / (before.midpoint(after) * span.seconds)
    });
    let measured = quantile::<{ Spans::PLACES }>(rates, draw.between(0.3, 0.7));
    let measured =
        measured.filter(|_| draw.coin()).map(|rate| rounded(rate, 1000.0).clamp(0.0, 100.0));
    let usual = draw.pick(&[0.1, 2.0]);
    it.angular_damping = measured.unwrap_or_else(|| draw.stepped(it.angular_damping, usual, 100.0));
}

fn spin_limit(it: &mut Constants, draw: &mut Proposer) {
    // An engine may exceed its limit in the tick of a bounce, but not in flight.
    let flights = draw.spans.of(Sort::Flight).iter().filter(|span| span.has_spin);
    let spins = flights.map(|span| span.end.spin.length());
    // The very fastest may yet be a stray.
    let share = draw.between(0.9, 1.1).min(1.0);
    let fastest = quantile::<{ Spans::PLACES }>(spins, share).filter(|&spin| spin > LEAST_SPIN);
    let stepped = it.spin_limit.map(|limit| draw.stepped(limit, LEAST_SPIN, 10_000.0));
    let preset = Physics::preset(draw.pick(&Engine::RECORDED)).spin_limit;
    let measured = fastest.map_or(stepped, |spin| Some(rounded(spin, 10.0).min(10_000.0)));
    // rapier's is 45° a step.
    let by_step = it.integrator.hz().map(|hz| hz * std::f32::consts::FRAC_PI_4);
    it.spin_limit = draw.pick(&[measured, measured, by_step, stepped, preset, None]);
}

fn size(it: &mut Constants, draw: &mut Proposer) {
    let (factor, parts) = (1.0 + draw.step() / 2.0, draw.pick(&[200.0, 10_000.0]));
    let sized = |meters| sized(rounded(meters, parts));
    match &mut it.shape {
        BodyShape::Capsule { length, .. } | BodyShape::Cylinder { length, .. } if draw.coin() => {
            *length = sized(*length * factor);
        }
        BodyShape::Ball | BodyShape::Capsule { .. } | BodyShape::Cylinder { .. } => {
            it.radius = sized(it.radius * factor);
        }
        BodyShape::Box { size } => {
            let side = &mut size[draw.pick(&[0, 1, 2])];
            *side = sized(*side * factor);
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Ball,
    Capsule,
    Cylinder,
    Box,
}

/// A shape whose sizes fit the heights at which the body was seen over surfaces.
fn measured_shape(it: &mut Constants, draw: &mut Proposer) {
    use Form::{Ball, Box, Capsule, Cylinder};
    // An axis leans toward a surface, or is square to it, above these cosines.
    const ENDWISE: f32 = 0.5;
    const SQUARE: f32 = 0.9;
    let axis = draw.pick(&BodyAxis::ALL);
    let cos = |normal: Vec3| normal.dot(axis.unit().into()).abs();
    let turns = draw.spans.iter().any(|span| span.has_rotation);
    let form =
        if turns { draw.pick(&[Ball, Capsule, Capsule, Capsule, Cylinder, Box]) } else { Ball };
    let sideways = |normal, height| (form == Ball || cos(normal) < ENDWISE).then_some(height);
    let Some(radius) = draw.lower_bound(sideways) else {
        // Before any bounce, only how its spin wobbles tells of its shape.
        let length = sized(it.radius * draw.between(2.5, 8.0));
        it.shape = if turns { BodyShape::Capsule { length, axis } } else { it.shape };
        return;
    };
    let endwise = |normal, rest: f32| (cos(normal) > ENDWISE).then(|| 2.0 * rest / cos(normal));
    let shape = match form {
        Capsule => (draw
            .lower_bound(|normal, height| Some(endwise(normal, height - radius)? + 2.0 * radius)))
        .map(|length| BodyShape::Capsule { length, axis }),
        Cylinder => {
            let rim = |normal| radius * (1.0 - cos(normal).powi(2)).max(0.0).sqrt();
            (draw.lower_bound(|normal, height| endwise(normal, height - rim(normal))))
                .map(|length| BodyShape::Cylinder { length, axis })
        }
        Box => {
            let size = Vec3::AXES.map(|axis| {
                let flat = |normal: Vec3, height| {
                    (normal.dot(axis).abs() > SQUARE).then_some(2.0 * height)
                };
                draw.lower_bound(flat).unwrap_or(2.0 * radius)
            });
            Some(BodyShape::Box { size: size.into() })
        }
        Ball => Some(BodyShape::Ball),
    };
    if let Some(shape) = shape {
        (it.shape, it.radius) = (shape, radius);
    }
}
