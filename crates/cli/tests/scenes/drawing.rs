//! Debug shapes reach the pictures and the page, from any policy.

use std::path::Path;

use sidestep::debug::Shape;
use sidestep::glam::Vec3;
use sidestep_cli::scenes::picture::{self, Format};
use sidestep_cli::scenes::policy::Policy;
use sidestep_cli::scenes::replay::Recording;
use sidestep_cli::scenes::scenario::{Scene, Thing};
use sidestep_cli::scenes::sim;
use sidestep_cli::scenes::state::State;

use crate::scenario;

/// Holds that the middle of the yard is dangerous from 3.5 s to 3.7 s.
struct FixedDanger {
    now: f32,
}

impl Policy for FixedDanger {
    fn decide(&mut self, state: &State, _: &mut [Vec3]) -> anyhow::Result<()> {
        self.now = state.time();
        Ok(())
    }

    fn shapes(&self, draw: &mut dyn FnMut(Thing, Shape<'_>)) {
        let from = 3.5 - self.now;
        let until = 3.7 - self.now;
        let center = Vec3::new(15.0, 0.0, 15.0);
        draw(Thing::Agent(0), Shape::Danger { center, size: 4.0, from, until, damage: 100.0 });
    }
}

fn record() -> Recording {
    let text =
        scenario(r#"agents: [(name: "</script>", at: (1, 0, 1)), (name: "b", at: (29, 0, 29))]"#);
    let scene = Scene::parse(&text, Path::new("test.ron")).unwrap();
    let mut recording = Recording::new("test", "worrier", &scene);
    let outcome = sim::run_watched(&scene, &mut FixedDanger { now: 0.0 }, |state, policy| {
        recording.add(&scene, state, policy);
        Ok(())
    });
    recording.finish(&scene, &outcome.unwrap());
    recording
}

#[test]
fn danger_turns_from_blue_to_red_and_then_clears() {
    let recording = record();
    let [early, due, past] = [0, 210, 240].map(|tick| {
        let png = picture::draw(&recording, Format::Png, None, Some(tick)).unwrap();
        let picture = tiny_skia::Pixmap::decode_png(&png).unwrap();
        picture.pixel(picture.width() / 2, picture.height() / 2).unwrap()
    });
    assert!(early.blue() > early.red() && early.blue() > 2 * past.blue(), "{early:?}");
    assert!(due.red() > 2 * due.blue(), "{due:?}");
}

#[test]
fn the_page_holds_an_unchanging_window_once_and_no_name_ends_its_data() {
    let page = record().page().unwrap();
    let (_, data) = page.split_once(r#"type="application/json">"#).unwrap();
    let [data, _]: [serde_json::Value; 2] =
        serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap();
    assert_eq!(data["things"][0]["name"], "</script>");
    let windows = data["danger"].as_array().unwrap();
    assert_eq!(windows.iter().filter(|window| window[0].as_u64() <= Some(222)).count(), 1);
}
