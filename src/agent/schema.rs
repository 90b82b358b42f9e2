//! One definition of each setting gives its type, its merging, its range check and its help.

use std::collections::BTreeMap;
use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::ops::RangeInclusive;

use serde::de::{Deserialize, DeserializeOwned, Deserializer, Error as _, MapAccess, Visitor};

use crate::Error;
use crate::util::curve::ANY;
use crate::util::text::same_name;

/// One setting of a profile, for reference pages and editors.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SettingInfo {
    /// Where it is written, such as `body.speed`.
    pub path: String,
    /// What it does.
    pub help: String,
    /// The values allowed, if it is a number.
    pub range: Option<RangeInclusive<f32>>,
    /// Its unit, or nothing.
    pub unit: &'static str,
    /// Its value in this profile, as RON.
    pub value: String,
    /// The words allowed, if it is a switch or a choice.
    pub choices: &'static [&'static str],
}

pub(crate) trait Setting: Debug {
    /// What a file states about the setting.
    type Patch;

    /// In a map of these, whether a key replaces an inherited one that differs only in letter case.
    const KEYS_IN_ANY_CASE: bool = false;

    fn apply(&mut self, patch: &Self::Patch);

    fn check(_patch: &Self::Patch, _path: &str, _faults: &mut Vec<Error>) {}

    /// Lists the paths of the settings that a patch states.
    fn stated(_patch: &Self::Patch, path: String, all: &mut Vec<String>) {
        all.push(path);
    }

    /// The words allowed, if it is a switch or a choice.
    fn choices() -> &'static [&'static str] {
        &[]
    }

    fn describe(&self, info: SettingInfo, all: &mut Vec<SettingInfo>) {
        all.push(SettingInfo { value: format!("{self:?}"), choices: Self::choices(), ..info });
    }
}

/// An entry of a list setting.
pub(crate) trait Entry: Clone + Debug + serde::Serialize {
    fn check(&self, path: &str, faults: &mut Vec<Error>);
}

/// Most entries in a list or map setting.
const MAX_ENTRIES: usize = 256;

/// A list replaces the one it extends, whole.
impl<T: Entry> Setting for Vec<T> {
    type Patch = Self;

    fn apply(&mut self, patch: &Self) {
        self.clone_from(patch);
    }

    fn check(patch: &Self, path: &str, faults: &mut Vec<Error>) {
        faults
            .extend(crate::util::check::count("entries in a list", patch.len(), MAX_ENTRIES).err());
        for (index, entry) in patch.iter().enumerate().take(MAX_ENTRIES) {
            entry.check(&format!("{path}[{index}]"), faults);
        }
    }

    fn describe(&self, info: SettingInfo, all: &mut Vec<SettingInfo>) {
        let one_line = ron::ser::PrettyConfig::new().depth_limit(0);
        let value = ron::ser::to_string_pretty(self, one_line).unwrap_or_default();
        all.push(SettingInfo { value, ..info });
    }
}

/// A map is merged key by key.
impl<T: Setting + Default> Setting for BTreeMap<String, T> {
    type Patch = UniqueKeys<T::Patch>;

    fn apply(&mut self, patch: &Self::Patch) {
        if T::KEYS_IN_ANY_CASE {
            self.retain(|old, _| !patch.0.keys().any(|new| same_name(old, new)));
        }
        for (key, value) in &patch.0 {
            self.entry(key.clone()).or_default().apply(value);
        }
    }

    fn check(patch: &Self::Patch, path: &str, faults: &mut Vec<Error>) {
        faults.extend(
            crate::util::check::count("entries in a map", patch.0.len(), MAX_ENTRIES).err(),
        );
        for (key, value) in patch.0.iter().take(MAX_ENTRIES) {
            T::check(value, &format!("{path}[{key:?}]"), faults);
        }
    }

    fn stated(patch: &Self::Patch, path: String, all: &mut Vec<String>) {
        for (key, value) in &patch.0 {
            T::stated(value, format!("{path}[{key:?}]"), all);
        }
        all.push(path);
    }

    fn describe(&self, info: SettingInfo, all: &mut Vec<SettingInfo>) {
        if self.is_empty() {
            all.push(SettingInfo { value: "{}".to_owned(), ..info.clone() });
        }
        for (key, value) in self {
            let path = format!("{}[{key:?}]", info.path);
            value.describe(SettingInfo { path, ..info.clone() }, all);
        }
    }
}

/// A map that refuses a repeated key, which RON would let win silently.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct UniqueKeys<T>(BTreeMap<String, T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for UniqueKeys<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Keys<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Keys<T> {
            type Value = UniqueKeys<T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(r#"a map such as {"name": value}"#)
            }

            fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Self::Value, A::Error> {
                let mut map = BTreeMap::new();
                while let Some(key) = access.next_key::<String>()? {
                    if map.contains_key(&key) {
                        return Err(A::Error::custom(format!("the key {key:?} is given twice")));
                    }
                    map.insert(key, access.next_value()?);
                }
                Ok(UniqueKeys(map))
            }
        }

        deserializer.deserialize_map(Keys(PhantomData))
    }
}

pub(crate) fn join(path: &str, field: &str) -> String {
    if path.is_empty() { field.to_owned() } else { format!("{path}.{field}") }
}

/// The words that a type is read from, as its reader lists them when it is given another.
pub(crate) fn choices<T: DeserializeOwned>() -> &'static [&'static str] {
    match ron::from_str::<T>("Unheard").map_err(|error| error.code) {
        Err(ron::Error::NoSuchEnumVariant { expected, .. }) => expected,
        Err(ron::Error::ExpectedBoolean) => &["false", "true"],
        _ => &[],
    }
}

/// A number with a range of its own, for use in maps.
macro_rules! bounded {
    ($name:ident, $range:expr, any_case: $any_case:literal) => {
        #[derive(Clone, Copy, Default, PartialEq)]
        pub(crate) struct $name(pub f32);

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl Setting for $name {
            type Patch = f32;

            const KEYS_IN_ANY_CASE: bool = $any_case;

            fn apply(&mut self, patch: &f32) {
                self.0 = *patch;
            }

            fn check(patch: &f32, path: &str, faults: &mut Vec<Error>) {
                faults.extend(crate::util::check::range(path, *patch, $range, "").err());
            }

            fn describe(&self, info: SettingInfo, all: &mut Vec<SettingInfo>) {
                all.push(SettingInfo { value: format!("{self:?}"), range: Some($range), ..info });
            }
        }
    };
}

bounded!(Weight, 0.0..=100.0, any_case: true);
bounded!(Number, ANY, any_case: false);

/// Makes types into settings that a file replaces whole.
macro_rules! plain {
    ($($type:ty),*) => {$(
        impl $crate::agent::schema::Setting for $type {
            type Patch = Self;

            fn apply(&mut self, patch: &Self) {
                *self = *patch;
            }

            fn choices() -> &'static [&'static str] {
                $crate::agent::schema::choices::<Self>()
            }
        }
    )*};
}
pub(crate) use plain;

plain!(f32, bool);

/// Defines a group of settings and the patch that a file holds for it. A number is followed by
/// its range and unit.
macro_rules! section {
    (
        $(#[$meta:meta])*
        $vis:vis struct $name:ident, $patch:ident as $written:literal $(with { $($extra:tt)* })? {
            $($(#[doc = $doc:literal])+ $field:ident: $type:ty $(=> $range:expr, $unit:literal)?;)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq)]
        #[non_exhaustive]
        $vis struct $name {
            $($(#[doc = $doc])+ $(#[doc = concat!("\n\nRange: ", stringify!($range), " ", $unit)])? pub $field: $type,)*
        }

        #[derive(Clone, Debug, PartialEq, serde::Deserialize)]
        #[serde(rename = $written, deny_unknown_fields)]
        pub(crate) struct $patch {
            $($($extra)*)?
            $($field: Option<<$type as $crate::agent::schema::Setting>::Patch>,)*
        }

        const _: () = {
            use $crate::agent::schema::{Setting, SettingInfo, join};

            impl Setting for $name {
                type Patch = $patch;

                fn apply(&mut self, patch: &$patch) {
                    $(if let Some(patch) = &patch.$field {
                        self.$field.apply(patch);
                    })*
                }

                fn check(patch: &$patch, path: &str, faults: &mut Vec<$crate::Error>) {
                    $(if let Some(value) = &patch.$field {
                        let path = join(path, stringify!($field));
                        <$type as Setting>::check(value, &path, faults);
                        $(faults.extend($crate::util::check::range(&path, *value, $range, $unit).err());)?
                    })*
                }

                fn stated(patch: &$patch, path: String, all: &mut Vec<String>) {
                    $(if let Some(value) = &patch.$field {
                        <$type as Setting>::stated(value, join(&path, stringify!($field)), all);
                    })*
                }

                fn describe(&self, info: SettingInfo, all: &mut Vec<SettingInfo>) {
                    $(self.$field.describe(
                        SettingInfo {
                            path: join(&info.path, stringify!($field)),
                            help: concat!($($doc),+).trim().to_owned(),
                            $(range: Some($range), unit: $unit,)?
                            ..SettingInfo::default()
                        },
                        all,
                    );)*
                }
            }
        };
    };
}
pub(crate) use section;

/// A profile's version. It is refused as soon as it is read, so that a newer file is named as such
/// and not by its first unknown field.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Version;

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            1 => Ok(Self),
            other => Err(D::Error::custom(format!(
                "this profile has version {other}, but this Sidestep reads version 1"
            ))),
        }
    }
}
