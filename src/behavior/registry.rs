//! Builds, from the list of tasks, everything that must name them all.

/// Defines `ProfileSettings`, with a section for each task, and `Tasks`, which holds each task's
/// state and passes every call of [`Task`](super::task::Task) on to all of them.
macro_rules! tasks {
    ($($(#[doc = $help:literal])+ $name:ident: $task:ty,)*) => {
        use $crate::agent::{self as common, AgentState};
        use task::{Offers, Task, TaskState};

        common::section! {
            pub(crate) struct ProfileSettings, ProfilePatch as "Profile" with {
                #[serde(default, rename = "version")]
                _version: common::schema::Version,
                extends: Option<String>,
            } {
                /// The agent's size and how it moves.
                body: common::Body;
                /// How it notices things.
                senses: common::Senses;
                /// Which threats it takes seriously.
                threats: common::Threats;
                /// Its temperament, and how it keeps to itself in a group.
                character: common::Character;
                /// How firmly it keeps to a plan.
                planning: common::Planning;
                /// How it avoids blasts, shots, lines of fire and dangerous areas.
                dodge: evade::EvasionSettings;
                /// How it avoids vehicles.
                flee_vehicle: evade::EvasionSettings;
                $($(#[doc = $help])+ $name: <$task as Task>::Settings;)*
                /// Animated moves it may escape with, such as a roll.
                moves: Vec<evade::Move>;
            }
        }

        impl ProfileSettings {
            pub fn for_agent(&self) -> common::AgentSettings {
                common::AgentSettings {
                    body: self.body.clone(),
                    senses: self.senses.clone(),
                    threats: self.threats.clone(),
                    character: self.character.clone(),
                    planning: self.planning.clone(),
                    dodge: self.dodge.wariness(),
                    flee_vehicle: self.flee_vehicle.wariness(),
                }
            }

            /// Each task that is switched on, with the name of its section.
            fn task_choices(&self) -> impl Iterator<Item = (&'static str, &common::Choice)> {
                let all = [$((stringify!($name), <$task as Task>::choice(&self.$name)),)*];
                all.into_iter().filter_map(|(name, choice)| Some((name, choice?)))
            }

            pub fn evade(&self) -> evade::EvadeSettings<'_> {
                let Self { dodge, flee_vehicle, moves, travel, take_position, .. } = self;
                let (arrival, keep_cover) = (travel.arrival, take_position.keep_cover);
                evade::EvadeSettings { dodge, flee_vehicle, moves, arrival, keep_cover }
            }
        }

        #[derive(educe::Educe, Debug, Default, serde::Serialize, serde::Deserialize)]
        #[educe(Clone)]
        pub(crate) struct Tasks {
            $(pub $name: $task,)*
        }

        impl Tasks {
            fn propose(
                &mut self,
                profile: &ProfileSettings,
                agent: &mut AgentState,
                context: &ThinkContext,
                offers: &mut Offers,
            ) {
                $(self.$name.propose(&profile.$name, agent, context, offers);)*
            }

            fn plan(
                &mut self,
                profile: &ProfileSettings,
                agent: &mut AgentState,
                context: &mut ThinkContext,
                task: &mut TaskState,
            ) {
                $(self.$name.plan(&profile.$name, agent, context, task);)*
            }

            #[inline]
            fn check_progress(
                &mut self,
                profile: &ProfileSettings,
                agent: &mut AgentState,
                context: &mut ThinkContext,
                task: &mut TaskState,
                evading: bool,
            ) {
                $(self.$name.check_progress(&profile.$name, agent, context, task, evading);)*
            }

            #[inline]
            fn pose(&self, agent: &AgentState, activity: &mut common::Activity) {
                $(self.$name.pose(agent, activity);)*
            }

            fn order_changed(&mut self, told: Option<$crate::hunt::Sighting>) {
                $(self.$name.order_changed(told);)*
            }

            fn shift(&mut self, by: glam::Vec3) {
                $(self.$name.shift(by);)*
            }
        }
    };
}
pub(super) use tasks;
