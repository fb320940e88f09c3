//! Tables, catalogs and decisions.

use crate::request::Route;

pub(crate) const ROUTES: &[Route] = &[];
