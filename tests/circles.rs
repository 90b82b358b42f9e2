//! No file imports itself by way of others.
//!
//! A file imports the file that defines each name it uses. Re-exports are looked through and
//! `#[cfg(test)]` items are left out. Method calls are not followed, since that needs types.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// No circle may pass through a file in these folders.
const FOLDERS: &[&str] = &[
    "src/agent",
    "src/behavior",
    "src/danger",
    "src/position",
    "src/threat",
    "src/tools",
    "src/world",
    "crates/cli/src/design",
    "crates/cli/src/scenes",
];

const ITEM_KEYWORDS: [&str; 7] = ["const", "enum", "fn", "static", "struct", "trait", "type"];

/// The segments of a path such as `super::sim::State`.
type Segments = Vec<String>;

#[derive(Default)]
struct Module {
    file: PathBuf,
    defined: BTreeSet<String>,
    /// What each `use` brings into scope, by its name here.
    bound: BTreeMap<String, Segments>,
    globs: Vec<Segments>,
    /// Every path in its code and in its private `use` lines.
    used: Vec<Segments>,
}

/// A crate's modules, by their paths from its root.
#[derive(Default)]
struct Crate(BTreeMap<Segments, Module>);

enum Target {
    Module(Segments),
    /// An item, as the file that defines it.
    Item(PathBuf),
}

fn is(token: Option<&TokenTree>, text: &str) -> bool {
    token.is_some_and(|it| !matches!(it, TokenTree::Group(_)) && it.to_string() == text)
}

fn inside(token: Option<&TokenTree>, delimiter: Delimiter) -> Option<Vec<TokenTree>> {
    let Some(TokenTree::Group(group)) = token else { return None };
    (group.delimiter() == delimiter).then(|| group.stream().into_iter().collect())
}

/// Takes `a::b::c` off the front, with any `::` after it.
fn take_path(tokens: &mut &[TokenTree]) -> Segments {
    let mut path = Vec::new();
    while let Some(TokenTree::Ident(name)) = tokens.first() {
        path.push(name.to_string());
        let goes_on = is(tokens.get(1), ":") && is(tokens.get(2), ":");
        *tokens = &tokens[if goes_on { 3 } else { 1 }..];
        if !goes_on {
            break;
        }
    }
    path
}

/// The name that an item defines, if any.
fn name_of(item: &[TokenTree]) -> Option<String> {
    let is_keyword = |word: &String| ITEM_KEYWORDS.contains(&word.as_str());
    let words = item.iter().map(ToString::to_string).take_while(|word| word != "impl");
    words.skip_while(|word| !is_keyword(word)).find(|word| !is_keyword(word))
}

impl Module {
    fn read_use(&mut self, prefix: &[String], mut tree: &[TokenTree], is_reexport: bool) {
        let mut path = [prefix, &take_path(&mut tree)].concat();
        if let Some(list) = inside(tree.first(), Delimiter::Brace) {
            let branches = list.split(|it| is(Some(it), ",")).filter(|it| !it.is_empty());
            branches.for_each(|branch| self.read_use(&path, branch, is_reexport));
        } else if is(tree.first(), "*") {
            self.globs.push(path);
        } else {
            path.pop_if(|last| last == "self");
            let Some(last) = path.last() else { return };
            let name = tree.get(1).map_or_else(|| last.clone(), ToString::to_string);
            self.used.extend((!is_reexport).then(|| path.clone()));
            self.bound.insert(name, path);
        }
    }

    fn read_code(&mut self, mut tokens: &[TokenTree]) {
        while let Some(first) = tokens.first() {
            match first {
                TokenTree::Ident(word) if word == "use" && !is(tokens.get(1), "<") => {
                    let end = tokens.iter().position(|it| is(Some(it), ";")).unwrap();
                    self.read_use(&[], &tokens[1..end], false);
                    tokens = &tokens[end..];
                }
                TokenTree::Ident(_) => {
                    let path = take_path(&mut tokens);
                    let is_field = path.len() == 1 && is(tokens.first(), ":");
                    self.used.extend((!is_field).then_some(path));
                }
                TokenTree::Group(group) => {
                    self.read_code(&group.stream().into_iter().collect::<Vec<_>>());
                    tokens = &tokens[1..];
                }
                // A field or a method, unless this dot is half of `..`.
                TokenTree::Punct(dot) if dot.as_char() == '.' => {
                    let skips = is(tokens.get(1), ".")
                        || matches!(tokens.get(1), Some(TokenTree::Ident(_)));
                    tokens = &tokens[1 + usize::from(skips)..];
                }
                TokenTree::Punct(_) | TokenTree::Literal(_) => tokens = &tokens[1..],
            }
        }
    }
}

impl Crate {
    fn read_file(&mut self, path: Segments, file: &Path, folder: &Path) {
        let stream: TokenStream = std::fs::read_to_string(file).unwrap().parse().unwrap();
        self.read_module(path, file, folder, &stream.into_iter().collect::<Vec<_>>());
    }

    /// `folder` is where the module's children lie.
    fn read_module(&mut self, path: Segments, file: &Path, folder: &Path, mut rest: &[TokenTree]) {
        let mut module = Module { file: file.to_owned(), ..Module::default() };
        let mut is_test = false;
        let mut is_public = false;
        while let Some(first) = rest.first() {
            if let Some(attribute) = inside(Some(first), Delimiter::Bracket) {
                let text: String = attribute.iter().map(ToString::to_string).collect();
                is_test |= text == "cfg(test)" || text.starts_with("cfg(all(test");
            }
            is_public |= is(Some(first), "pub");
            if !matches!(first, TokenTree::Ident(word) if word != "pub") {
                rest = &rest[1..];
                continue;
            }
            let is_use = is(Some(first), "use");
            let ends =
                |it| is(Some(it), ";") || !is_use && inside(Some(it), Delimiter::Brace).is_some();
            let (item, after) =
                rest.split_at(rest.iter().position(ends).map_or(rest.len(), |it| it + 1));
            if is_test {
                // Tests may import from anywhere.
            } else if is_use {
                module.read_use(&[], &item[1..item.len() - 1], is_public);
            } else if is(Some(first), "mod") {
                self.read_child(&path, file, folder, item);
            } else {
                module.defined.extend(name_of(item));
                module.read_code(item);
            }
            rest = after;
            is_test = false;
            is_public = false;
        }
        self.0.insert(path, module);
    }

    fn read_child(&mut self, parent: &[String], file: &Path, folder: &Path, item: &[TokenTree]) {
        let name = item[1].to_string();
        let folder = folder.join(&name);
        let path = [parent, &[name]].concat();
        match inside(item.last(), Delimiter::Brace) {
            Some(body) => self.read_module(path, file, &folder, &body),
            None => {
                let own = Some(folder.with_extension("rs")).filter(|it| it.exists());
                self.read_file(path, &own.unwrap_or_else(|| folder.join("mod.rs")), &folder);
            }
        }
    }

    /// What a path means in a module. `None` for a local variable or another crate's name.
    /// `open` holds the look-ups under way, since globs may lead back to them.
    fn resolve(
        &self,
        from: &[String],
        path: &[String],
        open: &mut Vec<Segments>,
    ) -> Option<Target> {
        let mut at = from.to_vec();
        for (index, name) in path.iter().enumerate() {
            match name.as_str() {
                "crate" => at.clear(),
                "self" => {}
                "super" => drop(at.pop()),
                _ => match self.look_up(&at, name, index + 1 == path.len(), open) {
                    Some(Target::Module(next)) => at = next,
                    // A macro may have defined it there.
                    None if index > 0 && !self.0[&at].bound.contains_key(name) => {
                        return Some(Target::Item(self.0[&at].file.clone()));
                    }
                    other => return other,
                },
            }
        }
        Some(Target::Module(at))
    }

    fn look_up(
        &self,
        at: &[String],
        name: &str,
        is_last: bool,
        open: &mut Vec<Segments>,
    ) -> Option<Target> {
        let module = &self.0[at];
        let full = [at, &[name.to_owned()]].concat();
        // A function may share its module's name, and then only it can end a path.
        let is_item = is_last && (module.defined.contains(name) || module.bound.contains_key(name));
        if self.0.contains_key(&full) && !is_item {
            return Some(Target::Module(full));
        }
        if module.defined.contains(name) {
            return Some(Target::Item(module.file.clone()));
        }
        if open.contains(&full) {
            return None;
        }
        open.push(full);
        let found = match module.bound.get(name) {
            Some(path) => self.resolve(at, path, open),
            None => module.globs.iter().find_map(|glob| match self.resolve(at, glob, open)? {
                Target::Module(other) => self.look_up(&other, name, is_last, open),
                Target::Item(_) => None,
            }),
        };
        open.pop();
        found
    }
}

/// For each file, the files that it imports, each with one path that says so.
type Imports = BTreeMap<PathBuf, BTreeMap<PathBuf, String>>;

fn imports(src: &Path) -> Imports {
    let mut modules = Crate::default();
    modules.read_file(Vec::new(), &src.join("lib.rs"), src);
    let mut all = Imports::new();
    for (at, module) in &modules.0 {
        let imported = all.entry(module.file.clone()).or_default();
        for path in &module.used {
            if let Some(Target::Item(file)) = modules.resolve(at, path, &mut Vec::new())
                && file != module.file
            {
                imported.entry(file).or_insert_with(|| path.join("::"));
            }
        }
    }
    all
}

/// The shortest circle through a file, as `a.rs (b::B) -> b.rs (a::A) -> a.rs`.
fn circle(imports: &Imports, start: &Path, src: &Path) -> Option<String> {
    let short =
        |file: &Path| file.strip_prefix(src).unwrap().display().to_string().replace('\\', "/");
    let mut queue = VecDeque::from([(start, short(start))]);
    let mut seen = BTreeSet::new();
    while let Some((file, way)) = queue.pop_front() {
        for (next, name) in &imports[file] {
            let way = format!("{way} ({name}) -> {}", short(next));
            if next == start {
                return Some(way);
            }
            if seen.insert(next) {
                queue.push_back((next, way));
            }
        }
    }
    None
}

/// One circle for each file of a folder that is on any.
fn circles(folder: &Path) -> Vec<String> {
    let src = folder.ancestors().find(|it| it.join("lib.rs").exists()).unwrap();
    let imports = imports(src);
    let files: Vec<_> = imports.keys().filter(|file| file.starts_with(folder)).collect();
    assert!(!files.is_empty(), "{} holds no module", folder.display());
    files.into_iter().filter_map(|file| circle(&imports, file, src)).collect()
}

#[test]
fn no_file_is_on_a_circle() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let found: Vec<_> = FOLDERS.iter().flat_map(|it| circles(&root.join(it))).collect();
    assert!(found.is_empty(), "{found:#?}");
}

/// The circles of a crate in which `a.rs` imports `b.rs`, which holds `code`.
fn circles_with(code: &str) -> Vec<String> {
    let src = tempfile::tempdir().unwrap();
    for (file, text) in [
        ("lib.rs", "mod a; mod b; pub use a::{A as Renamed, make}; pub use b::*;"),
        ("a.rs", "use crate::B; pub struct A(B); pub const fn make() {}"),
        ("b.rs", &format!("pub struct B; {code}")),
    ] {
        std::fs::write(src.path().join(file), text).unwrap();
    }
    circles(src.path())
}

#[test]
fn a_circle_is_found_however_it_is_written() {
    assert_eq!(
        circles_with("use super::a::A;")[0],
        "a.rs (crate::B) -> b.rs (super::a::A) -> a.rs"
    );
    for code in [
        "use crate::{a::{self, A}};",
        "use crate::Renamed;",
        "use crate::a as other; fn f() { other::make() }",
        "use crate::a::*; fn f() { make() }",
        "pub use crate::a::A; fn f(_: A) {}",
        "fn f() { use crate::make; }",
        "fn f() { assert!(matches!(0..crate::make(), _)) }",
        "mod inner { fn f() { super::super::make() } }",
        "#[cfg(test)] mod tests {} impl crate::Renamed {}",
    ] {
        assert_eq!(circles_with(code).len(), 2, "{code}");
    }
}

#[test]
fn what_is_no_import_makes_no_circle() {
    for code in [
        "pub use crate::a::A;",
        "#[cfg(test)] mod tests { use crate::a::A; }",
        "/// [`crate::a::A`]\nfn f() { \"crate::a::A\"; }",
        "use crate::a::*; fn f(it: B) { it.make() }",
        "use other_crate::a::A;",
    ] {
        assert_eq!(circles_with(code), [""; 0], "{code}");
    }
}
