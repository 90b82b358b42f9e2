//! Levels, baking and plain routes, checked against geometry and brute force.

mod baking;
mod changes;
mod exports;
mod file;
mod ledges;
mod links;
mod names;
mod portals;
mod readers;
mod routes;
mod scenes;
