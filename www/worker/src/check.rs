//! Checking front pages, for the package.

use crate::{Bytes, Failure, Json, Request, State, SystemName, request::Route};
use guiyi::{
    coder::Options,
    review::{CheckedStays, Checker, FrontPage, Stays},
    stay::List,
};
use serde::{Deserialize, Serialize};

pub(crate) const ROUTES: &[Route] = &[Route::to::<Check>()];

/// Codes and checks some stays, or those of a table.
#[derive(Serialize, Deserialize)]
pub struct Check {
    /// The stays as JSON, so that a misspelt field is refused.
    pub stays: Option<Json<Vec<FrontPage>>>,
    /// The table's file.
    pub table: Option<Bytes>,
    /// The ids of the checks to switch off.
    #[serde(default)]
    pub off: Vec<String>,
}

impl Request for Check {
    const NAME: &'static str = "check";
    type Reply = Json<CheckedStays>;

    fn run(self, state: &mut State) -> Result<Self::Reply, Failure> {
        let mut own = |list: List| state.workspace(SystemName(list.system())).cloned();
        let workspaces = [own(List::Diagnoses)?, own(List::Procedures)?];
        let mut checker = Checker::of_each(workspaces.each_ref());
        checker.switch_off(&self.off)?;
        let table = self.table.map(|bytes| Stays::read(&bytes)).transpose()?;
        table.iter().try_for_each(Stays::check)?;
        let pages = FrontPage::batch(self.stays.map(|stays| stays.0).unwrap_or_default());
        for (list, text) in
            checker.wanted(pages.iter().cloned().chain(table.iter().flat_map(Stays::pages)))
        {
            checker.learn(list, &workspaces[list as usize].normalize(&text, &Options::default())?);
        }
        Ok(Json(match table {
            Some(stays) => (0..stays.len()).map(|at| stays.checked(at, &checker)).collect(),
            None => checker.check_all(&pages),
        }))
    }
}
