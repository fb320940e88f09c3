/**
 * Adds `utf16` to every span in `value`. A span counts in the `text` of the nearest object around
 * it that has one, or else in `text`.
 */
export function addUtf16<T>(value: unknown, text: string): T {
  visit(value, offsetsOf(text));
  return value as T;
}

/** Converts a count of code points. The table is built on first use. */
function offsetsOf(text: string): (codePoints: number) => number {
  let table: number[] | undefined;
  return (codePoints) => {
    if (!table) {
      let units = 0;
      table = [0];
      for (const character of text) {
        units += character.length;
        table.push(units);
      }
    }
    return table[codePoints] ?? text.length;
  };
}

function visit(value: unknown, offset: (codePoints: number) => number): void {
  if (typeof value !== "object" || value === null) return;
  const { start, end, text } = value as Record<string, unknown>;
  const inner = typeof text === "string" ? offsetsOf(text) : offset;
  for (const [key, child] of Object.entries(value)) {
    // A trace also has ranges of steps, which are not text.
    if (key !== "steps") visit(child, inner);
  }
  if (typeof start === "number" && typeof end === "number") {
    Object.assign(value, { utf16: { start: offset(start), end: offset(end) } });
  }
}
