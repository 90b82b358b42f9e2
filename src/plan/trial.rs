//! Plays a route through with the body's real acceleration, to see what it would suffer.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Cursor, Mover, Route, Steering};
use crate::danger::{DangerView, Harm, Leg};
use crate::flat;

/// The step of a trial, in seconds.
const STEP: f32 = 1.0 / 30.0;
/// Games change the velocity and then move, 60 times a second. Two such frames move a body at this
/// blend of its old and new velocity.
const EULER: f32 = 0.75;
/// Twenty seconds of walking. What lies beyond is judged when it comes nearer.
const MAX_STEPS: u32 = 600;

/// All that routes are judged by.
#[derive(Clone, Copy)]
pub(crate) struct Judge<'a> {
    pub view: DangerView<'a>,
    pub body: Mover,
    /// Seconds that the narrowest near miss is worth.
    pub near_miss: f32,
    /// Nothing is dangerous later than this.
    pub horizon: f32,
    /// Seconds added for ending at a place, if the route is an escape.
    pub dislike: Option<&'a dyn Fn(Vec3) -> f32>,
}

/// What came of a route.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trial {
    pub harm: Harm,
    /// Seconds from now until its end is reached.
    pub arrival: f32,
    /// The harm alone, in seconds.
    pub fear: f32,
    /// Everything, in seconds. Less is better.
    pub score: f32,
}

impl Judge<'_> {
    /// Tries a route that begins now.
    pub fn try_new(&self, route: &Route, trial: &mut Trial) -> f32 {
        self.try_from(route, Cursor::default(), 0.0, trial)
    }

    /// Tries the rest of a route that began `age` seconds ago, and then standing at its end.
    pub fn try_from(&self, route: &Route, mut cursor: Cursor, age: f32, trial: &mut Trial) -> f32 {
        let Self { view, mut body, .. } = *self;
        let (grid, harm) = (view.terrain().grid(), &mut trial.harm);
        harm.encounters.clear();
        let mut time = 0.0;
        let mut arrived = false;
        for _ in 0..MAX_STEPS {
            let steering = cursor.steer(route, &body, age + time, STEP);
            let (from, start, at_rest) = (body.position, time, body.velocity.xz() == Vec2::ZERO);
            match steering {
                Steering::Arrived if at_rest => {
                    view.meet_near(from, &Leg::still(from, time, f32::INFINITY), |met| {
                        harm.add(met)
                    });
                    arrived = true;
                    break;
                }
                Steering::Wait(until) if at_rest => time = (until - age).max(time + STEP),
                Steering::Cross(velocity, until) => {
                    time = (until - age).max(time + f32::EPSILON * 16.0 * (1.0 + age + time));
                    body.position = route.points[cursor.next].position;
                    body.velocity = velocity.clamp_length_max(body.speed);
                }
                _ => {
                    let wanted =
                        if let Steering::Walk(wanted) = steering { wanted } else { Vec2::ZERO };
                    let (heading, wanted) = body.turn_toward(wanted, STEP);
                    let velocity =
                        body.velocity.xz().move_towards(wanted, body.acceleration * STEP);
                    let feet =
                        from + flat::lift(body.velocity.xz().lerp(velocity, EULER) * STEP, 0.0);
                    body.position =
                        feet.with_y(grid.cell_at(feet).map_or(from.y, |cell| grid.height(cell)));
                    (body.velocity, body.heading) = (flat::lift(velocity, 0.0), heading);
                    time += STEP;
                }
            }
            view.meet_along(&Leg { from, to: body.position, start, end: time }, |met| {
                harm.add(met)
            });
            if time > self.horizon {
                break;
            }
        }
        trial.arrival = match arrived {
            true => time,
            false => route.finish_time(cursor.next, body.position, age + time, body.speed) - age,
        };
        trial.fear = harm.cost(self.near_miss);
        let end = route.destination().unwrap_or(body.position);
        trial.score = trial.arrival + trial.fear + self.dislike.map_or(0.0, |dislike| dislike(end));
        trial.score
    }
}
