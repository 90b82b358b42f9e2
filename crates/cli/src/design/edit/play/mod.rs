//! A run in which the designer is the player.
//!
//! Their input becomes events, throws and drives of the script, which the simulator plays as it does any
//! other. So the scenario that they keep plays as the game did.

mod controls;
mod take;

use std::borrow::Cow;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::Serialize;
use sidestep::glam::Vec3;

pub(super) use take::Take;

use super::draft::{Built, Draft};
use super::run::{POLICY, Run};
use crate::scenes::physics::{Body, Stance, tick_at};
use crate::scenes::policy::Advised;
use crate::scenes::replay::Recording;
use crate::scenes::scenario::{Scene, Thing};
use crate::scenes::sim::Sim;
use controls::{Controls, Input};

/// The most ticks that one request plays. A page that lags further slows the game.
const MAX_TICKS: u32 = 15;

pub(super) struct Game {
    sim: Sim<'static>,
    policy: Advised,
    controls: Controls,
    /// The scenario as the game began.
    take: Take,
    replay: Recording,
}

/// What the page shows of one moment.
#[derive(Serialize)]
pub(super) struct Frame<'a> {
    replay: &'a Recording,
    /// The index of the player among the replay's things.
    you: usize,
    is_driving: bool,
    /// How many agents have a clear line to the player.
    seen_by: usize,
    is_over: bool,
    /// Why the input did nothing.
    refusal: Option<String>,
}

impl Game {
    /// `part` is the name of a player, and a place near which one is added if the scenario has none.
    pub fn start(
        draft: &Draft,
        built: &Built,
        shown: &Run,
        part: (Option<String>, Vec3),
        seed: u64,
    ) -> Result<Self> {
        let (take, player) = Take::begin(draft, built, part.0, part.1)?;
        let scene =
            draft.build(take.files(draft, &built.files)).context("This cannot be played")?.scene;
        let replay = Recording::on(
            Arc::clone(&shown.replay.plan),
            &shown.replay.title,
            POLICY.as_str(),
            &scene,
        );
        let policy = Advised::new(scene.stage(), scene.agents(), seed)?;
        let controls = Controls::new(player);
        let mut game = Self { sim: Sim::new(Cow::Owned(scene)), policy, controls, take, replay };
        game.decide()?;
        Ok(game)
    }

    fn decide(&mut self) -> Result<()> {
        self.sim.decide(&mut self.policy)?;
        self.replay.add_poses_and_notes(self.sim.scene(), self.sim.state(), &self.policy);
        Ok(())
    }

    pub fn advance(&mut self, input: &Input) -> Result<Frame<'_>> {
        let left = tick_at(self.sim.scene().script().seconds) - self.sim.state().tick;
        let ticks = input.ticks.clamp(1, MAX_TICKS).min(left);
        let obeyed = if ticks > 0 { self.controls.obey(input, &mut self.sim) } else { Ok(()) };
        self.replay.add_tracks(self.sim.scene());
        for _ in 0..ticks {
            self.sim.act(&self.policy);
            self.decide()?;
        }
        self.replay.show_present(&self.sim, &self.policy);
        let (state, solids) = (self.sim.state(), &self.sim.scene().stage().solids);
        let body = Body::of_player(state.players[self.controls.player].position);
        let sees = |it: &&Body| {
            body.is_seen(Stance::Upright, it.head(Stance::Upright), solids, &state.vehicles)
        };
        Ok(Frame {
            you: self.replay.indices[&Thing::Player(self.controls.player)],
            replay: &self.replay,
            is_driving: self.controls.vehicle.is_some(),
            seen_by: state.agents.iter().filter(sees).count(),
            is_over: ticks == left,
            refusal: obeyed.err().map(|it| it.to_string()),
        })
    }

    /// Gives each agent the profile that its namesake has in `tuned`.
    pub fn retune(&mut self, tuned: &Scene) -> Result<()> {
        for (agent, actor) in tuned.script().agents.iter().zip(tuned.agents()) {
            let own = self.sim.scene();
            let index = own
                .script()
                .agents
                .iter()
                .position(|it| it.name == agent.name && it.profile == agent.profile);
            if let Some(index) = index.filter(|&it| own.agents()[it].profile != actor.profile) {
                self.sim.retune(index, actor);
                self.policy.retune(index, (*actor.profile).clone())?;
            }
        }
        Ok(())
    }

    pub fn finish(self, draft: &Draft) -> Result<Take> {
        self.take.end(draft, self.sim.state(), &self.controls.played)
    }
}
