// What a user of the package writes. It runs in Node and in a browser, and is type-checked.

import { type Guiyi, GuiyiError, type LoadOptions, load, type Span } from "guiyi";

const slice = (text: string, { utf16 }: Span): string => text.slice(utf16.start, utf16.end);

async function failure(work: Promise<unknown>): Promise<string> {
  return work.then(
    () => "no failure",
    (error) => (error instanceof GuiyiError ? error.kind : `${error}`),
  );
}

async function codes(guiyi: Guiyi, text: string): Promise<string[]> {
  return (await guiyi.normalize(text)).entities.map((entity) => entity.code);
}

export async function use(options: LoadOptions): Promise<Record<string, unknown>> {
  const guiyi = await load(options);
  const own = await load({
    ...options,
    catalog: "编码,名称\n51.2300x001,腹腔镜下胆囊切除术\n47.0100,腹腔镜下阑尾切除术\n",
  });
  const mention = "😀腹腔镜下胆囊切除术";
  const note = "😀患者于今日在全麻下行腹腔镜下胆囊切除术，术后恢复良好。";
  const abstract = "😀 The patient developed asthma.";
  const many = Array.from(
    { length: 70 },
    (_, at) => `${at + 1}.腹腔镜下${at % 2 ? "阑尾" : "胆囊"}切除术`,
  );
  const found = {
    codes: await codes(guiyi, "左眼白内障超声乳化+人工晶体植入术"),
    marked: (await guiyi.normalize(mention)).entities[0]?.spans?.map((span) =>
      slice(mention, span),
    ),
    lastOfMany: (await guiyi.normalizeAll([...many, ""]))
      .slice(-3)
      .map((record) => record.entities[0]?.code ?? record.status),
    firstToken: (await guiyi.trace(mention, { beam: 2 })).steps[0]?.token,
    note: (await guiyi.notes(note)).mentions.map((found) => [
      slice(note, found),
      found.entities[0]?.code,
    ]),
    diseases: (await guiyi.diseases(abstract)).mentions.map((found) => [
      slice(abstract, found),
      found.id,
    ]),
    diagnosis: (await guiyi.normalize("不稳定性心绞痛", { system: "diagnoses" })).entities[0]?.code,
    checked: [
      await guiyi.check([{ patient: { sex: "男" }, procedures: [{ code: "74.1" }] }]),
      await guiyi.check("病案号,性别,主要手术编码\n007,女,60.29\n"),
    ].map(({ records }) => records[0]?.findings[0]?.rule),
    badCatalog: await failure(own.useCatalog("no table")),
    ownCatalog: await codes(own, "腹腔镜胆囊切除"),
    notText: await failure(guiyi.normalize(7 as never)),
  };
  own.close();
  // `guiyi` stays open, which must not keep Node from exiting.
  return { ...found, closed: await failure(own.normalize(mention)) };
}
