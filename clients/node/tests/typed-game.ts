// A game for tsc to check. Each @ts-expect-error marks a mistake that the types must catch.
import { Client, SightlineError, type World } from "sightline-client";
import { Engine } from "sightline-client/engine";

export function predict(engine: Engine): unknown[] {
  const world = engine.createWorld("view", { map: "yard" });
  const { position } = engine.map("yard").move({ position: [0, 0], by: [1, 0] });
  // @ts-expect-error An engine returns no promises.
  world.tick().then(console.log);
  return [position[0], world.tick({ queries: [{ overlap: { pairs: true } }] }).results[0]];
}

export async function shoot(world: World): Promise<unknown[]> {
  const projectile = { owner: "me", bounces: 2, homing: { guidance: "lead" } } as const;
  const upsert = [{ id: 1, position: [0, 0], velocity: [9, 0], projectile }] as const;
  const { projectiles = [], located } = await world.tickPacked({ time: 1, upsert, locate: true });
  // @ts-expect-error There is no such event.
  console.log(projectiles[0].event === "explode");
  return [projectiles[0].blast?.[0].exposure, located?.positions[0]];
}

export async function play(client: Client): Promise<unknown[]> {
  const distance: number = (await client.visible({ observer: [0, 0], target: "ogre" })).distance;
  const seen: (string | number)[] = (await client.visible({ observer: 1, layers: ["a"] })).seen;
  const { hits } = await client.map("yard").cast({ from: [0, 0], to: [1, 1], all: true });
  const { missile } = await client.home({
    missile: { position: [0, 0], heading: 0, speed: 1 },
    dt: 1,
  });
  await client.home({ missile, dt: 1 });
  const [view] = await client.batch("view", [{ observer: { position: { x: 0, y: 0 }, range: 9 } }]);
  // @ts-expect-error An item of a batch may be an error.
  console.log(view.area);
  // @ts-expect-error The field is misspelt.
  await client.visible({ observer: [0, 0], traget: [1, 1] });
  // @ts-expect-error A circle needs a radius.
  await client.putMap("yard", { walls: [{ type: "circle", center: [0, 0] }] });

  const world = await client.createWorld("match", await client.getWorld("saved"));
  const { results, sight } = await world.tickPacked({
    place: { ids: Uint32Array.of(1), positions: Float32Array.of(0, 0) },
    upsert_walls: [
      { id: "door", open: true },
      { id: "lift", center: [1, 2] },
    ],
    queries: [{ cast: { from: 1, direction: 0, range: 9 } }, { overlap: { pairs: true } }],
  });
  const [shot, overlaps] = results;
  if (shot instanceof SightlineError || overlaps instanceof SightlineError) {
    return [];
  }
  // @ts-expect-error Each result has its own query's type.
  console.log(shot.pairs);
  const entered: Float64Array = sight.entered;
  return [distance, seen, hits[0].point, shot.hit?.entity, overlaps.pairs, entered];
}
