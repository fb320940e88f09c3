//! Taking in a colleague's decisions.

use super::{
    file::{File, parse_lines},
    office::Office,
};
use crate::{
    i18n::{t, tf},
    ui::announce,
    workers,
};
use guiyi::review::{Conflict, Decision};
use guiyi_worker::workbench::{Problem, ReadDecisions};
use leptos::prelude::*;
use std::sync::Arc;

impl Office {
    pub fn import_decisions(self, file: web_sys::File) {
        self.run(t("正在合并确认记录…", "Merging decisions…"), async move {
            self.merge_decisions(File::read(file).await?).await
        });
    }

    /// Merges the decisions of a file, but for those that contradict one that is held.
    pub(super) async fn merge_decisions(self, File { bytes, .. }: File) -> Result<(), Problem> {
        let lines = workers::call(ReadDecisions { bytes }).await??;
        let offered: Vec<Arc<Decision>> = parse_lines(&lines).await?;
        let mut conflicts = Vec::new();
        let step = self.commit_each(
            &offered,
            |one| one,
            |queue, one| match queue.conflict(one) {
                Some(conflict) => {
                    conflicts.push(conflict);
                    None
                }
                None => queue.ledger().decisions().merge(one),
            },
        );
        let step = step.await?;
        let (taken, disputed) = (step.len(), conflicts.len());
        let known = offered.len() - taken - disputed;
        self.record_step(step);
        conflicts.sort_by(|a, b| a.held.text.cmp(&b.held.text));
        self.conflicts.update(|listed| {
            let earlier = listed.len();
            for conflict in conflicts {
                if !listed[..earlier].contains(&conflict) {
                    listed.push(conflict);
                }
            }
        });
        self.is_library_open.set(true);
        announce(tf!(
            "已并入 {taken} 条，{known} 条本机已有，{disputed} 条不一致",
            "Merged {taken}; {known} were here already, and {disputed} disagree"
        ));
        Ok(())
    }

    /// Settles one conflict, or all of them, for the file's decision or for the one held.
    pub fn settle_conflicts(self, only: Option<Conflict>, for_the_file: bool) {
        let is_meant = |conflict: &mut Conflict| only.as_ref().is_none_or(|only| only == conflict);
        let settled: Vec<_> = self.conflicts.write().extract_if(.., is_meant).collect();
        if for_the_file {
            self.run(t("正在合并确认记录…", "Merging decisions…"), async move {
                self.record_step(
                    self.commit_each(
                        &settled,
                        |one| &one.held,
                        |queue, one| Some(queue.concede(one)),
                    )
                    .await?,
                );
                Ok(())
            });
        }
    }
}
