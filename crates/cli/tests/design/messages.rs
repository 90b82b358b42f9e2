//! What is said of RON as people type it, and how it is changed in place.

use rand::{Rng, SeedableRng};
use sidestep::Profile;
use sidestep::internal::text::{self, Outline};

#[test]
fn each_slip_is_named_and_pointed_at() {
    // `¦` marks the spot that the message must point at.
    for (marked, cause) in [
        ("(body: (speed: ¦1,5))", "write 1.5"),
        ("(extends: ¦“soldier”)", "curly quote"),
        ("(extends: ¦'soldier')", "double quotes"),
        ("(extends: ¦\"soldier,\n body: ())", "no closing"),
        ("(extends: ¦soldier)", "double quotes"),
        ("¦# calm\n()", "starts with //"),
        ("(body: (speed: 1), ¦# fast\n)", "starts with //"),
        ("(body: (speed ¦= 1))", "not `=`"),
        ("(body: (speed: 1¦; radius: 1))", "semicolons"),
        ("(body: (speed:¦\u{A0}1))", "non-breaking"),
        ("(body: (speed: 1 ¦radius: 1))", "comma is missing"),
        ("(body: (speed: ¦\"1\"))", "expected a number"),
        ("(body: (can_crouch: ¦True))", "`true` or `false`"),
        ("(body: ¦[1])", "round brackets"),
        ("(body: (¦Speed: 1))", "did you mean `speed`?"),
        ("(// é\n ¦doge: ())", "did you mean `dodge`?"),
        ("(body: (¦wings: 1))", "the fields are radius, height"),
        ("(senses: (perception: ¦senses))", "did you mean `Senses`?"),
        ("(extends: ¦\"Soldeir\")", "did you mean \"soldier\"?"),
        ("¦profile(body: ())", "expected `Profile`"),
        ("(body: (speed: 1, ¦speed: 2))", "given twice"),
        ("(body: ¦(speed: 1", "ends before"),
        ("(body: ())¦)", "after the end"),
    ] {
        let before = marked.split('¦').next().unwrap();
        let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
        let place = format!("line {}, column {column}: ", before.split('\n').count());
        let message = Profile::parse(&marked.replace('¦', "")).unwrap_err().to_string();
        assert!(message.starts_with(&place) && message.contains(cause), "{marked}: {message}");
    }
}

#[test]
fn slips_in_a_vector_are_named() {
    for (ron, cause) in
        [("[1, 0, 2]", "round brackets"), ("(1,5, 0, 2)", "1.5"), ("(1, 2)", "number of")]
    {
        let message = text::parse_ron::<sidestep::glam::Vec3>(ron).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn setting_a_value_keeps_every_other_byte() {
    for (before, path, after) in [
        ("P(a: /* a: 1 */ 1, // a\n)", "a", "P(a: /* a: 1 */ 9, // a\n)"),
        ("(s: \"a: )\", a: Some(1))", "a", "(s: \"a: )\", a: Some(9))"),
        ("(l: [(v: (1, 2)), (v: (3, 4))])", "l[1].v[0]", "(l: [(v: (1, 2)), (v: (9, 4))])"),
        ("(a: (b: 1))", "a.c", "(a: (b: 1, c: 9))"),
        ("(ab: ())", "a.b", "(ab: (), a: (b: 9))"),
        ("(\r\n\ta: 1 // one\r\n)", "b.c", "(\r\n\ta: 1, // one\r\n\tb: (c: 9),\r\n)"),
        ("(\n  // none\n)", "m[\"x.y\"].a", "(\n  // none\n    m: {\"x.y\": (a: 9)},\n)"),
    ] {
        assert_eq!(Outline::new(before).set(path, "9").unwrap(), after);
    }
    assert!(Outline::new("(a: 1)").set("a.b", "9").is_err());
}

#[test]
fn a_damaged_profile_loads_or_is_refused_with_a_line() {
    let clean: Vec<char> =
        include_str!("../../src/design/starter/profiles/stalker.ron").chars().collect();
    let junk: Vec<char> = "()[]{}\"\\/*#r,:é“\n1".chars().collect();
    let mut dice = rand_pcg::Pcg64::seed_from_u64(1);
    for _ in 0..2000 {
        let mut letters = clean.clone();
        for _ in 0..3 {
            letters[dice.random_range(0..clean.len())] = junk[dice.random_range(0..junk.len())];
        }
        let ron: String = letters.into_iter().collect();
        let changed = Outline::new(&ron).set("body.radius", "1");
        match Profile::parse(&ron) {
            Ok(_) => {
                assert_eq!(Profile::parse(&changed.unwrap()).unwrap().body().radius, 1.0, "{ron}")
            }
            Err(error) => {
                let message = error.to_string();
                assert!(
                    message.starts_with("line ") || message.contains("only comments"),
                    "{message}"
                );
            }
        }
    }
}
