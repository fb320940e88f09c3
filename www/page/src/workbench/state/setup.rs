//! The catalog in use, with the grey list, mapping, rules and choices that go with it.

use super::{
    desk::{Choices, Desk, Part, Setup},
    file::{File, parse_lines},
};
use crate::{
    i18n::{Phrase, t},
    storage::{self, About},
    systems::named,
    tasks::breathe,
    workers,
};
use guiyi::{catalog::Catalog, review::Queue};
use guiyi_worker::{
    Bytes, Failure,
    workbench::{
        CatalogEntries, CatalogFault, CheckCatalog, FindSystem, ListRules, MappingInUse, Problem,
        ReadCatalog, UseCatalog, UseLearning, UseRules,
    },
};
use leptos::prelude::*;
use std::sync::Arc;

const CHOICES: &str = "choices";
const LOADING: Phrase = t("正在载入…", "Loading…");

impl Part {
    fn slot(self) -> &'static str {
        match self {
            Self::Catalog => "catalog",
            Self::Grey => "grey",
            Self::Mapping => "mapping",
            Self::Rules => "rules",
        }
    }
}

impl Setup {
    fn bytes(&self, part: Part) -> Option<Bytes> {
        self.file(part).map(|file| file.bytes.clone())
    }

    fn differs(&self, other: &Self, parts: &[Part]) -> bool {
        parts.iter().any(|part| self.file(*part) != other.file(*part))
    }

    fn has_other_rules(&self, other: &Self) -> bool {
        self.differs(other, &[Part::Rules]) || self.choices.rules_off != other.choices.rules_off
    }
}

impl Desk {
    /// Uses `file` as this part of the setup of the system that its codes are of, or uses none
    /// here. A catalog is first shown as a preview.
    pub fn choose_file(self, part: Part, file: Option<web_sys::File>) {
        let office = self.office;
        office.desks().for_each(|desk| desk.preview.set(None));
        office.run(LOADING, async move {
            let Some(file) = file else { return self.use_file(part, None).await };
            let file = Arc::new(File::read(file).await?);
            let (bytes, is_rules) = (file.bytes.clone(), part == Part::Rules);
            let found = workers::call(FindSystem { likeliest: self.system, bytes, is_rules });
            let desk = office.desk(named(&found.await?));
            office.in_setup.set(desk.system);
            if part != Part::Catalog {
                return desk.use_file(part, Some(file)).await;
            }
            let request = ReadCatalog { system: desk.system, bytes: file.bytes.clone() };
            let lines = workers::call(request).await??;
            desk.preview.set(Some((file, lines)));
            Ok(())
        });
    }

    pub fn use_previewed_catalog(self) {
        let previewed = self.preview.write().take();
        if let Some((file, _)) = previewed {
            self.office.run(LOADING, self.use_file(Part::Catalog, Some(file)));
        }
    }

    async fn use_file(self, part: Part, file: Option<Arc<File>>) -> Result<(), Problem> {
        self.open().await?;
        let mut setup = self.setup.get_untracked();
        setup.files[part as usize] = file.clone();
        let earlier = self.configure(setup, Some(part)).await?;
        self.office.store(&self.key(part.slot()), file.as_deref().map(File::stored)).await;
        self.catch_up_with(&earlier).await
    }

    pub fn change_choices(self, change: impl FnOnce(&mut Choices) + 'static) {
        self.office.run(t("正在保存…", "Saving…"), async move {
            self.open().await?;
            let mut setup = self.setup.get_untracked();
            change(&mut setup.choices);
            let json = serde_json::to_vec(&setup.choices).map_err(Failure::from)?.into();
            let earlier = self.configure(setup, None).await?;
            self.office.store(&self.key(CHOICES), Some((About::default(), &json))).await;
            self.catch_up_with(&earlier).await
        });
    }

    /// The name of a file of the setup that storage holds.
    pub fn stored_name(self, part: Part) -> Option<String> {
        let (stored, key) = (self.office.stored.read(), self.key(part.slot()));
        stored.iter().find(|file| file.0 == key).map(|file| file.1.name.clone())
    }

    /// The request for every coding rule, switched off or not.
    pub fn rules_request(self) -> ListRules {
        let is_used = self.unused.read().iter().all(|(part, _)| *part != Part::Rules);
        let own = self.setup.read().bytes(Part::Rules).filter(|_| is_used);
        ListRules { system: self.system, own }
    }

    pub(super) async fn read_setup(self) -> Option<Setup> {
        let mut setup = Setup::default();
        for part in Part::EACH {
            let file = self.office.unless_trouble(storage::read(&self.key(part.slot())).await)?;
            setup.files[part as usize] =
                file.map(|(About { name, .. }, bytes)| Arc::new(File { name, bytes }));
        }
        if let Some((_, json)) =
            self.office.unless_trouble(storage::read(&self.key(CHOICES)).await)?
        {
            setup.choices = serde_json::from_slice(&json).unwrap_or_default();
        }
        Some(setup)
    }

    /// Takes up the setup that another tab has stored.
    pub(super) async fn follow_setup(self) {
        if self.read_setup().await.is_some_and(|setup| setup != *self.setup.read_untracked()) {
            self.office.run(LOADING, async move {
                // It may have changed again while this waited for its turn.
                let Some(setup) = self.read_setup().await else { return Ok(()) };
                self.catch_up_with(&self.configure(setup, None).await?).await
            });
        }
    }

    /// Gives the workers what is new in `setup`, and returns the one that it replaces.
    ///
    /// A fault in the file that was just `chosen` refuses the change. Any other file with a fault,
    /// such as the mapping of another catalog, is kept but goes unused.
    pub(super) async fn configure(
        self,
        setup: Setup,
        chosen: Option<Part>,
    ) -> Result<Setup, Problem> {
        let (earlier, mut unused) = (self.setup.get_untracked(), self.unused.get_untracked());
        if setup.differs(&earlier, &[Part::Catalog, Part::Grey, Part::Mapping]) {
            unused.retain(|(part, _)| *part == Part::Rules);
            while let Some((part, problem)) = self.use_catalog(&setup, &unused).await? {
                if chosen == Some(part) {
                    return Err(problem);
                }
                unused.push((part, problem));
            }
            let mapping = workers::call(MappingInUse { system: self.system }).await?;
            self.mapping.set(parse_lines(&mapping).await?.pop());
        }
        if setup.has_other_rules(&earlier) {
            unused.retain(|(part, _)| *part != Part::Rules);
            let off = &setup.choices.rules_off;
            if let Some(problem) = self.use_rules(setup.bytes(Part::Rules), off).await? {
                if chosen == Some(Part::Rules) {
                    return Err(problem);
                }
                unused.push((Part::Rules, problem));
                self.use_rules(None, off).await?;
            }
        }
        self.unused.set(unused);
        self.setup.set(setup);
        Ok(earlier)
    }

    /// Gives the workers the catalog's files that are not `unused`, or says which is at fault.
    async fn use_catalog(
        self,
        setup: &Setup,
        unused: &[(Part, Problem)],
    ) -> Result<Option<(Part, Problem)>, Failure> {
        let bytes = |part| setup.bytes(part).filter(|_| unused.iter().all(|one| one.0 != part));
        let request = || UseCatalog {
            system: self.system,
            bytes: bytes(Part::Catalog),
            grey: bytes(Part::Grey),
            mapping: bytes(Part::Mapping),
        };
        let Err(failure) = workers::configure(request()).await else { return Ok(None) };
        match workers::call(CheckCatalog(request())).await?.ok_or(failure)? {
            CatalogFault::Catalog(problem) => Ok(Some((Part::Catalog, problem))),
            CatalogFault::Grey(problem) => Ok(Some((Part::Grey, problem))),
            CatalogFault::Mapping(problem) => Ok(Some((Part::Mapping, problem))),
        }
    }

    /// Gives the workers the rules, or says what is wrong with the hospital's `own`.
    async fn use_rules(
        self,
        own: Option<Bytes>,
        off: &[String],
    ) -> Result<Option<Problem>, Failure> {
        let system = self.system;
        let titles = match workers::call(ListRules { system, own: own.clone() }).await? {
            Ok(titles) => titles,
            Err(problem) => return Ok(Some(problem)),
        };
        // A rule that was switched off may be gone with its file, or with an earlier release.
        let off = titles.into_iter().map(|rule| rule.id).filter(|id| off.contains(id)).collect();
        workers::configure(UseRules { system, own, off }).await?;
        Ok(None)
    }

    /// Brings the queue up to date with the setup, which was `earlier` until now.
    async fn catch_up_with(self, earlier: &Setup) -> Result<(), Problem> {
        let setup = self.setup.get_untracked();
        let has_other_entries = setup.differs(earlier, &[Part::Catalog, Part::Grey]);
        if has_other_entries {
            self.start_queue().await?;
        }
        if has_other_entries || setup.has_other_rules(earlier) {
            self.reopen_table().await?;
        }
        for desk in self.office.desks().filter(|desk| desk.queue.read_untracked().is_some()) {
            desk.follow_learning().await?;
        }
        Ok(())
    }

    /// Has the workers learn from this system's corrections or not, as the user has chosen for all.
    pub(super) async fn follow_learning(self) -> Result<(), Problem> {
        let is_off = self.office.first_desk().setup.read_untracked().choices.is_learning_off;
        if is_off != self.is_learning_off.get_value() {
            workers::configure(UseLearning { system: self.system, is_on: !is_off }).await?;
            self.is_learning_off.set_value(is_off);
            self.change_queue(Queue::change_all_lessons);
            self.tell_workers().await?;
        }
        Ok(())
    }

    /// Starts an empty queue on the workers' catalog, with the decisions held so far.
    pub(super) async fn start_queue(self) -> Result<(), Problem> {
        self.stop_coding();
        let request = CatalogEntries { system: self.system };
        let entries = parse_lines(&workers::call(request).await?).await?;
        breathe().await;
        let catalog = Arc::new(Catalog::of(self.system.0, entries).map_err(Failure::from)?);
        breathe().await;
        self.clear_queue();
        let held = self.queue.write().take().map(Queue::into_decisions);
        let stored = std::mem::take(&mut *self.waiting.write_value());
        stored.iter().for_each(|decision| self.note_untold(decision));
        if held.is_some() {
            self.office.history.set(Default::default());
        }
        self.queue.set(Some(Queue::new(catalog.clone(), held.unwrap_or(stored))));
        self.catalog.set(Some(catalog));
        self.untold.write().misfit = true;
        self.tell_workers().await
    }
}
