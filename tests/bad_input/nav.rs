use sidestep::nav::{CostId, GridSettings, Link, LinkId, PartId, Router, Terrain, Walker};

use crate::dice::{Dice, each_seed};
use crate::level;

/// Every id that was given out, live or not.
#[derive(Default)]
pub struct Ids {
    links: Vec<LinkId>,
    costs: Vec<CostId>,
    parts: Vec<PartId>,
}

/// Makes one change, and returns whether it was accepted.
pub fn edit(dice: &mut Dice, terrain: &mut Terrain, ids: &mut Ids) -> bool {
    let result = match dice.below(8) {
        0 if !ids.links.is_empty() => terrain.remove_link(dice.pick(&ids.links)).map(drop),
        1 if !ids.costs.is_empty() => terrain.remove_cost(dice.pick(&ids.costs)),
        2 if !ids.parts.is_empty() => terrain.remove_part(dice.pick(&ids.parts)),
        3 => terrain.add_cost(dice.region(), dice.number(1.0..9.0)).map(|id| ids.costs.push(id)),
        4 => terrain.shift_origin(dice.vector(0.5)),
        5 | 6 => {
            let Some(level) = level::any(dice) else { return false };
            let added = match dice.coin() {
                true => terrain.add_obstacle(level),
                false => terrain.baker().bake(level).and_then(|part| terrain.add_part(part)),
            };
            added.map(|id| ids.parts.push(id))
        }
        _ => {
            let make = if dice.coin() { Link::one_way } else { Link::two_way };
            let mut link = make(dice.place(), dice.place(), dice.number(0.1..3.0));
            link.max_radius = dice.number(0.1..1.0);
            terrain.add_link(link).map(|id| ids.links.push(id))
        }
    };
    dice.judge(result).is_some()
}

fn ask(dice: &mut Dice, terrain: &Terrain, router: &mut Router) {
    let radius = |dice: &mut Dice| dice.number(0.26..0.3);
    let walker = Walker::new(radius(dice), dice.number(0.0..6.0));
    let mut route = Vec::new();
    let found = router.find(terrain, dice.place(), dice.place(), walker, &mut route);
    dice.judge(found);
    assert!(route.iter().all(|point| point.position.is_finite()));
    let reachable = terrain.reachable(dice.place(), dice.place(), radius(dice));
    dice.judge(reachable);
    let prepared = terrain.prepare(radius(dice));
    dice.judge(prepared);
    let near = terrain.portals_near(dice.place(), dice.number(0.0..9.0));
    assert!(near.chain(terrain.portals()).all(|it| (it.position + it.width).is_finite()));
    assert!(terrain.grid().clearance_at(dice.place()).is_none_or(f32::is_finite));
    level::assert_answers(dice, terrain.collision());
}

#[test]
fn a_refused_change_leaves_the_terrain_as_it_was() {
    each_seed(12, |dice| {
        let mut terrain = dice.terrain();
        let mut ids = Ids::default();
        let mut router = Router::default();
        for _ in 0..40 {
            let before = terrain.to_bytes().unwrap();
            assert!(edit(dice, &mut terrain, &mut ids) || terrain.to_bytes().unwrap() == before);
            ask(dice, &terrain, &mut router);
        }
        let stored = Terrain::from_bytes(&terrain.to_bytes().unwrap()).unwrap();
        assert!(stored.links().eq(terrain.links()));
    });
}

#[test]
fn settings_are_refused_or_give_a_grid_that_routes() {
    each_seed(120, |dice| {
        let Some(level) = level::any(dice) else { return };
        let mut settings = GridSettings::default();
        settings.cell_size = Some(dice.number(0.2..3.0));
        settings.height = dice.number(1.0..3.0);
        settings.step = dice.number(0.0..1.0);
        settings.slope = dice.number(0.0..1.4);
        settings.radius = dice.number(0.0..0.5);
        settings.bounds = (dice.below(4) == 0).then(|| dice.region());
        let terrain = match dice.coin() {
            true => Terrain::new(level, &settings),
            false => Terrain::from_navmesh(level.clone(), dice.number(0.0..1.0), level, &settings),
        };
        let Some(terrain) = dice.judge(terrain) else { return };
        assert!(terrain.grid().cells().all(|cell| (cell.center + cell.clearance).is_finite()));
        (0..5).for_each(|_| ask(dice, &terrain, &mut Router::default()));
    });
}

#[test]
fn ids_of_another_terrain_are_refused() {
    each_seed(6, |dice| {
        let [(mut ours, _), (_, theirs)] = [(); 2].map(|()| {
            let mut terrain = dice.terrain();
            let mut ids = Ids::default();
            (0..20).for_each(|_| _ = edit(dice, &mut terrain, &mut ids));
            (terrain, ids)
        });
        assert!(theirs.links.iter().all(|&id| ours.remove_link(id).is_err()));
        assert!(theirs.costs.iter().all(|&id| ours.remove_cost(id).is_err()));
        assert!(theirs.parts.iter().all(|&id| ours.remove_part(id).is_err()));
    });
}
