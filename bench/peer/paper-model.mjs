// Our whole pipeline against onnxruntime-web on the paper's architecture.

import { labelledCatalog, mentions, spread } from "../inputs.mjs";
import { inArena } from "./arena.mjs";
import { exportPaperNetworks } from "./paper-networks.mjs";
import { comparison } from "./same-model.mjs";
import { records } from "./workload.mjs";

/** The peer takes most of a second for each. */
const MENTIONS = Math.ceil(mentions.length / 30);

export async function measurePaperModel() {
  const texts = spread(mentions, MENTIONS);
  /** @type {{text: string, entities: {name: string}[]}[]} */
  const coded = records(texts, labelledCatalog);
  // Random weights write nothing useful, so the paper's beam runs as long as our answer is.
  const inputs = coded.map(({ text, entities }) => ({
    text,
    mention: [...text].length,
    names: entities.map(({ name }) => [...name].length),
  }));
  /** @type {[string, Uint8Array][]} */
  const files = exportPaperNetworks().map(({ name, bytes }) => [`paper-${name}.onnx`, bytes]);
  return inArena(files, async (call) => {
    await call("timeEngine", spread(mentions, 200));
    const { ours, peer } = await call("racePaperModel", { inputs, rounds: 1 });
    const bytes = files.reduce((total, [, file]) => total + file.length, 0);
    return { ...comparison(ours, peer), model_bytes: bytes };
  });
}
