/** The requests that store, tick and delete the daemon's copy of a world, and that rebuild it. */
import { randomUUID } from "node:crypto";

import { type Body, type Fields, JSON_TYPE, type Request, jsonBody, repack } from "./codec.js";
import { ConflictError, NotFoundError } from "./errors.js";
import { getField, without } from "./fields.js";
import type { RecordedTick, Replay } from "./journal.js";
import type { Retries } from "./retry.js";
import { type Changes, SET_NAMES, type WorldSets, emptyWorldSets } from "./sets.js";
import { downloadSnapshot } from "./snapshots.js";
import type { TickReply } from "./generics.js";
import type { Transport } from "./transport.js";

/** These fields of a tick change only its reply, so a replay leaves them out. */
const REPLY_ONLY_FIELDS = ["queries", "full", "locate"];

export class RemoteWorld {
  /** The request that stored the world's map, if this client made that request. */
  private readonly upload: Request | undefined;
  private readonly tickRoute: readonly string[];

  constructor(
    private readonly transport: Transport,
    private readonly uploads: ReadonlyMap<string, Request>,
    private readonly name: string,
    mapName: unknown,
  ) {
    this.upload = uploads.get(mapName as string);
    this.tickRoute = ["worlds", name, "tick"];
  }

  /** Every retry sends the same bytes, so the daemon never applies a tick twice. */
  post(retries: Retries, action: string, body: Body): Promise<unknown> {
    const route = action === "tick" ? this.tickRoute : ["worlds", this.name, action];
    return this.send(retries, { method: "POST", route, body });
  }

  delete(retries: Retries): Promise<void> {
    return retries.run(() => this.transport.delete(["worlds", this.name]));
  }

  /** Stores the world on the map that it began with, and that map too if the daemon lacks it. */
  async put(retries: Retries, document: Fields): Promise<void> {
    const put = (fields: Fields): Promise<unknown> =>
      this.send(retries, { method: "PUT", route: ["worlds", this.name], body: jsonBody(fields) });

    // A snapshot that was taken after the map was replaced lists every wall and names no map.
    const upload = getField(document, "map") ? this.upload : undefined;
    if (upload && upload !== this.uploads.get(upload.route[1])) {
      // The map has been replaced or deleted. A world keeps its map, so a temporary name will do.
      const route = ["maps", `rebuild-${document.epoch}`];
      await this.send(retries, { ...upload, route });
      try {
        await put({ ...without(document, ["map"]), map: route[1] });
      } finally {
        await retries.run(() => this.transport.delete(route));
      }
      return;
    }
    try {
      await put(document);
    } catch (error) {
      if (!(upload && error instanceof NotFoundError)) {
        throw error;
      }
      await this.send(retries, upload);
      await put(document);
    }
  }

  /** Makes a new copy of the world, and returns that copy's epoch and sets. */
  async rebuild(retries: Retries, replay: Replay): Promise<{ epoch: string; sets: WorldSets }> {
    // A new epoch marks every older copy as stale, whichever daemon has it.
    const epoch = randomUUID();
    const document = JSON.parse(replay.snapshot.bytes.toString()) as Fields;
    await this.put(retries, { ...document, epoch });

    const sets = await this.play(retries, epoch, replay.backlog, emptyWorldSets());
    if (replay.backlog.length > 0) {
      await this.clearPast(epoch);
    }
    return { epoch, sets: await this.play(retries, epoch, replay.window, sets) };
  }

  /**
   * Sends the ticks again, and returns the sets that they leave. The game has had their replies, so
   * every event in the new replies is dropped.
   */
  private async play(
    retries: Retries,
    epoch: string,
    ticks: readonly RecordedTick[],
    sets: WorldSets,
  ): Promise<WorldSets> {
    for (const [index, tick] of ticks.entries()) {
      const body = repack(tick.body, (sent) => ({ ...without(sent, REPLY_ONLY_FIELDS), epoch }));
      const reply = (await this.post(retries, "tick", body)) as TickReply<Changes>;
      if (reply.reset) {
        if (index > 0) {
          const message = "the daemon restarted during a rebuild";
          throw new ConflictError({ code: "conflict", message });
        }
        sets = emptyWorldSets();
      }
      SET_NAMES.forEach((name) => sets[name].apply(reply[name]));
    }
    return sets;
  }

  /**
   * Stores the world over itself, which empties its history and sets. The rebuilt world then
   * depends on the replay window alone, and not on when the snapshot happened to be taken.
   */
  private async clearPast(epoch: string): Promise<void> {
    const route = ["worlds", this.name];
    try {
      const { bytes } = await downloadSnapshot(this.transport, this.name, epoch);
      await this.transport.send({ method: "PUT", route, body: { type: JSON_TYPE, bytes } });
    } catch {
      // The rebuild is still correct, and the next tick will find out if the world is lost.
    }
  }

  private send(retries: Retries, request: Request): Promise<unknown> {
    return retries.run(() => this.transport.send(request));
  }
}
