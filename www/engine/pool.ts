import { GuiyiError } from "./failure.ts";
import type { Asset, Job, Runner } from "./messages.ts";

/** Where a pool gets its workers and their assets. */
export interface Supplier {
  /** Unless `whole` is set, the worker may run a smaller module that lacks some requests. */
  start(whole: boolean): Promise<Runner>;
  asset(name: string): Promise<Uint8Array>;
}

/** How many workers may die on one job before the job is blamed. */
const TRIES = 3;

/** One worker and its queue. The worker starts with the first job, and again after it dies. */
class Lane {
  pending = 0;
  #queue: Promise<unknown> = Promise.resolve();
  #runner: Runner | undefined;
  #applied = new WeakSet<Job>();
  #whole = false;
  #closed = false;
  #idle: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly supplier: Supplier,
    private readonly settings: Map<string, Job>,
    private readonly idleSeconds?: number,
  ) {}

  /** Runs `job` after those before it. A setting that succeeds is kept for every lane. */
  enqueue(job: Job, isSetting = false): Promise<unknown> {
    this.pending += 1;
    clearTimeout(this.#idle);
    const done = this.#queue
      .then(() => this.#runWithRestarts(job, isSetting))
      .finally(() => {
        this.pending -= 1;
        if (this.pending === 0 && this.idleSeconds) {
          this.#idle = setTimeout(() => this.#discardWorker(), this.idleSeconds * 1000);
        }
      });
    this.#queue = done.catch(() => {});
    return done;
  }

  close(): void {
    this.#closed = true;
    this.#discardWorker();
  }

  #discardWorker(): void {
    this.#runner?.stop();
    this.#runner = undefined;
    this.#applied = new WeakSet();
  }

  async #runWithRestarts(job: Job, isSetting: boolean): Promise<unknown> {
    for (let attempt = 1; ; ) {
      try {
        for (const setting of this.settings.values()) {
          if (!this.#applied.has(setting)) await this.#run(setting, attempt);
        }
        const reply = await this.#run(job, attempt);
        if (isSetting) this.settings.set(job.name, job);
        return reply;
      } catch (error) {
        const kind = error instanceof GuiyiError && error.kind;
        if (kind === "unknown_request" && !this.#whole) this.#whole = true;
        else if (kind === "crashed") attempt += 1;
        else throw error;
        this.#discardWorker();
        if (attempt > TRIES) throw error;
      }
    }
  }

  async #run(job: Job, attempt: number, asset?: Asset): Promise<unknown> {
    if (!this.#closed) this.#runner ??= await this.supplier.start(this.#whole);
    if (this.#closed || !this.#runner) {
      this.#discardWorker();
      throw new GuiyiError("refused", "the engine is closed");
    }
    // A slow machine looks like a dead worker, so each retry waits longer.
    const patienceSeconds = job.patienceSeconds * attempt ** 2;
    const outcome = await this.#runner.run({ ...job, patienceSeconds, asset });
    if ("reply" in outcome) {
      this.#applied.add(job);
      return outcome.reply;
    }
    const { kind, message } = outcome.failure;
    if (kind !== "needs_asset") throw new GuiyiError(kind, message);
    return this.#run(job, attempt, { name: message, bytes: await this.supplier.asset(message) });
  }
}

/** A worker that answers the user at once, and `size` more for batches. */
export class Pool {
  readonly #main: Lane;
  readonly #batch: Lane[];

  /** WebAssembly never gives memory back, so batch workers may be stopped after `idleSeconds`. */
  constructor(
    supplier: Supplier,
    readonly size: number,
    idleSeconds?: number,
  ) {
    const settings = new Map<string, Job>();
    this.#main = new Lane(supplier, settings);
    this.#batch = Array.from({ length: size }, () => new Lane(supplier, settings, idleSeconds));
  }

  call(job: Job): Promise<unknown> {
    return this.#main.enqueue(job);
  }

  /** Runs `job` on the batch worker with the least to do. */
  batch(job: Job): Promise<unknown> {
    const [idlest = this.#main] = [...this.#batch].sort((a, b) => a.pending - b.pending);
    return idlest.enqueue(job);
  }

  /** Runs `job` on every worker, present and future, until one of the same name replaces it. */
  configure(job: Job): Promise<unknown> {
    return this.#main.enqueue(job, true);
  }

  close(): void {
    for (const lane of [this.#main, ...this.#batch]) lane.close();
  }
}
