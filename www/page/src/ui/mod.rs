//! Pieces that several views share. Their styles, and the plain classes, are in `www/styles`.

mod disclosure;
mod editing;
mod icons;
mod notice;
mod record;
mod transfer;

pub use disclosure::disclosure;
pub use editing::{append_text, replace_selection, replace_text};
pub use icons::{Icon, icon};
pub use notice::{FailureNotice, Toast, announce};
pub use record::{
    EntryName, StatusBadge, mark_class, marked_text, percent, reason_text, status_text,
};
pub use transfer::{copy_table, download};
