//! Reads the C interface's enums, structs and calls, and what each parameter is for.

use syn::{Attribute, Expr, Fields, FnArg, Item, ItemFn, Lit, Meta, Pat, ReturnType, Type};

/// A type is named without its prefix `Sidestep`.
#[derive(Default)]
pub struct Interface {
    pub enums: Vec<Enum>,
    pub structs: Vec<Struct>,
    pub calls: Vec<Call>,
}

pub struct Enum {
    pub name: String,
    pub doc: String,
    /// Each one's name, number and doc.
    pub values: Vec<(String, u32, String)>,
}

/// One that begins with its `size`, which is not among its fields here.
pub struct Struct {
    pub name: String,
    pub doc: String,
    pub fields: Vec<Field>,
    pub size: usize,
}

pub struct Field {
    pub name: String,
    pub doc: String,
    pub kind: String,
    pub offset: usize,
}

pub struct Call {
    /// Without `sidestep_`.
    pub name: String,
    pub doc: String,
    pub parameters: Vec<Parameter>,
    /// Whether it returns a status, and not a text.
    pub has_status: bool,
}

pub struct Parameter {
    pub name: String,
    pub kind: String,
    pub role: Role,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    World,
    /// Where a new world is put.
    NewWorld,
    /// A function of the game's, or the pointer that is handed back to it.
    Callback,
    Value,
    Text,
    /// A pointer to one value that is read.
    One,
    /// A pointer to several.
    Many,
    /// How many there are in the parameter of this name.
    CountOf(String),
    /// A pointer to one result.
    Result,
    /// In a batch, a pointer to a result for each entry.
    Results,
    /// A pointer to results whose number is not known. The next two roles follow it.
    List,
    Capacity,
    Length,
}

impl Interface {
    pub fn read(sources: &[String]) -> Self {
        let parse = |text: &String| syn::parse_file(text).expect("it is Rust").items;
        let items: Vec<_> = sources.iter().flat_map(parse).collect();
        let mut found = Self::default();
        for item in &items {
            if let Item::Enum(item) = item
                && let Some(name) = item.ident.to_string().strip_prefix("Sidestep")
            {
                let value = |it: &syn::Variant| {
                    let Some((_, Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }))) =
                        &it.discriminant
                    else {
                        panic!("{} needs a number", it.ident)
                    };
                    (it.ident.to_string(), number.base10_parse().expect("a u32"), doc(&it.attrs))
                };
                let values = item.variants.iter().map(value).collect();
                found.enums.push(Enum { name: name.into(), doc: doc(&item.attrs), values });
            }
        }
        for item in &items {
            match item {
                Item::Struct(item) => found.structs.extend(found.read_struct(item)),
                Item::Fn(item) if item.sig.abi.is_some() => found.calls.push(found.read_call(item)),
                _ => {}
            }
        }
        found
    }

    pub fn find_enum(&self, name: &str) -> Option<&Enum> {
        self.enums.iter().find(|it| it.name == name)
    }

    pub fn is_struct(&self, name: &str) -> bool {
        self.structs.iter().any(|it| it.name == name)
    }

    /// Whether some call reads this struct.
    pub fn is_input(&self, name: &str) -> bool {
        let mut parameters = self.calls.iter().flat_map(|call| &call.parameters);
        parameters.any(|it| it.kind == name && matches!(it.role, Role::One | Role::Many))
    }

    /// C may pass any number for an enum, so Rust takes a `u32`, and its doc names the enum.
    fn enum_after(&self, words: &str, doc: &str) -> Option<String> {
        let rest = doc.split_once(words)?.1;
        let name = rest.split(|it: char| !it.is_alphanumeric()).next()?;
        self.find_enum(name).map(|it| it.name.clone())
    }

    fn read_struct(&self, item: &syn::ItemStruct) -> Option<Struct> {
        let name = item.ident.to_string().strip_prefix("Sidestep")?.to_owned();
        let Fields::Named(named) = &item.fields else { return None };
        let mut all = named.named.iter();
        all.next()?.ident.as_ref().filter(|first| *first == "size")?;
        let mut size = 4;
        let field = |field: &syn::Field| {
            let (doc, kind) = (doc(&field.attrs), kind(&field.ty));
            let chosen = self.enum_after("Sidestep", &doc).filter(|_| kind == "u32");
            let (kind, offset) = (chosen.unwrap_or(kind), size);
            size += match kind.as_str() {
                "Id" | "u64" => 8,
                "Vec3" => 12,
                "Quat" => 16,
                _ => 4,
            };
            Field { name: field.ident.as_ref().expect("a name").to_string(), doc, kind, offset }
        };
        let fields = all.map(field).collect();
        Some(Struct { name, doc: doc(&item.attrs), fields, size })
    }

    fn read_call(&self, item: &ItemFn) -> Call {
        let doc = doc(&item.attrs);
        // In a batch, every pointer has `count` entries.
        let is_batch = doc.contains("a batch");
        let declared: Vec<_> = item.sig.inputs.iter().map(declaration).collect();
        let mut parameters: Vec<Parameter> = Vec::new();
        for (index, (name, ty)) in declared.iter().enumerate() {
            let next = declared.get(index + 1).map_or("", |it| it.0.as_str());
            let mut kind = kind(ty);
            let role = match (ty, kind.as_str()) {
                (_, "Sweep" | "c_void") => Role::Callback,
                (Type::Ptr(to), "World") if matches!(*to.elem, Type::Ptr(_)) => Role::NewWorld,
                (_, "World") => Role::World,
                (Type::Ptr(to), _) if to.mutability.is_some() => match kind.as_str() {
                    "usize" => Role::Length,
                    _ if next == "capacity" => Role::List,
                    _ if is_batch => Role::Results,
                    _ => Role::Result,
                },
                (Type::Ptr(_), "c_char") => Role::Text,
                (Type::Ptr(_), _) if is_batch || next.ends_with("count") => Role::Many,
                (Type::Ptr(_), _) => Role::One,
                _ if name == "capacity" => Role::Capacity,
                _ if name.ends_with("count") => Role::CountOf(declared[index - 1].0.clone()),
                _ => Role::Value,
            };
            kind = self.enum_after(&format!("`{name}` is a Sidestep"), &doc).unwrap_or(kind);
            parameters.push(Parameter { name: name.clone(), kind, role });
        }
        let has_status =
            matches!(&item.sig.output, ReturnType::Type(_, ty) if kind(ty) == "Status");
        let name = item.sig.ident.to_string().replace("sidestep_", "");
        Call { name, doc, parameters, has_status }
    }
}

impl Call {
    /// Whether it acts on a world that stays.
    pub fn is_method(&self) -> bool {
        self.with_role(Role::World).next().is_some() && self.name != "world_free"
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().filter(move |it| it.role == role)
    }

    /// Whether the doc lets a parameter be null, or a team be none.
    pub fn may_omit(&self, Parameter { name, .. }: &Parameter) -> bool {
        let ways = ["`@` may be NULL", "`@` is NULL", "NULL `@`", "`@` may be SIDESTEP_NO_TEAM"];
        ways.iter().any(|way| self.doc.contains(&way.replace('@', name)))
    }

    /// What a caller passes to a wrapper, each with whether it has a default. Those come last.
    pub fn arguments(&self, passed: &[Role]) -> Vec<(&Parameter, bool)> {
        let last = self.parameters.iter().rfind(|it| passed.contains(&it.role)).map(|it| &it.name);
        let has_default = |it: &Parameter| match it.name.as_str() {
            "team" => self.name != "set_team",
            _ => self.may_omit(it) && Some(&it.name) == last,
        };
        let given = self.parameters.iter().filter(|it| passed.contains(&it.role));
        let mut all: Vec<_> = given.map(|it| (it, has_default(it))).collect();
        all.sort_by_key(|it| it.1);
        all
    }
}

fn declaration(argument: &FnArg) -> (String, &Type) {
    let FnArg::Typed(typed) = argument else { panic!("C has no `self`") };
    let Pat::Ident(name) = &*typed.pat else { panic!("C has no patterns") };
    (name.ident.to_string(), &typed.ty)
}

/// The name of a type, or of what it points at.
fn kind(ty: &Type) -> String {
    match ty {
        Type::Ptr(to) => kind(&to.elem),
        Type::Path(named) => named.path.segments[0].ident.to_string().replace("Sidestep", ""),
        _ => panic!("the interface has only pointers and named types"),
    }
}

/// On one line.
fn doc(attributes: &[Attribute]) -> String {
    let line = |attribute: &Attribute| match &attribute.meta {
        Meta::NameValue(syn::MetaNameValue { value: Expr::Lit(text), .. }) => match &text.lit {
            Lit::Str(text) => Some(text.value()),
            _ => None,
        },
        _ => None,
    };
    let lines: Vec<_> = attributes.iter().filter_map(line).collect();
    lines.iter().flat_map(|it| it.split_whitespace()).collect::<Vec<_>>().join(" ")
}

/// Puts a doc in a wrapper's words, with the names that `method` gives to calls.
pub fn reword(doc: &str, none: &str, method: impl Fn(&str) -> String) -> String {
    let word = |word: &str| match word.strip_prefix("sidestep_") {
        Some(rest) => {
            let name = rest.trim_end_matches(|it: char| !it.is_alphabetic());
            method(name) + &rest[name.len()..]
        }
        None => word.replace("SIDESTEP_NO_TEAM", none).replace("NULL", none),
    };
    doc.split(' ').map(word).collect::<Vec<_>>().join(" ")
}
