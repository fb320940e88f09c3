//! The open table, stay by stay. A worker holds and checks the stays, and this is what is on show.

use super::office::{Office, Source, Table};
use crate::{
    i18n::{t, tf, tr},
    storage,
    tasks::follow_in,
    ui::announce,
    workers,
};
use futures::future::OptionFuture;
use guiyi::{
    SYSTEMS,
    review::{Filter, Role, Stamp, Wording},
    stay::List,
    system::System,
};
use guiyi_worker::{
    Failure, Request,
    stays::{
        Action, CloseStays, ExportStays, Level, OpenStays, PlanStay, StayFilter, StaysOutline,
        StaysView, ViewStays,
    },
    workbench::Problem,
};
use leptos::{prelude::*, task::spawn_local};
use std::sync::Arc;

/// The key in session storage that brings the stays back after a reload.
const BY_STAY: &str = "guiyi.by-stay";

/// How the workbench shows its table.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mode {
    #[default]
    Texts,
    Stays,
    Summary,
}

#[derive(Clone, Copy, Default)]
pub struct StayDesk {
    pub mode: RwSignal<Mode>,
    /// Set while the worker is known to have the table.
    pub outline: RwSignal<Option<Arc<StaysOutline>>>,
    pub filter: RwSignal<StayFilter>,
    /// The position of the stay that is asked for.
    pub at: RwSignal<usize>,
    pub view: RwSignal<Arc<StaysView>>,
    /// Whether the stay on show may not be the one asked for, or may have changed. No action is
    /// then taken, since it would fall on what the user has not seen.
    pub is_stale: RwSignal<bool>,
    /// Whether a decision is on its way to the worker.
    pub(super) is_deciding: RwSignal<bool>,
    /// Asks the worker again.
    again: Trigger,
}

impl StayDesk {
    pub fn go_to(self, at: usize) {
        self.is_stale.set(true);
        self.at.set(at);
    }

    /// Moves along the list, by at most one row into the next page.
    pub fn move_by(self, rows: isize) {
        let view = self.view.get_untracked();
        let shown = view.current.as_ref().map_or(0, |current| current.0);
        let from = if self.is_stale.get_untracked() { self.at.get_untracked() } else { shown };
        let (before, after) = view.neighbours;
        let reach = before.into_iter().chain(view.rows.iter().map(|row| row.at)).chain(after);
        let reach: Vec<_> = reach.collect();
        let place = reach.partition_point(|at| *at < from).saturating_add_signed(rows);
        if let Some(at) = reach.get(place).or(reach.last()) {
            self.go_to(*at);
        }
    }

    /// Changes the filter, and lists from the top.
    pub fn change_filter(self, change: impl FnOnce(&mut StayFilter)) {
        self.filter.update(change);
        self.go_to(0);
    }

    pub fn is_settled(self) -> bool {
        !self.is_stale.get() && !self.is_deciding.get()
    }
}

impl Office {
    pub fn set_mode(self, mode: Mode) {
        self.stays.is_stale.set(true);
        self.stays.mode.set(mode);
        if let Some(tab) = storage::of_this_tab() {
            let _ = if mode == Mode::Texts {
                tab.remove_item(BY_STAY)
            } else {
                tab.set_item(BY_STAY, "")
            };
        }
    }

    /// Forgets the last table's stays. The next is shown as that was, unless it has only codes.
    pub(super) fn reset_stays(self, has_only_codes: bool) {
        let stays = self.stays;
        if stays.outline.write().take().is_some() {
            spawn_local(async { drop(workers::call(CloseStays {}).await) });
        }
        stays.view.set(Arc::default());
        stays.change_filter(|filter| *filter = StayFilter::default());
        let was_by_stay =
            storage::of_this_tab().is_some_and(|tab| matches!(tab.get_item(BY_STAY), Ok(Some(_))));
        stays.mode.set(if has_only_codes || was_by_stay { Mode::Stays } else { Mode::Texts });
    }

    /// Keeps the view of the stays up to date for as long as the calling component lives.
    pub fn follow_stays(self) {
        let stays = self.stays;
        let off = Memo::new(move |_| self.checks_off());
        let ask = move || {
            stays.again.track();
            let wants_summary = stays.mode.get() == Mode::Summary;
            let request = ViewStays {
                off: off.get(),
                filter: stays.filter.get(),
                at: stays.at.get(),
                wants_summary,
            };
            let is_idle = self.task.read().is_none() && !stays.is_deciding.get();
            OptionFuture::from(is_idle.then(|| self.ask_of_stays(request)))
        };
        follow_in(
            || SYSTEMS,
            ask,
            move |reply| match reply {
                Some(Ok(view)) => {
                    let (done, all) = view.0.progress;
                    stays.view.set(Arc::new(view.0));
                    stays.is_stale.set(false);
                    if done < all {
                        stays.again.notify();
                    }
                }
                Some(Err(problem)) => self.report(Err(problem)),
                None => stays.is_stale.set(true),
            },
        );
    }

    pub fn checks_off(self) -> Vec<String> {
        self.first_desk().setup.read().choices.checks_off.clone()
    }

    /// Runs a request on the worker's stays, and first hands it the table if it has another or none.
    async fn ask_of_stays<T, R: Request<Reply = Option<T>> + Clone>(
        self,
        request: R,
    ) -> Result<T, Problem> {
        if self.stays.outline.read_untracked().is_some()
            && let Some(reply) = workers::call(request.clone()).await?
        {
            return Ok(reply);
        }
        let source = || self.table.get_untracked().map(|table| table.source);
        let gone = || Problem::from(Failure::refused("the table is no longer open"));
        let Source { file, columns } = source().ok_or_else(gone)?;
        let opening = OpenStays { bytes: file.bytes.clone(), roles: columns.roles.clone() };
        let outline = workers::call(opening).await?.0?;
        // The user may have brought another meanwhile.
        source()
            .filter(|now| Arc::ptr_eq(&now.file, &file) && now.columns == columns)
            .ok_or_else(gone)?;
        self.stays.outline.set(Some(Arc::new(outline)));
        workers::call(request).await?.ok_or_else(gone)
    }

    /// Takes an action on the stay that is on show, as one step that can be undone.
    pub fn act_on_stay(self, action: Action) {
        let stays = self.stays;
        let shown = stays.view.read_untracked().current.as_ref().map(|current| current.0);
        let Some(at) = shown.filter(|_| untrack(|| stays.is_settled())) else { return };
        let Stamp { by, at: time } = self.first_desk().stamp();
        let request =
            PlanStay { off: untrack(|| self.checks_off()), at, action, stamp: (by, time) };
        stays.is_deciding.set(true);
        stays.go_to(at);
        spawn_local(async move {
            let step = async { self.commit_at_once(&self.ask_of_stays(request).await?.0).await };
            self.report(step.await.map(|step| self.record_step(step)));
            stays.is_deciding.set(false);
        });
    }

    pub fn choose_roles(self, roles: Vec<(usize, usize, Role)>) {
        self.run(t("正在读取表格…", "Reading the table…"), async move {
            self.change_table(|table| table.source.columns.roles = roles);
            self.stays.outline.set(None);
            self.stays.go_to(0);
            if let Some(Table { source, kept_as: Some(id), .. }) = self.table.get_untracked() {
                self.store_table(id, &source).await;
            }
            Ok(())
        });
    }

    /// Lists the stays that have a text of the queue.
    pub fn show_stays_with(self, system: &System, text: String) {
        let text = List::named(system.name).map(|list| (list, text));
        self.stays.change_filter(|filter| {
            *filter = StayFilter { level: Level::All, text, ..StayFilter::default() }
        });
        self.set_mode(Mode::Stays);
    }

    /// Shows a text of a stay in its queue, if that has it.
    pub fn show_in_queue(self, system: &'static System, text: &str) {
        let desk = self.desk(system);
        let Some(at) = desk.with_queue(|queue| queue.find(text)) else { return };
        desk.list.query.set(String::new());
        desk.show(Filter::All);
        let position = desk.list.order.read_untracked().iter().position(|row| *row == at);
        desk.go_to(position.unwrap_or_default());
        self.show_desk(system);
        self.set_mode(Mode::Texts);
    }

    pub fn export_stays(self, as_csv: bool, into_slots: bool) {
        self.run(t("正在导出…", "Exporting…"), async move {
            let Some(Table { source, .. }) = self.table.get_untracked() else { return Ok(()) };
            for desk in self.desks() {
                desk.open().await?;
                desk.tell_workers().await?;
            }
            let (off, wording) =
                untrack(|| (self.checks_off(), tr(Wording::Chinese, Wording::English)));
            let exported =
                self.ask_of_stays(ExportStays { off, as_csv, into_slots, wording }).await??;
            self.save_export(&source, tr("已核查", "checked"), as_csv, &exported.bytes);
            if into_slots {
                let (cells, unwritten) = exported.rewritten;
                announce(tf!(
                    "改写了 {cells} 个单元格，{unwritten} 个编码没有空位可写",
                    "Cells changed: {cells}. Codes that found no slot: {unwritten}"
                ));
            }
            Ok(())
        });
    }
}
