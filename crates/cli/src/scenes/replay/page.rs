//! The replay page: one HTML file that needs nothing else.

use anyhow::Result;

use super::recording::Recording;

macro_rules! sources {
    ($($name:literal),* $(,)?) => {
        [$(include_str!(concat!("../../../web/src/", $name))),*]
    };
}

const PAGE: [&str; 2] = sources!("page.html", "page.css");
/// Each comes after those that it imports.
const MODULES: &[&str] = &sources!(
    "dom.js",
    "vector.js",
    "level.js",
    "replay.js",
    "camera.js",
    "pen.js",
    "sight.js",
    "marks.js",
    "plan.js",
    "gl.js",
    "solid.js",
    "viewer.js",
    "legend.js",
    "panel.js",
    "events.js",
    "gestures.js",
    "keys.js",
    "main.js",
);
/// What `sidestep edit` adds to each.
const EDITOR_PAGE: [&str; 2] = sources!("editor/editor.html", "editor/editor.css");
const EDITOR_MODULES: &[&str] = &sources!(
    "editor/server.js",
    "editor/schema.js",
    "editor/values.js",
    "editor/number.js",
    "editor/form.js",
    "editor/things.js",
    "editor/sliders.js",
    "editor/build.js",
    "editor/handles.js",
    "editor/paint.js",
    "editor/play.js",
    "editor/editor.js",
);

impl Recording {
    /// The replay page.
    pub fn page(&self) -> Result<String> {
        self.page_with(["", ""], &[])
    }

    /// The replay page with the editor, which needs its server.
    pub(crate) fn editor_page(&self) -> Result<String> {
        self.page_with(EDITOR_PAGE, EDITOR_MODULES)
    }

    fn page_with(&self, [markup, style]: [&str; 2], modules: &[&str]) -> Result<String> {
        // The modules become one, so they need not import each other.
        let lines = MODULES.iter().chain(modules).flat_map(|module| module.lines());
        let script: Vec<&str> = lines.filter(|line| !line.starts_with("import ")).collect();
        // With no `<` in it, no name can end the element that holds the data.
        let data = serde_json::to_string(&(self, &self.plan))?.replace('<', "\\u003c");
        // The data goes in last, so that a name is never taken for one of these marks.
        Ok(PAGE[0]
            .replace("<!--editor-->", markup)
            .replace("/*style*/", &[PAGE[1], style].concat())
            .replace("/*script*/", &script.join("\n"))
            .replace("/*data*/", &data))
    }
}
