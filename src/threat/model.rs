//! The interface that every kind of threat implements.

use glam::Vec3;

use super::lessons::Lessons;
use super::motion::Motion;
use super::standing::Standing;
use crate::danger::Hazard;
use crate::debug::Shape;
use crate::nav::{Grid, Terrain};
use crate::predict::{Mover, Moving, ThreatKind, VehicleBox};
use crate::util::math2d::Bounds;
use crate::util::work::Meter;
use crate::{Error, Result};

/// What a game hands over for a kind of threat. Saves hold it as RON, so a field that is added
/// later needs a serde default.
pub(crate) trait ThreatDefinition: Sized {
    type Model: ThreatModel;

    /// Refuses bad numbers. Whatever passes is trusted from then on.
    fn check(&self, grid: &Grid) -> Result<()>;

    /// Gives up the tags that it carries, if it has any.
    fn take_tags(&mut self) -> Vec<String> {
        Vec::new()
    }

    fn into_model(self) -> Self::Model;

    /// For a save: the definition that would give this model, and the time that it describes.
    /// That is `None` before the model's first update. A restore calls `into_model`, then `observe`
    /// with that time as `now`, then `forecast` at the present. So start a model's clock in `observe`.
    fn of_model(model: &Self::Model) -> (Self, Option<f64>);
}

/// What a forecast may read.
pub(crate) struct TrackContext<'a> {
    pub terrain: &'a Terrain,
    pub now: f64,
    /// How far ahead to forecast what never ends, in seconds.
    pub horizon: f32,
    pub lessons: &'a Lessons,
    pub moving: Moving<'a>,
}

/// Follows one threat, from update to update.
pub(crate) trait ThreatModel {
    /// Called in every update, with the game's observation if there is one. If the threat must be
    /// forecast again, returns about how many seconds the old forecast can still be trusted for.
    /// It must be when it is `stale`: new, or on ground that has changed.
    fn observe(&mut self, now: f64, seen: Option<Motion>, stale: bool) -> Option<f32>;

    /// Makes the forecast that `observe` asked for, when the budget allows, and adds its work to
    /// the meter. Writes the hazard and returns the clock's time that the hazard's own counts from,
    /// or returns `None` if the last hazard still serves.
    fn forecast(
        &mut self,
        context: &TrackContext,
        stale: bool,
        meter: &Meter,
        hazard: &mut Hazard,
    ) -> Option<f64>;

    /// Moves every place that it holds, when the origin shifts.
    fn shift(&mut self, by: Vec3);

    /// Sets aside memory so that updates allocate nothing: in itself, in the hazard that it writes
    /// next, and in the one on the map, whose meaning must stay. Returns about how many square meters
    /// its hazards cover.
    fn reserve(&mut self, horizon: f32, next: &mut Hazard, on_map: &mut Hazard) -> f32;

    /// Whether one that was read from a save is safe to follow. It must accept whatever
    /// observations can lead to, such as a flight out of the world.
    fn is_valid(&self, grid: &Grid) -> bool;

    /// Where it is seen and heard, if not where its hazard comes from.
    fn position(&self) -> Option<Vec3> {
        None
    }

    /// Whether its forecast depends on some ground that its hazard does not reach.
    fn passes_over(&self, _ground: Bounds) -> bool {
        false
    }

    /// Whether it stays until the game removes it, even while it is harmless.
    fn is_lasting(&self) -> bool {
        false
    }

    /// Where it stands, while it is an obstacle.
    fn standing(&self) -> Option<Standing> {
        None
    }

    /// Visits the boxes of its body.
    fn parts(&self, _each: &mut dyn FnMut(&VehicleBox)) {}

    /// If projectiles may bounce off it, gives `mover` room for its body. Returns whether they may.
    fn reserve_mover(&self, _mover: &mut Mover) -> bool {
        false
    }

    /// Makes `mover` its body as it is now forecast.
    fn set_mover(&self, _mover: &mut Mover) {}

    /// Draws its forecast. The windows of its hazard are drawn for it.
    fn draw(&self, _now: f64, _draw: &mut dyn FnMut(Shape)) {}

    /// Takes the numbers of a kind that a designer has changed.
    fn retune(&mut self, _kind: &ThreatKind) -> Result<()> {
        Err(Error::invalid("threat", "is not a projectile or a vehicle"))
    }
}

/// From the list of definitions, makes the enums `Definition` and `Model`, and each one's
/// conversion into a `Threat`.
macro_rules! kinds {
    ($($name:ident($definition:ty),)*) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub(crate) enum Definition {
            $($name($definition),)*
        }

        #[derive(educe::Educe, Serialize, Deserialize)]
        #[educe(Clone)]
        pub(crate) enum Model {
            $($name(Box<<$definition as ThreatDefinition>::Model>),)*
        }

        impl Definition {
            pub fn check(&self, grid: &Grid) -> Result<()> {
                match self {
                    $(Self::$name(definition) => ThreatDefinition::check(definition, grid),)*
                }
            }

            fn into_model(self) -> Model {
                match self {
                    $(Self::$name(definition) => Model::$name(Box::new(definition.into_model())),)*
                }
            }
        }

        impl Model {
            /// See [`ThreatDefinition::of_model`].
            pub fn definition(&self) -> (Definition, Option<f64>) {
                match self {
                    $(Self::$name(model) => {
                        let (definition, time) = <$definition>::of_model(model);
                        (Definition::$name(definition), time)
                    })*
                }
            }

            pub fn get(&self) -> &dyn ThreatModel {
                match self {
                    $(Self::$name(model) => &**model,)*
                }
            }

            pub fn get_mut(&mut self) -> &mut dyn ThreatModel {
                match self {
                    $(Self::$name(model) => &mut **model,)*
                }
            }
        }

        $(impl From<$definition> for Threat {
            fn from(mut definition: $definition) -> Self {
                let tags = definition.take_tags();
                Self { definition: Definition::$name(definition), team: None, owner: None, tags }
            }
        })*
    };
}
pub(super) use kinds;
