//! The tables of docs/profiles.md come from the settings' own definitions.

use std::fmt::Write;

use sidestep::Profile;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/profiles.md");
const MARK: &str =
    "<!-- The rest is generated: SIDESTEP_BLESS=1 cargo test --test design reference -->\n";

fn tables() -> String {
    let mut text = String::new();
    let mut group = String::new();
    let head = "| setting | allowed | in `reference` | meaning |\n|---|---|---|---|";
    let mut settings = Profile::shipped("reference").unwrap().settings();
    settings.sort_by_key(|setting| !setting.path.contains('.'));
    for setting in settings {
        let title =
            setting.path.split_once('.').map_or("Lists".to_owned(), |it| format!("`{}`", it.0));
        if title != group {
            writeln!(text, "\n### {title}\n\n{head}").unwrap();
            group = title;
        }
        let allowed = match &setting.range {
            Some(range) => format!("{} to {} {}", range.start(), range.end(), setting.unit),
            None => {
                setting.choices.iter().map(|it| format!("`{it}`")).collect::<Vec<_>>().join(", ")
            }
        };
        let name = setting.path.split_once('.').map_or(&*setting.path, |it| it.1);
        let allowed = allowed.trim();
        writeln!(text, "| `{name}` | {allowed} | `{}` | {} |", setting.value, setting.help)
            .unwrap();
    }
    text
}

#[test]
fn the_reference_page_is_current() {
    let page = sidestep::internal::text::read(PAGE.as_ref()).unwrap();
    let current = format!("{}{MARK}{}", page.split_once(MARK).unwrap().0, tables());
    if std::env::var_os("SIDESTEP_BLESS").is_some() {
        return std::fs::write(PAGE, current).unwrap();
    }
    assert!(page == current, "docs/profiles.md is out of date. {MARK}");
}

#[test]
fn the_examples_on_the_page_load() {
    let page = sidestep::internal::text::read(PAGE.as_ref()).unwrap();
    let examples: Vec<_> = page.split("```ron\n").skip(1).collect();
    assert!(!examples.is_empty());
    for example in examples {
        Profile::parse(example.split("```").next().unwrap()).unwrap();
    }
}
