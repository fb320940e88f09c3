/** The twin of `FailureKind` in `www/worker/src/request.rs`. */
export type FailureKind =
  "refused" | "needs_asset" | "unknown_request" | "download" | "damaged" | "crashed";

/** Why a request has no reply. */
export class GuiyiError extends Error {
  override readonly name = "GuiyiError";

  constructor(
    readonly kind: FailureKind,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}
