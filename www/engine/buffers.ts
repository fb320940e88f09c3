// Large arrays are handed over or freed at once. A collector may leave them for minutes.

/** The buffers of the byte arrays in a message. */
export function buffersOf(value: unknown): ArrayBuffer[] {
  if (value instanceof Uint8Array) return [value.buffer as ArrayBuffer];
  return value && typeof value === "object" ? Object.values(value).flatMap(buffersOf) : [];
}

/** Frees the byte arrays in a value, which nothing may read again. Chrome 109 leaves them be. */
export function free(value: unknown): void {
  for (const buffer of buffersOf(value)) {
    // One that is freed already has no length.
    if (buffer.byteLength > 0) (buffer as { transfer?(size: 0): void }).transfer?.(0);
  }
}
