//! Handing results to the user: the clipboard and saved files.

use super::{announce, editing::escape_markup};
use crate::i18n::tr;
use gloo::{
    events::{EventListener, EventListenerOptions},
    file::{Blob, ObjectUrl},
    timers::callback::Timeout,
};
use guiyi::table::inert;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{ClipboardEvent, HtmlAnchorElement, HtmlDocument};

/// Marks a pasted cell as text, so that `00.10` keeps its zeros: for Excel and WPS, and for
/// LibreOffice.
const AS_TEXT: &str = r#"style="mso-number-format:'\@'" sdnum="1033;0;@""#;

/// Copies rows of cells and says so. Call it from a click or a key press.
///
/// A spreadsheet takes the HTML form, and anything else the tab-separated one.
pub fn copy_table(rows: &[Vec<String>]) {
    let (mut plain, mut html) = (Vec::new(), String::from(r#"<meta charset="utf-8"><table>"#));
    for row in rows {
        let cells = || row.iter().map(|cell| inert(cell.trim()).replace(['\t', '\r', '\n'], " "));
        plain.push(cells().map(quoted).collect::<Vec<_>>().join("\t"));
        html += "<tr>";
        html.extend(cells().map(|cell| format!("<td {AS_TEXT}>{}</td>", escape_markup(&cell))));
        html += "</tr>";
    }
    copy_as(vec![("text/plain", plain.join("\n")), ("text/html", html + "</table>")]);
}

/// A pasted cell that opens with a bare quotation mark would swallow the cells after it.
fn quoted(cell: String) -> String {
    if cell.starts_with('"') { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell }
}

fn copy_as(forms: Vec<(&'static str, String)>) {
    // `navigator.clipboard` does not exist on plain HTTP. The copy command works everywhere.
    let options = EventListenerOptions::enable_prevent_default();
    let _listener = EventListener::new_with_options(&document(), "copy", options, move |event| {
        if let Some(clipboard) = event.unchecked_ref::<ClipboardEvent>().clipboard_data() {
            for (media_type, data) in &forms {
                let _ = clipboard.set_data(media_type, data);
            }
            event.prevent_default();
        }
    });
    announce(match document().unchecked_into::<HtmlDocument>().exec_command("copy") {
        Ok(true) => tr("已复制", "Copied"),
        _ => tr("浏览器不允许复制", "The browser did not allow copying"),
    });
}

/// Has the browser save `bytes` as a file.
pub fn download(file_name: &str, media_type: &str, bytes: &[u8]) {
    let url = ObjectUrl::from(Blob::new_with_options(bytes, Some(media_type)));
    let link: HtmlAnchorElement = document().create_element("a").unwrap_throw().unchecked_into();
    link.set_href(&url);
    link.set_download(file_name);
    link.click();
    // The browser reads the blob after the click returns.
    Timeout::new(60_000, move || drop(url)).forget();
}
