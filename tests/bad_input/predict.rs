use sidestep::glam::Vec3;
use sidestep::predict::{
    Blast, Character, Estimator, Fuse, Material, PathPoint, Physics, Projectile, Reckoner,
    ThreatKind, Tracking, Vehicle, VehicleBox, meeting_point, plain,
};

use crate::dice::{Dice, each_seed};

pub fn projectile(dice: &mut Dice) -> Projectile {
    let mut it = Projectile::rocket(dice.place(), dice.vector(9.0), dice.number(1.0..5.0));
    it.fuse = match dice.below(6) {
        0 => Fuse::Impact,
        1 => Fuse::Bounces(dice.pick(&[0, 1, 3, u32::MAX])),
        2 => Fuse::Sticky(dice.number(0.0..3.0)),
        _ => Fuse::Timed(dice.number(0.0..3.0)),
    };
    it.physics = match dice.below(3) {
        0 => Physics::exact(),
        1 => Physics::shooter(),
        _ => Physics::rapier(dice.number(10.0..200.0), dice.coin()),
    };
    let physics = &mut it.physics;
    match dice.below(8) {
        0 => {
            it.spin = dice.vector(50.0);
            it.lifetime = dice.number(0.0..5.0);
        }
        1 => {
            physics.gravity = dice.vector(10.0);
            physics.radius = dice.number(0.0..1.0);
        }
        2 => {
            physics.restitution = dice.number(0.0..1.0);
            physics.friction = dice.number(0.0..2.0);
        }
        3 => {
            physics.wind = dice.vector(9.0);
            physics.linear_damping = dice.number(0.0..9.0);
        }
        4 => {
            physics.quadratic_drag = dice.number(0.0..1.0);
            physics.angular_damping = dice.number(0.0..9.0);
        }
        5 => {
            physics.rolling_resistance = dice.number(0.0..1.0);
            physics.uncertainty = dice.number(0.0..1.0);
        }
        6 => physics.materials.push(Material::new(0, dice.number(0.0..1.0), dice.number(0.0..1.0))),
        _ => it.blast.damage = dice.number(0.0..99.0),
    }
    it
}

pub fn vehicle(dice: &mut Dice) -> Vehicle {
    let mut it =
        Vehicle::new(dice.place(), dice.number(-4.0..4.0), dice.number(-9.0..9.0), dice.size());
    let handling = &mut it.handling;
    match dice.below(7) {
        0 => {
            it.turn_rate = dice.number(-2.0..2.0);
            it.acceleration = dice.number(-9.0..9.0);
        }
        1 => {
            it.rotation = dice.rotation();
            it.forward = dice.vector(1.0);
        }
        2 => {
            it.jitter = dice.number(0.0..0.1);
            it.damage = dice.number(0.0..99.0);
        }
        3 => it.boxes.push(VehicleBox::new(dice.vector(3.0), dice.size())),
        4 => {
            handling.swerve = dice.number(0.0..9.0);
            handling.surge = dice.number(0.0..9.0);
        }
        5 => {
            handling.turn_fade = Some(dice.number(0.1..9.0));
            handling.blur = dice.number(0.0..9.0);
        }
        _ => {
            it.path = [0.0..1.0, 1.0..3.0]
                .map(|span| PathPoint::new(dice.number(span), dice.place()))
                .into()
        }
    }
    it
}

#[test]
fn projectiles() {
    each_seed(600, |dice| {
        let level = dice.level();
        let mut it = projectile(dice);
        let Some(mut forecast) = dice.judge(it.forecast(&level)) else { return };
        let time = dice.number(-1.0..5.0);
        let state = dice.excuse(forecast.state_at(time));
        assert!((state.position + state.velocity + forecast.spread_at(time)).is_finite(), "{it:?}");
        assert!(forecast.arc().all(Vec3::is_finite), "{it:?}");
        it.lifetime = 1.0;
        let aim = it.aim(&level, dice.number(1.0..20.0), dice.place(), dice.vector(3.0));
        let shot = dice.judge(aim).and_then(|aim| aim.clear_shot());
        assert!(shot.is_none_or(|it| (it.velocity + it.time).is_finite()));
        let before = format!("{forecast:?}");
        let again = projectile(dice).forecast_into(&level, &mut forecast);
        assert!(dice.judge(again).is_some() || format!("{forecast:?}") == before);
        forecast.shift(dice.vector(9.0));
        assert!(forecast.arc().all(Vec3::is_finite));
    });
}

#[test]
fn vehicles_and_characters() {
    each_seed(600, |dice| {
        let level = dice.level();
        let it = vehicle(dice);
        let seconds = dice.number(0.0..4.0);
        if let Some(mut forecast) = dice.judge(it.forecast(&level, seconds)) {
            forecast.shift(dice.vector(9.0));
            let pose = forecast.pose_at(dice.number(-1.0..5.0));
            assert!(
                (dice.excuse(pose).position + pose.heading + pose.spread_along).is_finite(),
                "{it:?}"
            );
        }
        let mut it = Character::new(dice.place(), dice.vector(6.0));
        it.acceleration = dice.vector(9.0);
        it.radius = dice.number(0.1..1.0);
        it.straightness = Some(dice.number(0.0..1.0));
        it.gait.fade = Some(dice.number(0.1..9.0));
        it.gait.wander = dice.number(0.0..2.0);
        it.gait.step_height = dice.number(0.0..1.0);
        let seconds = dice.number(0.0..4.0);
        if let Some(forecast) = dice.judge(it.forecast(&level, seconds)) {
            let time = dice.number(-1.0..5.0);
            assert!((forecast.position_at(time) + forecast.spread_at(time)).is_finite(), "{it:?}");
        }
    });
}

#[test]
fn estimators_and_reckoners_outlive_any_sample() {
    each_seed(300, |dice| {
        let mut tracking =
            dice.pick(&[Tracking::character(), Tracking::vehicle(), Tracking::projectile()]);
        tracking.window = dice.number(0.01..1.0);
        tracking.memory = dice.number(0.01..1.0);
        let Some(mut estimator) = dice.judge(Estimator::new(tracking)) else { return };
        let reckoner = Reckoner::new(dice.number(0.0..1.0), dice.number(0.0..9.0));
        let Some(mut reckoner) = dice.judge(reckoner) else { return };
        for step in 0..30 {
            let span = || step as f32 / 4.0..(step + 1) as f32 / 4.0;
            let before = estimator.estimate();
            let pushed =
                estimator.push(dice.time(span()), dice.place(), Some(dice.number(-4.0..4.0)));
            let accepted = dice.judge(pushed).is_some();
            let now = estimator.estimate();
            assert!(accepted || now == before);
            assert!(
                (now.velocity + now.acceleration + now.turn_rate + now.jitter).is_finite(),
                "{now:?}"
            );
            let updated = reckoner.update(dice.time(span()), dice.place(), dice.vector(9.0));
            dice.judge(updated);
            let motion = reckoner.motion_at(dice.time(span()));
            assert!(
                dice.excuse(motion).is_none_or(|it| it.0.is_finite() && it.1.is_finite()),
                "{motion:?}"
            );
        }
    });
}

#[test]
fn plain_models_kinds_and_solvers() {
    let [frag, truck] = ["frag", "truck"].map(|name| ThreatKind::shipped(name).unwrap());
    each_seed(600, |dice| {
        let mut point = plain::Point::new(dice.place(), dice.vector(9.0), dice.number(0.0..1.0));
        point.gravity = dice.vector(9.0);
        point.step = dice.number(0.01..0.1);
        let end = plain::projectile(&dice.level(), &point, dice.number(0.0..3.0), &mut Vec::new());
        assert!(dice.judge(end).is_none_or(Vec3::is_finite));
        let place = dice.place();
        let turned = dice.rotation();
        let rounds = dice.pick(&[0, 1, 8, usize::MAX]);
        let end = plain::vehicle(
            place,
            turned,
            dice.vector(9.0),
            dice.vector(2.0),
            dice.number(0.0..3.0),
            rounds,
        );
        assert!(dice.judge(end).is_none_or(|it| it.0.is_finite() && it.1.is_finite()));
        let thrown = frag.projectile(dice.place(), dice.vector(9.0));
        dice.judge(thrown);
        let driven = truck.vehicle(dice.place(), dice.number(-4.0..4.0), dice.number(-9.0..9.0));
        dice.judge(driven);
        let meeting =
            meeting_point(dice.place(), dice.number(0.0..9.0), dice.place(), dice.vector(5.0));
        assert!(
            meeting.is_none_or(|it| it.position.is_finite() && it.velocity.is_finite()),
            "{meeting:?}"
        );
        assert!((0.0..=9.0).contains(&Blast::new(3.0, 9.0).damage_at(dice.number(0.0..5.0))));
    });
}
