import { randomUUID } from "node:crypto";

import { type Body, type Fields, Packer, jsonBody } from "./codec.js";
import { duration } from "./durations.js";
import { ConflictError, NotFoundError, SightlineError, withErrors } from "./errors.js";
import { Journal } from "./journal.js";
import type { QueryName } from "./queries.js";
import { Retries } from "./retry.js";
import { type Encode, Scene } from "./scene.js";
import { type Changes, type Sets, TrackedSets } from "./sets.js";
import type { PackedRows, Queries, Row, Tick, TickReply, WorldSetup } from "./ticks.js";
import type { Request, Transport } from "./transport.js";
import { copyOf, copyOfTick, plainFields, writesOf } from "./writes.js";

export interface WorldOptions {
  /** How long a call keeps trying to reach or rebuild the world. 30,000 by default. */
  retryMs?: number;
  /** The seconds of ticks that a rebuild plays again: by default, `history` or the longest `linger`. */
  replaySeconds?: number;
  /** Called after each rebuild, for your log. */
  onRebuild?: () => void;
}

/** What a world needs of its client. */
export interface Host {
  transport: Transport;
  uploads: ReadonlyMap<string, Request>;
  retryMs: number;
}

const SENSES = ["sight", "relevant", "sensors"] as const;

type Senses = Record<(typeof SENSES)[number], TrackedSets>;

const emptySenses = (): Senses => ({
  sight: new TrackedSets(),
  relevant: new TrackedSets(),
  sensors: new TrackedSets(),
});

/** The daemon lacks the world or has a stale copy. An unknown id is not_found too, but has a path. */
const meansLost = (error: unknown): boolean =>
  error instanceof ConflictError || (error instanceof NotFoundError && error.path === "");

function packedTick(tick: Fields): Body {
  const packer = new Packer();
  return packer.body({ ...tick, place: tick.place && packer.addAll(tick.place) });
}

/**
 * A live world that outlasts its daemon. Calls run one at a time, in the order in which they were
 * made. A tick that throws has not happened.
 */
export class World extends Scene {
  private readonly senses = emptySenses();
  readonly sight: Sets = this.senses.sight;
  readonly relevant: Sets = this.senses.relevant;
  readonly sensors: Sets = this.senses.sensors;

  /** Names the daemon's copy; undefined once that copy is known to be lost. */
  private epoch: string | undefined;
  /** The daemon's sets, from a rebuild until the next tick tells the game of any difference. */
  private rebuilt: Senses | undefined;
  private hasTicked = false;
  private deleted = false;
  private queue: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly host: Host,
    readonly name: string,
    private readonly journal: Journal,
    private readonly upload: Request | undefined,
    private readonly options: WorldOptions,
  ) {
    super();
  }

  /** Use `Client.createWorld`. */
  static async create(
    host: Host,
    name: string,
    given: WorldSetup,
    { retryMs, replaySeconds, onRebuild }: WorldOptions,
  ): Promise<World> {
    const options = {
      retryMs: duration("retryMs", retryMs ?? 30_000),
      replaySeconds:
        replaySeconds === undefined ? undefined : duration("replaySeconds", replaySeconds),
      onRebuild,
    };
    const epoch = randomUUID();
    const copy = copyOf({ ...given, epoch });
    const setup = plainFields(copy);
    const upload = host.uploads.get(setup.map as string);
    await putWorld(host, new Retries(host.retryMs), name, copy, upload);

    const world = new World(host, name, new Journal(setup, options.replaySeconds), upload, options);
    world.epoch = epoch;
    return world;
  }

  /** The number of the last tick. */
  get lastTick(): number {
    return this.journal.tick;
  }

  /** Applies the writes, answers the queries, and reports how each set changed. */
  tick<List extends Queries = []>(tick: Tick<List> = {}): Promise<TickReply<Row[], List>> {
    return this.step(tick, jsonBody) as Promise<TickReply<Row[], List>>;
  }

  /** The same for large worlds: typed arrays in `place` are sent as they are, and changes come as columns. */
  tickPacked<List extends Queries = []>(
    tick: Tick<List> = {},
  ): Promise<TickReply<PackedRows, List>> {
    return this.step(tick, packedTick) as Promise<TickReply<PackedRows, List>>;
  }

  /** Removes the world from the daemon. Later calls fail. */
  delete(): Promise<void> {
    return this.inTurn(() => {
      this.deleted = true;
      return this.retries().run(() => this.host.transport.delete(["worlds", this.name]));
    });
  }

  protected ask(name: QueryName, encode: Encode): Promise<unknown> {
    return this.inTurn(() =>
      this.persist(async (retries) => {
        const reply = await this.post(
          retries,
          name,
          encode({ epoch: this.epoch, tick: this.lastTick }),
        );
        const [first] = Array.isArray(reply) ? withErrors(reply.slice(0, 1)) : [];
        if (first instanceof ConflictError) {
          throw first;
        }
        return reply;
      }),
    );
  }

  private async step(given: Tick, encode: (tick: Fields) => Body): Promise<unknown> {
    const tick = copyOfTick(given);
    return this.inTurn(async () => {
      const reply = await this.persist(async (retries) => {
        const body = encode({ ...tick, epoch: this.epoch, tick: this.lastTick + 1 });
        const reply = (await this.post(retries, "tick", body)) as TickReply<Changes>;
        if (reply.reset && this.hasTicked) {
          throw new ConflictError({
            code: "conflict",
            message: "a restart has cost the world its history",
          });
        }
        return reply;
      });
      return this.accept(tick, reply);
    });
  }

  private accept(tick: Fields, reply: TickReply<Changes>): unknown {
    const { slid, results } = reply;
    this.journal.record({
      writes: writesOf(tick),
      slid: slid.map(({ position }) => [...position]),
    });
    for (const sense of SENSES) {
      if (this.rebuilt) {
        reply[sense] = this.senses[sense].adopt(this.rebuilt[sense], reply[sense]);
      } else {
        this.senses[sense].apply(reply[sense]);
      }
    }
    this.rebuilt = undefined;
    this.hasTicked = true;
    return { ...reply, results: withErrors(results) };
  }

  /**
   * Runs the attempt, rebuilding the world first whenever it turns out to be lost. A tick that got
   * no reply may have been applied; then the next call's number does not fit, and the rebuild takes
   * that tick back.
   */
  private async persist<Reply>(attempt: (retries: Retries) => Promise<Reply>): Promise<Reply> {
    if (this.deleted) {
      throw new SightlineError({
        code: "closed",
        message: `the world ${this.name} has been deleted`,
      });
    }
    const retries = this.retries();
    for (;;) {
      try {
        if (this.epoch === undefined) {
          await this.rebuild(retries);
        }
        return await attempt(retries);
      } catch (error) {
        if (!meansLost(error)) {
          throw error;
        }
        this.epoch = undefined;
        await retries.pause(error);
      }
    }
  }

  private async rebuild(retries: Retries): Promise<void> {
    // A new epoch marks every older copy as stale, on whichever daemon it lies.
    const epoch = randomUUID();
    const { setup, ticks } = this.journal.restoration();
    await putWorld(this.host, retries, this.name, { ...setup, epoch }, this.upload);

    const senses = emptySenses();
    for (const [index, writes] of ticks.entries()) {
      const tick = this.lastTick - ticks.length + 1 + index;
      const reply = (await this.post(
        retries,
        "tick",
        packedTick({ ...writes, epoch, tick }),
      )) as TickReply<Changes>;
      if (reply.reset && index > 0) {
        throw new ConflictError({
          code: "conflict",
          message: "the daemon restarted during a rebuild",
        });
      }
      SENSES.forEach((sense) => senses[sense].apply(reply[sense]));
    }
    this.epoch = epoch;
    this.rebuilt = senses;
    this.options.onRebuild?.();
  }

  /** Every retry sends the same bytes, so the daemon never applies a tick twice. */
  private post(retries: Retries, action: string, body: Body): Promise<unknown> {
    return retries.run(() =>
      this.host.transport.send({ method: "POST", route: ["worlds", this.name, action], body }),
    );
  }

  private retries(): Retries {
    return new Retries(this.options.retryMs ?? 30_000);
  }

  private inTurn<Result>(call: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(call);
    this.queue = result.catch(() => undefined);
    return result;
  }
}

/** Stores the world on the map that `upload` made, storing that too if the daemon lacks it. */
async function putWorld(
  host: Host,
  retries: Retries,
  name: string,
  setup: Fields,
  upload?: Request,
): Promise<void> {
  const send = (request: Request): Promise<unknown> =>
    retries.run(() => host.transport.send(request));
  const put = (fields: Fields): Promise<unknown> =>
    send({ method: "PUT", route: ["worlds", name], body: jsonBody(fields) });

  if (upload && upload !== host.uploads.get(upload.route[1])) {
    // The name has since gone to another map. A world keeps its map, so a passing name will do.
    const route = ["maps", `rebuild-${setup.epoch}`];
    await send({ ...upload, route });
    try {
      await put({ ...setup, map: route[1] });
    } finally {
      await retries.run(() => host.transport.delete(route));
    }
    return;
  }
  try {
    await put(setup);
  } catch (error) {
    if (!(upload && error instanceof NotFoundError)) {
      throw error;
    }
    await send(upload);
    await put(setup);
  }
}
