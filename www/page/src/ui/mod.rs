//! Pieces that several views share. Their styles, and the plain classes, are in `www/styles`.

mod icons;
mod notice;
mod record;
mod transfer;

pub use icons::{Icon, icon};
pub use notice::{FailureNotice, Toast, announce};
pub use record::{
    EntryName, StatusBadge, mark_class, marked_text, percent, reason_text, status_text,
};
pub use transfer::{copy_table, download};
