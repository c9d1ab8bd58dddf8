/** A live world: its ticks, its queries, its sets, and its recovery when the daemon loses it. */
import { randomUUID } from "node:crypto";

import type { Fields, Request } from "./codec.js";
import { duration, optionalDuration } from "./durations.js";
import { ConflictError, NotFoundError, SightlineError, withErrors } from "./errors.js";
import { copyDocument, getField } from "./fields.js";
import type { Queries, QueryName, Tick, TickReply } from "./generics.js";
import { Journal } from "./journal.js";
import { RemoteWorld } from "./remote-world.js";
import { Retries } from "./retry.js";
import { type Encode, Scene } from "./scene.js";
import type { PackedRows, Row, WorldSetup } from "./schemas.js";
import type { WorldOptions } from "./service.js";
import { type Changes, SET_NAMES, type Sets, type WorldSets, emptyWorldSets } from "./sets.js";
import { Snapshotter } from "./snapshots.js";
import { sizeOf } from "./text-body.js";
import type { Transport } from "./transport.js";
import { WrittenTick } from "./written-tick.js";

/** The parts of a client that its worlds use. */
export interface ClientState {
  transport: Transport;
  uploads: ReadonlyMap<string, Request>;
  retryMs: number;
}

/**
 * Whether the daemon lacks the world or has a stale copy. An unknown id is also not_found, but that
 * error has a path.
 */
const meansLost = (error: unknown): boolean =>
  error instanceof ConflictError || (error instanceof NotFoundError && error.path === "");

/**
 * A live world that survives the loss of its daemon. Calls run one at a time, in the order in which
 * they were made. A tick that throws has not happened.
 */
export class World extends Scene {
  private readonly sets = emptyWorldSets();
  readonly sight: Sets = this.sets.sight;
  readonly relevant: Sets = this.sets.relevant;
  readonly sensors: Sets = this.sets.sensors;

  private readonly remote: RemoteWorld;
  private readonly journal: Journal;
  private readonly snapshotter: Snapshotter;
  private readonly retryMs: number;
  private readonly onRebuild: (() => void) | undefined;
  /** Identifies the daemon's copy of the world. It is undefined once that copy is lost. */
  private epoch: string | undefined;
  /** The daemon's sets after a rebuild, until the next tick tells the game how they differ. */
  private rebuiltSets: WorldSets | undefined;
  private hasTicked = false;
  private deleted = false;
  private queue: Promise<unknown> = Promise.resolve();

  private constructor(
    { transport, uploads }: ClientState,
    readonly name: string,
    setup: Fields,
    { retryMs, replaySeconds, onRebuild }: WorldOptions,
  ) {
    super();
    this.retryMs = duration("retryMs", retryMs ?? 30_000);
    this.onRebuild = onRebuild;
    this.epoch = setup.epoch as string;
    this.remote = new RemoteWorld(transport, uploads, name, getField(setup, "map"));
    this.journal = new Journal(setup, optionalDuration("replaySeconds", replaySeconds));
    this.snapshotter = new Snapshotter(transport, name, this.journal);
  }

  /** Use `Client.createWorld` instead. */
  static async create(
    client: ClientState,
    name: string,
    setup: WorldSetup,
    options: WorldOptions,
  ): Promise<World> {
    const document = copyDocument({ ...setup, epoch: randomUUID() });
    const world = new World(client, name, document, options);
    await world.remote.put(new Retries(client.retryMs), document);
    return world;
  }

  /** The number of the last tick. */
  get lastTick(): number {
    return this.journal.tick;
  }

  /** Applies the writes, answers the queries, and reports how each set changed. */
  tick<List extends Queries = []>(tick: Tick<List> = {}): Promise<TickReply<Row[], List>> {
    return this.sendTick(tick, { isPacked: false }) as Promise<TickReply<Row[], List>>;
  }

  /**
   * Does the same as `tick`, but faster for a large world. Typed arrays in `place` are sent as
   * binary, and changes come back as columns.
   */
  tickPacked<List extends Queries = []>(
    tick: Tick<List> = {},
  ): Promise<TickReply<PackedRows, List>> {
    return this.sendTick(tick, { isPacked: true }) as Promise<TickReply<PackedRows, List>>;
  }

  /** Removes the world from the daemon. Later calls fail. */
  delete(): Promise<void> {
    return this.enqueue(() => {
      this.deleted = true;
      return this.remote.delete(new Retries(this.retryMs));
    });
  }

  protected ask(name: QueryName, encode: Encode): Promise<unknown> {
    const attempt = async (retries: Retries, epoch: string): Promise<unknown> => {
      const reply = await this.remote.post(retries, name, encode({ epoch, tick: this.lastTick }));
      // A batch reports a stale copy in each item, and not in its status.
      const [first] = Array.isArray(reply) ? withErrors(reply.slice(0, 1)) : [];
      if (first instanceof ConflictError) {
        throw first;
      }
      return reply;
    };
    return this.enqueue(() => this.withRecovery(attempt));
  }

  private async sendTick(given: Tick, { isPacked }: { isPacked: boolean }): Promise<unknown> {
    const tick = new WrittenTick(given, isPacked);
    const attempt = async (retries: Retries, epoch: string) => {
      const body = tick.body(epoch, this.lastTick + 1);
      const reply = (await this.remote.post(retries, "tick", body)) as TickReply<Changes>;
      if (reply.reset && this.hasTicked) {
        const message = "a restart has cost the world its history";
        throw new ConflictError({ code: "conflict", message });
      }
      return { epoch, body, reply };
    };
    return this.enqueue(async () => {
      await this.snapshotter.beforeTick(this.journal.timeAfter(tick));
      const { epoch, body, reply } = await this.withRecovery(attempt);
      this.hasTicked = true;
      this.journal.addTick(tick, body);
      this.snapshotter.afterTick(epoch, sizeOf(body));
      this.updateSets(reply);
      return { ...reply, results: withErrors(reply.results) };
    });
  }

  /** After a rebuild this also rewrites the reply, to start from the sets that the game knows. */
  private updateSets(reply: TickReply<Changes>): void {
    for (const name of SET_NAMES) {
      if (this.rebuiltSets) {
        reply[name] = this.sets[name].reconcile(this.rebuiltSets[name], reply[name]);
      } else {
        this.sets[name].apply(reply[name]);
      }
    }
    this.rebuiltSets = undefined;
  }

  /**
   * Runs the attempt, and rebuilds the world first whenever it turns out to be lost. A tick that
   * got no reply may have been applied. The next call's tick number then conflicts, and the rebuild
   * undoes that tick.
   */
  private async withRecovery<Result>(
    attempt: (retries: Retries, epoch: string) => Promise<Result>,
  ): Promise<Result> {
    if (this.deleted) {
      const message = `the world ${this.name} has been deleted`;
      throw new SightlineError({ code: "closed", message });
    }
    const retries = new Retries(this.retryMs, () => this.snapshotter.postpone());
    for (;;) {
      try {
        return await attempt(retries, this.epoch ?? (await this.rebuild(retries)));
      } catch (error) {
        if (!meansLost(error)) {
          throw error;
        }
        this.epoch = undefined;
        await retries.pause(error);
      }
    }
  }

  /** Returns the new epoch. */
  private async rebuild(retries: Retries): Promise<string> {
    this.snapshotter.cancel();
    const replay = this.journal.replay();
    if (!replay) {
      const cause = this.snapshotter.failure;
      const message =
        `the daemon has lost the world ${this.name}, and there is no recent snapshot to rebuild ` +
        `it from, because GET kept failing: ${cause?.message ?? "no reply"}`;
      throw new SightlineError({ code: "lost", message }, { cause });
    }
    const { epoch, sets } = await this.remote.rebuild(retries, replay);
    this.epoch = epoch;
    this.rebuiltSets = sets;
    this.onRebuild?.();
    return epoch;
  }

  private enqueue<Result>(call: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(call);
    this.queue = result.catch(() => undefined);
    return result;
  }
}
