//! Keeping decisions: in storage, as a journal of edits that all tabs add to, and in a file.

use super::{
    desk::{Desk, Tally},
    file::SLICE,
    office::{Backup, Office},
};
use crate::{storage, systems::named, tasks::breathe, ui::download};
use guiyi::review::{Decisions, Edit};
use leptos::{prelude::*, task::spawn_local};
use std::mem;

/// Each entry is a file to open, so a journal with more is rewritten as one.
const MOST_ENTRIES: usize = 16;

/// The edit on each line, or `None` where the line is damaged.
fn read_lines(bytes: &[u8]) -> impl Iterator<Item = Option<Edit>> {
    let lines = bytes.split(|byte| *byte == b'\n').filter(|line| !line.is_empty());
    let has_side = |edit: &Edit| edit.before.is_some() || edit.after.is_some();
    lines.map(move |line| serde_json::from_slice(line).ok().filter(has_side))
}

async fn write_lines(edits: &[Edit]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (count, edit) in (1..).zip(edits) {
        let _ = serde_json::to_writer(&mut bytes, edit);
        bytes.push(b'\n');
        if count % (2 * SLICE) == 0 {
            breathe().await;
        }
    }
    bytes
}

impl Desk {
    /// Takes up another tab's edits. That needs no model, so it opens no desk.
    fn hear(self, edits: Vec<Edit>) {
        if self.queue.read_untracked().is_none() {
            let mut waiting = self.waiting.write_value();
            edits.into_iter().for_each(|edit| waiting.replay(edit));
            let lessons = waiting.iter().filter(|one| one.is_lesson()).count();
            self.tally.set(Tally { all: waiting.iter().count(), lessons, misfits: 0 });
        } else if !edits.is_empty() {
            self.apply(edits, Decisions::reconcile);
        }
    }
}

impl Office {
    /// Gives each desk its stored decisions.
    pub(super) async fn read_journal(self) {
        let entries = self.unless_trouble(storage::journal().await).unwrap_or_default();
        let (mut decisions, mut lines, mut damaged) = (Decisions::default(), 0, 0);
        for edit in entries.iter().flat_map(|(_, bytes)| read_lines(bytes)) {
            match edit {
                Some(edit) => decisions.replay(edit),
                None => damaged += 1,
            }
            lines += 1;
            if lines % (2 * SLICE) == 0 {
                breathe().await;
            }
        }
        self.damaged.set(damaged);
        let held = decisions.iter().map(|one| Edit { before: None, after: Some(one.clone()) });
        let (held, count): (Vec<_>, _) = (held.collect(), entries.len());
        let last = entries.last().map_or(0.0, |entry| entry.0);
        self.backup.set(if held.is_empty() { Backup::Current } else { Backup::Due });
        spawn_local(async move {
            self.is_persistent.set(storage::is_persistent(false).await);
            // This is also what takes the text of a forgotten decision off the disk.
            if damaged == 0 && (lines > held.len() || count > MOST_ENTRIES) {
                self.unless_trouble(storage::compact(last, count, write_lines(&held).await).await);
            }
        });
        for desk in self.desks() {
            let own = decisions.iter().filter(|one| named(&one.system) == desk.system.0);
            desk.waiting.set_value(own.cloned().collect());
        }
        self.journal.write_value().is_read = true;
        self.apply_heard_edits();
    }

    /// Stores edits. Those that cannot be stored are tried again with the next.
    pub(super) fn write_journal(self, edits: &[Edit]) {
        if edits.is_empty() {
            return;
        }
        self.backup.set(Backup::Due);
        if !storage::is_allowed() {
            return;
        }
        let mut journal = self.journal.write_value();
        journal.unwritten.extend_from_slice(edits);
        if !mem::replace(&mut journal.is_writing, true) {
            spawn_local(self.flush_journal());
        }
        if !mem::replace(&mut journal.has_asked_to_persist, true) {
            spawn_local(async move { self.is_persistent.set(storage::is_persistent(true).await) });
        }
    }

    async fn flush_journal(self) {
        loop {
            let edits = mem::take(&mut self.journal.write_value().unwritten);
            if edits.is_empty() {
                break self.storage_trouble.set(None);
            }
            if self.unless_trouble(storage::append(write_lines(&edits).await).await).is_none() {
                break drop(self.journal.write_value().unwritten.splice(..0, edits));
            }
        }
        self.journal.write_value().is_writing = false;
    }

    pub(super) fn hear_edits(self, lines: &[u8]) {
        self.journal.write_value().heard.extend(read_lines(lines).flatten());
        self.backup.set(Backup::Due);
        if self.journal.read_value().is_read {
            self.apply_heard_edits();
        }
    }

    fn apply_heard_edits(self) {
        let mut heard = mem::take(&mut self.journal.write_value().heard);
        for desk in self.desks() {
            let own = heard.extract_if(.., |edit| named(&edit.subject().system) == desk.system.0);
            desk.hear(own.collect());
        }
    }

    /// Whether some decisions are neither in storage nor in a saved file.
    pub fn has_unsaved_decisions(self) -> bool {
        let has_failed = self.storage_trouble.read().is_some()
            && !self.journal.read_value().unwritten.is_empty();
        self.backup.get() != Backup::Current && (has_failed || !storage::is_allowed())
    }

    pub(super) fn would_lose_decisions(self) -> bool {
        self.has_unsaved_decisions() || self.journal.read_value().is_writing
    }

    /// Offers the decisions as a file.
    pub fn export_decisions(self) {
        let mut all = Decisions::default();
        for desk in self.desks() {
            all.extend(desk.waiting.read_value().iter().cloned());
            desk.with_queue(|queue| all.extend(queue.ledger().decisions().iter().cloned()));
        }
        let file = all.to_file();
        download("guiyi-decisions.json", "application/json", file.as_bytes());
        self.backup.set(if self.has_unsaved_decisions() {
            Backup::Offered
        } else {
            Backup::Current
        });
    }
}
