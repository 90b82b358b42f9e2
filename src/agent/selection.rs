//! Scores behaviors by their priorities, conditions and curves.

use educe::Educe;
use serde::{Deserialize, Serialize};

use super::advice::Behavior;
use super::choice::{Choice, Condition, Input};
use super::order::Overrides;

/// A behavior that an agent weighed when it last chose.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Considered {
    /// The behavior.
    pub behavior: Behavior,
    /// Its priority times its curves.
    pub score: f32,
    /// Whether it won, or why not.
    pub standing: Standing,
}

/// How a behavior fared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Standing {
    /// It won.
    Chosen,
    /// Another scored higher, or its score is 0.
    Outscored,
    /// The agent is still committed to another.
    Committed,
    /// This entry of its `when` does not hold.
    ConditionFailed(usize),
    /// It ended too recently.
    CoolingDown,
    /// The profile or the game has switched it off.
    SwitchedOff,
}

/// What conditions and curves read about one behavior.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Inputs {
    pub time_left: f32,
    pub damage: f32,
    pub distance: f32,
}

#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Selector {
    pub considered: Vec<Considered>,
    /// When each behavior that is cooling down may begin again.
    pub cooling: Vec<(Behavior, f64)>,
}

impl Selector {
    pub fn reserve(&mut self) {
        self.considered.reserve(8);
        self.cooling.reserve(4);
    }

    /// Notes a behavior as `Outscored` and returns its score, or returns `None` if it cannot run.
    pub fn weigh(
        &mut self,
        behavior: Behavior,
        choice: &Choice,
        inputs: Inputs,
        game: &Overrides,
        now: f64,
    ) -> Option<f32> {
        let read = |input: &Input| match input {
            Input::TimeLeft => inputs.time_left,
            Input::Damage => inputs.damage,
            Input::Distance => inputs.distance,
            Input::Fact(name) => game.fact(name),
        };
        let fails = |condition: &Condition| {
            let value = read(condition.input());
            !condition.may_hold(value, value)
        };
        let factors = choice.curves.iter().map(|curve| curve.at(read(&curve.input)));
        let score = factors.fold(choice.priority, |score, factor| (score * factor).min(1e30));
        self.cooling.retain(|&(_, until)| now < until);
        let standing = if game.switched_off.contains(&behavior) {
            Standing::SwitchedOff
        } else if self.cooling.iter().any(|cooling| cooling.0 == behavior) {
            Standing::CoolingDown
        } else {
            choice
                .when
                .iter()
                .position(fails)
                .map_or(Standing::Outscored, Standing::ConditionFailed)
        };
        self.withdraw(behavior);
        self.considered.push(Considered { behavior, score, standing });
        (standing == Standing::Outscored && score > 0.0).then_some(score)
    }

    /// Takes a behavior off the list: it has no cause to run.
    pub fn withdraw(&mut self, behavior: Behavior) {
        self.considered.retain(|considered| considered.behavior != behavior);
    }

    pub fn mark(&mut self, behavior: Behavior, standing: Standing) {
        let entry = self.considered.iter_mut().find(|considered| considered.behavior == behavior);
        entry.into_iter().for_each(|entry| entry.standing = standing);
    }

    pub fn ended(&mut self, behavior: Behavior, cooldown: f32, now: f64) {
        if cooldown > 0.0 {
            self.cooling.push((behavior, now + f64::from(cooldown)));
        }
    }
}
