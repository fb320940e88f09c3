//! Checking a table stay by stay.
//!
//! The worker that answers the user holds the table. After a restart it has none, and then each
//! request replies with nothing until [`OpenStays`] has been sent again.

mod session;
mod view;

pub use view::{CheckTitle, Level, StayFilter, StayRow, StaysView, ViewStays};

use crate::{Bytes, Failure, Json, Request, State, request::Route, workbench::Problem};
use guiyi::{
    review::{Edit, Role, Stamp, StayExport, Stays, Wording},
    stay::{CHECKS, Finding, Fix},
    table::column_letters,
};
use serde::{Deserialize, Serialize};
use session::Session;

pub(crate) const ROUTES: &[Route] = &[
    Route::to::<OpenStays>(),
    Route::to::<CloseStays>(),
    Route::to::<ViewStays>(),
    Route::to::<PlanStay>(),
    Route::to::<ExportStays>(),
];

/// Reads a table as stays, in place of any other.
#[derive(Serialize, Deserialize)]
pub struct OpenStays {
    /// The file.
    pub bytes: Bytes,
    /// The sheets and columns whose roles the user has set.
    pub roles: Vec<(usize, usize, Role)>,
}

/// A column, for the user to say what it holds.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RoleColumn {
    /// The position of its sheet.
    pub sheet: usize,
    /// Its own.
    pub position: usize,
    /// Its sheet's name if there are several, its letters and its title.
    pub label: String,
    /// What it is taken to hold.
    pub role: Role,
}

/// How a table was read as stays.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StaysOutline {
    /// The columns of the sheets that are not hidden.
    pub columns: Vec<RoleColumn>,
    /// What no column holds, and so is not checked.
    pub lacks: Vec<Role>,
    /// Every check.
    pub checks: Vec<CheckTitle>,
}

impl StaysOutline {
    fn of(stays: &Stays) -> Self {
        let shown = || stays.sheets().enumerate().filter(|(_, (sheet, _))| !sheet.is_hidden());
        let has_several = shown().count() > 1;
        let columns = shown().flat_map(|(at, (sheet, roles))| {
            roles.iter().enumerate().map(move |(position, role)| {
                let (letters, title) = (column_letters(position), stays.title(at, position));
                let place =
                    if has_several { format!("{}!{letters}", sheet.name) } else { letters.clone() };
                let label = if title == letters { place } else { format!("{place} {title}") };
                RoleColumn { sheet: at, position, label, role: *role }
            })
        });
        let checks = CHECKS.iter().map(CheckTitle::of).collect();
        Self { columns: columns.collect(), lacks: stays.lacks(), checks }
    }
}

impl Request for OpenStays {
    const NAME: &'static str = "open_stays";
    const PATIENCE_SECONDS: u32 = 120;
    type Reply = Json<Result<StaysOutline, Problem>>;

    fn run(self, state: &mut State) -> Result<Self::Reply, Failure> {
        let held = state.slot::<Option<Session>>();
        *held = None;
        Ok(Json(Stays::read(&self.bytes).map_err(Problem::from).map(|mut stays| {
            if !self.roles.is_empty() {
                stays.set_roles(&self.roles);
            }
            StaysOutline::of(&held.insert(Session::new(stays)).stays)
        })))
    }
}

/// Forgets the table.
#[derive(Serialize, Deserialize)]
pub struct CloseStays {}

impl Request for CloseStays {
    const NAME: &'static str = "close_stays";
    type Reply = ();

    fn run(self, state: &mut State) -> Result<(), Failure> {
        *state.slot::<Option<Session>>() = None;
        Ok(())
    }
}

/// What a person does to one stay.
#[derive(Clone, Serialize, Deserialize)]
pub enum Action {
    /// Changes its codes.
    Fix(Fix),
    /// Sets a finding aside.
    Dismiss(Finding),
    /// Forgets all that was decided for it.
    Reopen,
}

/// Plans the edits of the decisions that an action comes to.
#[derive(Clone, Serialize, Deserialize)]
pub struct PlanStay {
    /// The ids of the checks that are switched off.
    pub off: Vec<String>,
    /// The stay's position.
    pub at: usize,
    /// The action.
    pub action: Action,
    /// Who takes it, and when.
    pub stamp: (String, u64),
}

impl Request for PlanStay {
    const NAME: &'static str = "plan_stay";
    type Reply = Option<Json<Vec<Edit>>>;

    fn run(self, state: &mut State) -> Result<Self::Reply, Failure> {
        let Some(mut bench) = Session::resume(state, &self.off)? else { return Ok(None) };
        if self.at >= bench.stays.len() {
            return Err(Failure::refused("the table has no such stay"));
        }
        // The fix names lines of the stay as it is coded.
        bench.check(self.at)?;
        let (page, (by, at)) = (bench.stays.page(self.at), self.stamp);
        Ok(Some(Json(match &self.action {
            Action::Fix(fix) => bench.checker.fix(&page, fix, &Stamp { by, at }),
            Action::Dismiss(finding) => {
                vec![bench.checker.dismiss(&page, finding, &Stamp { by, at })]
            }
            Action::Reopen => bench.checker.reopen(&page),
        })))
    }
}

/// Writes the table back with what the checks found.
#[derive(Clone, Serialize, Deserialize)]
pub struct ExportStays {
    /// The ids of the checks that are switched off.
    pub off: Vec<String>,
    /// Whether to write CSV instead of a workbook.
    pub as_csv: bool,
    /// Whether the codes also go into the table's own cells.
    pub into_slots: bool,
    /// The language.
    pub wording: Wording,
}

/// The reply to [`ExportStays`].
#[derive(Serialize, Deserialize)]
pub struct ExportedStays {
    /// The file.
    pub bytes: Bytes,
    /// How many of the table's own cells changed, and how many codes found no slot.
    pub rewritten: (usize, usize),
}

impl Request for ExportStays {
    const NAME: &'static str = "export_stays";
    const PATIENCE_SECONDS: u32 = 900;
    type Reply = Option<Result<ExportedStays, Problem>>;

    fn run(self, state: &mut State) -> Result<Self::Reply, Failure> {
        let Some(mut bench) = Session::resume(state, &self.off)? else { return Ok(None) };
        let stays = bench.stays;
        let mut export = StayExport::new(stays, self.wording, self.into_slots);
        for at in 0..stays.len() {
            export.add(at, &bench.check(at)?);
        }
        let (mut csv, rewritten) = (Vec::new(), export.rewritten());
        let bytes = match self.as_csv {
            true => Ok(export.csv(&mut csv).map(|()| csv)?),
            false => export.xlsx().map_err(Problem::from),
        };
        Ok(Some(bytes.map(|bytes| ExportedStays { bytes: bytes.into(), rewritten })))
    }
}
