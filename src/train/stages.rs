//! The stages of training, and the folder that holds their results.

use super::{
    adapters::AdapterTask,
    chooser::{self, Trial},
    data::{corpus::Corpus, noise::Noise, sampler::Sampler},
    diagnoses,
    generator::{GeneratorTask, Teacher},
    inherit,
    parameters::{self, Parameters, Precision, Tensors},
    pretrained, procedures,
    reranker::RerankerTask,
    run::{self, Schedule},
};
use crate::{
    catalog::Catalog,
    coder::{
        Model, choose::chooser::Chooser, model::Description, model::generator::Sizes,
        model::vocabulary::Vocabulary, model::wordings::Lexicon,
    },
    system::{Code, System},
};
use anyhow::{Context, Result, ensure};
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

/// A network that is trained by itself. Later ones start from the generator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Stage {
    /// The encoder-decoder and its code head
    Generator,
    /// The cross-encoder
    Reranker,
    /// The adapter of each category
    Adapters,
}

impl Stage {
    /// The stages in their order.
    pub const ALL: [Self; 3] = [Self::Generator, Self::Reranker, Self::Adapters];

    /// The schedule for new networks.
    pub fn schedule(self) -> Schedule {
        let (steps, rate) = match self {
            Self::Generator => (10_000, 3e-3),
            Self::Reranker => (2_500, 1e-3),
            Self::Adapters => (100, 1e-2),
        };
        Schedule {
            steps,
            parts: 4,
            rate,
            dropout: 0.1,
            seed: 1 + self as u64,
            checkpoint_every: 250,
        }
    }

    /// What the names of its tensors start with.
    fn prefix(self) -> &'static str {
        ["generator.", "reranker.", "adapters."][self as usize]
    }
}

/// What a system's model is trained and calibrated on.
pub(super) struct Recipe {
    pub corpus: Corpus,
    pub noise: Noise,
    pub trials: Vec<Trial>,
    /// The wordings that ship with the weights. They must be our own.
    pub lexicons: Vec<Lexicon>,
}

/// A training run: its data, and the folder of its checkpoints.
pub struct Project {
    folder: PathBuf,
    recipe: Recipe,
    description: Description,
    /// The weights that the run started from.
    inherited: Tensors,
    /// Their share in the generator that is exported.
    kept: f64,
}

impl Project {
    /// Reads the labelled `data` and the phrasings in `kb`. A new `folder` gets its vocabulary.
    pub fn open(system: &System, data: &Path, kb: &Path, folder: &Path) -> Result<Self> {
        let is_diagnoses = *system == crate::diagnosis::SYSTEM;
        let recipe = if is_diagnoses { diagnoses::recipe } else { procedures::recipe };
        let project = Self::new(recipe(data, kb)?, folder)?;
        let own = &project.description.system;
        ensure!(
            own == system.name,
            "{} holds a run for {own}; give another --run",
            folder.display()
        );
        Ok(project)
    }

    fn new(recipe: Recipe, folder: &Path) -> Result<Self> {
        let path = folder.join("description.json");
        if !path.exists() {
            fs::create_dir_all(folder)?;
            fs::write(&path, serde_json::to_vec(&describe(&recipe.corpus, &recipe.noise))?)?;
        }
        let description = serde_json::from_slice(&fs::read(&path)?)
            .with_context(|| path.display().to_string())?;
        Ok(Self {
            folder: folder.into(),
            recipe,
            description,
            inherited: Tensors::new(),
            kept: 0.0,
        })
    }

    /// Starts the networks from those in a weight file.
    pub fn start_from(&mut self, weights: &[u8]) -> Result<()> {
        self.inherited = inherit::tensors(weights, &self.description)?;
        Ok(())
    }

    /// Makes the exported generator a weighted mean of the trained one and the one that it started
    /// from, which keeps what a long run would forget.
    pub fn keep_of_start(&mut self, share: f64) -> Result<()> {
        ensure!((0.0..=1.0).contains(&share), "the share to keep must be from 0 to 1");
        self.kept = share;
        Ok(())
    }

    fn checkpoint(&self, stage: Stage) -> PathBuf {
        self.folder.join(format!("{}safetensors", stage.prefix()))
    }

    /// The weights trained so far. A re-ranker that is neither trained nor inherited is the
    /// generator's encoder.
    fn tensors(&self) -> Result<Tensors> {
        let mut tensors = self.inherited.clone();
        for stage in Stage::ALL {
            let mut trained = run::read_checkpoint(&self.checkpoint(stage))?;
            trained.retain(|name, _| name.starts_with(stage.prefix()));
            for (name, tensor) in &trained {
                if let Some(rest) = name.strip_prefix("generator.encoder.") {
                    tensors.entry(format!("reranker.encoder.{rest}")).or_insert(tensor.clone());
                }
            }
            tensors.extend(trained);
        }
        Ok(tensors)
    }

    /// The same, with the kept share of the generator that the run started from.
    fn blended(&self) -> Result<Tensors> {
        let mut tensors = self.tensors()?;
        for (name, start) in &self.inherited {
            if name.starts_with(Stage::Generator.prefix()) {
                let mean = ((start * self.kept)? + (&tensors[name] * (1.0 - self.kept))?)?;
                tensors.insert(name.clone(), mean);
            }
        }
        Ok(tensors)
    }

    /// Trains one stage, or goes on with it. `bert` is the folder of the pretrained model whose
    /// embeddings a new generator starts from.
    pub fn train(&self, stage: Stage, schedule: Schedule, bert: Option<&Path>) -> Result<()> {
        let mut tensors = self.tensors()?;
        ensure!(stage == Stage::Generator || !tensors.is_empty(), "train the generator first");
        if let Some(bert) = bert.filter(|_| tensors.is_empty()) {
            let vocabulary = Vocabulary::from_json(
                &self.description.tokenizer,
                self.description.labels.clone(),
            )?;
            tensors.insert(
                "generator.encoder.embedding".into(),
                pretrained::embeddings(bert, &vocabulary, schedule.seed)?,
            );
        }
        let (model, parameters) =
            &Parameters::build(&self.description, &tensors, stage.prefix(), schedule.seed)?;
        let Recipe { corpus, noise, .. } = &self.recipe;
        let (sampler, teacher) = (&Sampler::new(corpus, noise), Teacher { corpus, model });
        let path = &self.checkpoint(stage);
        match stage {
            Stage::Generator => {
                run::train(&GeneratorTask { teacher, sampler }, parameters, schedule, path)
            }
            Stage::Reranker => {
                let miner = &Model::from_bytes(&parameters::export(
                    &self.description,
                    &tensors,
                    Precision::Int8,
                )?)?;
                run::train(&RerankerTask { model, miner, sampler }, parameters, schedule, path)
            }
            Stage::Adapters => run::train(
                &AdapterTask { teacher, sampler, parameters },
                parameters,
                schedule,
                path,
            ),
        }
    }

    /// Fits the chooser, and writes the int8 weights and the tokenizer to `models`. The same
    /// weights in f32 go to `float.gguf` in the run's folder.
    pub fn export(&self, models: &Path) -> Result<()> {
        let tensors = self.blended()?;
        ensure!(!tensors.is_empty(), "train the generator first");
        let export = |choosers: &[Chooser], format| {
            let description = Description {
                choosers: choosers.to_vec(),
                lexicons: self.recipe.lexicons.clone(),
                ..self.description.clone()
            };
            parameters::export(&description, &tensors, format)
        };
        let load =
            |choosers: &[Chooser]| Ok(Model::from_bytes(&export(choosers, Precision::Int8)?)?);
        let choosers = chooser::fit(&self.recipe.trials, styles(&self.recipe.corpus), load)?;
        fs::create_dir_all(models)?;
        fs::write(
            models.join(format!("{}.gguf", self.description.system)),
            export(&choosers, Precision::Int8)?,
        )?;
        if self.description.system == crate::SYSTEMS[0].name {
            fs::write(models.join("tokenizer.json"), &self.description.tokenizer)?;
        }
        Ok(fs::write(self.folder.join("float.gguf"), export(&choosers, Precision::Float)?)?)
    }
}

/// The weight file of a generator that is trained on a catalog's names alone: the least that a new
/// code system needs. Its confidence is not calibrated, so no answer but an exact name is `confident`.
pub fn on_names(catalog: Catalog, schedule: Schedule) -> Result<Vec<u8>> {
    let mut corpus = Corpus::of_names(vec![catalog]);
    corpus.made_up.lists = 1;
    let folder = tempfile::tempdir()?;
    let recipe =
        Recipe { corpus, noise: Noise::default(), trials: Vec::new(), lexicons: Vec::new() };
    let project = Project::new(recipe, folder.path())?;
    project.train(Stage::Generator, schedule, None)?;
    Ok(parameters::export(&project.description, &project.tensors()?, Precision::Int8)?)
}

/// How many naming styles the model tells apart.
fn styles(corpus: &Corpus) -> usize {
    corpus.catalogs.iter().map(|catalog| catalog.style() + 1).max().unwrap_or(1)
}

/// Chooses the vocabulary and the code head's rows.
pub(super) fn describe(corpus: &Corpus, noise: &Noise) -> Description {
    let entries =
        || corpus.catalogs.iter().flat_map(|catalog| catalog.ids().map(move |id| (catalog, id)));
    let writable: BTreeSet<char> =
        entries().flat_map(|(catalog, id)| catalog.key(id)).copied().collect();
    let mut counts = BTreeMap::<char, usize>::new();
    for char in corpus.all().map(|e| e.text.as_str()).chain(noise.words()).flat_map(str::chars) {
        *counts.entry(char).or_default() += 1;
    }
    // Characters seen only once stay unknown, which trains the unknown token.
    let readable =
        counts.into_iter().filter(|(char, count)| *count > 1 && !writable.contains(char));
    let chars: Vec<char> = writable.iter().copied().chain(readable.map(|count| count.0)).collect();
    let codes: BTreeSet<Code> =
        entries().filter(|(c, id)| !c.is_heading(*id)).map(|(c, id)| c.code(id)).collect();
    let system = corpus.catalogs[0].system();

    // The output layer's rows come in sixteens, and each is a token's.
    let spare =
        (0..15usize.saturating_sub(chars.len() - writable.len())).map(|at| format!("<spare {at}>"));
    let texts: Vec<_> = chars.iter().map(char::to_string).chain(spare).collect();
    let (tokenizer, labels) = Vocabulary::json(system, styles(corpus), texts.iter().cloned());
    let sizes = Sizes {
        tokens: labels.end as usize + texts.len(),
        writable: (labels.end as usize + writable.len()).next_multiple_of(16),
        codes: codes.len().next_multiple_of(16),
    };
    let codes = codes.iter().map(Code::to_string).collect::<Vec<_>>().join(" ");
    Description {
        system: system.name.to_owned(),
        labels,
        tokenizer,
        sizes,
        codes,
        choosers: Vec::new(),
        lexicons: Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kept_share_goes_into_the_generator_alone() {
        let (corpus, description) = crate::train::tests::tiny();
        let drawn = |seed| Parameters::build(&description, &Tensors::new(), "", seed).unwrap().1;
        let (start, trained) = (drawn(1).values(), drawn(2).values());
        let recipe =
            Recipe { corpus, noise: Noise::default(), trials: Vec::new(), lexicons: Vec::new() };
        let folder = tempfile::tempdir().unwrap();
        let mut project = Project::new(recipe, folder.path()).unwrap();
        for stage in Stage::ALL {
            let saved = std::collections::HashMap::<_, _>::from_iter(trained.clone());
            candle_core::safetensors::save(&saved, project.checkpoint(stage)).unwrap();
        }
        project.inherited = start.clone();
        project.keep_of_start(0.25).unwrap();
        let blended = project.blended().unwrap();
        for (network, share) in [("generator", 0.25), ("reranker", 0.0)] {
            let name = format!("{network}.encoder.embedding");
            let first = |tensors: &Tensors| tensors[&name].to_vec2::<f32>().unwrap()[0][0];
            let mean = share * first(&start) + (1.0 - share) * first(&trained);
            assert!((first(&blended) - mean).abs() < 1e-6, "{name}");
        }
        assert!(project.keep_of_start(1.5).is_err());
    }
}
