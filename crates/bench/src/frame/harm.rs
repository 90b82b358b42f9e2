//! The rows that count who is hurt.

use anyhow::Result;
use sidestep::Budget;
use sidestep_cli::scenes::physics::RATE;

use super::battle::Score;
use super::city::City;
use super::grounds::Ground;
use super::population::{Population, Scene};
use super::{Bench, LARGE, set_up};
use crate::Report;

/// The dense fight lasts this many times as long as a battle.
const ROUNDS: usize = 10;

impl Bench<'_> {
    pub(super) fn dense(&self, report: &mut Report) -> Result<()> {
        let field = Ground::Field.city(1)?;
        let population = Scene::Dense.population(Ground::Field);
        let (mut battle, mut library) = set_up(&field, population, 1, self.seed)?;
        for round in 1..=ROUNDS {
            battle.play_on(&mut library, self.seconds * RATE)?;
            let score = std::mem::take(&mut battle.score);
            if round == 1 || round == ROUNDS {
                let what = format!("hurt in round {round}, of {} s", self.seconds);
                report.target(&what, &hurt(&score), "≤ 1 %", score.share_hurt() <= 1.0);
            }
        }
        let unlimited = self.play(&field, population, 1, Budget::UNLIMITED)?;
        report.figure("hurt in round 1 with no budget", &hurt(&unlimited));
        let soldiers = Scene::DenseSoldiers.population(Ground::Field);
        for (what, budget) in
            [("soldiers", Budget::default()), ("with no budget", Budget::UNLIMITED)]
        {
            report.figure(what, &hurt(&self.play(&field, soldiers, 1, budget)?));
        }
        Ok(())
    }

    pub(super) fn budget(&self, report: &mut Report) -> Result<()> {
        let city = Ground::Paris.city(LARGE)?;
        let limited = self.play(&city, Population::BATTLE, LARGE, Budget::default())?;
        let unlimited = self.play(&city, Population::BATTLE, LARGE, Budget::UNLIMITED)?;
        let is_met = limited.share_hurt() <= unlimited.share_hurt() + 1.0;
        report.target("hurt", &hurt(&limited), "within 1 point of no budget", is_met);
        report.figure("with no budget", &hurt(&unlimited));
        Ok(())
    }

    fn play(
        &self,
        city: &City,
        population: Population,
        districts: usize,
        budget: Budget,
    ) -> Result<Score> {
        let (battle, mut library) = set_up(city, population, districts, self.seed)?;
        library.world.set_budget(budget);
        battle.play(&mut library, self.seconds * RATE)
    }
}

pub fn hurt(score: &Score) -> String {
    format!("{:.2} %: {} of {} endangered", score.share_hurt(), score.hurt, score.endangered)
}
