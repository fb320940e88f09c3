//! The frame around the views: header, tabs, the engine's start, and the footer.

mod startup;

use crate::{
    diseases::DiseasesView,
    host::{self, Offline},
    i18n::{self, t, tr},
    navigation::{self, Tab, current_tab},
    notes::NotesView,
    paste::PasteView,
    privacy::{self, PrivacyView},
    trace::TraceView,
    ui::{Icon, Toast, icon},
    workbench::{CatalogPicker, Office, WorkbenchView},
};
use guiyi::{diagnosis, procedure};
use leptos::prelude::*;
use startup::Startup;

#[component]
pub fn Shell() -> impl IntoView {
    Office::provide();
    let status = host::status();
    let offline = Memo::new(move |_| status.get().offline);
    navigation::follow_address();
    privacy::reload_when_erased();
    Effect::new(|| {
        let _ = gloo::utils::document_element().set_attribute("lang", tr("zh-CN", "en"));
        document().set_title(&format!("{} · {}", current_tab().title(), tr("归一", "Guiyi")));
    });
    let panel = move |tab: Tab| {
        // A view is built on its first visit and then only hidden, so its work survives.
        let visited = Memo::new(move |was: Option<&bool>| {
            current_tab() == tab || was.copied().unwrap_or(tab == Tab::Procedures)
        });
        let content = move || visited.get().then(|| untrack(|| view_of(tab, offline)));
        view! {
            <div class="tab-panel" id=format!("panel-{}", tab.slug()) hidden=move || current_tab() != tab>
                {content}
            </div>
        }
    };
    view! {
        <Header />
        <main>
            <Startup progress=Signal::derive(move || status.get().progress) />
            {Tab::ALL.map(panel)}
            <Toast />
        </main>
        <Footer offline />
    }
}

fn view_of(tab: Tab, offline: Memo<Offline>) -> AnyView {
    match tab {
        Tab::Procedures => view! { <PasteView system=&procedure::SYSTEM /> }.into_any(),
        Tab::Diagnoses => view! { <PasteView system=&diagnosis::SYSTEM /> }.into_any(),
        Tab::Workbench => view! { <WorkbenchView /> }.into_any(),
        Tab::Notes => view! { <NotesView /> }.into_any(),
        Tab::Diseases => view! { <DiseasesView /> }.into_any(),
        Tab::Trace => view! { <TraceView opened=navigation::traced_text() /> }.into_any(),
        Tab::Privacy => view! { <PrivacyView offline /> }.into_any(),
    }
}

#[component]
fn Header() -> impl IntoView {
    let link = |tab: Tab| {
        let current = move || (current_tab() == tab).then_some("page");
        view! { <a href=tab.address() aria-current=current>{move || tab.title()}</a> }
    };
    view! {
        <header class="masthead">
            <div class="masthead-inner">
                <p class="brand">
                    {icon(Icon::Logo)} <span lang="zh-CN">"归一"</span>
                    <span class="brand-latin" lang="en">"Guiyi"</span>
                </p>
                <nav aria-label=t("功能", "Tools")>{Tab::ALL.map(link)}</nav>
                <div class="masthead-tools">
                    <CatalogPicker />
                    <button id="language" class="button quiet" lang=t("en", "zh-CN") on:click=|_| i18n::switch()>
                        {t("English", "中文")}
                    </button>
                </div>
            </div>
        </header>
    }
}

#[component]
fn Footer(offline: Memo<Offline>) -> impl IntoView {
    let state = move || match offline.get() {
        Offline::Preparing => tr("正在准备离线副本…", "Preparing the offline copy…"),
        Offline::Ready => tr("可离线使用", "Works offline"),
        Offline::Updated => tr("新版本已就绪，下次打开时启用", "A new version starts next time"),
        Offline::Unavailable => tr("没有离线副本", "No offline copy"),
    };
    view! {
        <footer class="colophon">
            <a href=Tab::Privacy.address()>
                {icon(Icon::Lock)} {t("文字不离开本机", "Your text stays on this machine")}
            </a>
            <span id="offline-state" role="status">{state}</span>
            <span class="colophon-note">
                {t("结果是建议，最终编码由编码员确定。", "Results are suggestions. A coder decides the final code.")}
            </span>
        </footer>
    }
}
