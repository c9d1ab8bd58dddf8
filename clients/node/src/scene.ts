/** The query methods that a client, a stored map and a world have in common. */
import { type Body, Packer, jsonBody } from "./codec.js";
import { withErrors } from "./errors.js";
import type { Outcome, QueryName, RequestOf } from "./generics.js";
import type * as q from "./schemas.js";

/** Whether methods return promises, as over HTTP, or return their values at once. */
export type CallMode = "async" | "sync";

export type Returned<Mode extends CallMode, Value> = Mode extends "sync" ? Value : Promise<Value>;

/**
 * Encodes a query's body. `extra` has the fields that a world adds to every request, and `json`
 * makes the body unless it is packed.
 */
export type Encode = (extra?: object, json?: (document: unknown) => Body) => Body;

/** The walls and entities that queries run against: the request's own, a map's or a world's. */
export abstract class Scene<Mode extends CallMode = "async"> {
  /** Sends the query to this scene's URL, and returns the reply. */
  protected abstract ask(name: QueryName, encode: Encode): unknown;

  /**
   * Makes a call and converts its reply. Every method returns through here, so a subclass whose
   * mode is "sync" overrides only this, with `convert(call())`.
   */
  protected complete<Value>(
    call: () => unknown,
    convert: (reply: unknown) => Value,
  ): Returned<Mode, Value> {
    const result = async (): Promise<Value> => convert(await call());
    return result() as Returned<Mode, Value>;
  }

  /** Tests whether the observer sees one target or several, or lists the entities that it sees. */
  visible(request: q.TargetRequest): Returned<Mode, q.Sighting>;
  visible(request: q.TargetsRequest): Returned<Mode, q.Sightings>;
  visible(request: q.SeenRequest): Returned<Mode, q.Seen>;
  visible(request: object): unknown {
    return this.query("visible", request);
  }

  /** Mirrors a velocity, or steps a ball that bounces. */
  reflect(request: q.MirrorRequest): Returned<Mode, q.Mirrored>;
  reflect(request: q.BallRequest): Returned<Mode, q.Ball>;
  reflect(request: object): unknown {
    return this.query("reflect", request);
  }

  /** Finds the closest point of a shape, or the closest things in the scene. */
  nearest(request: q.ClosestPointRequest): Returned<Mode, q.ClosestPoint>;
  nearest(request: q.NeighboursRequest): Returned<Mode, q.Neighbours>;
  nearest(request: object): unknown {
    return this.query("nearest", request);
  }

  /** Compares two shapes, finds what overlaps one shape, or finds all overlapping pairs. */
  overlap(request: q.RelationRequest): Returned<Mode, q.Relation>;
  overlap(request: q.AreaRequest): Returned<Mode, q.Occupants>;
  overlap(request: q.PairsRequest): Returned<Mode, q.Pairs>;
  overlap(request: object): unknown {
    return this.query("overlap", request);
  }

  /** Flies a missile for `dt` seconds. */
  home(request: q.HomeRequest): Returned<Mode, q.Flight> {
    return this.query("home", request);
  }

  /** Finds what a ray or a swept shape hits. */
  cast(request: q.CastAllRequest): Returned<Mode, q.AllHits>;
  cast(request: q.CastRequest): Returned<Mode, q.FirstHit>;
  cast(request: object): unknown {
    return this.query("cast", request);
  }

  /** Moves a body, sliding along what it meets. */
  move(request: q.MoveRequest): Returned<Mode, q.Movement> {
    return this.query("move", request);
  }

  /** Computes the region that an observer sees. */
  view(request: q.ViewRequest): Returned<Mode, q.View> {
    return this.query("view", request);
  }

  /** Returns 1 for each cell of the grid that is seen and 0 for each other, row by row. */
  fog(request: q.FogRequest): Returned<Mode, Uint8Array> {
    return this.packedQuery("fog", request, "cells");
  }

  /** Finds the shortest way to a goal, or the entities that a sound reaches round the walls. */
  path(request: q.RouteRequest): Returned<Mode, q.Route>;
  path(request: q.HearingRequest): Returned<Mode, q.Hearing>;
  path(request: object): unknown {
    return this.query("path", request);
  }

  /** Sends many queries in one request. An item that fails has a SightlineError in its place. */
  batch<Name extends QueryName, Request extends RequestOf<Name>>(
    name: Name,
    requests: readonly Request[],
  ): Returned<Mode, Outcome<Name, Request>[]> {
    const encode: Encode = (extra, json = jsonBody) =>
      json(extra ? requests.map((request) => ({ ...request, ...extra })) : requests);
    return this.complete(
      () => this.ask(name, encode),
      (results) => withErrors(results as unknown[]) as Outcome<Name, Request>[],
    );
  }

  /** Takes lines as `[x0, y0, x1, y1, ...]`. Returns 1 for each clear line, and otherwise 0. */
  visibleLines(lines: q.Column, scene: q.SceneFields = {}): Returned<Mode, Uint8Array> {
    return this.packedQuery("visible", { ...scene, lines }, "visible");
  }

  /** Takes rays as `[x0, y0, x1, y1, ...]`. Returns the fraction at which each hits, or -1. */
  castRays(
    rays: q.Column,
    scene: q.SceneFields & { channel?: q.Channel } = {},
  ): Returned<Mode, Float64Array> {
    return this.packedQuery("cast", { ...scene, rays }, "fractions");
  }

  private query<Reply>(name: QueryName, request: object): Returned<Mode, Reply> {
    return this.complete(
      () => this.ask(name, (extra, json = jsonBody) => json({ ...request, ...extra })),
      (reply) => reply as Reply,
    );
  }

  /** Sends the request packed, and returns the column in one field of the reply. */
  private packedQuery<Column>(
    name: QueryName,
    request: object,
    field: string,
  ): Returned<Mode, Column> {
    const encode: Encode = (extra) => {
      const packer = new Packer();
      return packer.body({ ...packer.addAll(request), ...extra });
    };
    return this.complete(
      () => this.ask(name, encode),
      (reply) => (reply as Record<string, Column>)[field],
    );
  }
}
