//! A lingering cloud. The simulator has none, so the benchmark judges who is in it.

use anyhow::Result;
use sidestep::danger::{Area, AreaShape};
use sidestep::glam::{Vec3, Vec3Swizzles};
use sidestep_cli::scenes::physics::{Body, DT};
use sidestep_cli::scenes::policy::{Advised, Policy};
use sidestep_cli::scenes::state::State;

const HEIGHT: f32 = 2.0;
const DAMAGE_PER_SECOND: f32 = 20.0;

/// An upright cylinder that passes through walls, between two times in seconds.
#[derive(Clone, Copy, Debug)]
pub struct Gas {
    pub at: Vec3,
    pub radius: f32,
    pub from: f32,
    pub until: f32,
}

impl Gas {
    /// Whether a body would be in it, whatever the time.
    pub fn holds(&self, body: &Body) -> bool {
        body.position.xz().distance(self.at.xz()) < self.radius + body.build.radius
            && (-body.build.height..HEIGHT).contains(&(body.position.y - self.at.y))
    }

    pub fn hurts(&self, body: &Body, tick: usize) -> bool {
        (self.from..=self.until).contains(&(tick as f32 * DT)) && self.holds(body)
    }
}

/// The library's policy, told of a cloud.
pub struct InGas {
    policy: Advised,
    gas: Gas,
    /// When the first agent was first hurt, and whether it had been warned.
    pub hurt: Option<(f32, bool)>,
}

impl InGas {
    pub fn new(mut policy: Advised, gas: Gas) -> Result<Self> {
        let shape = AreaShape::Circle { radius: gas.radius };
        let mut area = Area::lingering(shape, gas.at, gas.until, DAMAGE_PER_SECOND);
        area.from = gas.from;
        area.height = HEIGHT;
        area.stopped_by_walls = false;
        policy.announce(area)?;
        Ok(Self { policy, gas, hurt: None })
    }
}

impl Policy for InGas {
    fn decide(&mut self, state: &State, wanted: &mut [Vec3]) -> Result<()> {
        if self.gas.hurts(&state.agents[0], state.tick as usize) {
            self.hurt.get_or_insert((state.time(), self.policy.is_warned(0)));
        }
        self.policy.decide(state, wanted)
    }
}
