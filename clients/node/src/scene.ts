import { type Body, Packer, jsonBody } from "./codec.js";
import { withErrors } from "./errors.js";
import type * as q from "./queries.js";
import type { Channel, Column } from "./values.js";

/** Writes a query's body, with the fields that its scene adds to every request. */
export type Encode = (extra?: object) => Body;

/** The queries, against the walls and entities in each request, a map, or a world. */
export abstract class Scene {
  protected abstract ask(name: q.QueryName, encode: Encode): Promise<unknown>;

  /** Whether the observer sees one target, each of several, or which of the scene's entities. */
  visible(request: q.TargetRequest): Promise<q.Sighting>;
  visible(request: q.TargetsRequest): Promise<q.Sightings>;
  visible(request: q.SeenRequest): Promise<q.Seen>;
  visible(request: object): Promise<unknown> {
    return this.query("visible", request);
  }

  /** Mirrors a velocity, or steps a ball that bounces. */
  reflect(request: q.MirrorRequest): Promise<q.Mirrored>;
  reflect(request: q.BallRequest): Promise<q.Ball>;
  reflect(request: object): Promise<unknown> {
    return this.query("reflect", request);
  }

  /** The closest point of a shape, or the closest things in the scene. */
  nearest(request: q.ClosestPointRequest): Promise<q.ClosestPoint>;
  nearest(request: q.NeighboursRequest): Promise<q.Neighbours>;
  nearest(request: object): Promise<unknown> {
    return this.query("nearest", request);
  }

  /** How two shapes meet, what overlaps one, or all overlapping pairs. */
  overlap(request: q.RelationRequest): Promise<q.Relation>;
  overlap(request: q.AreaRequest): Promise<q.Occupants>;
  overlap(request: q.PairsRequest): Promise<q.Pairs>;
  overlap(request: object): Promise<unknown> {
    return this.query("overlap", request);
  }

  /** Flies a missile for `dt` seconds. */
  home(request: q.HomeRequest): Promise<q.Flight> {
    return this.query("home", request);
  }

  /** What a ray or a swept shape hits. */
  cast(request: q.CastAllRequest): Promise<q.AllHits>;
  cast(request: q.CastRequest): Promise<q.FirstHit>;
  cast(request: object): Promise<unknown> {
    return this.query("cast", request);
  }

  /** Moves a body, sliding along what it meets. */
  move(request: q.MoveRequest): Promise<q.Movement> {
    return this.query("move", request);
  }

  /** The region that an observer sees. */
  view(request: q.ViewRequest): Promise<q.View> {
    return this.query("view", request);
  }

  /** Many queries in one request. An item that fails has a SightlineError in its place. */
  async batch<Name extends q.QueryName, Request extends q.RequestOf<Name>>(
    name: Name,
    requests: readonly Request[],
  ): Promise<q.Outcome<Name, Request>[]> {
    const results = await this.ask(name, (extra) =>
      jsonBody(extra ? requests.map((request) => ({ ...request, ...extra })) : requests),
    );
    return withErrors(results as unknown[]) as q.Outcome<Name, Request>[];
  }

  /** For each line of `[x0, y0, x1, y1, ...]`: 1 if no wall blocks sight along it, else 0. */
  async visibleLines(lines: Column, scene: q.SceneFields = {}): Promise<Uint8Array> {
    const reply = await this.packedQuery("visible", { ...scene, lines });
    return (reply as { visible: Uint8Array }).visible;
  }

  /** For each ray of `[x0, y0, x1, y1, ...]`: how far along it the first wall is, or -1. */
  async castRays(
    rays: Column,
    scene: q.SceneFields & { channel?: Channel } = {},
  ): Promise<Float64Array> {
    const reply = await this.packedQuery("cast", { ...scene, rays });
    return (reply as { fractions: Float64Array }).fractions;
  }

  private async query<Reply>(name: q.QueryName, request: object): Promise<Reply> {
    return (await this.ask(name, (extra) => jsonBody({ ...request, ...extra }))) as Reply;
  }

  private packedQuery(name: q.QueryName, request: object): Promise<unknown> {
    return this.ask(name, (extra) => {
      const packer = new Packer();
      return packer.body({ ...packer.addAll(request), ...extra });
    });
  }
}
