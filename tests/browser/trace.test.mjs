// The trace view. No test depends on the weights: each forces the tokens that it needs.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, code, open, PHONE, saved } from "./support/browser.mjs";
import { pickCatalog } from "./support/desk.mjs";

const TEXT = "腹腔镜下切除胆囊";

/** Runs `action`, and waits for the figures of the run that it starts. */
async function decoded(page, action) {
  await action?.();
  await page.waitForSelector('#trace[aria-busy="false"]');
}

async function openTrace(t, options) {
  const page = await open(t, { tab: "trace", english: true, reducedMotion: "reduce", ...options });
  await decoded(page, () => page.fill("#trace-text", TEXT));
  return page;
}

const json = async (page) => JSON.parse((await saved(page, () => page.click("#trace-json"))).bytes);
const tokens = (trace) => trace.steps.map((step) => step.token);
const face = ({ token }) => token.replace(/^<(\d+|end)>$/, "$1");
const position = async (page) => Number.parseInt(await page.textContent("#trace-position"), 10);
const drawn = (page) => page.locator("#trace-steps .step > text").allTextContents();

/** Forces a token at a step, from the list of all that are allowed there. */
async function force(page, step, name) {
  await page.fill("#trace-scrubber", String(step));
  await page.$eval("#trace-allowed details", (list) => list.setAttribute("open", ""));
  await decoded(page, () => page.locator("#trace-allowed").getByRole("button", { name }).click());
}

test("a result opens the trace of its own answer, whatever was switched before", async (t) => {
  const page = await openTrace(t);
  await decoded(page, () => page.uncheck("#trace-constrain"));
  await page.click('header a[href="#/procedures"]');
  const [codes] = await code(page, "阑尾切除+肠粘连松解");
  await decoded(page, () => page.click(".open-trace"));
  assert.equal(await page.inputValue("#trace-text"), "阑尾切除+肠粘连松解");
  assert.deepEqual(await page.locator("#trace-answers .code").allTextContents(), codes);
  assert(await page.isChecked("#trace-constrain"));
  assert.deepEqual(await drawn(page), (await json(page)).steps.map(face));
});

test("the scrubber, the arrow keys, a click and the player move every figure", async (t) => {
  const page = await openTrace(t);
  const { steps } = await json(page);
  await page.fill("#trace-scrubber", "3");
  assert.equal(await page.textContent("#trace-steps .current > text"), steps[2].token);
  assert.equal(await page.textContent("#trace-mask .taken .char"), steps[2].token);
  assert.equal(await page.textContent("#trace-trie .here .char"), steps[1].token);
  assert.equal(await page.textContent("#trace-mask .masked > text"), face(steps[2].masked[0]));
  await page.keyboard.press("ArrowRight");
  assert.equal(await position(page), 4);
  await page.focus("#trace-play");
  await page.keyboard.press("ArrowLeft");
  assert.equal(await position(page), 3);
  await page.locator("#trace-steps .step").nth(-3).click();
  assert.equal(await position(page), steps.length - 2);
  await page.click('#trace-play[aria-label="Play"]');
  await page.waitForSelector('#trace-play[aria-label="Pause"]');
  await page.waitForSelector('#trace-play[aria-label="Play"]');
  assert.equal(await position(page), steps.length);
});

test("a character forced by keyboard leads to a name of the catalog", async (t) => {
  const page = await openTrace(t, { reducedMotion: "no-preference" });
  await force(page, 1, "47 Appendix");
  await page.fill("#trace-scrubber", "2");
  const other = page.locator("#trace-trie .branch:not(.taken) .next[role=button]").first();
  const char = await other.locator(".char").textContent();
  await decoded(page, () => other.press("Enter"));
  await page.waitForSelector('#trace-play[aria-label="Pause"]');
  assert(
    await page.evaluate(() =>
      document.activeElement.matches("#trace-trie .tr-frame, #trace-trie .next"),
    ),
  );
  const trace = await json(page);
  assert.deepEqual(tokens(trace).slice(0, 2), ["<47>", char]);
  assert(trace.entities[0].code.startsWith("47.") && trace.entities[0].name.startsWith(char));
  assert.equal(await page.locator("#trace-steps .step.given").count(), 2);
  assert.match(await page.textContent(".tr-answer:last-child h2"), /Step 2 set to/);
  await decoded(page, () => page.click("#trace-reset"));
  assert.equal(await page.locator(".tr-answer").count(), 1);
});

test("the switches change the run, and two runs stand side by side", async (t) => {
  const page = await openTrace(t);
  const titles = () => page.locator(".tr-answer h2").allTextContents();
  await decoded(page, () => page.fill("#trace-width", "1"));
  assert.equal(await page.locator("#trace-beam .strand:not(.pruned) .ending").count(), 1);
  await decoded(page, () => page.uncheck("#trace-rerank"));
  assert((await json(page)).candidates.every((candidate) => candidate.reranker === null));
  await page.click("#trace-pin");
  await decoded(page, () => page.check("#trace-refine"));
  assert.deepEqual(await titles(), [
    "Baseline: Re-ranking off · Beam 1",
    "Drawn below: Refining on · Re-ranking off · Beam 1",
  ]);
  await decoded(page, () => page.uncheck("#trace-constrain"));
  assert.equal(await page.locator("#trace-mask .masked").count(), 0);
  // The least likely of the tokens on show cannot be followed for long without leaving the trie.
  for (let step = 2; step < 8 && !(await page.locator(".tr-invented").count()); step++) {
    await page.fill("#trace-scrubber", String(step));
    const unlikely = page.locator("#trace-mask .allowed", { has: page.locator(".char") }).last();
    await decoded(page, () => unlikely.click());
  }
  assert.match(await page.textContent(".tr-answer:last-child .tr-invented"), /Not in the catalog/);
  await assertAccessible(page);
  await decoded(page, () => page.check("#trace-constrain"));
  assert.equal(await page.locator(".tr-invented").count(), 0);
});

test("each figure saves as an SVG that needs no stylesheet, and text stays text", async (t) => {
  const page = await openTrace(t, { colorScheme: "dark" });
  await decoded(page, () => page.fill("#trace-text", "<script>胆囊&切除"));
  for (const name of ["steps", "mask", "trie", "beam", "ranking", "confidence"]) {
    const file = await saved(page, () => page.click(`#trace-${name} .tr-save`));
    assert.equal(file.name, `guiyi-${name}.svg`);
    const svg = file.bytes.toString();
    assert.match(svg, /^<svg xmlns="http:\/\/www.w3.org\/2000\/svg".*<text [^>]*fill="rgb/s);
    assert.match(svg, /^<svg [^>]*><rect [^>]*width="100%" height="100%" fill="rgb\(24, 32, 34\)"/);
    assert.doesNotMatch(svg, /<script|="[^"]*(var\(|currentcolor|NaN)/i);
  }
});

test("texts without steps, and the longest, are handled", async (t) => {
  const page = await openTrace(t);
  for (const [text, reason] of [
    ["", /No procedure is written/],
    ["术".repeat(501), /over 500 characters/],
  ]) {
    await decoded(page, () => page.fill("#trace-text", text));
    assert.match(await page.textContent("#trace-answers"), reason);
    assert(await page.isHidden("#trace-steps"));
  }
  await decoded(page, () => page.fill("#trace-text", "胆囊切除+阑尾切除+".repeat(50)));
  assert.equal((await drawn(page)).length, (await json(page)).steps.length);
  await decoded(page, () => page.fill("#trace-text", TEXT));
  await force(page, 1, /^end$/);
  assert.deepEqual(await drawn(page), ["end"]);
});

for (const [name, options] of Object.entries({
  "wide, light, Chinese": { english: false },
  "on a phone, dark, English": { viewport: PHONE, colorScheme: "dark" },
})) {
  test(`the view and its tour are accessible: ${name}`, async (t) => {
    const page = await openTrace(t, options);
    await assertAccessible(page);
    await decoded(page, () => page.click("#trace-tour"));
    for (let stop = 1; await page.isVisible("#trace-tour-next"); stop++) {
      assert.match(await page.textContent("#trace-tour-words h2"), new RegExp(`^${stop}/`));
      if (stop === 3 || stop === 6) await assertAccessible(page);
      await decoded(page, () => page.click("#trace-tour-next"));
      assert.equal(await page.isVisible("#trace-tour-next"), stop < 8);
    }
  });
}

/** 13,000 entries, of which 1,500 with long names are in category 39. Real ones reach about 700. */
function crowdedCatalog() {
  const character = (number) => String.fromCodePoint(0x4e00 + number);
  const row = (_, at) => {
    const category = at < 1500 ? 39 : at % 100;
    const name = `${character(at % 150)}动脉${character(Math.floor(at / 150))}血管内覆膜支架置入修补术`;
    return `${String(category).padStart(2, "0")}.${String(at).padStart(4, "0")}x001 ${name}`;
  };
  return Array.from({ length: 13_000 }, row).join("\n");
}

/** In the page: the texts of a drawing that leave it, or that lie over another. */
function illegibleTexts(drawing) {
  const frame = drawing.getBoundingClientRect();
  const texts = [...drawing.querySelectorAll("text")].filter((text) => text.textContent);
  const boxes = texts.map((text) => text.getBoundingClientRect());
  // A text's box is taller than its ink.
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.abs(a.top + a.bottom - b.top - b.bottom) / 2 < 10;
  const isIllegible = (box) =>
    box.left < frame.left - 1 ||
    box.right > frame.right + 1 ||
    boxes.some((other) => other !== box && overlap(box, other));
  return texts.filter((_, at) => isIllegible(boxes[at])).map((text) => text.textContent);
}

for (const [name, options] of Object.entries({ wide: {}, narrow: { viewport: PHONE } })) {
  test(`the trie of a crowded category stays legible at every step: ${name}`, async (t) => {
    const page = await openTrace(t, options);
    await page.click("#catalog");
    await pickCatalog(page, "crowded.txt", crowdedCatalog());
    await page.waitForSelector('#catalog-facts:has-text("crowded.txt")');
    await page.keyboard.press("Escape");
    await decoded(page, () => page.fill("#trace-text", "主动脉覆膜支架置入术"));
    await force(page, 1, /^39 /);
    assert.match(await page.textContent("#trace-trie .tr-drawing"), /1595 names/);
    const last = Number(await page.getAttribute("#trace-scrubber", "max"));
    for (let step = 1; step <= last; step++) {
      await page.fill("#trace-scrubber", String(step));
      assert.deepEqual(await page.$eval("#trace-trie .tr-drawing", illegibleTexts), [], `${step}`);
    }
  });
}

test("on a phone every name is whole, and every score is in view", async (t) => {
  const page = await openTrace(t, { viewport: { width: 380, height: 740 } });
  await decoded(page, () => page.fill("#trace-text", "腰椎间盘摘除+植骨融合内固定"));
  const { candidates, steps } = await json(page);
  const figure = (name) => page.locator(`#trace-${name} .tr-drawing`);
  for (const name of ["beam", "ranking", "confidence"]) {
    assert.deepEqual(await figure(name).evaluate(illegibleTexts), [], name);
    assert((await figure(name).boundingBox()).width < 380, name);
  }
  const names = (await figure("ranking").locator(".name").allTextContents()).join("");
  for (const { name } of candidates[0].entities) assert(names.includes(name), name);
  for (let step = 1; step <= steps.length; step++) {
    await page.fill("#trace-scrubber", String(step));
    const texts = await figure("trie").locator(":is(.branch, .passed) text").allTextContents();
    assert.doesNotMatch(texts.join(""), /…/);
    assert.deepEqual(await figure("trie").evaluate(illegibleTexts), [], `${step}`);
  }
});

test("a forced or unconstrained run shows no confidence", async (t) => {
  const page = await openTrace(t);
  const assertNone = async () => {
    assert.match(await page.innerText(".tr-answer:first-child .tr-verdict"), /\d% sure/);
    assert.match(await page.innerText(".tr-answer:last-child .tr-verdict"), /^[^%]*No confidence/);
    assert.doesNotMatch(await page.textContent("#trace-confidence .verdict"), /%/);
    assert.doesNotMatch(
      (await page.locator("#trace-ranking .share").allTextContents()).join(),
      /%/,
    );
  };
  await force(page, 1, /^50 /);
  await assertNone();
  await decoded(page, () => page.click("#trace-reset"));
  await decoded(page, () => page.uncheck("#trace-constrain"));
  await assertNone();
});

test("each number leads to the next, from the beam to the answer's one probability", async (t) => {
  const page = await openTrace(t);
  const texts = (selector) => page.locator(selector).allTextContents();
  const values = (stage) => texts(`#trace-confidence ${stage} .value`);
  const number = (text) => Number.parseFloat(text.replace(/[<>]/, ""));
  for (const text of ["阑尾切除+胆囊切除+脾切除", "腰椎间盘摘除+植骨融合内固定", TEXT]) {
    await page.click('header a[href="#/procedures"]');
    await code(page, text);
    const shown = await page.innerText(".confidence");
    await decoded(page, () => page.click(".open-trace"));
    await page.waitForSelector("#trace-confidence .verdict");
    const [outputs, sums] = [await values(".output"), await values(".sum")];
    const trace = await json(page);
    assert.equal(outputs.length, trace.candidates[trace.chosen].outputs.length);
    const finished = await texts("#trace-beam .odds");
    for (const output of outputs) assert(finished.includes(`✓ ${output}`), output);
    const generator = await page.textContent("#trace-ranking .candidate.best .generator");
    assert.equal([...outputs, ...sums].at(-1), generator);
    const total = outputs.reduce((sum, output) => sum + number(output), 0);
    assert(!outputs.length || Math.abs(total - number(generator)) <= outputs.length);
    const share = await page.textContent("#trace-ranking .candidate.best .share");
    assert.equal((await values(":is(.pooled, .reranked)")).at(-1), share);
    assert.deepEqual(await values(".verdict"), [shown]);
    assert.equal(await page.innerText(".tr-verdict .number"), `${shown} sure`);
  }
});

test("a circle of the trie has the mask's number for its token, at a name's end too", async (t) => {
  const page = await openTrace(t);
  await decoded(page, () => page.fill("#trace-text", "腹腔镜胆囊切除+阑尾切除"));
  const { names, steps } = await json(page);
  assert(names.length > 1);
  for (const at of [names[0].steps.start + 1, names[0].steps.end, steps.length - 1]) {
    await page.fill("#trace-scrubber", String(at + 1));
    const circle = page.locator("#trace-trie .taken .next").first();
    assert.equal(await circle.locator(".char, .sign").textContent(), face(steps[at]));
    const masked = await page.textContent("#trace-mask .taken > .bold");
    assert.equal(await circle.locator(".odds").textContent(), masked);
  }
});

test("the focus stays put in the tour and during play", async (t) => {
  const page = await openTrace(t);
  const focused = () => page.evaluate(() => document.activeElement.id);
  const settle = () => page.evaluate(() => new Promise(requestAnimationFrame));
  await decoded(page, () => page.press("#trace-tour", "Enter"));
  await page.waitForSelector("#trace-tour-next:focus");
  for (const id of ["next", "next", "back", "back", "back"].map((way) => `trace-tour-${way}`)) {
    await decoded(page, () => page.press(`#${id}`, "Enter"));
    await settle();
    assert.equal(await focused(), id);
  }
  await decoded(page, () => page.click("#trace-tour-close"));
  assert.equal(await page.inputValue("#trace-text"), TEXT);
  await page.$eval("#trace-allowed details", (list) => list.setAttribute("open", ""));
  for (const [selector, kept] of [
    ["#trace-beam .ending", "#trace-beam .ending"],
    ["#trace-allowed .chip", "#trace-allowed summary"],
  ]) {
    await page.fill("#trace-scrubber", "1");
    await page.click("#trace-play");
    await page.locator(selector).first().focus();
    await page.evaluate(() => scrollTo(0, 0));
    const from = await position(page);
    await page.locator("#trace-position", { hasText: new RegExp(`^${from + 2} /`) }).waitFor();
    assert(await page.evaluate((kept) => document.activeElement.matches(kept), kept), kept);
    assert.equal(await page.evaluate(() => scrollY), 0);
  }
});

test("the tries built are those of the user's own texts", async (t) => {
  const page = await open(t);
  await page.waitForSelector('html[data-offline="ready"]');
  await code(page, "白内障超声乳化");
  await decoded(page, () => page.click(".open-trace"));
  assert.match(await page.textContent("#trace-tries ul"), /13 /);
  assert.doesNotMatch(await page.textContent("#trace-tries ul"), /(^|KB)(47|51) /);
});
