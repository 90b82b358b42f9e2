//! Profiles, and the behaviors that they tune.

mod profiles;
