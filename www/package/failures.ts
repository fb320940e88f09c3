// Every failure of the package is a `GuiyiError`.

import { type FailureKind, GuiyiError } from "../engine/failure.ts";

/** Runs `work` at once. Any other error in it becomes the `cause` of one of this `kind`. */
export async function failingAs<T>(
  kind: FailureKind,
  subject: string,
  work: () => T | Promise<T>,
): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    if (cause instanceof GuiyiError) throw cause;
    throw new GuiyiError(kind, `${subject}: ${(cause as Error | undefined)?.message}`, { cause });
  }
}
