//! How the parts of a scene refer to each other.

/// Names a thing by its place in the script's list of its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Thing {
    /// An agent.
    Agent(usize),
    /// A player.
    Player(usize),
    /// A vehicle.
    Vehicle(usize),
    /// A grenade.
    Grenade(usize),
    /// A shot.
    Shot(usize),
    /// A gun.
    Gun(usize),
}
