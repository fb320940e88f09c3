//! Choosing an entry of the catalog for one line of one stay.

use crate::{
    finder::Finder,
    i18n::t,
    ui::focus,
    workbench::{
        state::Office,
        views::{entry::entry_view, widgets::Dialog},
    },
};
use guiyi::{
    coder::Entity,
    review::Coded,
    search::Hit,
    stay::{At, Change, Fix, List, Part},
};
use guiyi_worker::stays::Action;
use leptos::prelude::*;

#[derive(Clone)]
pub struct Editing {
    pub list: List,
    /// The line to change, or none to add one.
    pub index: Option<usize>,
    /// What to search for at first.
    pub query: String,
}

pub fn editor(office: Office, editing: RwSignal<Option<Editing>>) -> AnyView {
    let open = RwSignal::new(false);
    Effect::new(move || open.set(editing.read().is_some()));
    let finder = move || {
        let Editing { list, index, query } = editing.get()?;
        let desk = office.desk(list.system());
        let choose = move |Entity { code, name, .. }| {
            let change = match index {
                Some(index) => Change::Replace { at: At { list, index }, code, name },
                None => Change::Add { part: Part::of(list, &code), code, name },
            };
            office.act_on_stay(Action::Fix(Fix { changes: vec![change], ..Fix::default() }));
            open.set(false);
        };
        request_animation_frame(|| focus::hold("#stay-query"));
        Some(view! {
            <Finder system=list.system() id="stay-query" query=RwSignal::new(query) choose=Callback::new(choose)
                hint=t("点一条或按 Enter。只改这一份病案。", "Click one, or press Enter. It changes this stay alone.")
                draw=Callback::new(move |hit: Hit| entry_view(desk, Coded::from(&hit.entity), None))
                leave=Callback::new(move |()| open.set(false)) />
        })
    };
    view! { <Dialog open title=t("选择编码", "Choose a code")><div class="st-finder">{finder}</div></Dialog> }.into_any()
}
