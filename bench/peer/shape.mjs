// What the exporter and the replay both need to know, and a weight file does not say.

export const HEADS = 4;
/** Each head's discount for a step of distance, as in src/nn/attention.rs. */
export const SLOPES = [0.5, 0.125, 0.03125, 0];
