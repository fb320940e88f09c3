// The sizes that both the exporters and the replays need.

export const WIDTH = 192;
export const HEADS = 4;
export const DECODER_LAYERS = 2;
/** Each head's discount for a step of distance, as in src/nn/attention.rs. */
export const SLOPES = [0.5, 0.125, 0.03125, 0];

/** The paper's generator, Transformer-base, and its re-ranker, BERT-base for Chinese. */
export const TRANSFORMER = { width: 512, heads: 8, layers: 6, tokens: 1550 };
export const BERT = { width: 768, heads: 12, layers: 12, tokens: 21128 };
/** The paper's beam, which is also how many candidates BERT reads. */
export const PAPER_BEAM = 7;
