use anyhow::Result;
use sidestep::Settings;
use sidestep::level::TileMap;

use super::baseline::{Baseline, Detours};
use super::battle::{Ai, Battle, Intent};
use super::city::City;
use super::library::Library;
use super::population::Population;

const POPULATION: Population = Population {
    agents: 30,
    travelers: 8,
    hunters: 2,
    players: 1,
    grenades: 3,
    vehicles: 1,
    ..Population::IDLE
};
const TICKS: u32 = 900;

/// Two districts of 60 m, each with four blocks.
fn city() -> City {
    let street = ".".repeat(120);
    let blocks = ".".repeat(32) + &"#".repeat(12);
    let blocks = blocks.repeat(2) + &".".repeat(32);
    let rows: Vec<_> = (0..120).map(|row| if row % 44 < 32 { &street } else { &blocks }).collect();
    City::new(&TileMap::from_rows(0.5, &rows).unwrap(), 2).unwrap()
}

/// Moves nobody, and checks that the battle is what it claims to be.
struct BattleCheck;

impl Ai for BattleCheck {
    fn frame(&mut self, battle: &Battle<'_>, _: &mut [Intent]) -> Result<()> {
        assert_eq!(battle.grenades.iter().filter(|it| it.seen.fuse > 0.0).count(), 6);
        let turning = battle.trucks.iter().filter(|it| it.car.speed * it.car.turn_rate != 0.0);
        assert_eq!(turning.count(), 2);
        Ok(())
    }
}

#[test]
fn the_baselines_and_the_library_arrive_and_take_less_harm_than_statues() {
    let city = city();
    let battle = || Battle::new(&city, POPULATION, 2, 1).unwrap();
    let standing = battle().play(&mut BattleCheck, TICKS).unwrap();
    let baseline = |detours| battle().play(&mut Baseline::new(&battle(), detours).unwrap(), TICKS);
    let library = battle().play(&mut Library::new(&battle(), Settings::default()).unwrap(), TICKS);
    for score in [baseline(Detours::AtTheGoal), baseline(Detours::OnTheOldWay), library] {
        let score = score.unwrap();
        assert!(score.damage() < 0.7 * standing.damage() && score.arrivals >= 4);
    }
}

#[test]
fn a_percentile_is_one_of_the_values() {
    let values: Vec<f64> = (1..=200).rev().map(f64::from).collect();
    assert_eq!(
        [99, 100].map(|percent| super::figures::percentile(&values, percent)),
        [198.0, 200.0]
    );
}
