//! The ground that a forecast threatens.

use sidestep::debug::{Meaning, Shape};
use sidestep::glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use sidestep::level::Collision;
use sidestep::predict::{Explosion, VehicleForecast};

use crate::scenes::physics::{BODY_HEIGHT, CHEST, HEAD, LiveGun, LiveShot, tick_at};

/// Room kept from every zone, in meters. The profile `reference` keeps as much.
const MARGIN: f32 = 0.6;
/// A blast's forecast spread is added to that, up to this many meters.
const MOST_SPREAD: f32 = 1.0;
/// Seconds between the footprints that make up a lane.
const LANE_STEP: f32 = 0.125;
/// The danger at the inner edge of the margin. It is 1 or more where a body is hurt.
const WARY: f32 = 0.25;

/// A vehicle's footprint at one moment.
pub struct Footprint {
    center: Vec3,
    /// The level unit vector along it.
    along: Vec2,
    time: f32,
}

pub enum Zone {
    Blast {
        center: Vec3,
        radius: f32,
        margin: f32,
        time: f32,
    },
    Lane {
        footprints: Vec<Footprint>,
        size: Vec3,
        low: Vec2,
        high: Vec2,
    },
    Shot {
        from: Vec3,
        to: Vec3,
        radius: f32,
        seconds: f32,
    },
    /// All that a gun sweeps: `half` radians to either side of a level unit vector.
    Cone {
        muzzle: Vec3,
        aim: Vec2,
        half: f32,
        range: f32,
    },
}

/// What a zone means for a body at one place.
pub struct Exposure {
    /// 0 at the edge of the margin, 1 where harm begins and 2 at the heart of the zone.
    pub danger: f32,
    /// The level unit vector that leads out soonest.
    pub out: Vec3,
    /// Seconds until the threat gets there.
    pub time: f32,
}

impl Zone {
    pub fn blast(Explosion { position, time, spread, .. }: Explosion, radius: f32) -> Self {
        Self::Blast { center: position, radius, margin: MARGIN + spread.min(MOST_SPREAD), time }
    }

    pub fn lane(forecast: &VehicleForecast, size: Vec3) -> Self {
        let end = forecast.poses().last().map_or(0.0, |pose| pose.time);
        let footprint = |step| {
            let pose = forecast.pose_at(step as f32 * LANE_STEP);
            let along = (Quat::from_rotation_y(pose.heading) * Vec3::Z).xz();
            Footprint { center: pose.position, along, time: pose.time }
        };
        let footprints: Vec<_> = (0..=(end / LANE_STEP).ceil() as u32).map(footprint).collect();
        let centers = footprints.iter().map(|it| it.center.xz());
        let reach = size.xz().length() / 2.0 + MARGIN;
        let low = centers.clone().fold(Vec2::INFINITY, Vec2::min) - reach;
        let high = centers.fold(Vec2::NEG_INFINITY, Vec2::max) + reach;
        Self::Lane { footprints, size, low, high }
    }

    pub fn shot(shot: &LiveShot, seconds: f32, level: &dyn Collision) -> Self {
        let LiveShot { position: from, velocity, radius, .. } = *shot;
        let seconds = seconds
            * level.sweep(from, from + velocity * seconds, radius).map_or(1.0, |it| it.fraction);
        Self::Shot { from, to: from + velocity * seconds, radius, seconds }
    }

    pub fn cone(gun: &LiveGun, seconds: f32) -> Self {
        let ages = gun.age..(gun.age + tick_at(seconds)).min(gun.ticks);
        let headings = ages.map(|age| LiveGun { age, ..*gun }.heading());
        let (low, high) =
            headings.fold((f32::MAX, f32::MIN), |(low, high), it| (low.min(it), high.max(it)));
        let aim = low.midpoint(high).sin_cos().into();
        Self::Cone {
            muzzle: gun.muzzle,
            aim,
            half: (high - low + gun.cone) / 2.0,
            range: gun.range,
        }
    }

    /// How a body of this radius is exposed at `feet`, if it is in the zone or its margin.
    pub fn exposure(&self, feet: Vec3, body: f32, level: &dyn Collision) -> Option<Exposure> {
        match self {
            &Self::Blast { center, radius, margin, time } => {
                let nearest = feet.with_y(center.y.clamp(feet.y, feet.y + BODY_HEIGHT));
                let spare = nearest.distance(center) - body - radius;
                if spare >= margin {
                    return None;
                }
                let out = (feet - center).with_y(0.0).normalize_or(Vec3::X);
                let sees = |side: f32| {
                    level.sight(center, feet + Vec3::Y * CHEST + out.cross(Vec3::Y) * side)
                };
                let danger = grade(spare, margin, radius);
                if sees(0.0) {
                    return Some(Exposure { danger, out, time });
                }
                // The edge of a shadow needs a margin too.
                let danger = danger.min(WARY / 2.0);
                (sees(body) || sees(-body)).then_some(Exposure { danger, out, time })
            }
            &Self::Shot { from, to, radius, seconds } => {
                let way = (to - from).xz();
                let share =
                    ((feet - from).xz().dot(way) / way.length_squared().max(1e-6)).clamp(0.0, 1.0);
                let offset = feet - from.lerp(to, share);
                let spare = offset.xz().length() - body - radius;
                let out = offset
                    .with_y(0.0)
                    .normalize_or(Vec3::new(way.y, 0.0, -way.x).normalize_or(Vec3::X));
                let is_level = (-radius..BODY_HEIGHT + radius).contains(&-offset.y);
                let danger = grade(spare, MARGIN, body + radius);
                (is_level && spare < MARGIN).then_some(Exposure {
                    danger,
                    out,
                    time: seconds * share,
                })
            }
            &Self::Cone { muzzle, aim, half, range } => {
                let offset = (feet - muzzle).xz();
                let off = aim.perp_dot(offset).atan2(aim.dot(offset));
                let beside = (off.abs() - half).clamp(-1.5, 1.5).sin() * offset.length();
                let spare = beside.max(offset.length() - range) - body;
                let out = offset.perp().normalize_or_zero() * off.signum();
                let is_seen =
                    || [CHEST, HEAD].iter().any(|&up| level.sight(muzzle, feet + Vec3::Y * up));
                let danger = grade(spare, MARGIN, range);
                (spare < MARGIN && is_seen()).then_some(Exposure {
                    danger,
                    out: Vec3::new(out.x, 0.0, out.y),
                    time: 0.0,
                })
            }
            Self::Lane { footprints, size, low, high } => {
                if (feet.xz() + body).cmplt(*low).any() || (feet.xz() - body).cmpgt(*high).any() {
                    return None;
                }
                let level_with =
                    |it: &&Footprint| (-BODY_HEIGHT..size.y).contains(&(feet.y - it.center.y));
                let exposure = |it: &Footprint| {
                    let offset = (feet - it.center).xz();
                    let local = Vec2::new(offset.dot(it.along.perp()), offset.dot(it.along));
                    let beyond = local.abs() - size.xz() / 2.0;
                    let outside = beyond.max(Vec2::ZERO).length();
                    let spare = if outside > 0.0 { outside } else { beyond.x } - body;
                    let out = it.along.perp() * local.x.signum();
                    (spare < MARGIN).then(|| Exposure {
                        danger: grade(spare, MARGIN, size.x / 2.0 + body),
                        out: Vec3::new(out.x, 0.0, out.y),
                        time: it.time,
                    })
                };
                footprints.iter().filter(level_with).filter_map(exposure).reduce(|first, next| {
                    Exposure { danger: first.danger.max(next.danger), ..first }
                })
            }
        }
    }

    pub fn draw(&self, draw: &mut dyn FnMut(Shape<'_>)) {
        match self {
            &Self::Blast { center, radius, .. } => {
                draw(Shape::Circle { meaning: Meaning::Blast, center, radius });
            }
            &Self::Shot { from, to, .. } => {
                draw(Shape::Line { meaning: Meaning::Arc, points: &[from, to] })
            }
            Self::Cone { .. } => {}
            Self::Lane { footprints, .. } => {
                let points: Vec<Vec3> = footprints.iter().map(|it| it.center).collect();
                draw(Shape::Line { meaning: Meaning::Sweep, points: &points });
            }
        }
    }
}

/// The danger `spare` meters short of harm, in a zone whose heart lies `depth` meters inside it.
fn grade(spare: f32, margin: f32, depth: f32) -> f32 {
    if spare > 0.0 { WARY * (1.0 - spare / margin) } else { 1.0 - spare / depth }
}
