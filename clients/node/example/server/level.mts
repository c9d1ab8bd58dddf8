/** Has the daemon read arena.tmx, and sorts the level's objects by what the game does with them. */
import { readFile } from "node:fs/promises";

import type { Client, MapObject, MapWalls, Point, TypedShape, WorldEntity } from "sightline-client";

const FILE = new URL("../../../example/arena.tmx", import.meta.url);

/** The level's triggers are circles, and its patrols polylines. */
type Circle = Extract<TypedShape, { type: "circle" }>;
type Polyline = Extract<TypedShape, { type: "polyline" }>;

export interface Level {
  map: MapWalls;
  /** Each is named for its team. */
  spawns: MapObject[];
  patrols: Point[][];
  medkits: MapObject[];
  /** Each door's wall, and the sensor that opens it. */
  doors: { id: string; opener: string }[];
  sensors: WorldEntity[];
}

export const sensorId = (trigger: MapObject): string => `trigger-${trigger.id}`;

export async function loadLevel(client: Client): Promise<Level> {
  await client.putMap("arena", await readFile(FILE), {
    solid: [
      "layer:Walls",
      "layer:Doors",
      "layer:Cover;blocks=motion,shots",
      "layer:Water;blocks=motion",
    ],
  });
  const map = await client.getMap("arena");
  const all = (kind: string) => (map.objects ?? []).filter((object) => object.class === kind);

  return {
    map,
    spawns: all("Spawn"),
    patrols: all("Patrol").map(({ shape }) => (shape as Polyline).points as Point[]),
    medkits: all("Medkit"),
    doors: all("Opener").map((opener) => ({
      id: String(opener.properties.opens),
      opener: sensorId(opener),
    })),
    sensors: [...all("Opener"), ...all("Medkit")].map((trigger) => ({
      id: sensorId(trigger),
      position: (trigger.shape as Circle).center,
      radius: (trigger.shape as Circle).radius,
      layers: [trigger.class],
      sensor: { layers: ["body"] },
    })),
  };
}
