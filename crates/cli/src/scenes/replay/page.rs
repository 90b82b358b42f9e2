//! The replay page: one HTML file that needs nothing else.

use anyhow::Result;

use super::Recording;

const PAGE: &str = include_str!("../../../web/src/page.html");
const STYLE: &str = include_str!("../../../web/src/page.css");
/// Each comes after those that it imports.
const MODULES: [&str; 4] = [
    include_str!("../../../web/src/replay.js"),
    include_str!("../../../web/src/map.js"),
    include_str!("../../../web/src/panel.js"),
    include_str!("../../../web/src/main.js"),
];

impl Recording {
    /// The replay page.
    pub fn page(&self) -> Result<String> {
        // The modules become one, so they need not import each other.
        let lines = MODULES.iter().flat_map(|module| module.lines());
        let script: Vec<&str> = lines.filter(|line| !line.starts_with("import ")).collect();
        // With no `<` in it, no name can end the element that holds the data.
        let data = serde_json::to_string(self)?.replace('<', "\\u003c");
        // The data goes in last, so that a name is never taken for one of these marks.
        Ok(PAGE
            .replace("/*style*/", STYLE)
            .replace("/*script*/", &script.join("\n"))
            .replace("/*data*/", &data))
    }
}
