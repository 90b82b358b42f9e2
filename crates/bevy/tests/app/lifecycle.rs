//! Spawning, despawning, orders and schedules.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_sidestep::Refused;
use bevy_sidestep::prelude::*;
use bevy_time::TimeUpdateStrategy;
use bevy_transform::components::Transform;
use sidestep::{Motion, Reason, Thing};

use crate::game::{Game, assert_near, at, field, standing};

fn frag(x: f32, z: f32) -> impl Bundle {
    (Projectile::grenade(3.0, 5.0), Transform::from_xyz(x, 0.05, z))
}

fn exists(game: &mut Game, thing: Thing) -> bool {
    let mut sidestep = game.app.world_mut().resource_mut::<Sidestep>();
    sidestep.observe(thing, Motion::at(at(5.0, 5.0))).is_ok()
}

#[test]
fn despawning_cleans_up_even_between_fixed_steps() {
    let mut game = Game::new(field());
    let entities = [
        game.guard(5.0, 5.0),
        game.spawn((Player::default(), standing(9.0, 5.0))),
        game.spawn(frag(30.0, 12.0)),
        game.spawn((Vehicle::cuboid(at(2.0, 4.0).with_y(2.0)), standing(50.0, 12.0))),
    ];
    let sidestep = game.steps(1).sidestep();
    let things: [Thing; 4] = [
        sidestep.agent(entities[0]).unwrap().into(),
        sidestep.player(entities[1]).unwrap().into(),
        sidestep.threat(entities[2]).unwrap().into(),
        sidestep.threat(entities[3]).unwrap().into(),
    ];
    assert_eq!(things.map(|thing| sidestep.entity(thing)), entities.map(Some));
    assert_eq!(things.map(|thing| exists(&mut game, thing)), [true; 4]);

    entities.iter().for_each(|&entity| game.edit(entity).despawn());
    game.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(1)));
    game.steps(20);
    assert_eq!(things.map(|thing| exists(&mut game, thing)), [false; 4]);
    game.app.insert_resource(TimeUpdateStrategy::FixedTimesteps(8));
    let sidestep = game.steps(90).sidestep();
    assert_eq!(things.map(|thing| sidestep.entity(thing)), [None; 4]);
}

#[test]
fn a_despawned_grenade_ends_the_dodge_and_can_still_be_asked_about() {
    let mut game = Game::new(field());
    let guard = game.guard(29.0, 12.0);
    let grenade = game.spawn(frag(30.0, 12.0));
    assert_eq!(game.run(0.5).advice(guard).threat(), Some(grenade));
    game.edit(grenade).despawn();
    assert_eq!(game.run(1.0).advice(guard), Advice::default());
    assert!(game.told(guard, grenade, |kind| matches!(kind, EventKind::DodgeEnded(_))));
    assert_ne!(game.sidestep().why(guard, grenade).unwrap().reason, Reason::UnknownId);
}

#[test]
fn a_despawned_player_ends_the_chase() {
    let mut game = Game::new(field());
    let guard = game.guard(5.0, 5.0);
    let player = game.spawn((Player::default(), standing(50.0, 5.0)));
    game.edit(guard).insert(Order::Chase(player));
    game.run(0.5).edit(player).despawn();
    assert_eq!(game.run(0.5).get::<Order>(guard), None);
    assert!(game.told(guard, player, |kind| matches!(kind, EventKind::GaveUp(_))));
    assert_eq!(game.heard::<Refused>(), []);
}

#[test]
fn removing_a_component_or_disabling_its_entity_takes_it_out() {
    let mut game = Game::new(field());
    let [retired, kept] = [29.0, 31.0].map(|x| game.spawn((Agent::default(), standing(x, 12.0))));
    let grenade = game.spawn(frag(30.0, 12.0));
    game.run(0.5).edit(retired).remove::<Agent>();
    assert!(game.steps(1).advice(retired).get().is_none() && game.advice(kept).get().is_some());
    game.edit(grenade).insert(Disabled);
    assert!(game.run(1.0).advice(kept).get().is_none());
    game.edit(grenade).remove::<Disabled>();
    assert_eq!(game.run(0.5).advice(kept).threat(), Some(grenade));
}

#[test]
fn an_observer_can_give_the_next_order_on_arrival() {
    let mut game = Game::new(field());
    let guard = game.guard(5.0, 5.0);
    let mut stops = vec![at(9.0, 9.0)];
    let onward = move |event: On<AgentEvent>, mut commands: Commands| {
        if let Some(stop) = stops.pop_if(|_| event.kind == EventKind::Arrived) {
            commands.entity(event.entity).insert(Order::GoTo(stop));
        }
    };
    game.edit(guard).insert(Order::GoTo(at(9.0, 5.0))).observe(onward);
    assert_near(game.run(4.0).position(guard), at(9.0, 9.0), 0.3);
    assert_eq!(game.get::<Order>(guard), None);
    let kinds: Vec<_> = game.heard::<AgentEvent>().iter().map(|event| event.kind).collect();
    assert_eq!(kinds, [EventKind::Arrived; 2]);
}

#[test]
fn removing_an_order_takes_it_back() {
    let mut game = Game::new(field());
    let guard = game.guard(5.0, 5.0);
    game.edit(guard).insert(Order::GoTo(at(50.0, 5.0)));
    assert!(game.run(0.5).advice(guard).get().is_some());
    game.edit(guard).remove::<Order>();
    assert!(game.steps(1).advice(guard).get().is_none());
}

#[test]
fn entities_wait_for_a_level_and_join_the_next_with_their_orders() {
    let mut game = Game::new(field());
    let guard = game.guard(5.0, 5.0);
    game.edit(guard).insert(Order::GoTo(at(15.0, 5.0)));
    game.run(0.5).app.world_mut().remove_resource::<Sidestep>();
    assert!(game.steps(1).advice(guard).get().is_none());
    game.app.insert_resource(field());
    assert_near(game.run(4.0).position(guard), at(15.0, 5.0), 0.3);
}

#[test]
fn the_sets_order_a_games_systems_in_any_schedule() {
    let mut game = Game::with(field(), SidestepPlugin::in_schedule(FixedUpdate));
    let order = |mut commands: Commands, agent: Single<Entity, With<Agent>>| {
        commands.entity(*agent).insert(Order::GoTo(at(50.0, 5.0)));
    };
    let hobble = |mut sidestep: ResMut<Sidestep>, agent: Single<Entity, With<Agent>>| {
        let id = sidestep.agent(*agent).unwrap();
        sidestep.limit_speed(id, Some(1.0)).unwrap();
    };
    let hobble = hobble.after(SidestepSystems::Observe).before(SidestepSystems::Update);
    game.app.add_systems(FixedUpdate, (order.before(SidestepSystems::Observe), hobble));
    let guard = game.guard(5.0, 5.0);
    assert!(game.steps(1).position(guard).x > 5.0);
    assert_near(game.run(1.0).advice(guard).velocity().unwrap(), at(1.0, 0.0), 0.05);
}
