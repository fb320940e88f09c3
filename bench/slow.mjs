// The page and the engine with Chromium's CPU slowed, as a stand-in for an old PC.

import { mentions, scaled, spread } from "./inputs.mjs";
import { timeAnswers } from "./interfaces/page.mjs";
import { slowDown, withPage } from "./interfaces/page-open.mjs";
import { timeStarts } from "./interfaces/page-start.mjs";
import { timeTraces } from "./interfaces/trace.mjs";
import { inArena } from "./peer/arena.mjs";
import { latency, rounded, sum } from "./timing.mjs";

const SLOWDOWN = 4;
const VISITS = 3;

/** In the page: the best time of one loop on its thread, and in a worker. */
async function timeLoops() {
  const loop = () => {
    const runs = Array.from({ length: 4 }, () => {
      const start = performance.now();
      let state = 1;
      for (let step = 0; step < 3e7; step++) state = Math.imul(state, 1_664_525) + step;
      return { state, elapsed: performance.now() - start };
    });
    return runs.reduce((a, b) => (b.elapsed < a.elapsed ? b : a));
  };
  const worker = new Worker(URL.createObjectURL(new Blob([`postMessage((${loop})())`])));
  /** @type {MessageEvent<ReturnType<typeof loop>>} */
  const { data } = await new Promise((resolve) => Object.assign(worker, { onmessage: resolve }));
  worker.terminate();
  return { worker: data.elapsed, page: loop().elapsed };
}

/**
 * The worker's share of each wait, on the one thread that is sure to be slowed.
 * @param {string[]} texts
 */
function timeEngine(texts) {
  return inArena([], async (call, page) => {
    const full = await page.evaluate(timeLoops);
    await slowDown(page, SLOWDOWN);
    const slowed = await page.evaluate(timeLoops);
    const first = texts.slice(0, 1);
    const start = (await call("start", {})) + sum(await call("timeEngine", { texts: first }));
    return {
      slowdown: {
        page: rounded(slowed.page / full.page),
        worker: rounded(slowed.worker / full.worker),
      },
      engine: {
        first_visit: latency([start]),
        mention: latency(await call("timeEngine", { texts: texts.slice(1) })),
        first_trace: latency(await call("timeEngine", { texts: first, method: "trace" })),
      },
    };
  });
}

export async function measureSlow() {
  const texts = spread(mentions, Math.max(scaled(200), 2));
  const input = { system: "procedures", text: String(texts[0]) };
  const { cold } = await timeStarts(input, { profiles: VISITS, revisits: 0, slowdown: SLOWDOWN });
  const { mention, first_trace } = await withPage(
    async (page) => ({
      mention: latency(await timeAnswers(page, "procedures", texts)),
      first_trace: latency(
        (await timeTraces(page, "procedures", [input.text])).map(({ screen }) => screen),
      ),
    }),
    SLOWDOWN,
  );
  const page = { first_visit: latency(cold), mention, first_trace };
  return { page, ...(await timeEngine(texts)) };
}
