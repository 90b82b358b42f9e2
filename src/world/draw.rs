//! What a world believes and intends, as shapes.

use glam::{Vec3, Vec3Swizzles};

use super::{Thing, World};
use crate::behavior::{Behavior, Order};
use crate::debug::{Meaning, Shape};
use crate::util::math2d;
use crate::{AgentId, ThreatId};

/// Danger is drawn for a body of this radius, in meters.
const DRAWN_RADIUS: f32 = 0.3;
/// A vehicle's forecast is drawn as a footprint this often, in seconds.
const FOOTPRINT_PERIOD: f32 = 1.0;
/// A player's course is drawn if it has this share of the belief.
const LIKELY: f32 = 0.04;

impl World {
    /// Passes on shapes that show the danger, the forecasts and the routes, each with the thing
    /// that it belongs to. It is meant for debugging, and takes far longer than an update.
    pub fn debug_shapes(&self, mut draw: impl FnMut(Thing, Shape<'_>)) {
        let mut points = Vec::new();
        for threat in self.menaces.iter().map(|menace| menace.id) {
            let draw = &mut |shape: Shape| draw(threat.into(), shape);
            self.map.draw(&self.terrain, self.now, DRAWN_RADIUS, threat, draw);
            self.draw_projectile(threat, &mut points, draw);
            self.draw_vehicle(threat, &mut points, draw);
        }
        for (player, quarry) in self.players.iter() {
            let hunted =
                self.agents.iter().any(|(_, member)| *member.agent.order() == Order::Chase(player));
            for course in
                quarry.guesser.courses().iter().filter(|course| hunted && course.weight >= LIKELY)
            {
                draw(
                    player.into(),
                    Shape::Line { meaning: Meaning::PlayerForecast, points: &course.points },
                );
            }
        }
        for (agent, member) in self.agents.iter() {
            self.draw_route(agent, member.agent.position, &mut points, &mut |shape| {
                draw(agent.into(), shape)
            });
        }
    }

    fn draw_projectile(
        &self,
        threat: ThreatId,
        points: &mut Vec<Vec3>,
        draw: &mut dyn FnMut(Shape),
    ) {
        let Some((forecast, age)) = self.projectile_forecast(threat) else { return };
        points.clear();
        points.extend(forecast.arc());
        draw(Shape::Line { meaning: Meaning::Arc, points });
        for bounce in forecast.bounces().iter().filter(|bounce| bounce.time >= age) {
            draw(Shape::Circle { meaning: Meaning::Bounce, center: bounce.position, radius: 0.0 });
        }
        if let Some((explosion, (hazard, _))) = forecast.explosion().zip(self.map.hazard(threat)) {
            let center = explosion.position;
            let radius = hazard.source(0.0).map_or(0.0, |source| -hazard.gap(source));
            draw(Shape::Circle { meaning: Meaning::Blast, center, radius });
            draw(Shape::Circle { meaning: Meaning::Spread, center, radius: explosion.spread });
        }
    }

    fn draw_vehicle(&self, threat: ThreatId, points: &mut Vec<Vec3>, draw: &mut dyn FnMut(Shape)) {
        let Some((forecast, age)) = self.vehicle_forecast(threat) else { return };
        let ahead = forecast.poses().iter().filter(|pose| pose.time > age);
        points.clear();
        points.extend(
            [forecast.pose_at(age).position].into_iter().chain(ahead.map(|pose| pose.position)),
        );
        draw(Shape::Line { meaning: Meaning::Sweep, points });
        let end = forecast.poses().last().map_or(0.0, |pose| pose.time);
        for time in
            (1..).map(|step| age + step as f32 * FOOTPRINT_PERIOD).take_while(|&time| time <= end)
        {
            let pose = forecast.pose_at(time);
            let forward = math2d::direction(pose.heading);
            for part in forecast.boxes() {
                let center = pose.position
                    + math2d::lift(forward * part.center.z - forward.perp() * part.center.x, 0.0);
                draw(Shape::Footprint {
                    meaning: Meaning::Sweep,
                    center,
                    half_size: part.half_size.xz(),
                    heading: pose.heading,
                });
            }
        }
    }

    fn draw_route(
        &self,
        agent: AgentId,
        position: Vec3,
        points: &mut Vec<Vec3>,
        draw: &mut dyn FnMut(Shape),
    ) {
        let Some(advice) = self.advice(agent) else { return };
        points.clear();
        points.extend(
            [position].into_iter().chain(self.waypoints(agent).map(|point| point.position)),
        );
        draw(Shape::Line { meaning: Meaning::Route, points });
        for point in self.waypoints(agent).filter(|point| point.leave > 0.0) {
            draw(Shape::Circle { meaning: Meaning::Wait, center: point.position, radius: 0.0 });
        }
        let Ok(member) = self.agents.get(agent) else { return };
        let flees = member.agent.claim(agent).refuge.is_some();
        let meaning = match member.agent.order() {
            _ if flees => Meaning::Refuge,
            Order::Chase(_) if !matches!(advice.behavior, Behavior::Custom(_)) => Meaning::Meeting,
            _ => Meaning::Destination,
        };
        draw(Shape::Circle { meaning, center: advice.destination, radius: 0.0 });
    }
}
