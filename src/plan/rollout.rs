//! Plays a route through with the body's real acceleration, to see what it would suffer.

use educe::Educe;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Cursor, Doors, Mover, ROOM, Route, Steering, Via, Waypoint};
use crate::AgentId;
use crate::danger::{DangerView, Harm, Leg, Lookout};
use crate::nav::{GRAVITY, Grid};
use crate::util::math2d::{self, Bounds};
use crate::util::work::{self, Meter};

/// The step of a rollout, in seconds.
const STEP: f32 = 1.0 / 30.0;
/// Games change the velocity and then move, 60 times a second. Two such frames move a body at this
/// blend of its old and new velocity.
const EULER: f32 = 0.75;
/// Twenty seconds of walking. What lies beyond is walked with no regard to acceleration.
const MAX_STEPS: u32 = 600;
/// A body whose velocity and heading change by less than this in a step runs steadily, and many
/// steps are taken as one: m/s and radians.
const STEADY: f32 = 0.005;
/// Such a leap is at most this long, and climbs less than this, in meters.
const LONGEST_LEAP: f32 = 4.0;
const LEVEL: f32 = 0.1;
/// A body may turn for the next waypoint this far from a corner, in meters.
const CUT_CORNER: f32 = 0.6;
/// A body swings wide if the squared sine of its angle to the next waypoint is above this.
const SWINGING: f32 = 0.02;
/// Feet this near a ledge may go over it, and a step is at most this high, in meters.
const BRINK: f32 = 0.08;
const STEP_HEIGHT: f32 = 0.6;
/// A fall is worse than any usual hit, in seconds.
const FALL_COST: f32 = 500.0;
/// What a drop costs that is higher than the body takes on its way, in seconds.
const HARD_LANDING: f32 = 3.0;
/// A simple maneuver is taken without a search if its risk cost is below this, in seconds.
pub(crate) const COMFORTABLE: f32 = 0.25;

/// All that a route's score depends on.
#[derive(Clone, Copy)]
pub(crate) struct RouteEvaluator<'a> {
    pub view: DangerView<'a>,
    pub body: Mover,
    /// Seconds that the narrowest near miss is worth.
    pub near_miss: f32,
    /// The most damage that it takes to get past what hurts by the second.
    pub crossing_damage: f32,
    /// Nothing is dangerous later than this.
    pub horizon: f32,
    /// Seconds added for ending at a place, if the route is an escape.
    pub refuge_cost: Option<&'a dyn Fn(Vec3) -> f32>,
    /// The others that escape through doors, and whose body this is.
    pub doors: Option<(&'a Doors, AgentId)>,
    pub bystanders: Option<&'a dyn Bystanders>,
    /// The highest ledge that a straight escape steps off, in meters.
    pub max_drop: f32,
    /// Whether swinging out over a ledge is looked for, and counted as a fall.
    pub minds_falls: bool,
    pub effort: Effort,
    pub meter: &'a Meter,
}

/// The bodies around the one that plans.
pub(crate) trait Bystanders {
    /// Visits the places of those that stand within about `range` meters of a place.
    fn visit_standing(&self, place: Vec3, range: f32, each: &mut dyn FnMut(Vec2));
}

/// When a plan is searched for, beyond trying the simple maneuvers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    Never,
    IfNeeded,
    Always,
}

/// What came of a route.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(crate) struct Rollout {
    pub harm: Harm,
    /// Seconds from now until its end is reached.
    pub arrival: f32,
    /// The harm alone, in seconds.
    pub risk_cost: f32,
    /// Everything, in seconds. Less is better.
    pub score: f32,
}

impl Rollout {
    /// Makes room for as many threats as a body is likely to meet.
    pub fn reserve(&mut self) {
        self.harm.encounters.reserve(64);
    }
}

/// A route and what came of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Candidate {
    pub route: Route,
    pub rollout: Rollout,
}

impl Candidate {
    pub fn reserve(&mut self) {
        self.route.points.reserve(ROOM);
        self.rollout.reserve();
    }

    /// Tries the route, and returns its score.
    pub fn evaluate(&mut self, evaluator: &RouteEvaluator) -> f32 {
        evaluator.evaluate(&self.route, &mut self.rollout)
    }

    pub fn swap_with(&mut self, route: &mut Route, rollout: &mut Rollout) {
        std::mem::swap(&mut self.route, route);
        std::mem::swap(&mut self.rollout, rollout);
    }
}

impl<'a> RouteEvaluator<'a> {
    pub fn grid(&self) -> &'a Grid {
        self.view.terrain().grid()
    }

    pub fn refuge_cost(&self, place: Vec3) -> f32 {
        self.refuge_cost.map_or(0.0, |refuge_cost| refuge_cost(place))
    }

    /// The seconds that it waits for others, if a walk that begins at `time` brings it to a door.
    #[inline]
    pub fn wait_at_door(&self, from: Vec3, to: Vec3, time: f32) -> f32 {
        let Some((doors, agent)) = self.doors else { return 0.0 };
        doors.wait(agent, from, to, self.view.now() + f64::from(time), self.body.speed.max(0.1))
    }

    pub fn is_shortcut(&self, from: Vec3, to: Vec3) -> bool {
        self.meter.add(2 * work::RAY);
        self.view.floor().is_shortcut(from, to, self.view.radius())
    }

    /// Whether a rollout of the rest of a route would surely meet none of the threats that it heeds.
    pub fn keeps_clear(&self, route: &Route, cursor: Cursor) -> bool {
        if self.view.is_off_floor() {
            return false;
        }
        let body = &self.body;
        let points = &route.points;
        let speed = body.speed.max(body.velocity.length());
        let swing =
            speed * (speed / body.acceleration + body.turn_rate.map_or(0.0, f32::recip) + STEP);
        self.view.heeded().all(|(ground, seconds)| {
            let Bounds { min, max } = ground.widened(swing + CUT_CORNER);
            let middle = min.midpoint(max);
            let half_size = (max - min) / 2.0;
            let mut from = body.position.xz();
            let mut range = speed * seconds.max(0.0);
            for (index, point) in points.iter().enumerate().skip(cursor.next) {
                let way = point.position.xz() - from;
                let length = point.position.xz().distance(from);
                let (enter, leave) = math2d::rectangle_span(from - middle, way, half_size);
                let crosses = enter.max(0.0) <= leave.min(1.0) && enter * length <= range;
                if crosses || points[index.saturating_sub(1)].via != Via::Walk {
                    return false;
                }
                from = point.position.xz();
                range -= (length - 2.0 * CUT_CORNER).max(0.0);
                if range < 0.0 {
                    break;
                }
            }
            cursor.next < points.len()
        })
    }

    /// Tries a route that begins now.
    pub fn evaluate(&self, route: &Route, rollout: &mut Rollout) -> f32 {
        self.evaluate_from(route, Cursor::default(), 0.0, rollout)
    }

    /// Tries the rest of a route that began `age` seconds ago, and then standing at its end.
    pub fn evaluate_from(
        &self,
        route: &Route,
        mut cursor: Cursor,
        age: f32,
        rollout: &mut Rollout,
    ) -> f32 {
        let Self { ref view, mut body, .. } = *self;
        let grid = self.grid();
        let harm = &mut rollout.harm;
        harm.encounters.clear();
        let mut time = 0.0;
        let mut arrived = false;
        let mut falls = false;
        // How fast it sinks, once it has left a ledge.
        let mut sinking = 0.0;
        let mut fastest_fall = 0.0_f32;
        let mut steps = 0;
        let speed = body.speed.max(body.velocity.length()).max(STEADY);
        let mut lookout = Lookout::new(view, speed);
        while steps < MAX_STEPS {
            steps += 1;
            self.meter.add(work::ROLLOUT_STEP);
            let steering = cursor.steer(route, &body, age + time, STEP);
            let from = body.position;
            let start = time;
            let at_rest = body.velocity.xz() == Vec2::ZERO && sinking == 0.0;
            match steering {
                Steering::Arrived if at_rest => {
                    let stay = Leg::still(from, time, f32::INFINITY);
                    view.meet_near(from, &stay, |met| harm.add(met));
                    arrived = true;
                    break;
                }
                Steering::Wait(until) if at_rest => time = (until - age).max(time + STEP),
                Steering::Cross(velocity, until) => {
                    time = (until - age).max(time + f32::EPSILON * 16.0 * (1.0 + age + time));
                    body.position = route.points[cursor.next].position;
                    body.velocity = velocity.clamp_length_max(body.speed);
                }
                Steering::Walk(_) | Steering::Wait(_) | Steering::Arrived => {
                    let wanted =
                        if let Steering::Walk(wanted) = steering { wanted } else { Vec2::ZERO };
                    let (heading, wanted) = body.turn_toward(wanted, STEP, grid, view.radius());
                    let velocity =
                        body.velocity.xz().move_towards(wanted, body.acceleration * STEP);
                    let step = math2d::lift(body.velocity.xz().lerp(velocity, EULER) * STEP, 0.0);
                    let steady = velocity.distance_squared(body.velocity.xz()) < STEADY * STEADY
                        && (heading - body.heading).abs() < STEADY;
                    let may_leap = steady && sinking == 0.0;
                    let leap = if may_leap { self.leap(route, cursor, &body, step) } else { None };
                    let (count, height) =
                        leap.unwrap_or_else(|| (1, self.height_after(from + step, &mut sinking)));
                    falls |=
                        self.minds_falls && !steady && self.swings_off(route, cursor, from, step);
                    body.position = (from + step * count as f32).with_y(height);
                    fastest_fall = fastest_fall.max(sinking);
                    steps += count - 1;
                    body.velocity = math2d::lift(velocity, 0.0);
                    body.heading = heading;
                    time += STEP * count as f32;
                }
            }
            time += self.wait_at_door(from, body.position, start);
            let leg = Leg { from, to: body.position, start, end: time };
            if sinking > 0.0 || matches!(steering, Steering::Cross(..)) {
                self.meet(&leg, true, harm);
                // A link may carry it faster than it walks.
                lookout = Lookout::new(view, speed);
            } else {
                lookout.meet_along(&leg, |met| harm.add(met));
            }
            if time > self.horizon {
                break;
            }
        }
        let rest = route.points.get(cursor.next..).unwrap_or_default();
        if !arrived && time <= self.horizon {
            self.meet_beyond(rest, body.position, time, age, harm);
        }
        rollout.arrival = match arrived {
            true => time,
            false => Route::time_through(rest, body.position, age + time, body.speed) - age,
        };
        rollout.risk_cost = harm.cost(self.near_miss) + if falls { FALL_COST } else { 0.0 };
        if fastest_fall.powi(2) > 2.0 * GRAVITY * body.drop {
            rollout.risk_cost += HARD_LANDING;
        }
        let end = route.destination().unwrap_or(body.position);
        rollout.score = rollout.arrival + rollout.risk_cost + self.refuge_cost(end);
        rollout.score
    }

    #[inline]
    fn meet(&self, leg: &Leg, is_airborne: bool, harm: &mut Harm) {
        let view = if is_airborne { self.view.airborne() } else { self.view };
        view.meet_along(leg, |met| harm.add(met));
    }

    /// The height of feet that have taken a step to `feet`. Over a drop, they sink ever faster.
    #[inline]
    fn height_after(&self, feet: Vec3, sinking: &mut f32) -> f32 {
        let below = || self.grid().floor_under(feet, self.max_drop);
        let floor = self.grid().floor_at(feet).or_else(below).unwrap_or(feet.y);
        if *sinking == 0.0 && feet.y - floor <= STEP_HEIGHT {
            return floor;
        }
        *sinking += GRAVITY * STEP;
        let height = floor.max(feet.y - *sinking * STEP);
        if height == floor {
            *sinking = 0.0;
        }
        height
    }

    /// Whether a step of a body that has swung wide of its route takes it to the brink of a fall.
    fn swings_off(&self, route: &Route, cursor: Cursor, from: Vec3, step: Vec3) -> bool {
        // Steering heads for the next waypoint, so only a step across that line can leave the route.
        let Some(next) = route.points.get(cursor.next) else { return false };
        let ahead = (next.position - from).xz();
        let is_wide = ahead.dot(step.xz()) < 0.0
            || ahead.perp_dot(step.xz()).powi(2)
                > SWINGING * ahead.length_squared() * step.length_squared();
        let feet = from + step;
        if !is_wide || self.view.is_off_floor() {
            return false;
        }
        self.meter.add(work::MEETING);
        if self.grid().clearance_at(feet) > Some(2.0 * BRINK) {
            return false;
        }
        // The grid does not tell a ledge from a wall.
        self.meter.add(4 * work::RAY);
        let depth = Vec3::Y * self.max_drop.max(STEP_HEIGHT);
        let level = self.view.terrain().collision();
        let above = feet + Vec3::Y * STEP_HEIGHT;
        [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].map(|side| side * BRINK).into_iter().any(
            |side| {
                level.sight(above + side, feet + side - depth)
                    && level.sight(next.position + Vec3::Y * STEP_HEIGHT, above + side)
            },
        )
    }

    /// Goes on through `points` from a place and a time, and stays at their end.
    fn meet_beyond(
        &self,
        points: &[Waypoint],
        mut from: Vec3,
        mut start: f32,
        age: f32,
        harm: &mut Harm,
    ) {
        let mut via = Via::Walk;
        for point in points {
            let to = point.position;
            let speed = point.speed.min(self.body.speed).max(1e-3);
            let end = start + via.duration().unwrap_or(from.xz().distance(to.xz()) / speed);
            let leave = end.max(point.leave - age);
            for leg in [Leg { from, to, start, end }, Leg::still(to, end, leave)] {
                self.meter.add(work::ROLLOUT_STEP);
                self.meet(&leg, via != Via::Walk, harm);
            }
            if leave > self.horizon {
                return;
            }
            from = to;
            start = leave;
            via = point.via;
        }
        self.view.meet_near(from, &Leg::still(from, start, f32::INFINITY), |met| harm.add(met));
    }

    /// How many steps a body that runs steadily can take as one, and the floor's height after them.
    fn leap(&self, route: &Route, cursor: Cursor, body: &Mover, step: Vec3) -> Option<(u32, f32)> {
        let longest = ((LONGEST_LEAP / step.length()) as u32).min(MAX_STEPS);
        let count =
            Some(cursor.steady_steps(route, body, STEP).min(longest)).filter(|&it| it > 1)?;
        let floor = self.grid().floor_at(body.position + step * count as f32)?;
        // Stairs and slopes are taken step by step.
        ((floor - body.position.y).abs() < LEVEL).then_some((count, floor))
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::danger::{Coverage, DangerMap, Hazard, PerceivedThreat, Subject};
    use crate::level::Level;
    use crate::nav::{GridSettings, Terrain};
    use crate::predict::Blast;

    #[test]
    fn a_route_that_is_said_to_keep_clear_meets_nothing_in_its_rollout() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let level = Level::from_boxes([(vec3(-60.0, -1.0, -60.0), vec3(60.0, 0.0, 60.0))]);
        let terrain = Terrain::new(level.unwrap(), &GridSettings::default()).unwrap();
        let mut map = DangerMap::new(Coverage::default()).unwrap();
        let blast = Hazard::blast(Vec3::Y * 0.1, 6.0, Blast::new(4.0, 100.0), 0.0);
        let threat = map.add(&terrain, 0.0, blast).unwrap();
        let mut rollout = Rollout::default();
        let meter = Meter::unlimited();
        let mut outcomes = [0; 2];
        for _ in 0..30_000 {
            let mut within = |most: f32| {
                vec3(random.random_range(-most..most), 0.0, random.random_range(-most..most))
            };
            let mut place = within(14.0);
            let velocity = within(5.0);
            let mut route = Route::default();
            let start = place;
            let stride = 0.3 + within(12.0).x.abs();
            route.set((0..5).map(|_| {
                let next = place + within(stride);
                Waypoint::at(std::mem::replace(&mut place, next))
            }));
            let body = Mover {
                velocity,
                heading: random.random_range(-3.0..3.0),
                turn_rate: random.random_bool(0.5).then(|| random.random_range(1.5..12.0)),
                ..Mover::new(start, random.random_range(1.0..7.0), random.random_range(4.0..40.0))
            };
            let late = random.random_range(-1.0..1.0);
            let known = [PerceivedThreat {
                threat,
                weight: 1.0,
                late,
                margin: 0.3,
                caution: 0.0,
                role: Default::default(),
            }];
            let view =
                DangerView::new(&map, &terrain, random.random_range(0.0..6.0), Subject::new(0.3));
            let evaluator = RouteEvaluator {
                view: view.knowing(&known, false),
                body,
                near_miss: 1.0,
                crossing_damage: 0.0,
                horizon: 8.0,
                refuge_cost: None,
                doors: None,
                bystanders: None,
                max_drop: 0.0,
                minds_falls: false,
                effort: Effort::Never,
                meter: &meter,
            };
            evaluator.evaluate(&route, &mut rollout);
            let clear = evaluator.keeps_clear(&route, Cursor::default());
            let met = !rollout.harm.encounters.is_empty();
            assert!(!(clear && met), "{body:?} {route:?}");
            outcomes[0] += usize::from(clear);
            outcomes[1] += usize::from(met);
        }
        assert!(outcomes.iter().all(|&count| count > 1500), "{outcomes:?}");
    }
}
