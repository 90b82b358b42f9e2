//! What the designer's tools need of a world: the recorder reads it, and the watcher retunes it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::tracker::Followed;
use super::{Thing, World};
use crate::behavior::{Agent, Menace, Order};
use crate::danger::Hazard;
use crate::tools::record::{Look, Sighting};
use crate::util::math2d;
use crate::{Action, AgentId, Behavior, Reason, ThreatId};

/// An agent's reasons are kept for this many threats.
const MAX_REASONS: usize = 3;
/// The library does not know a player's size, so it is drawn at this radius, in meters.
const PLAYER_RADIUS: f32 = 0.3;

impl World {
    /// Rises whenever the terrain may have changed, by an edit or by a restore.
    #[expect(dead_code, reason = "recordings will use it")]
    pub(crate) fn terrain_revision(&self) -> u64 {
        self.terrain_revision
    }

    pub(crate) fn has(&self, thing: Thing) -> bool {
        match thing {
            Thing::Agent(id) => self.agents.get(id).is_ok(),
            Thing::Player(id) => self.players.get(id).is_ok(),
            Thing::Threat(id) => self.threats.get(id).is_ok(),
        }
    }

    /// Each dangerous threat, when it was last stamped, its forecast, and when that began.
    pub(crate) fn hazards(&self) -> impl Iterator<Item = (ThreatId, f64, &Hazard, f64)> {
        self.menaces.iter().filter_map(|menace| {
            let (hazard, start) = self.map.hazard(menace.id)?;
            Some((menace.id, menace.changed, hazard, start))
        })
    }

    pub(crate) fn sightings(&self) -> Vec<Sighting> {
        let agents = self.agents.iter().map(|(id, member)| self.sight_agent(id, &member.agent));
        let players = self.players.iter().map(|(id, player)| {
            let heading = math2d::heading(player.velocity.xz());
            Sighting::new(id, Look::Body(PLAYER_RADIUS), player.position, heading)
        });
        agents.chain(players).chain(self.menaces.iter().map(|it| self.sight_threat(it))).collect()
    }

    fn sight_agent(&self, id: AgentId, agent: &Agent) -> Sighting {
        let radius = self.profile_of(id).map_or(PLAYER_RADIUS, |profile| profile.body().radius);
        let mut seen = Sighting::new(id, Look::Body(radius), agent.position, agent.heading);
        // Threats that concern it come first, and then the nearest.
        let rank = |it: &Menace| {
            let aside = self.explain(id, it.id).reason == Reason::OutOfReach;
            (aside, it.position.distance(agent.position).to_bits(), it.id)
        };
        let mut threats: Vec<_> = self.menaces.iter().map(rank).collect();
        threats.sort_unstable();
        let reason = |(_, _, threat)| (threat, self.explain(id, threat).to_string());
        seen.reasons = threats.into_iter().take(MAX_REASONS).map(reason).collect();
        let Some(advice) = self.advice(id) else {
            seen.doing = "left to the game\nIt has no advice.".to_owned();
            return seen;
        };
        let threat = advice.threat.map(Thing::from);
        let (what, about) = match (advice.behavior, agent.order()) {
            (Behavior::Dodge, _) => ("dodging", threat),
            (Behavior::FleeVehicle, _) => ("fleeing", threat),
            (Behavior::Custom(index), _) => {
                (self.behaviors.get(usize::from(index)).map_or("", |it| it.0.as_str()), threat)
            }
            (_, &Order::Chase(player)) => ("intercepting", Some(player.into())),
            _ => ("traveling", None),
        };
        let how = match advice.action {
            Action::Wait => "wait",
            Action::Hold => "stay",
            Action::Crouch => "crouch",
            Action::Freeze => "freeze",
            Action::Move(_) => "make one of its moves",
            Action::Link(_) => "take a link",
            _ => "run",
        };
        (seen.doing, seen.about) = (format!("{what}\nAdvised to {how}."), about);
        seen.path.push(agent.position);
        seen.path.extend(self.waypoints(id).map(|point| point.position));
        seen
    }

    fn sight_threat(&self, menace: &Menace) -> Sighting {
        let mut seen = Sighting::new(menace.id, Look::Area, menace.position, 0.0);
        let followed = self.threats.get(menace.id).map(|tracker| &tracker.followed);
        if let (Some((forecast, age)), Ok(Followed::Projectile(flight))) =
            (self.projectile_forecast(menace.id), followed)
        {
            let due = forecast.explosion().map(|it| self.now + f64::from(it.time - age));
            seen.look = Look::Projectile(flight.projectile.blast.radius, due);
            seen.path.extend(forecast.arc());
        } else if let Some((forecast, age)) = self.vehicle_forecast(menace.id) {
            let corners = forecast.boxes().iter().map(|it| (it.center.abs() + it.half_size).xz());
            seen.look = Look::Vehicle(corners.fold(Vec2::ZERO, Vec2::max));
            let pose = forecast.pose_at(age);
            (seen.position, seen.heading) = (pose.position, pose.heading);
            let ahead = forecast.poses().iter().filter(|pose| pose.time > age);
            seen.path = ahead.map(|pose| pose.position).collect::<Vec<Vec3>>();
        }
        seen
    }

    /// Gives a live threat the blast, physics, body and handling of a kind. Its motion, its burning
    /// fuse and its tags stay.
    pub fn retune(
        &mut self,
        threat: ThreatId,
        kind: &crate::predict::ThreatKind,
    ) -> crate::Result<()> {
        let tracker = self.tracker(threat)?;
        match &mut tracker.followed {
            Followed::Projectile(flight) => {
                let (new, old) = (kind.projectile(Vec3::ZERO, Vec3::ZERO)?, &mut flight.projectile);
                (old.blast, old.physics) = (new.blast, new.physics);
            }
            Followed::Vehicle(drive) => {
                let (new, old) = (kind.vehicle(Vec3::ZERO, 0.0, 0.0)?, &mut drive.vehicle);
                (old.damage, old.boxes, old.handling) = (new.damage, new.boxes, new.handling);
            }
            Followed::Fixed(_) | Followed::Gone => {
                return Err(crate::Error::invalid("threat", "is not a projectile or a vehicle"));
            }
        }
        tracker.invalidate();
        Ok(())
    }
}
