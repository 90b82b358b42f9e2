//! Forecasts of where characters, projectiles and vehicles will be.
