//! The JavaScript layouts and calls, with their types as JSDoc.
//!
//! Each struct gets its own `read` and `write`, since code that looks fields up by name makes garbage.

use heck::ToLowerCamelCase;

use crate::interface::{Call, Enum, Field, Interface, Parameter, Role, Struct, reword};

/// `sidestep.js` has a method of this name with other arguments.
const RESHAPED: [&str; 1] = ["danger_at"];

pub fn module(interface: &Interface) -> String {
    let mut text = String::from(
        "
import { Bool, Bytes, Quat, Vec3, choice, f32, f64, id, u32, u64 } from \"./native.js\";

/** @import { Id, Layout, Native, Points, QuatLike, Vec3Like } from \"./native.js\" */

const NO_TEAM = 0xffffffff;
",
    );
    // Flags are set from the fields that are there.
    let choices =
        interface.enums.iter().filter(|it| !["Given", "Tile", "Status"].contains(&&*it.name));
    choices.for_each(|it| text += &choice(it));
    let structs = interface.structs.iter().filter(|it| it.name != "Hit");
    structs.for_each(|it| text += &layout(interface, it));
    text += "
/** Every call of the C interface on a world. A last argument `into` is filled in and returned. */
export class Calls {
  #native;

  /** @param {Native} native */
  constructor(native) {
    this.#native = native;
  }
";
    let methods = interface.calls.iter().filter(|call| call.is_method());
    methods.for_each(|call| text += &method(interface, call));
    text + "}\n"
}

fn words(doc: &str) -> String {
    reword(doc, "left out", |name| format!("`{}`", name.to_lower_camel_case()))
}

/// The type of a value that is read.
fn type_of(kind: &str) -> String {
    match kind {
        "f32" | "f64" | "u32" | "usize" => "number".into(),
        "u64" => "bigint".into(),
        "Bool" => "boolean".into(),
        "Vec3" | "Quat" => format!("{kind}Like"),
        other => other.into(),
    }
}

fn layout_of(kind: &str) -> &str {
    if kind == "Id" { "id" } else { kind }
}

fn choice(Enum { name, doc, values }: &Enum) -> String {
    assert!(values.iter().zip(0..).all(|(it, index)| it.1 == index), "{name} must count from 0");
    let names: Vec<_> =
        values.iter().map(|it| format!("{:?}", it.0.to_lower_camel_case())).collect();
    format!(
        "
/**
 * {}
 * @typedef {{{}}} {name}
 */
/** @type {{Layout<{name}> & {{number(name: {name}): number}}}} */
const {name} = choice(\"{name}\", [{}]);
",
        words(doc),
        names.join(" | "),
        names.join(", "),
    )
}

fn layout(interface: &Interface, Struct { name, doc, fields, size }: &Struct) -> String {
    let flags = fields.iter().find(|it| it.kind == "Given").zip(interface.find_enum("Given"));
    let is_input = interface.is_input(name);
    let is_flagged = |field: &Field| {
        flags.is_some_and(|(_, all)| all.values.iter().any(|it| it.0.to_lowercase() == field.name))
    };
    let [mut properties, mut made, mut read, mut write] = [const { String::new() }; 4];
    for field @ Field { kind, offset, .. } in fields.iter().filter(|it| it.kind != "Given") {
        let (key, layout) = (field.name.to_lower_camel_case(), layout_of(kind));
        let is_required = flags.is_some() && kind == "Vec3" && !is_flagged(field);
        let shown = if is_input && !is_required { format!("[{key}]") } else { key.clone() };
        properties +=
            &format!(" * @property {{{}}} {shown} {}\n", type_of(kind), words(&field.doc));
        made += &format!("    {key}: {layout}.make(),\n");
        if kind == "f32" {
            read += &format!("    into.{key} = view.getFloat32(at + {offset}, true);\n");
            write += &format!(
                "    if (value.{key} != null) view.setFloat32(at + {offset}, value.{key}, true);\n"
            );
            continue;
        }
        read += &format!("    into.{key} = {layout}.read(view, at + {offset}, into.{key});\n");
        write += &format!(
            "    if (value.{key} != null) {layout}.write(view, at + {offset}, value.{key});\n"
        );
        if is_required {
            write += &format!(
                "    else throw new TypeError(\"a {} needs a `{key}`\");\n",
                name.to_lowercase()
            );
        }
    }
    if let Some((field, all)) = flags {
        let flag = |(name, bit, _): &(String, u32, _)| {
            format!("(value.{} == null ? 0 : {bit})", name.to_lowercase())
        };
        let flags: Vec<_> = all.values.iter().map(flag).collect();
        write +=
            &format!("    view.setUint32(at + {}, {}, true);\n", field.offset, flags.join(" | "));
    }
    let whole = if is_input { format!("Required<{name}>") } else { name.clone() };
    format!(
        "
/**
 * {}
 * @typedef {{object}} {name}
{properties} */
/** @type {{Layout<{whole}, {name}>}} */
export const {name}Layout = {{
  size: {size},
  isSized: true,
  make: () => ({{
{made}  }}),
  read(view, at, into) {{
{read}    return into;
  }},
  write(view, at, value) {{
{write}  }},
}};
",
        words(doc)
    )
}

fn method(interface: &Interface, call: &Call) -> String {
    let layout = |it: &Parameter| match it.kind.as_str() {
        "u8" | "c_char" => "Bytes".into(),
        kind if interface.is_struct(kind) => format!("{kind}Layout"),
        kind => layout_of(kind).to_owned(),
    };
    let (mut docs, mut names) = (String::new(), Vec::new());
    for (it, has_default) in call.arguments(&[Role::Value, Role::Text, Role::One, Role::Many]) {
        let kind = match (&it.role, it.kind.as_str()) {
            (Role::Text, _) if call.may_omit(it) => "string | undefined".into(),
            (Role::Text, _) => "string".into(),
            (Role::Many, "Vec3") => "Points".into(),
            (Role::Many, "u8") => "Uint8Array | ArrayBuffer".into(),
            (Role::Many, kind) => format!("ArrayLike<{}>", type_of(kind)),
            (_, kind) => type_of(kind),
        };
        let name = it.name.to_lower_camel_case();
        docs += &format!(
            "   * @param {{{kind}}} {}\n",
            if has_default { format!("[{name}]") } else { name.clone() }
        );
        names.push(match (name.as_str(), call.may_omit(it)) {
            ("team", false) if has_default => "team = 0".into(),
            _ => name,
        });
    }

    let many: Vec<_> = call.with_role(Role::Many).map(|it| it.name.to_lower_camel_case()).collect();
    let (mut lines, mut passed, mut results) = (Vec::new(), Vec::new(), Vec::new());
    if let [first, second] = &many[..]
        && call.doc.contains("a batch")
    {
        lines.push(format!("if ({first}.length !== {second}.length) throw new TypeError(\"`{first}` and `{second}` must have one length\");"));
    }
    let count_of = |name: &str| {
        let counted = call.parameters.iter().find(|it| it.name.to_lower_camel_case() == name);
        match counted.map(|it| it.kind.as_str()) {
            Some("Vec3") => format!("it.countPoints({name})"),
            Some("u8") => format!("{name}.byteLength"),
            _ => format!("{name}.length"),
        }
    };
    for it in &call.parameters {
        let (name, layout) = (it.name.to_lower_camel_case(), layout(it));
        let placed = match (&it.role, it.kind.as_str()) {
            (Role::Text, _) => Some(format!("it.putText({name})")),
            (Role::One, _) => Some(format!("it.put({layout}, {name})")),
            (Role::Many, "Vec3") => Some(format!("it.putPoints({name})")),
            (Role::Many, "u8") => Some(format!("it.putBytes({name})")),
            (Role::Many, _) => Some(format!("it.putAll({layout}, {name})")),
            (Role::Result, _) => Some(format!("it.room({layout}, 1)")),
            (Role::Results, _) => Some(format!("it.room({layout}, {})", count_of(&many[0]))),
            _ => None,
        };
        lines.extend(placed.iter().map(|placed| format!("const {name}At = {placed};")));
        passed.push(match &it.role {
            _ if placed.is_some() => format!("{name}At"),
            Role::World => "it.world".into(),
            Role::CountOf(counted) => count_of(&counted.to_lower_camel_case()),
            Role::List => format!("it.list({layout})"),
            Role::Capacity => "it.capacity".into(),
            Role::Length => "it.countAt".into(),
            _ if name == "team" && call.may_omit(it) => {
                "team == null ? NO_TEAM : it.whole(\"team\", team)".into()
            }
            _ if it.kind == "f32" => format!("it.number(\"{name}\", {name})"),
            _ if it.kind == "u32" || it.kind == "usize" => format!("it.whole(\"{name}\", {name})"),
            _ if it.kind == "Bool" => format!("{name} ? 1 : 0"),
            _ if interface.find_enum(&it.kind).is_some() => format!("{layout}.number({name})"),
            _ => name.clone(),
        });
        let entry = if interface.is_input(&it.kind) && interface.is_struct(&it.kind) {
            format!("Required<{}>", it.kind)
        } else {
            type_of(&it.kind)
        };
        results.extend(match (&it.role, it.kind.as_str()) {
            (Role::List, "c_char") => Some((name, "it.getText()".into(), None)),
            (Role::List, "u8") => Some((name, "it.getBytes()".into(), None)),
            (Role::List, _) => {
                Some((name, format!("it.getList({layout}, @)"), Some(format!("{entry}[]"))))
            }
            (Role::Results, _) => {
                let get = format!("it.getAll({layout}, {name}At, {}, @)", count_of(&many[0]));
                Some((name, get, Some(format!("{entry}[]"))))
            }
            (Role::Result, kind) if interface.is_struct(kind) => {
                Some((name.clone(), format!("it.get({layout}, {name}At, @)"), Some(entry)))
            }
            (Role::Result, _) => Some((name.clone(), format!("it.get({layout}, {name}At)"), None)),
            _ => None,
        });
    }
    let native = format!("it.exports.sidestep_{}({})", call.name, passed.join(", "));
    lines.push(match call.with_role(Role::List).next() {
        Some(_) => format!("while (it.outgrew({native}));"),
        None => format!("it.check({native});"),
    });
    let reused: Vec<_> = results.iter().filter_map(|it| Some((&it.0, it.2.as_ref()?))).collect();
    let into = match &reused[..] {
        [] => None,
        [(_, kind)] => Some((*kind).clone()),
        several => {
            let fields: Vec<_> =
                several.iter().map(|(name, kind)| format!("{name}: {kind}")).collect();
            Some(format!("{{{}}}", fields.join(", ")))
        }
    };
    if let Some(kind) = &into {
        docs += &format!("   * @param {{{kind}}} [into]\n   * @returns {{{kind}}}\n");
        names.push("into".into());
    }
    match &results[..] {
        [] => {}
        [(_, get, _)] => lines.push(format!("return {};", get.replace('@', "into"))),
        several => {
            let get =
                |(name, get, _): &(String, String, _)| get.replace('@', &format!("into?.{name}"));
            lines.extend(several.iter().map(|it| format!("const {} = {};", it.0, get(it))));
            let fields: Vec<_> = several.iter().map(|it| it.0.as_str()).collect();
            lines.push(format!("return into ?? {{ {} }};", fields.join(", ")));
        }
    }
    format!(
        "
  /**
   * {}
{docs}   */
  {}({}) {{
    const it = this.#native.begin();
    {}
  }}
",
        words(&call.doc),
        call.name.to_lower_camel_case()
            + if RESHAPED.contains(&&*call.name) { "AsInC" } else { "" },
        names.join(", "),
        lines.join("\n    "),
    )
}
