//! `guiyi download`: the labelled data and the pretrained model, from pinned sources.

use crate::{table, whole_file};
use anyhow::{Context, Result, ensure};
use std::{
    fs,
    io::{Read, Write},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

/// What is done to a source's file.
#[derive(Clone, Copy)]
enum Keep {
    Whole,
    Unzipped,
    /// The header, and rows 1, 3, 5… of a workbook, as tab-separated text.
    OddRows,
    /// Abstracts 1, 3, 5… of a gzipped PubTator file.
    OddAbstracts,
}

/// A repository at a commit, and its files: our name, its path or git object id there, and what to keep.
type Source = (&'static str, &'static str, &'static [(&'static str, &'static str, Keep)]);

#[rustfmt::skip]
const SOURCES: [Source; 6] = [
    ("sxthunder/CMTN", "fef3221c6c5fedb62dc1f1b35e70299c9bb02ed1", &[
        ("yidu-n7k/code.txt", "993b4c4452e649a0ff40893824d3ead87efcbef1", Keep::Whole),
        ("yidu-n7k/train.xlsx", "8a3ae43ccab74d4f91b03e2e624258bde0d4322f", Keep::Whole),
        ("yidu-n7k/val.xlsx", "92d05d7ff04a3f5cb1208f9c3df8d397e5ec5acf", Keep::Whole),
        ("yidu-n7k/test-half.tsv", "FETCH_HEAD:data/answer.xlsx", Keep::OddRows),
    ]),
    ("windless1015/PatientCasesBrowser", "c3b1cbacf4c6349be132eb0935ae925c364a5dcf", &[
        ("catalogs/national-clinical-1.xlsx", "0008f8d261f6cc0f42a85dd0835e4b0376d570de", Keep::Whole),
    ]),
    ("OpenDRG/DRG_Python", "5d523a26b110082fee8d6e324e2e527ad0b87ee5", &[
        ("catalogs/insurance-2.0.dat", "FETCH_HEAD:drg_group/chs_drg_11/ICD/SS_INFO.dat", Keep::Whole),
        ("catalogs/clinical-to-insurance.dat", "FETCH_HEAD:drg_group/chs_drg_11/ICD/SS_MAP.dat", Keep::Whole),
    ]),
    ("kayson666/CCKS2019-NER", "b5ab877141b5170ba9c1f6c9ff232b77c0849b59", &[
        ("ccks2019/train.json", "FETCH_HEAD:BiLSTM-CRF/data/train.json", Keep::Whole),
        ("ccks2019/dev.json", "FETCH_HEAD:BiLSTM-CRF/data/dev.json", Keep::Whole),
    ]),
    ("patverga/bran", "32378da8ac339393d9faa2ff2d50ccb3b379e9a2", &[
        ("bc5cdr/CDR_TrainingSet.PubTator.txt", "FETCH_HEAD:data/cdr/CDR_TrainingSet.PubTator.txt.gz", Keep::Unzipped),
        ("bc5cdr/CDR_DevelopmentSet.PubTator.txt", "FETCH_HEAD:data/cdr/CDR_DevelopmentSet.PubTator.txt.gz", Keep::Unzipped),
        ("bc5cdr/CDR_TestHalf.PubTator.txt", "FETCH_HEAD:data/cdr/CDR_TestSet.PubTator.txt.gz", Keep::OddAbstracts),
    ]),
    ("isglobal-brge/CTDquerier", "fcc1cfbf561961a40d7c1b7e8a6f6f61c15cd619", &[
        ("medic/CTD_diseases_2017.tsv.gz", "b91b64732566e610b87fff3d94f146d61a327b70", Keep::Whole),
    ]),
];

#[derive(clap::Args)]
pub struct Args {
    /// Where the files go. Those already there are kept
    #[arg(long, value_name = "DIR", env = "GUIYI_DATA", default_value = "data")]
    data: PathBuf,
    /// Also download bert-base-chinese (412 MB), whose embeddings training starts from
    #[arg(long)]
    bert: bool,
}

pub fn run(args: Args) -> Result<()> {
    for (repository, commit, files) in SOURCES {
        let missing: Vec<_> =
            files.iter().filter(|file| !args.data.join(file.0).exists()).collect();
        if missing.is_empty() {
            continue;
        }
        eprintln!("{repository}: not ours; see its terms");
        let clone = tempfile::tempdir()?;
        let git =
            |args: &[&str]| output(Command::new("git").arg("-C").arg(clone.path()).args(args));
        git(&["init", "--quiet"])?;
        git(&["fetch", "--depth=1", &format!("https://github.com/{repository}"), commit])?;
        for (name, object, keep) in missing {
            save(&args.data.join(name), &keep.apply(git(&["cat-file", "blob", object])?)?)?;
        }
    }
    for name in ["vocab.txt", "model.safetensors"] {
        let path = args.data.join("bert-base-chinese").join(name);
        if args.bert && !path.exists() {
            let url =
                format!("https://huggingface.co/google-bert/bert-base-chinese/resolve/main/{name}");
            save(&path, &output(Command::new("curl").args(["--fail", "--location", &url]))?)?;
        }
    }
    Ok(())
}

fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output =
        command.stderr(Stdio::inherit()).output().with_context(|| format!("{command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(output.stdout)
}

/// A file that exists counts as done, so it appears only when whole.
fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    whole_file::write(path, |draft| Ok(draft.write_all(bytes)?))
}

impl Keep {
    fn apply(self, bytes: Vec<u8>) -> Result<Vec<u8>> {
        let unzipped = || {
            let mut text = String::new();
            flate2::read::GzDecoder::new(&bytes[..]).read_to_string(&mut text).map(|_| text)
        };
        let text: String = match self {
            Self::Whole => return Ok(bytes),
            Self::Unzipped => unzipped()?,
            Self::OddAbstracts => {
                unzipped()?.replace('\r', "").split_inclusive("\n\n").step_by(2).collect()
            }
            Self::OddRows => {
                let rows =
                    table::read(&bytes)?.into_iter().next().context("the workbook is empty")?.rows;
                let kept = rows.iter().take(1).chain(rows.iter().skip(1).step_by(2));
                kept.map(|row| row.join("\t") + "\n").collect()
            }
        };
        Ok(text.into_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_every_other_row_and_abstract() {
        let rows = Keep::OddRows.apply(b"text,answer\na,1\nb,2\nc,3\n".to_vec()).unwrap();
        assert_eq!(rows, b"text\tanswer\na\t1\nc\t3\n");
        let mut zipped = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        zipped.write_all(b"1|t|a\n\n2|t|b\n\n3|t|c\n\n").unwrap();
        assert_eq!(
            Keep::OddAbstracts.apply(zipped.finish().unwrap()).unwrap(),
            b"1|t|a\n\n3|t|c\n\n"
        );
    }
}
