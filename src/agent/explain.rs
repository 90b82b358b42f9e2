//! Says why an agent did or did not react to a threat.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::selection::{Considered, Standing};

/// Why an agent did or did not react to a threat.
// Saves store these by position, so a new one goes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Reason {
    /// The agent or the threat is unknown, or the threat ended more than ten seconds ago.
    UnknownId,
    /// The threat is not forecast to come near it.
    OutOfReach,
    /// It has not seen or heard the threat, or has forgotten it.
    NotNoticed,
    /// Its profile's `miss_chance` made it overlook the threat.
    Overlooked,
    /// Its reaction time has not passed yet.
    StillReacting,
    /// Its profile gives the threat no weight, for its tags, its team or its low speed.
    Ignored,
    /// The behavior for such threats is switched off.
    SwitchedOff,
    /// The behavior for such threats was not chosen.
    Outranked,
    /// The danger is further off than its `look_ahead`, and than its escape needs.
    NotYet,
    /// The damage is within its `accepted_damage`.
    DamageAccepted,
    /// The game has marked it busy.
    Busy,
    /// The game declined the advice.
    Declined,
    /// It froze.
    Frozen,
    /// It is not on the grid or near it.
    OffGrid,
    /// It has a route that is forecast to be safe.
    Avoiding,
    /// It got to a place that is forecast to be safe.
    Avoided,
    /// It has no safe route, and takes the least harm.
    Trapped,
    /// It was advised to run, but the game did not move it.
    DidNotMove,
    /// The update's [`Budget`](crate::Budget) ran out before the threat's forecast or its plan.
    Deferred,
    /// The threat would reach it, but the level is forecast to hide all of its body.
    BehindCover,
    /// It was getting away, and something blocked it.
    Blocked,
    /// It is the threat's owner, and there is no blast.
    Own,
    /// Its way leads through what hurts by the second, and that costs less than a detour or a wait.
    Crossing,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::UnknownId => "the agent or the threat is unknown, or long gone",
            Self::OutOfReach => "it was forecast to be out of reach",
            Self::BehindCover => "it was forecast to be behind cover",
            Self::NotNoticed => "it had not seen or heard the threat",
            Self::Overlooked => "it overlooked the threat",
            Self::StillReacting => "it was still reacting",
            Self::Ignored => "its profile ignores such threats",
            Self::SwitchedOff => "the behavior was switched off",
            Self::Outranked => "the behavior was not chosen",
            Self::NotYet => "the danger was still beyond its look-ahead",
            Self::DamageAccepted => "it accepted the damage",
            Self::Busy => "it was busy",
            Self::Declined => "the game declined the advice",
            Self::Frozen => "it froze",
            Self::OffGrid => "it was off the grid",
            Self::Avoiding => "it was on a route that was forecast to be safe",
            Self::Avoided => "it had got to a place that was forecast to be safe",
            Self::Trapped => "it found no safe route in time, and took the least harm",
            Self::DidNotMove => "it was advised to run but did not move",
            Self::Blocked => "it was blocked on its way",
            Self::Own => "the threat was its own",
            Self::Crossing => "it crossed where that cost least",
            Self::Deferred => "the work budget had put its forecast or its plan off",
        })
    }
}

/// What keeps an agent from following its route. It prints as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Delay {
    /// It swerves, slows or backs off for another body.
    GivingWay,
    /// It waits while others come through a place where only one fits.
    TakingTurns,
    /// Other bodies keep it from getting on.
    HeldUp,
    /// It has run into something, and tries another way.
    Stuck,
    /// It knows of no way past what is in its way.
    Blocked,
}

impl fmt::Display for Delay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::GivingWay => "it gives way to another body",
            Self::TakingTurns => "it waits for its turn at a narrow place",
            Self::HeldUp => "other bodies hold it up",
            Self::Stuck => "it has run into something, and tries another way",
            Self::Blocked => "it is blocked, and knows of no other way",
        })
    }
}

/// The answer of [`World::explain`](crate::World::explain). It prints as a sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// How things stand, or stood when the threat ended.
    pub reason: Reason,
    /// When the agent noticed the threat, on the world's clock.
    pub noticed_at: Option<f64>,
    /// The behaviors that it weighed when it last chose.
    pub considered: Vec<Considered>,
    /// Whether the threat's physics were neither told nor learned yet, so that its spread is wide.
    pub physics_unknown: bool,
}

impl Explanation {
    pub(crate) fn bare(reason: Reason) -> Self {
        Self { reason, noticed_at: None, considered: Vec::new(), physics_unknown: false }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.reason.fmt(f)?;
        if self.physics_unknown
            && matches!(self.reason, Reason::Avoiding | Reason::Avoided | Reason::Trapped)
        {
            f.write_str(", with a wide spread since the threat's physics are not yet known")?;
        }
        if let Some(time) = self.noticed_at {
            write!(f, " (noticed at {time:.2} s)")?;
        }
        if self.reason != Reason::Outranked {
            return Ok(());
        }
        for Considered { behavior, score, standing } in &self.considered {
            write!(f, "; {behavior:?} scored {score:.2} ")?;
            match standing {
                Standing::Chosen => f.write_str("and won"),
                Standing::Outscored => f.write_str("and lost"),
                Standing::Committed => f.write_str("but the agent was committed to another"),
                Standing::ConditionFailed(index) => {
                    write!(f, "but its condition {} failed", index + 1)
                }
                Standing::CoolingDown => f.write_str("but was cooling down"),
                Standing::SwitchedOff => f.write_str("but was switched off"),
            }?;
        }
        Ok(())
    }
}
