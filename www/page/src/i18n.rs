//! Chinese and English. Each string stands, in both languages, where it is shown.

use guiyi::system::Bilingual;
use leptos::prelude::*;
use std::fmt;

/// The key of the chosen language in local storage.
const STORAGE_KEY: &str = "guiyi.language";

thread_local! {
    static ENGLISH: ArcRwSignal<bool> = ArcRwSignal::new(stored().as_deref() == Some("en"));
}

/// Whether the interface is in English. An effect or view that asks follows the choice.
pub fn is_english() -> bool {
    ENGLISH.with(Get::get)
}

/// Words in both languages. As a text node or an attribute, it follows the choice.
#[derive(Clone, Copy, PartialEq)]
pub struct Phrase(Bilingual);

/// A phrase, for a view, a constant or an argument.
pub const fn t(chinese: &'static str, english: &'static str) -> Phrase {
    Phrase(Bilingual { chinese, english })
}

/// Whichever is for the language in use, inside a closure or an event handler.
pub fn tr<T>(chinese: T, english: T) -> T {
    if is_english() { english } else { chinese }
}

impl Phrase {
    /// The words in the language in use.
    pub fn get(self) -> &'static str {
        tr(self.0.chinese, self.0.english)
    }

    pub fn into_any(self) -> AnyView {
        self.into_render().into_any()
    }
}

impl From<Bilingual> for Phrase {
    fn from(words: Bilingual) -> Self {
        Self(words)
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.get())
    }
}

impl IntoRender for Phrase {
    type Output = Box<dyn Fn() -> &'static str + Send + Sync>;

    fn into_render(self) -> Self::Output {
        Box::new(move || self.get())
    }
}

impl IntoAttributeValue for Phrase {
    type Output = <Self as IntoRender>::Output;

    fn into_attribute_value(self) -> Self::Output {
        self.into_render()
    }
}

/// `format!` in the language in use: `tf!("{count} 行", "{count} lines")`.
macro_rules! tf {
    ($chinese:literal, $english:literal $(, $($arguments:tt)*)?) => {
        if $crate::i18n::is_english() {
            format!($english $(, $($arguments)*)?)
        } else {
            format!($chinese $(, $($arguments)*)?)
        }
    };
}
pub(crate) use tf;

/// Switches to the other language, and remembers it where storage is allowed.
pub fn switch() {
    ENGLISH.with(|english| english.update(|english| *english = !*english));
    if let Some(storage) = local_storage() {
        let _ = storage.set_item(STORAGE_KEY, tr("zh", "en"));
    }
}

/// The remembered choice, if there is one.
pub fn stored() -> Option<String> {
    local_storage()?.get_item(STORAGE_KEY).ok()?
}

/// Forgets the choice.
pub fn forget() {
    if let Some(storage) = local_storage() {
        let _ = storage.remove_item(STORAGE_KEY);
    }
}

fn local_storage() -> Option<web_sys::Storage> {
    window().local_storage().ok()?
}
