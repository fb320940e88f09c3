//! Codes whole notes, in both systems.

use super::{Workspace, Workspaces};
use crate::{
    coder::{self, Options, Record},
    notes::{self, Note, Stay, Tagger, combine},
    stay::{Checks, List},
};

/// The workspaces of both systems, with the checks. It is `Sync`.
///
/// ```
/// use guiyi::{coder::Options, notes::Tagger, review::{Bundled, NoteCoder, Workspaces}};
///
/// let coder = NoteCoder::of(&Workspaces::new(Bundled))?;
/// let note = coder.annotate(&Tagger::bundled()?, "今日行腹腔镜下胆囊切除术。", &Options::default())?;
/// assert_eq!(note.stay.procedures[0].entity.code, "51.23");
/// # Ok::<(), guiyi::notes::Error>(())
/// ```
pub struct NoteCoder {
    diagnoses: Workspace,
    procedures: Workspace,
    checks: Checks,
}

impl NoteCoder {
    /// A coder with these workspaces as they are now.
    pub fn new(diagnoses: Workspace, procedures: Workspace) -> Self {
        let mut checks = Checks::new(diagnoses.catalog().clone(), procedures.catalog().clone());
        for (list, workspace) in List::BOTH.into_iter().zip([&diagnoses, &procedures]) {
            checks.set_rules(list, workspace.engine().rules().clone());
        }
        Self { diagnoses, procedures, checks }
    }

    /// The same for a hospital's. It loads both models.
    pub fn of(workspaces: &Workspaces) -> Result<Self, coder::Error> {
        let [diagnoses, procedures] = List::BOTH.map(|list| workspaces.get(list.system()).cloned());
        Ok(Self::new(diagnoses?, procedures?))
    }

    /// Finds and codes the procedures and the diagnoses of a note, and checks its stay.
    pub fn annotate(
        &self,
        tagger: &Tagger,
        text: &str,
        options: &Options,
    ) -> Result<Note, notes::Error> {
        let mut note = self.procedures.annotate(tagger, text, options)?;
        note.diagnose(self.diagnoses.engine(), |text| self.diagnoses.normalize(text, options))?;
        note.stay.check(text, &self.checks);
        Ok(note)
    }

    /// The stay of a note for which a person has chosen these records.
    pub fn restate(&self, text: &str, diagnoses: &[Record], procedures: &[Record]) -> Stay {
        let mut stay = Stay {
            diagnoses: combine(self.diagnoses.engine(), diagnoses),
            procedures: combine(self.procedures.engine(), procedures),
            ..Stay::default()
        };
        stay.check(text, &self.checks);
        stay
    }
}
