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
/** How many items of a long list go into one job. */
const ITEMS_PER_JOB = 64;

/** The settings in force: one job for each name and code system. */
type Settings = ReadonlyMap<string, Job>;

const systemOf = ({ request }: Job): string | undefined => (request as { system?: string }).system;
const settingKey = (job: Job): string => `${job.name} ${systemOf(job) ?? ""}`;

/** One worker and its queue. The worker starts with the first job, and again after it dies. */
class Lane {
  pending = 0;
  #queue: Promise<unknown> = Promise.resolve();
  #runner: Runner | undefined;
  #applied = new WeakSet<Job>();
  /** The assets that the worker has asked for. A system's weights are the asset of its name. */
  #asked = new Set<string>();
  #whole = false;
  #closed = false;
  #idle: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly supplier: Supplier,
    private readonly idleSeconds?: number,
  ) {}

  /** Runs `job` after those before it, on a worker that has `settings`. */
  enqueue(job: Job, settings: Promise<Settings>): Promise<unknown> {
    this.pending += 1;
    clearTimeout(this.#idle);
    const done = this.#queue
      .then(async () => this.#runWithRestarts(job, await settings))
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
    this.#asked.clear();
  }

  async #runWithRestarts(job: Job, settings: Settings): Promise<unknown> {
    for (let attempt = 1; ; ) {
      try {
        await this.#apply(settings, attempt);
        return await this.#run(job, settings, attempt);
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

  /** Says whether any setting was due. Those of a system wait until the worker uses that system. */
  async #apply(settings: Settings, attempt: number): Promise<boolean> {
    const due = [...settings.values()].filter((setting) => {
      const system = systemOf(setting);
      return !this.#applied.has(setting) && (!system || this.#asked.has(system));
    });
    for (const setting of due) await this.#run(setting, new Map(), attempt);
    return due.length > 0;
  }

  async #run(job: Job, settings: Settings, attempt: number, asset?: Asset): Promise<unknown> {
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
    this.#asked.add(message);
    if (await this.#apply(settings, attempt)) return this.#run(job, settings, attempt);
    const bytes = await this.supplier.asset(message);
    return this.#run(job, settings, attempt, { name: message, bytes });
  }
}

/**
 * A worker that answers the user at once, and `size` more for batches. Whichever of them runs a
 * job, it runs under the settings that were asked for before it, and under none that came later.
 */
export class Pool {
  readonly #main: Lane;
  readonly #batch: Lane[];
  #settings: Promise<Settings> = Promise.resolve(new Map());

  /** WebAssembly never gives memory back, so batch workers may be stopped after `idleSeconds`. */
  constructor(
    supplier: Supplier,
    readonly size: number,
    idleSeconds?: number,
  ) {
    this.#main = new Lane(supplier);
    this.#batch = Array.from({ length: size }, () => new Lane(supplier, idleSeconds));
  }

  call(job: Job): Promise<unknown> {
    return this.#main.enqueue(job, this.#settings);
  }

  /** Runs `job` on the batch worker with the least to do. */
  batch(job: Job): Promise<unknown> {
    const [idlest = this.#main] = [...this.#batch].sort((a, b) => a.pending - b.pending);
    return idlest.enqueue(job, this.#settings);
  }

  /** Spreads a long list over the batch workers, and returns the replies in its order. */
  batchAll<T>(items: readonly T[], jobFor: (slice: T[]) => Job): Promise<unknown[]> {
    const replies = [];
    for (let at = 0; at < items.length; at += ITEMS_PER_JOB) {
      replies.push(this.batch(jobFor(items.slice(at, at + ITEMS_PER_JOB))));
    }
    return Promise.all(replies);
  }

  /**
   * Runs `job` on every worker that uses its system, present and future, until one of the same name
   * and system replaces it. One that fails is not kept. If it is, so are `others`, which are not tried
   * now, since that would load their systems.
   */
  configure(job: Job, others: readonly Job[] = []): Promise<unknown> {
    const earlier = this.#settings;
    const done = this.call(job);
    this.#settings = done.then(
      async () =>
        new Map([
          ...(await earlier),
          ...[job, ...others].map((one) => [settingKey(one), one] as const),
        ]),
      () => earlier,
    );
    return done;
  }

  close(): void {
    for (const lane of [this.#main, ...this.#batch]) lane.close();
  }
}
