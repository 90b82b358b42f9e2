//! The colors that the page and the pictures share, as 0xRRGGBB.

use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct Palette {
    pub panel: u32,
    pub text: u32,
    /// By the value of a plan's pixel: nothing, a floor below, wall, then ever higher floor.
    pub ground: [u32; 11],
    /// From danger now to danger `danger_seconds` or more away.
    pub danger: [u32; 8],
    pub danger_seconds: f32,
    pub agent: u32,
    pub hurt: u32,
    pub player: u32,
    pub vehicle: u32,
    pub grenade: u32,
    pub shot: u32,
    pub gun: u32,
    pub forecast: u32,
    pub route: u32,
}

pub(crate) const PALETTE: Palette = Palette {
    panel: 0x11151c,
    text: 0xe8edf4,
    ground: [
        0x090b10, 0x141922, 0x66748a, 0x232b38, 0x272f3e, 0x2b3444, 0x2f394a, 0x333e50, 0x374356,
        0x3b485c, 0x404d62,
    ],
    danger: [0xff3347, 0xff5a36, 0xff8229, 0xfca826, 0xe8c53a, 0xb5bd62, 0x7fa88a, 0x5b8fb0],
    danger_seconds: 3.5,
    agent: 0x4cc9ff,
    hurt: 0xff6b81,
    player: 0xd79bff,
    vehicle: 0xdfe5ee,
    grenade: 0xffffff,
    shot: 0xffffff,
    gun: 0xff9d8a,
    forecast: 0xffe08a,
    route: 0x5cf0b4,
};
