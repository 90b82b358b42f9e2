//! The replay page: one HTML file that needs nothing else.

use anyhow::Result;

use super::recording::Recording;

const PAGE: &str = include_str!("../../../web/src/page.html");
const STYLE: &str = include_str!("../../../web/src/page.css");
/// Each comes after those that it imports.
const MODULES: [&str; 4] = [
    include_str!("../../../web/src/replay.js"),
    include_str!("../../../web/src/map.js"),
    include_str!("../../../web/src/panel.js"),
    include_str!("../../../web/src/main.js"),
];
/// What `sidestep edit` adds to each.
const EDITOR_PAGE: &str = include_str!("../../../web/src/editor.html");
const EDITOR_STYLE: &str = include_str!("../../../web/src/editor.css");
const EDITOR_MODULES: [&str; 2] =
    [include_str!("../../../web/src/controls.js"), include_str!("../../../web/src/editor.js")];

impl Recording {
    /// The replay page.
    pub fn page(&self) -> Result<String> {
        self.page_with("", "", &[])
    }

    /// The replay page with the editor, which needs its server.
    pub(crate) fn editor_page(&self) -> Result<String> {
        self.page_with(EDITOR_PAGE, EDITOR_STYLE, &EDITOR_MODULES)
    }

    fn page_with(&self, markup: &str, style: &str, modules: &[&str]) -> Result<String> {
        // The modules become one, so they need not import each other.
        let lines = MODULES.iter().chain(modules).flat_map(|module| module.lines());
        let script: Vec<&str> = lines.filter(|line| !line.starts_with("import ")).collect();
        // With no `<` in it, no name can end the element that holds the data.
        let data = serde_json::to_string(self)?.replace('<', "\\u003c");
        // The data goes in last, so that a name is never taken for one of these marks.
        Ok(PAGE
            .replace("<!--editor-->", markup)
            .replace("/*style*/", &[STYLE, style].concat())
            .replace("/*script*/", &script.join("\n"))
            .replace("/*data*/", &data))
    }
}
