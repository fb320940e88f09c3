// The packed npm package, installed in a new project.

import assert from "node:assert/strict";
import { execFileSync, execSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { build, createServer } from "vite";
import { BASE, newPage, ROOT, serve } from "./support/browser.mjs";
import { phrases } from "./support/texts.mjs";

const EXPECTED = {
  codes: ["13.41", "13.71"],
  marked: ["腹腔镜下胆囊切除术"],
  lastOfMany: ["51.23", "47.01", "no_match"],
  firstToken: "<51>",
  note: [["腹腔镜下胆囊切除术", "51.23"]],
  diseases: [["asthma", "D001249"]],
  diagnosis: "I20.0",
  checked: ["sex", "sex"],
  badCatalog: "refused",
  ownCatalog: ["51.2300x001"],
  notText: "refused",
  closed: "refused",
};
const WAYS = { "in a worker": { batchWorkers: 1 }, "in place": { worker: false } };

const project = mkdtempSync(join(tmpdir(), "guiyi-consumer-"));
after(() => rmSync(project, { recursive: true }));
const inProject = { cwd: project, encoding: "utf8", timeout: 300_000 };
const node = (...flags) => execFileSync(process.execPath, flags, inProject);

const { version } = JSON.parse(readFileSync(join(ROOT, "target/npm/package.json")));
writeFileSync(join(project, "package.json"), '{"type": "module"}');
writeFileSync(
  join(project, "index.html"),
  '<meta charset="utf-8"><script type="module">import { use } from "./use.js"; globalThis.use = use;</script>',
);
cpSync(new URL("consumer/use.ts", import.meta.url), join(project, "use.ts"));
cpSync(join(ROOT, `target/guiyi-${version}.tgz`), join(project, "guiyi.tgz"));
// On Windows npm is a batch file, which only a shell can start.
execSync("npm install --offline --no-audit ./guiyi.tgz", inProject);
// This checks the package's types, and writes use.js.
node(
  join(ROOT, "node_modules/typescript/bin/tsc"),
  "--strict",
  "--module",
  "nodenext",
  "--target",
  "es2022",
  "use.ts",
);

const INSTALLED = join(project, "node_modules/guiyi");
const { load, GuiyiError } = await import(pathToFileURL(join(INSTALLED, "node.js")));

async function useIn(t, url, options) {
  const page = await newPage(t);
  await page.goto(url);
  await page.waitForFunction(() => globalThis.use);
  return page.evaluate((options) => globalThis.use(options), options);
}

for (const [way, options] of Object.entries(WAYS)) {
  test(`the package works in Node, ${way}`, () => {
    const script = `import { use } from "./use.js"; console.log(JSON.stringify(await use(${JSON.stringify(options)})))`;
    assert.deepEqual(JSON.parse(node("--input-type=module", "--eval", script)), EXPECTED);
  });

  test(`the package works in a Vite build, ${way}`, async (t) => {
    await build({ root: project, base: BASE, logLevel: "error" });
    const { url } = await serve(t, {}, join(project, "dist"));
    assert.deepEqual(await useIn(t, url, options), EXPECTED);
  });
}

test("the package works on Vite's development server", async (t) => {
  const server = await createServer({
    root: project,
    logLevel: "error",
    server: { host: "127.0.0.1", port: 0 },
  });
  t.after(() => server.close());
  await server.listen();
  assert.deepEqual(await useIn(t, server.resolvedUrls.local[0], {}), EXPECTED);
});

test("the package works with no bundler, and says when its assets are missing", async (t) => {
  const { url } = await serve(t, {}, project);
  const page = await newPage(t);
  await page.goto(`${url}package.json`);
  const outcomes = await page.evaluate(async () => {
    const { load } = await import("./node_modules/guiyi/browser.js");
    const guiyi = await load({ assets: "node_modules/guiyi/assets" });
    const { entities } = await guiyi.normalize("腹腔镜下胆囊切除术");
    return [entities[0].code, await load({ assets: "elsewhere/" }).catch((error) => error.kind)];
  });
  assert.deepEqual(outcomes, ["51.23", "download"]);
});

test("the kernels with and without relaxed SIMD give the same records", async (t) => {
  const { url } = await serve(t, {}, project);
  const page = await newPage(t);
  await page.goto(`${url}package.json`);
  const recordsWith = (isAllowed) =>
    page.evaluate(
      async ([isAllowed, texts]) => {
        const { validate } = WebAssembly;
        let isRelaxed;
        WebAssembly.validate = (probe) => {
          isRelaxed = isAllowed && validate(probe);
          return isRelaxed;
        };
        const { load } = await import("./node_modules/guiyi/browser.js");
        const guiyi = await load({ assets: "node_modules/guiyi/assets", worker: false });
        WebAssembly.validate = validate;
        return { isRelaxed, records: await guiyi.normalizeAll(texts) };
      },
      [isAllowed, phrases(40)],
    );
  const [relaxed, portable] = [await recordsWith(true), await recordsWith(false)];
  assert.deepEqual([relaxed.isRelaxed, portable.isRelaxed], [true, false]);
  assert.deepEqual(relaxed.records, portable.records);
});

async function loaded(t, options) {
  const guiyi = await load(options);
  t.after(() => guiyi.close());
  return guiyi;
}

const codesOf = ({ entities }) => entities.map(({ code }) => code);
const catalogOf = (...codes) =>
  `编码,名称\n47.0100,腹腔镜下阑尾切除术\n${codes.map((code) => `${code},腹腔镜下胆囊切除术\n`).join("")}`;

async function failsAs(kind, message, call) {
  const error = await call().catch((error) => error);
  assert(error instanceof GuiyiError, `${call} gave ${error}`);
  assert.equal(error.kind, kind, `${call}`);
  assert.match(error.message, message, `${call}`);
}

for (const [way, options] of Object.entries(WAYS)) {
  test(`a bad argument is refused by name, ${way}`, async (t) => {
    const guiyi = await loaded(t, options);
    const { proxy: revoked, revoke } = Proxy.revocable({}, {});
    revoke();
    for (const [message, call] of [
      [/texts must be an array/, () => guiyi.normalizeAll(5)],
      [/texts must be an array/, () => guiyi.normalizeAll("阑尾切除术")],
      [/texts\[1\] must be a string/, () => guiyi.normalizeAll(["阑尾切除术", null])],
      [/text must be a string/, () => guiyi.normalize()],
      [/text must be a string/, () => guiyi.trace(Symbol())],
      [/text must be a string/, () => guiyi.notes({})],
      [/text must be a string/, () => guiyi.diseases(["gout"])],
      [/options must be an object/, () => guiyi.normalize("阑尾切除术", 3)],
      [/beam/, () => guiyi.normalize("阑尾切除术", { beam: 99 })],
      [/beam must be .* got NaN/, () => guiyi.normalize("阑尾切除术", { beam: NaN })],
      [/prefix must be an array/, () => guiyi.normalize("阑尾切除术", { prefix: "<47>" })],
      [/no option bean/, () => guiyi.normalize("阑尾切除术", { bean: 2 })],
      [/no option gray/, () => guiyi.useCatalog(null, { gray: "51.23" })],
      [/no option of/, () => load({ rules: { of: [] } })],
      [/rules must be an object/, () => guiyi.useRules()],
      [/procedures/, () => guiyi.normalizeAll([], { system: "drugs" })],
      [/a bad argument/, () => guiyi.normalize("阑尾切除术", revoked)],
      [/procedures/, () => guiyi.normalize("阑尾切除术", { system: "drugs" })],
      [/procedures/, () => guiyi.normalizeAll(["阑尾切除术"], { system: "drugs" })],
      [/procedures/, () => guiyi.useCatalog(null, { system: "drugs" })],
      [/the catalog must be/, () => guiyi.useCatalog()],
      [/the catalog must be/, () => guiyi.useCatalog(-1)],
      [/grey must be/, () => guiyi.useCatalog(null, { grey: 51.23 })],
      [/off must be an array/, () => guiyi.useRules({ off: "robot" })],
      [/no-such-rule/, () => guiyi.useRules({ off: ["no-such-rule"] })],
      [/decisions/, () => guiyi.useDecisions("{")],
      [/options must be an object/, () => load("assets")],
      [/batchWorkers must be/, () => load({ ...options, batchWorkers: Infinity })],
      [/assets must be/, () => load({ ...options, assets: 5 })],
      [/procedures/, () => load({ ...options, system: "drugs" })],
    ]) {
      await failsAs("refused", message, call);
    }
    for (const unset of [null, { beam: undefined, prefix: undefined }]) {
      assert.deepEqual(codesOf(await guiyi.normalize("腹腔镜下胆囊切除术", unset)), ["51.23"]);
    }
  });
}

test("in Node the assets may be at a path or a URL, and a bad copy is named", async (t) => {
  const copy = join(project, "资料 #1");
  cpSync(join(INSTALLED, "assets"), copy, { recursive: true });
  const { url } = await serve(t, {}, copy);
  for (const assets of [copy, pathToFileURL(copy), url]) {
    const guiyi = await loaded(t, { assets });
    assert.deepEqual(codesOf(await guiyi.normalize("腹腔镜下胆囊切除术")), ["51.23"]);
  }
  await failsAs("download", /elsewhere/, () => load({ assets: join(project, "elsewhere") }));
  await failsAs("download", /Invalid URL/, () => load({ assets: "http://[" }));
  for (const file of ["procedures.bin", "engine.wasm"]) {
    writeFileSync(join(copy, file), "cut short");
    await failsAs("damaged", /damaged/, () => load({ assets: copy }));
  }
});

test("one call codes against one catalog, whenever the catalog changes", async (t) => {
  const guiyi = await loaded(t, { batchWorkers: 2, catalog: catalogOf("51.2301") });
  const texts = Array.from({ length: 200 }, (_, at) => `${at + 1}.腹腔镜下胆囊切除术`);
  const [before, , after] = await Promise.all([
    guiyi.normalizeAll(texts),
    guiyi.useCatalog(catalogOf("51.2302")),
    guiyi.normalizeAll(texts),
  ]);
  assert.deepEqual(new Set(before.flatMap(codesOf)), new Set(["51.2301"]));
  assert.deepEqual(new Set(after.flatMap(codesOf)), new Set(["51.2302"]));
});

test("a grey code is no answer, on any worker, until the catalog is replaced", async (t) => {
  const catalog = catalogOf("51.2300", "51.2301");
  const guiyi = await loaded(t, { batchWorkers: 1, catalog, grey: "51.2301\n" });
  const code = async () => (await guiyi.normalizeAll(["腹腔镜下胆囊切除术"])).flatMap(codesOf);
  assert.deepEqual(await code(), ["51.2300"]);
  await guiyi.useCatalog(catalog, { grey: "51.2300\n" });
  assert.deepEqual(await code(), ["51.2301"]);
  await guiyi.useCatalog(null);
  assert.deepEqual(await code(), ["51.23"]);
});

test("a coding rule names itself, and can be switched off", async (t) => {
  const guiyi = await loaded(t, {});
  const text = "体外循环下二尖瓣机械瓣置换术";
  const added = async () => (await guiyi.normalize(text)).entities.filter(({ rule }) => rule);
  const [bypass] = await added();
  assert.equal(bypass.code, "39.61");
  await guiyi.useRules({ off: [bypass.rule] });
  assert.deepEqual(await added(), []);
  await guiyi.useRules({});
  assert.deepEqual(await added(), [bypass]);
});

const DIAGNOSES = "I10.x00x002 高血压\nK35.800 急性阑尾炎\nK35.801 急性化脓性阑尾炎\n";
const AS_DIAGNOSIS = { system: "diagnoses" };

test("a system's model is read only when that system is used", async (t) => {
  const decisions = '{"format": "guiyi-decisions", "version": 2, "decisions": []}';
  for (const [system, text, other] of [
    ["procedures", "腹腔镜下胆囊切除术", "diagnoses"],
    ["diagnoses", "不稳定性心绞痛", "procedures"],
  ]) {
    const assets = join(project, `only-${system}`);
    const filter = (path) => !basename(path).startsWith(other);
    cpSync(join(INSTALLED, "assets"), assets, { recursive: true, filter });
    const guiyi = await loaded(t, { assets, system, decisions, learning: false, batchWorkers: 1 });
    assert.equal((await guiyi.normalizeAll([text])).flatMap(codesOf).length, 1);
    await failsAs("download", new RegExp(other), () => guiyi.normalize(text, { system: other }));
  }
});

test("each file goes to the system of its codes, on any worker", async (t) => {
  const catalog = [DIAGNOSES, catalogOf("51.2300")];
  const mapping = ["51.2300,51.2301\n47.0100,47.0100\n", "K35.800,K35.800x001\nK35.801,K35.801\n"];
  const guiyi = await loaded(t, { batchWorkers: 1, catalog, mapping, grey: "K35.801\n" });
  const both = async (text, options) => {
    const [{ entities, insurance }] = await guiyi.normalizeAll([text], options);
    return [entities[0].code, insurance?.[0][0].code];
  };
  assert.deepEqual(await both("腹腔镜下胆囊切除术"), ["51.2300", "51.2301"]);
  assert.deepEqual(await both("急性阑尾炎", AS_DIAGNOSIS), ["K35.800", "K35.800x001"]);
  const changed = guiyi.useCatalog("K35.900 急性阑尾炎");
  assert.deepEqual(await both("急性阑尾炎", AS_DIAGNOSIS), ["K35.900", undefined]);
  await changed;
  assert.deepEqual(await both("腹腔镜下胆囊切除术"), ["51.2300", "51.2301"]);

  const wrong = { system: "procedures", catalog: DIAGNOSES };
  await failsAs("refused", /is for diagnoses/, () => load(wrong));
  await failsAs("refused", /more than one catalog/, () => guiyi.useCatalog([DIAGNOSES, DIAGNOSES]));
});

test("one decisions file answers in both systems", async (t) => {
  const decided = [
    ["procedures", "47.01", "腹腔镜下阑尾切除术"],
    ["diagnoses", "I20.0", "不稳定性心绞痛"],
  ];
  const decisions = JSON.stringify({
    format: "guiyi-decisions",
    version: 2,
    decisions: decided.map(([system, code, name]) => {
      return { system, text: "甲乙", catalog: "", entries: [{ code, name }] };
    }),
  });
  const guiyi = await loaded(t, { batchWorkers: 1, decisions });
  const answer = async (system) => (await guiyi.normalizeAll(["甲乙"], { system }))[0];
  for (const [system, code] of decided) assert.deepEqual(codesOf(await answer(system)), [code]);
  await guiyi.useDecisions(null);
  for (const [system] of decided) assert.equal((await answer(system)).confirmed, undefined);
});
