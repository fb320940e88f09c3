//! Finding diseases in English text.

use crate::request::Route;

pub(crate) const ROUTES: &[Route] = &[];
