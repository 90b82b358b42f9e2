//! What an agent notices and what it chooses to do, as its [`Profile`] tunes it.

mod profile;

pub use profile::{Body, Profile, ProfileFile, SettingInfo};
