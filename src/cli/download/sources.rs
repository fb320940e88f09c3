//! Where each data file comes from. None of them is ours.

use super::git::{Object, Object::*, Repository};
use super::recipes::*;

pub const BERT: &str = "https://huggingface.co/google-bert/bert-base-chinese/resolve/8f23c25b06e129b6c986331a13d8d025a92cf0ea";

/// Each with its SHA-256.
pub const BERT_FILES: [(&str, &str); 2] = [
    ("vocab.txt", "45bbac6b341c319adc98a532532882e91a9cefc0329aa57bac9ae761c27b291c"),
    ("model.safetensors", "3404a1ffd8da507042e8161013ba2a4fc49858b4e3f8fbf5ce5724f94883aec3"),
];

type Input = (Repository<'static>, Object);

pub struct DataFile {
    pub name: &'static str,
    /// What the recipe should give: the rows that the documented figures were measured on.
    pub crc32: u32,
    pub recipe: Recipe,
    pub from: &'static [Input],
}

const fn file(name: &'static str, crc32: u32, recipe: Recipe, from: &'static [Input]) -> DataFile {
    DataFile { name, crc32, recipe, from }
}

const fn at(name: &'static str, commit: &'static str) -> Repository<'static> {
    Repository { name, commit }
}

const CMTN: Repository = at("sxthunder/CMTN", "fef3221c6c5fedb62dc1f1b35e70299c9bb02ed1");
const CASES: Repository =
    at("windless1015/PatientCasesBrowser", "c3b1cbacf4c6349be132eb0935ae925c364a5dcf");
const DRG_PYTHON: Repository = at("OpenDRG/DRG_Python", "5d523a26b110082fee8d6e324e2e527ad0b87ee5");
const DRG_DATAS: Repository = at("OpenDRG/DRG_Datas", "164c3f6cf898c2a5a2950513a5a7f658fe23f932");
const CHIP: Repository =
    at("DataArk/CHIP2021-Task3-Top3", "7db940f83f6de5c7e8b9e87a60d291a0727e0f63");
const INDEX: Repository =
    at("qweaszxcdf/icd9cm3-index", "0b959d2e85947dcc7262af5664b63acd6a8301e6");
const CBLUE: Repository = at("Sherlock-coder/CBLUE", "8f879e3624b06a184288a8770113da5fddcb61ff");
const ICD10_INDEX: Repository =
    at("qweaszxcdf/icd10-index", "fbe67c4815f67ea8ff661235debf2f4ca57b4a86");
const CCKS: Repository = at("kayson666/CCKS2019-NER", "b5ab877141b5170ba9c1f6c9ff232b77c0849b59");
const BRAN: Repository = at("patverga/bran", "32378da8ac339393d9faa2ff2d50ccb3b379e9a2");
const NCBI: Repository = at("spyysalo/ncbi-disease", "5a266c6fc76fb2b5184cfa397ff0a5ecdb133aec");
const NEGEX: Repository = at("chapmanbe/negex", "d136b972b5d214959807ad5de1881a3225541fe7");
const CTD: Repository = at("isglobal-brge/CTDquerier", "fcc1cfbf561961a40d7c1b7e8a6f6f61c15cd619");

const YIDU_TRAINING: Input = (CMTN, Id("8a3ae43ccab74d4f91b03e2e624258bde0d4322f"));
const YIDU_VALIDATION: Input = (CMTN, Id("92d05d7ff04a3f5cb1208f9c3df8d397e5ec5acf"));
const YIDU_TEST: Input = (CMTN, Path("data/answer.xlsx"));
const CHIP_PAIRS: Input = (CHIP, Path("*手术标注词2500.tsv"));

#[rustfmt::skip]
pub const FILES: &[DataFile] = &[
    file("yidu-n7k/code.txt", 0x0d83e94e, whole, &[(CMTN, Id("993b4c4452e649a0ff40893824d3ead87efcbef1"))]),
    file("yidu-n7k/train.xlsx", 0x11e2455e, whole, &[YIDU_TRAINING]),
    file("yidu-n7k/val.xlsx", 0x62ede750, whole, &[YIDU_VALIDATION]),
    file("yidu-n7k/test-half.tsv", 0xc5a60316, odd_rows, &[YIDU_TEST]),
    file("chip-2021/train.tsv", 0xbb609558, chip_training, &[CHIP_PAIRS, YIDU_TEST]),
    file("chip-2021/test-fifth.tsv", 0xff56a15a, chip_test, &[CHIP_PAIRS, YIDU_TEST, YIDU_TRAINING, YIDU_VALIDATION]),
    file("catalogs/national-clinical-1.xlsx", 0x724f6ec6, whole, &[(CASES, Id("0008f8d261f6cc0f42a85dd0835e4b0376d570de"))]),
    file("catalogs/insurance-2.0.dat", 0x05a019f5, whole, &[(DRG_PYTHON, Path("drg_group/chs_drg_11/ICD/SS_INFO.dat"))]),
    file("catalogs/clinical-to-insurance.dat", 0xc8d36f99, whole, &[(DRG_PYTHON, Path("drg_group/chs_drg_11/ICD/SS_MAP.dat"))]),
    file("catalogs/national-clinical-2.0.dat", 0xab927728, whole, &[(DRG_DATAS, Path("ICD/dataset/ICD9CM3国临版v2.0.dat"))]),
    file("catalogs/national-clinical-3.0.dat", 0xb3cfc5cf, whole, &[(DRG_DATAS, Path("ICD/dataset/ICD9CM3国临版v3.0_2022.dat"))]),
    file("catalogs/national-clinical-3.0-classes.csv", 0x26e7ae68, whole, &[(DRG_DATAS, Path("ICD/knowledge/ICD-9国临版3.0手术操作分类.csv"))]),
    file("catalogs/insurance-2.0-grey.dat", 0xde6f9cbc, whole, &[(DRG_DATAS, Path("ICD/dataset/ICD9CM3医保版v2.0灰码.dat"))]),
    file("catalogs/insurance-1.0.csv", 0xbfee0992, whole, &[(DRG_DATAS, Path("ICD/knowledge/ICD-9医保版1.0手术编码.csv"))]),
    file("catalogs/beijing-6.01.csv", 0x76e07530, whole, &[(DRG_DATAS, Path("ICD/knowledge/ICD-9北京版6.01.csv"))]),
    file("catalogs/beijing-8.0.dat", 0xb05f0494, whole, &[(DRG_DATAS, Path("ICD/dataset/ICD9CM3北京版v8.0.dat"))]),
    file("catalogs/beijing-8.0-to-insurance.csv", 0xebc9defe, whole, &[(DRG_DATAS, Path("ICD/knowledge/ICD-9北京版8.0与医保版2.0对照.csv"))]),
    file("indexes/icd9cm3.csv", 0x1429a126, joined_pages, &[(INDEX, Path("*icd-index-extraction-*.csv"))]),
    file("indexes/icd10.csv", 0xbac111b6, whole, &[(ICD10_INDEX, Path("data/source/rows.csv"))]),
    file("chip-cdn/train.json", 0xb0e0ad14, whole, &[(CBLUE, Path("data/CHIP-CDN/*train.json"))]),
    file("chip-cdn/test-half.json", 0xde24fdd8, odd_records, &[(CBLUE, Path("data/CHIP-CDN/*dev.json"))]),
    file("chip-cdn/beijing-v601.xlsx", 0x401002c6, whole, &[(CBLUE, Path("data/CHIP-CDN/*v601.xlsx"))]),
    file("icd10/insurance-2.0.dat", 0x570995ef, whole, &[(DRG_DATAS, Path("ICD/dataset/ICD10医保版v2.0.dat"))]),
    file("icd10/insurance-2.0-grey.dat", 0x7fe3dc74, whole, &[(DRG_DATAS, Path("ICD/dataset/ICD10医保版v2.0灰码.dat"))]),
    file("icd10/national-clinical-2.0.dat", 0x26e75d39, whole, &[(DRG_DATAS, Path("ICD/dataset/ICD10国临版v2.0.dat"))]),
    file("icd10/clinical-to-insurance.dat", 0x9fb4b45d, whole, &[(DRG_DATAS, Path("ICD/dataset/ICD10国临版v2.0对照医保版v2.0.dat"))]),
    file("icd10/beijing-7.0-to-insurance.csv", 0x9c1e9e00, whole, &[(DRG_DATAS, Path("ICD/knowledge/ICD-10北京版7.0与医保版2.0对照.csv"))]),
    file("ccks2019/train.json", 0xaef507c8, whole, &[(CCKS, Path("BiLSTM-CRF/data/train.json"))]),
    file("ccks2019/dev.json", 0xd31b4093, whole, &[(CCKS, Path("BiLSTM-CRF/data/dev.json"))]),
    file("bc5cdr/CDR_TrainingSet.PubTator.txt", 0x84c980e8, unzipped, &[(BRAN, Path("data/cdr/CDR_TrainingSet.PubTator.txt.gz"))]),
    file("bc5cdr/CDR_DevelopmentSet.PubTator.txt", 0xc3069c80, unzipped, &[(BRAN, Path("data/cdr/CDR_DevelopmentSet.PubTator.txt.gz"))]),
    file("bc5cdr/CDR_TestHalf.PubTator.txt", 0x2fb4fd9b, odd_abstracts, &[(BRAN, Path("data/cdr/CDR_TestSet.PubTator.txt.gz"))]),
    file("ncbi-disease/train.txt", 0x8badc3d2, whole, &[(NCBI, Id("df5b923f1e10dd4a36d84429606ae13de0325b26"))]),
    file("ncbi-disease/dev.txt", 0xaba64bdc, whole, &[(NCBI, Id("11397ce039ef99dbbbbadde81a2ce7c849c47618"))]),
    file("negex/half.txt", 0xebffde3d, even_sentences, &[(NEGEX, Path("genConText/rsAnnotations-1-120-random.txt"))]),
    file("medic/CTD_diseases_2017.tsv.gz", 0x2237412e, whole, &[(CTD, Id("b91b64732566e610b87fff3d94f146d61a327b70"))]),
];
