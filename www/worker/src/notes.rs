//! Finding procedures in notes.

use crate::request::Route;

pub(crate) const ROUTES: &[Route] = &[];
