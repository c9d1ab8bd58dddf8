/** The authoritative game: one call to Sightline a tick. */
import { randomUUID } from "node:crypto";

import {
  type Client,
  type EntityChange,
  type FirstHit,
  SightlineError,
  type World,
} from "sightline-client";

import {
  HEALTH,
  MARGIN,
  MAX_LAG,
  RADIUS,
  RELOAD,
  SIGHT_RANGE,
  SPAWNS,
  SPEED,
  TICK,
  type Team,
  WALLS,
} from "./arena.js";
import type { Input, PlayerState, Snapshot } from "./protocol.js";

interface Player extends PlayerState {
  input: Input;
  spawnedAt: number;
  reloadedAt: number;
}

export class Match {
  readonly score: Record<Team, number> = { red: 0, blue: 0 };
  private readonly players = new Map<number, Player>();
  private readonly spawning = new Map<number, Player>();
  private readonly leaving = new Set<number>();
  private lastId = 0;
  private time = 0;

  private constructor(private readonly world: World) {}

  static async start(client: Client): Promise<Match> {
    await client.putMap("shooter", { walls: WALLS });
    const world = await client.createWorld(
      `shooter-${randomUUID()}`,
      { map: "shooter", history: MAX_LAG, ttl: 60 },
      { onRebuild: () => console.log("The daemon lost the world, and it has been rebuilt.") },
    );
    return new Match(world);
  }

  /** The player appears in the next tick. */
  join(): number {
    const id = ++this.lastId;
    const team = id % 2 === 1 ? "red" : "blue";
    const input: Input = { move: [0, 0] };
    this.spawning.set(id, {
      id,
      team,
      position: SPAWNS[team],
      health: 0,
      input,
      spawnedAt: 0,
      reloadedAt: 0,
    });
    return id;
  }

  leave(id: number): void {
    this.spawning.delete(id);
    this.players.delete(id);
    this.leaving.add(id);
  }

  control(id: number, { move, shot }: Input): void {
    const player = this.players.get(id);
    if (player) {
      player.input = { move, shot: shot ?? player.input.shot };
    }
  }

  async step(): Promise<void> {
    this.time += TICK;
    const remove = [...this.leaving];
    const upsert = Array.from(this.spawning.values(), (player) => this.spawn(player));
    this.leaving.clear();
    this.spawning.clear();
    const players = [...this.players.values()];
    const shots = players.flatMap((player) => this.takeShot(player));

    const { slid, results } = await this.world.tick({
      time: this.time,
      remove,
      upsert,
      slide: players.map(({ id, input: { move } }) => ({
        id,
        by: move.map((part) => part * SPEED * TICK),
      })),
      queries: shots.map(({ shooter, direction, at }) => ({
        cast: {
          from: shooter.id,
          direction,
          range: SIGHT_RANGE,
          at,
          exclude_teams: [shooter.team],
        },
      })),
    });

    players.forEach((player, index) => (player.position = slid[index].position));
    results.forEach((result, index) => {
      if (result instanceof SightlineError) {
        throw result;
      }
      this.hurt(shots[index].shooter, result);
    });
  }

  /** All that this player may know: the team, and the enemies that the team could soon see. */
  snapshotFor(id: number): Snapshot | undefined {
    const viewer = this.players.get(id);
    if (!viewer) {
      return undefined;
    }
    const relevant = this.world.relevant.ofTeam(viewer.team);
    const players = [...this.players.values()]
      .filter((player) => player.team === viewer.team || relevant.has(player.id))
      .map(({ id, team, position, health }) => ({ id, team, position, health }));
    return { time: this.time, you: id, players, score: this.score };
  }

  end(): Promise<void> {
    return this.world.delete();
  }

  private spawn(player: Player): EntityChange {
    const { id, team } = player;
    this.players.set(id, Object.assign(player, { health: HEALTH, spawnedAt: this.time }));
    const cull = { margin: MARGIN, range: SIGHT_RANGE, exclude_teams: [team] };
    return { id, team, position: SPAWNS[team], radius: RADIUS, cull, teleport: true };
  }

  private takeShot(shooter: Player): { shooter: Player; direction: number; at: number }[] {
    const { shot } = shooter.input;
    shooter.input.shot = undefined;
    if (!shot || this.time < shooter.reloadedAt) {
      return [];
    }
    shooter.reloadedAt = this.time + RELOAD;
    const at = Math.min(Math.max(shot.at, this.time - MAX_LAG), this.time);
    return [{ shooter, direction: shot.direction, at }];
  }

  private hurt(shooter: Player, { hit, at = this.time }: FirstHit): void {
    const victim = this.players.get(hit?.entity as number);
    // A rewound shot can hit a life that has already ended.
    if (victim && at >= victim.spawnedAt && --victim.health === 0) {
      this.score[shooter.team]++;
      this.spawning.set(victim.id, victim);
    }
  }
}
