//! The user's data in this browser, which `www/host/storage.ts` keeps.

use crate::host;
use guiyi::review::Role;
use guiyi_worker::{Bytes, to_js, workbench::Problem};
use js_sys::{Promise, Reflect};
use leptos::prelude::*;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

mod js {
    use super::{JsValue, Promise, wasm_bindgen};

    #[wasm_bindgen(js_namespace = ["guiyiHost", "storage"])]
    extern "C" {
        pub fn list() -> Promise;
        pub fn read(key: &str) -> Promise;
        pub fn write(key: &str, file: JsValue) -> Promise;
        pub fn journal() -> Promise;
        pub fn append(edits: Vec<u8>) -> Promise;
        pub fn compact(last: f64, count: usize, edits: Vec<u8>) -> Promise;
        #[wasm_bindgen(js_name = isPersistent)]
        pub fn is_persistent(ask: bool) -> Promise;
        pub fn erase() -> Promise;
        pub fn watch(callback: JsValue);
    }
}

/// What another tab has done.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// It has added these JSON Lines to the journal of decisions.
    Edits(Bytes),
    Files,
    Erased,
}

/// What is known of a stored file without reading it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct About {
    pub name: String,
    /// What the user chose, if it is a table.
    #[serde(default)]
    pub columns: Columns,
}

/// The columns of a table that the user chose, as `OpenTable` takes them.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Columns {
    pub texts: Vec<TextColumn>,
    pub codes: Vec<(usize, usize, Option<usize>)>,
    /// What each holds on a front page.
    pub roles: Vec<(usize, usize, Role)>,
}

/// A sheet, a column to code, and the name of its system, which earlier releases did not store.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct TextColumn(pub usize, pub usize, #[serde(default)] pub String);

/// Under file://, any other local page could read the database. Reading then finds nothing, and
/// writing does nothing.
pub fn is_allowed() -> bool {
    !host::is_local_file()
}

/// Every file's key, and what it is.
pub async fn list() -> Result<Vec<(String, About)>, Problem> {
    let files: Vec<(String, String)> = ask(js::list).await?;
    Ok(files.into_iter().map(|(key, json)| (key, about(&json))).collect())
}

pub async fn read(key: &str) -> Result<Option<(About, Bytes)>, Problem> {
    let file: Option<(String, Bytes)> = ask(|| js::read(key)).await?;
    Ok(file.map(|(json, bytes)| (about(&json), bytes)))
}

/// Stores a file, or deletes it.
pub async fn write(key: &str, file: Option<(About, &Bytes)>) -> Result<(), Problem> {
    let json = |about| serde_json::to_string(&about).unwrap_or_default();
    let file = to_js(&file.map(|(about, bytes)| (json(about), bytes)))?;
    ask(|| js::write(key, file)).await
}

/// The entries of the journal of decisions, oldest first, with their keys.
pub async fn journal() -> Result<Vec<(f64, Bytes)>, Problem> {
    ask(js::journal).await
}

pub async fn append(edits: Vec<u8>) -> Result<(), Problem> {
    ask(|| js::append(edits)).await
}

/// Puts `edits` in the place of the journal's first `count` entries, which end with `last`.
pub async fn compact(last: f64, count: usize, edits: Vec<u8>) -> Result<(), Problem> {
    ask(|| js::compact(last, count, edits)).await
}

/// Whether the browser has promised to keep the data. With `request`, it is asked to.
pub async fn is_persistent(request: bool) -> bool {
    ask(|| js::is_persistent(request)).await.unwrap_or_default()
}

/// Deletes the database, and tells the other tabs.
pub async fn erase() -> Result<(), Problem> {
    JsFuture::from(js::erase()).await.map(drop).map_err(trouble)
}

/// Calls `hear` for as long as the page lasts.
pub fn watch(hear: impl Fn(Change) + 'static) {
    let hear = move |change| serde_wasm_bindgen::from_value(change).into_iter().for_each(&hear);
    js::watch(Closure::<dyn Fn(JsValue)>::new(hear).into_js_value());
}

/// What this tab alone remembers over a reload. It never holds the user's text.
pub fn of_this_tab() -> Option<web_sys::Storage> {
    window().session_storage().ok()?
}

fn about(json: &str) -> About {
    serde_json::from_str(json).unwrap_or_default()
}

async fn ask<T: Default + DeserializeOwned>(call: impl FnOnce() -> Promise) -> Result<T, Problem> {
    if !is_allowed() {
        return Ok(T::default());
    }
    let reply = JsFuture::from(call()).await.map_err(trouble)?;
    serde_wasm_bindgen::from_value(reply).map_err(|error| trouble(error.into()))
}

fn trouble(error: JsValue) -> Problem {
    let name = Reflect::get(&error, &"name".into()).ok().and_then(|name| name.as_string());
    match name.unwrap_or_default().as_str() {
        "QuotaExceededError" => {
            Problem::new("浏览器的存储空间已满", "The browser's storage is full")
        }
        "SecurityError" => Problem::new("浏览器不允许存储", "The browser denies storage"),
        name => Problem::new(
            format!("浏览器的存储无法使用或已损坏（{name}）"),
            format!("The browser's storage is unusable or damaged ({name})"),
        ),
    }
}
