//! What the page stores, in plain words, and the button that erases it.

mod erase;
mod question;

pub use erase::reload_when_erased;

use crate::{
    host::{self, Offline},
    i18n::{self, t, tr},
    ui::announce,
    workbench::StoredData,
};
use gloo::events::EventListener;
use leptos::{prelude::*, task::spawn_local};
use question::AskFirst;
use wasm_bindgen_futures::JsFuture;

#[component]
pub fn PrivacyView(offline: Memo<Offline>) -> impl IntoView {
    view! {
        <div class="view-head">
            <h1>{t("隐私与存储", "Privacy and storage")}</h1>
            <p>{t("模型在这个浏览器里运行。没有账号，没有统计，文字不会发往任何服务器。", "The model runs in this browser. There is no account and no tracking, and your text goes to no server.")}</p>
        </div>
        <div class="privacy">
            <Stored offline />
            <div class="stack"><Proof /><Credits /></div>
        </div>
    }
}

#[component]
fn Stored(offline: Memo<Offline>) -> impl IntoView {
    let work = if host::is_local_file() {
        t(
            "从磁盘直接打开时，其他本地网页能读到同一份存储，所以这里什么也不保存。确认记录请另存为文件。",
            "Opened from a disk, this page shares its storage with other local pages, so it stores none of this. Save your decisions as a file.",
        )
    } else {
        t(
            "你确认过的编码（连同那一行手术或诊断名称）和你导入的目录，保存在这个浏览器里。表格只在你选择保留时才保存。",
            "The codes that you confirm, each with its line of text, and a catalog that you import are kept in this browser. A table is kept only if you choose.",
        )
    };
    let other_tabs = Trigger::new();
    StoredValue::new_local(EventListener::new(&window(), "storage", move |_| other_tabs.notify()));
    let language = move || {
        other_tabs.track();
        // Reading the language first makes this follow a switch.
        let none = tr("没有保存", "Not stored");
        i18n::stored().map_or(none, |language| if language == "en" { "English" } else { "中文" })
    };
    view! {
        <section class="card" aria-labelledby="stored-title">
            <div class="card-head"><h2 id="stored-title">{t("这台电脑上存了什么", "What is stored on this machine")}</h2></div>
            <dl class="stored">
                <dt>{t("输入的文字", "Text that you type")}</dt>
                <dd>{t("不保存。关闭页面即消失。", "Never stored. It is gone when the page closes.")}</dd>
                <dt>{t("确认记录、目录、表格", "Decisions, catalog, tables")}</dt>
                <dd><p>{work}</p> <StoredData /></dd>
                <dt>{t("界面语言", "Language")}</dt>
                <dd>{language}</dd>
                <dt>{t("程序和模型", "Program and models")}</dt>
                <dd><OfflineCopy offline /></dd>
            </dl>
            <erase::EraseButton />
        </section>
    }
}

#[component]
fn OfflineCopy(offline: Memo<Offline>) -> impl IntoView {
    let removed = RwSignal::new(false);
    let remove = move || {
        spawn_local(async move {
            match JsFuture::from(host::remove_offline_copy()).await {
                Ok(_) => removed.set(true),
                Err(_) => announce(tr("浏览器不允许删除", "The browser did not allow it")),
            }
        });
    };
    let is_kept = move || {
        !host::is_local_file() && matches!(offline.get(), Offline::Ready | Offline::Updated)
    };
    let state = move || match offline.get() {
        _ if host::is_local_file() => {
            tr("都在这一个文件里，不需要网络。", "All in this one file. No network is needed.")
        }
        _ if removed.get() => tr(
            "副本已删除。下次访问时会重新下载。",
            "The copy is removed. The next visit downloads it again.",
        ),
        Offline::Preparing => tr("正在保存离线副本…", "An offline copy is being saved…"),
        Offline::Ready | Offline::Updated => tr(
            "已保存一份副本，断网也能使用全部功能。副本里没有你的数据。",
            "A copy is kept, so everything works offline. It holds none of your data.",
        ),
        Offline::Unavailable => tr(
            "没有离线副本：它需要 HTTPS 和可用的存储空间。页面打开后，所有功能照常在本机运行。",
            "There is no offline copy: it needs HTTPS and free storage. Once the page is open, everything still runs on this machine.",
        ),
    };
    let warning = t(
        "删除后，连不上服务器就打不开归一，也就无法导出保存在本机的确认记录。如果现在没有网络，请不要删除。",
        "Without it Guiyi opens only while its server can be reached, and so do the decisions stored here. If you have no connection now, keep it.",
    );
    view! {
        <p>{state}</p>
        <div hidden=move || !is_kept()>
            <AskFirst id="remove-offline-copy" label=t("删除离线副本…", "Remove the offline copy…") warning confirm=t("确定删除", "Remove") action=remove />
        </div>
    }
}

#[component]
fn Proof() -> impl IntoView {
    let policy = document().query_selector("meta[http-equiv]").ok().flatten();
    let policy = policy.and_then(|policy| policy.get_attribute("content")).unwrap_or_default();
    view! {
        <section class="card" aria-labelledby="proof-title">
            <div class="card-head"><h2 id="proof-title">{t("自己验证", "Check it yourself")}</h2></div>
            <div class="card-body stack">
                <ol class="steps">
                    <li>{t("等页面加载完，然后断开网络。所有功能照常可用。", "Let the page finish loading, then disconnect the network. Everything still works.")}</li>
                    <li>{t("按 F12 打开“网络”面板，再输入、导入、导出。不会有任何发往服务器的请求。", "Press F12 and open the Network panel, then type, import and export. No request goes to a server.")}</li>
                    <li>{t("下面的内容安全策略由浏览器执行，禁止页面和后台线程连接其他网站。", "The browser enforces the policy below. It forbids the page and its workers to connect to any other site.")}</li>
                </ol>
                <pre class="policy" lang="en">{policy.replace("; ", ";\n")}</pre>
                <p class="muted small">
                    {t("浏览器扩展、输入法和能使用这个系统账户的人不受以上限制。", "Browser extensions, input methods and other people who use this account on this computer are beyond the page's control.")}
                </p>
            </div>
        </section>
    }
}

#[component]
fn Credits() -> impl IntoView {
    view! {
        <section class="card" aria-labelledby="credits-title">
            <div class="card-head">
                <h2 id="credits-title">{t("来源与许可", "Sources and licence")}</h2>
                <span class="muted small number">{concat!("Guiyi ", env!("CARGO_PKG_VERSION"))}</span>
            </div>
            <p class="card-body muted small">{t(
                "内置目录来自 GNU Health（GPL-3.0 或更新版本），因此这个页面整体适用 GPL；归一自身的代码为 MIT 或 Apache-2.0。疾病词表来自美国国家医学图书馆的 MeSH，以及 MONDO、DOID、HPO、EFO（经由 INDRA）和 WordNet。本程序不提供任何担保。",
                "The built-in catalog is GNU Health's (GPL-3.0 or later), so this page as a whole falls under the GPL. Guiyi's own code is MIT or Apache-2.0. Disease names come from the US National Library of Medicine's MeSH, from MONDO, DOID, HPO and EFO (all through INDRA), and from WordNet. There is no warranty.",
            )}</p>
        </section>
    }
}
