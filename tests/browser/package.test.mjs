// The packed npm package, installed in a new project.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { build, createServer } from "vite";
import { BASE, newPage, ROOT, serve } from "./support/browser.mjs";

const EXPECTED = {
  codes: ["13.41", "13.71"],
  marked: ["腹腔镜下胆囊切除术"],
  lastOfMany: ["51.23", "47.01", "no_match"],
  firstToken: "<51>",
  note: [["腹腔镜下胆囊切除术", "51.23"]],
  diseases: [["asthma", "D001249"]],
  badCatalog: "refused",
  ownCatalog: ["51.2300x001"],
  notText: "refused",
  closed: "refused",
};
const WAYS = { "in a worker": { batchWorkers: 1 }, "in place": { worker: false } };

const project = mkdtempSync(join(tmpdir(), "guiyi-consumer-"));
after(() => rmSync(project, { recursive: true }));
const run = (program, ...flags) =>
  execFileSync(program, flags, { cwd: project, encoding: "utf8", timeout: 300_000 });

const { version } = JSON.parse(readFileSync(join(ROOT, "target/npm/package.json")));
writeFileSync(join(project, "package.json"), '{"type": "module"}');
writeFileSync(
  join(project, "index.html"),
  '<meta charset="utf-8"><script type="module">import { use } from "./use.js"; globalThis.use = use;</script>',
);
copyFileSync(new URL("consumer/use.ts", import.meta.url), join(project, "use.ts"));
run("npm", "install", "--offline", "--no-audit", join(ROOT, `target/guiyi-${version}.tgz`));
// This checks the package's types, and writes use.js.
run(
  join(ROOT, "node_modules/.bin/tsc"),
  "--strict",
  "--module",
  "nodenext",
  "--target",
  "es2022",
  "use.ts",
);

async function useIn(t, url, options) {
  const page = await newPage(t);
  await page.goto(url);
  await page.waitForFunction(() => globalThis.use);
  return page.evaluate((options) => globalThis.use(options), options);
}

for (const [way, options] of Object.entries(WAYS)) {
  test(`the package works in Node, ${way}`, () => {
    const script = `import { use } from "./use.js"; console.log(JSON.stringify(await use(${JSON.stringify(options)})))`;
    assert.deepEqual(
      JSON.parse(run(process.execPath, "--input-type=module", "--eval", script)),
      EXPECTED,
    );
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
