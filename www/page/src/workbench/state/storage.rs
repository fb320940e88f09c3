//! The one IndexedDB database that holds the user's data.
//!
//! Each decision is its own record, so two tabs never overwrite each other's work. A failure is
//! shown once and the page carries on in memory.

use super::DESK;
use crate::host;
use futures::{
    FutureExt, channel::oneshot, future::LocalBoxFuture, future::Shared, future::select,
};
use gloo::events::EventListener;
use guiyi_worker::{to_js, workbench::Problem};
use js_sys::Array;
use leptos::prelude::*;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{
    EventTarget, IdbDatabase, IdbKeyRange, IdbObjectStore, IdbRequest, IdbTransactionMode,
};

const DATABASE: &str = "guiyi";
const DECISIONS: &str = "decisions";
const FILES: &str = "files";
/// The version of the database, and of the format of each record in it.
const VERSION: u32 = 1;

/// The records that there is at most one of.
#[derive(Clone, Copy)]
pub enum Slot {
    Catalog,
    Mapping,
    Table,
    Adapter,
}

impl Slot {
    fn key(self) -> JsValue {
        match self {
            Self::Catalog => "catalog",
            Self::Mapping => "mapping",
            Self::Table => "table",
            Self::Adapter => "adapter",
        }
        .into()
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    value: T,
}

type Opening = Shared<LocalBoxFuture<'static, Result<IdbDatabase, JsValue>>>;

thread_local! {
    static OPENING: Opening = open().boxed_local().shared();
}

/// Under file://, any other local page could read the database.
pub fn is_allowed() -> bool {
    !host::is_local_file()
}

pub async fn get<T: DeserializeOwned>(slot: Slot) -> Option<T> {
    let read = async {
        let found =
            done(store(FILES, IdbTransactionMode::Readonly).await?.get(&slot.key())?).await?;
        if found.is_undefined() { Ok(None) } else { unwrap(found).map(Some) }
    };
    attempt(read).await.flatten()
}

/// Stores `value`, or deletes the record. Says whether it is done.
pub async fn set<T: Serialize>(slot: Slot, value: Option<&T>) -> bool {
    attempt(async { write(FILES, vec![(slot.key(), value.map(wrap).transpose()?)]).await })
        .await
        .is_some()
}

/// Stores or deletes decisions, each given as its key and its JSON, all or none.
pub async fn set_decisions(changes: Vec<(String, Option<String>)>) -> bool {
    let record =
        |(key, json): (String, Option<String>)| Ok((key.into(), json.map(wrap).transpose()?));
    let change = async {
        write(DECISIONS, changes.into_iter().map(record).collect::<Result<_, JsValue>>()?).await
    };
    attempt(change).await.is_some()
}

/// Calls `take` with the JSON of each stored decision, or with `None` for a damaged one.
pub async fn each_decision(mut take: impl FnMut(Option<String>)) {
    let read = async {
        let mut range = JsValue::UNDEFINED;
        loop {
            let store = store(DECISIONS, IdbTransactionMode::Readonly).await?;
            let limit = 2 * super::SLICE as u32;
            let keys = store.get_all_keys_with_key_and_limit(&range, limit)?;
            let values = done(store.get_all_with_key_and_limit(&range, limit)?).await?;
            Array::from(&values).iter().for_each(|value| take(unwrap(value).ok()));
            let keys = Array::from(&keys.result()?);
            if keys.length() < limit {
                return Ok(());
            }
            range = IdbKeyRange::lower_bound_with_open(&keys.at(-1), true)?.into();
        }
    };
    attempt(read).await;
}

fn wrap(value: impl Serialize) -> Result<JsValue, JsValue> {
    to_js(&Versioned { version: VERSION, value }).map_err(|failure| failure.message.into())
}

fn unwrap<T: DeserializeOwned>(record: JsValue) -> Result<T, JsValue> {
    let record = serde_wasm_bindgen::from_value::<Versioned<T>>(record).ok();
    let record = record.filter(|record| record.version <= VERSION);
    record.map(|record| record.value).ok_or_else(|| "DataError".into())
}

async fn attempt<T>(work: impl Future<Output = Result<T, JsValue>>) -> Option<T> {
    if !is_allowed() {
        return None;
    }
    let report = |error: JsValue| {
        let name = error.dyn_ref::<web_sys::DomException>().map(web_sys::DomException::name);
        let name = name.or(error.as_string()).unwrap_or_default();
        DESK.storage_trouble.set(Some(match name.as_str() {
            "QuotaExceededError" => {
                Problem::new("浏览器的存储空间已满", "The browser's storage is full")
            }
            "SecurityError" => Problem::new("浏览器不允许存储", "The browser denies storage"),
            _ => Problem::new(
                format!("浏览器的存储无法使用或已损坏（{name}）"),
                format!("The browser's storage is unusable or damaged ({name})"),
            ),
        }));
    };
    work.await.map_err(report).ok()
}

async fn open() -> Result<IdbDatabase, JsValue> {
    let request =
        window().indexed_db()?.ok_or("SecurityError")?.open_with_u32(DATABASE, VERSION)?;
    let upgrading = request.clone();
    let _upgrade = EventListener::once(&request, "upgradeneeded", move |_| {
        if let Ok(database) = upgrading.result().map(IdbDatabase::unchecked_from_js) {
            let _ = [DECISIONS, FILES].map(|name| database.create_object_store(name));
        }
    });
    let database: IdbDatabase = done(request.into()).await?.unchecked_into();
    // Erasing waits until every tab has let go.
    let closing = database.clone();
    EventListener::once(&database, "versionchange", move |_| closing.close()).forget();
    Ok(database)
}

async fn store(name: &str, mode: IdbTransactionMode) -> Result<IdbObjectStore, JsValue> {
    let database = OPENING.with(Clone::clone).await?;
    database.transaction_with_str_and_mode(name, mode)?.object_store(name)
}

async fn write(name: &str, changes: Vec<(JsValue, Option<JsValue>)>) -> Result<(), JsValue> {
    let store = store(name, IdbTransactionMode::Readwrite).await?;
    for (key, value) in changes {
        match value {
            Some(value) => store.put_with_key(&value, &key)?,
            None => store.delete(&key)?,
        };
    }
    let transaction = store.transaction();
    match first_of(&transaction, "complete", "abort").await {
        true => Ok(()),
        false => Err(transaction.error().into()),
    }
}

async fn done(request: IdbRequest) -> Result<JsValue, JsValue> {
    match first_of(&request, "success", "error").await {
        true => request.result(),
        false => Err(request.error()?.into()),
    }
}

/// Whether the event `good` comes before the event `bad`.
async fn first_of(target: &EventTarget, good: &'static str, bad: &'static str) -> bool {
    let listen = |event, outcome: bool| {
        let (fired, wait) = oneshot::channel();
        (EventListener::once(target, event, move |_| fired.send(outcome).unwrap_or_default()), wait)
    };
    let ((_good, on_good), (_bad, on_bad)) = (listen(good, true), listen(bad, false));
    select(on_good, on_bad).await.factor_first().0.unwrap_or(false)
}
