//! Threat kinds, tunings and position queries.
#![no_main]

use sidestep::glam::Vec3;
use sidestep::internal::text;
use sidestep::position::PositionQuery;
use sidestep::predict::{ThreatKind, Tuning};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| read(bytes));

fn read(bytes: &[u8]) {
    let Ok(ron) = text::decode(bytes) else { return };
    if let Ok(query) = PositionQuery::parse(&ron).map_err(|it| it.to_string()) {
        query.within(5.0).unwrap();
    }
    if let Ok(tuning) = Tuning::parse(&ron) {
        assert_eq!(Tuning::parse(&tuning.to_ron()), Ok(tuning));
    }
    let Ok(kind) = ThreatKind::parse(&ron).map_err(|it| it.to_string()) else { return };
    let yard = sidestep_fuzz::yard();
    if kind.is_vehicle() {
        let forecast = kind.vehicle(Vec3::X, 0.5, 5.0).unwrap().forecast(yard.collision(), 2.0);
        assert!(forecast.unwrap().pose_at(1.0).position.is_finite());
    } else {
        let forecast = kind.projectile(Vec3::ONE, Vec3::ONE).unwrap().forecast(yard.collision());
        assert!(forecast.unwrap().arc().all(Vec3::is_finite));
    }
}
