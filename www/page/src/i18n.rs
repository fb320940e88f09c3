//! Chinese and English. Each string stands, in both languages, where it is shown.

use leptos::prelude::*;

/// The key of the chosen language in local storage.
const STORAGE_KEY: &str = "guiyi.language";

thread_local! {
    static ENGLISH: ArcRwSignal<bool> = ArcRwSignal::new(stored().as_deref() == Some("en"));
}

/// Whether the interface is in English. An effect or view that asks follows the choice.
pub fn is_english() -> bool {
    ENGLISH.with(Get::get)
}

/// The string for the language in use, inside a closure or an event handler.
pub fn tr(chinese: &'static str, english: &'static str) -> &'static str {
    if is_english() { english } else { chinese }
}

/// A text node or attribute that follows the language.
pub fn t(
    chinese: &'static str,
    english: &'static str,
) -> impl Fn() -> &'static str + Copy + Send + Sync + 'static {
    move || tr(chinese, english)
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
