//! Things in a scene that can be simulated, but are probably not what was meant.

use std::collections::HashMap;

use sidestep::glam::Vec3;
use sidestep::nav::{RouteStatus, Router};

use super::{Order, Scene};
use crate::scenes::physics::{Ball, tick_at};

impl Scene {
    /// One sentence for each warning.
    pub fn warnings(&self) -> Vec<String> {
        let script = self.script();
        let stage = self.stage();
        let last = tick_at(script.seconds);
        let mut found = Vec::new();
        let mut warn = |applies: bool, kind: &str, name: &str, warning: &str| {
            if applies {
                found.push(format!("{kind} {name:?} {warning}"));
            }
        };
        let mut router = Router::default();
        let mut route = Vec::new();
        for (it, actor) in script.agents.iter().zip(self.agents()) {
            let feet = actor.body.position;
            let build = actor.body.build;
            let airborne =
                stage.solids.ground(feet + Vec3::Y * build.step, 2.0 * build.step).is_none();
            warn(airborne, "agent", &it.name, "starts with no ground under it, and will fall");
            if let (Order::GoTo(goal), false) = (actor.order, airborne) {
                let walker = actor.profile.body().walker();
                let status = router.find(&stage.terrain, feet, goal, walker, &mut route);
                warn(
                    status != Ok(RouteStatus::Found),
                    "agent",
                    &it.name,
                    "has no way to its `go_to`",
                );
            }
        }
        for (index, it) in script.grenades.iter().enumerate().filter(|it| it.1.thrower.is_none()) {
            let kind = script.kinds.grenades.get(&index);
            for field in kind.into_iter().flat_map(|kind| Ball::ignored(&kind.physics)) {
                let warning = format!("is of a kind whose `{field}` the simulator leaves out");
                warn(true, "grenade", &it.name, &warning);
            }
            let timed = kind.is_none_or(|kind| kind.fuse.seconds().is_some());
            let buried = stage.solids.contains(it.at + Vec3::Y * Ball::RADIUS);
            warn(buried, "grenade", &it.name, "starts inside a wall or the ground");
            warn(
                timed && it.last_tick() > last,
                "grenade",
                &it.name,
                "does not explode before the end",
            );
        }
        for (index, it) in script.vehicles.iter().enumerate() {
            let jointed =
                script.kinds.vehicles.get(&index).is_some_and(|kind| kind.boxes.len() > 1);
            warn(jointed, "vehicle", &it.name, "is simulated as one box around those of its kind");
            warn(it.car().is_in_wall(&stage.solids), "vehicle", &it.name, "starts stuck in a wall");
            warn(tick_at(it.start) > last, "vehicle", &it.name, "starts after the end");
        }
        let shots = script.shots.iter().map(|it| ("shot", &it.name, it.at, it.start));
        for (kind, name, at, start) in
            shots.chain(script.guns.iter().map(|it| ("gun", &it.name, it.at, it.start)))
        {
            warn(stage.solids.contains(at), kind, name, "starts inside a wall or the ground");
            warn(tick_at(start) > last, kind, name, "starts after the end");
        }
        for it in &script.players {
            let open = |leg: &[Vec3]| stage.solids.is_clear(leg[0] + Vec3::Y, leg[1] + Vec3::Y);
            warn(!it.path.windows(2).all(open), "player", &it.name, "runs through a wall");
        }
        let grenades = script
            .grenades
            .iter()
            .filter(|it| it.thrower.is_none())
            .map(|it| (&it.name, tick_at(it.start)..it.last_tick()));
        let vehicles = script.vehicles.iter().map(|it| (&it.name, tick_at(it.start)..u32::MAX));
        let lives: HashMap<_, _> = grenades.chain(vehicles).collect();
        for it in &script.events {
            let tick = tick_at(it.time);
            let absent = lives.get(&it.who).is_some_and(|life| !life.contains(&tick));
            warn(tick > last, "an event of", &it.who, "comes after the end");
            warn(absent, "an event of", &it.who, "comes while it is not there");
        }
        found
    }
}
