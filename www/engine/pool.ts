import { GuiyiError } from "./failure.ts";
import type { Asset, Job, Runner } from "./messages.ts";

/** Where a pool gets its workers and their assets. */
export interface Supplier {
  /** Unless `whole` is set, the worker may run a smaller module that lacks some requests. */
  start(whole: boolean): Promise<Runner>;
  /** Bytes that nothing else holds. */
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
  /** The settings that the worker has, by their keys. */
  #applied = new Map<string, Job>();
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
  enqueue(job: Job, settings: Settings | Promise<Settings>, isSetting = false): Promise<unknown> {
    this.pending += 1;
    clearTimeout(this.#idle);
    // An idle worker starts at once, and so runs beside whatever else the caller has to do.
    const running =
      this.pending === 1 && !(settings instanceof Promise)
        ? this.#runWithRestarts(job, settings)
        : this.#queue.then(async () => this.#runWithRestarts(job, await settings));
    const note = (reply: unknown): unknown => {
      this.#applied.set(settingKey(job), job);
      return reply;
    };
    const done = (isSetting ? running.then(note) : running).finally(() => {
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
    this.#applied.clear();
    this.#asked.clear();
  }

  async #runWithRestarts(job: Job, settings: Settings): Promise<unknown> {
    for (let attempt = 1; ; ) {
      try {
        const due = this.#due(job, settings);
        if (due.length > 0) await this.#apply(due, attempt);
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

  /** The settings to send before `job`. Those of a system wait until the worker uses that system. */
  #due(job: Job, settings: Settings): Job[] {
    return [...settings.values()].filter((setting) => {
      const [system, held] = [systemOf(setting), this.#applied.get(settingKey(setting))];
      // What a job ignores may be missing, but never out of date.
      const isWanted = held ? held !== setting : setting.name !== job.ignores;
      return isWanted && (!system || this.#asked.has(system));
    });
  }

  async #apply(due: Job[], attempt: number): Promise<void> {
    for (const setting of due) {
      await this.#run(setting, new Map(), attempt);
      this.#applied.set(settingKey(setting), setting);
    }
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
    if ("reply" in outcome) return outcome.reply;
    const { kind, message } = outcome.failure;
    if (kind !== "needs_asset") throw new GuiyiError(kind, message);
    this.#asked.add(message);
    const due = this.#due(job, settings);
    await this.#apply(due, attempt);
    if (due.length > 0) return this.#run(job, settings, attempt);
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
  /** A promise only while a change is under way. */
  #settings: Settings | Promise<Settings> = new Map();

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
    const done = this.#main.enqueue(job, earlier, true);
    const later = done.then(
      async () =>
        new Map([
          ...(await earlier),
          ...[job, ...others].map((one) => [settingKey(one), one] as const),
        ]),
      () => earlier,
    );
    this.#settings = later;
    void later.then((settings) => {
      if (this.#settings === later) this.#settings = settings;
    });
    return done;
  }

  close(): void {
    for (const lane of [this.#main, ...this.#batch]) lane.close();
  }
}
