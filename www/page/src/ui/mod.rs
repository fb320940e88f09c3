//! Pieces that several views share. Their styles, and the plain classes, are in `www/styles`.

mod disclosure;
mod editing;
mod entry;
pub mod focus;
mod icons;
mod marks;
mod notice;
mod record;
mod transfer;

pub use disclosure::disclosure;
pub use editing::{append_text, replace_selection, replace_text};
pub use entry::{EntryName, entry_notes, omitted_entries};
pub use icons::{Icon, icon};
pub use marks::{mark_class, marked_record, preview};
pub use notice::{FailureNotice, Toast, announce};
pub use record::{StatusBadge, percent, status_text, why_not_confident};
pub use transfer::{copy_table, download};
