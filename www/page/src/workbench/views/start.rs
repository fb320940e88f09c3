//! The screen before a table is open.

use super::{stored::KeptTables, widgets::file_button};
use crate::{
    i18n::{Phrase, t, tr},
    ui::{Icon, icon},
    workbench::state::use_office,
};
use leptos::prelude::*;

/// Invented rows that show each status, a repeated text and a wrong recorded code.
const EXAMPLE: &str = include_str!("example.csv");

#[component]
pub fn Start() -> impl IntoView {
    let office = use_office();
    let pasted = RwSignal::new(String::new());
    crate::leaving::warn_before_leaving(move || !pasted.read().is_empty());
    let step = |title: Phrase, text: Phrase| {
        view! { <li><h3>{title}</h3> <p class="muted">{text}</p></li> }
    };
    view! {
        <div class="wb-start">
            <section class="wb-drop">
                <h2>{t("把表格拖到这里", "Drop a table here")}</h2>
                <p class="muted">{t("xlsx、xls、dbf、csv 或 txt。手术列和诊断列会自动找到。", "xlsx, xls, dbf, csv or txt. The procedure and diagnosis columns are found for you.")}</p>
                <div class="toolbar">
                    {file_button("table-file", "primary", t("选择文件…", "Choose a file…"), move |file| office.open_file(file))}
                    <button id="example-table" class="button" on:click=move |_| office.open_text(tr("示例", "Example"), EXAMPLE.into())>
                        {t("试用示例表", "Try an example")}
                    </button>
                </div>
                <p class="muted small">{icon(Icon::Lock)} " " {t("文件只在本机读取，不会上传。", "The file is read on this machine and never uploaded.")}</p>
            </section>
            <section class="card card-body stack wb-paste">
                <h2><label for="pasted-table">{t("或者从 Excel 粘贴单元格", "Or paste cells from Excel")}</label></h2>
                <textarea id="pasted-table" rows="6" wrap="off" autocomplete="off" spellcheck="false" bind:value=pasted
                    placeholder=t("一列或多列，带不带表头都可以", "With or without a header") />
                <div>
                    <button id="open-pasted" class="button" disabled=move || pasted.read().trim().is_empty()
                        on:click=move |_| office.open_text(tr("粘贴的表格", "Pasted table"), pasted.get())>
                        {t("开始编码", "Code these")}
                    </button>
                </div>
            </section>
            <KeptTables />
            <h2 class="visually-hidden">{t("怎么用", "How it works")}</h2>
            <ol class="wb-steps">
                {step(t("自动编码", "Coded for you"), t("相同的写法只编一次、只审一次。表里已有的编码会一并核查。", "Identical texts are coded once and reviewed once. Codes already in the file are audited."))}
                {step(t("键盘复核", "Reviewed by keyboard"), t("最没把握的排在最前。回车确认，数字键改选，每一步都能撤销。", "The least sure come first. Enter accepts, a digit picks another, and every step can be undone."))}
                {step(t("按病案核查", "Checked stay by stay"), t("性别、年龄、日期、主要诊断和漏编错编，一键修改，并按科室和医师汇总。", "Sex, age, dates, the principal diagnosis and missing codes, with one-key fixes and a summary by department and doctor."))}
                {step(t("原样导出", "Returned intact"), t("原有的行和列不变，编码加在右侧。确认过的写法，下个月不用再审。", "Your rows and columns stay, with codes on the right. What you confirm needs no review next month."))}
            </ol>
        </div>
    }
    .into_any()
}
