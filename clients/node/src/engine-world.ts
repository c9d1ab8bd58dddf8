/** A world in an engine: the methods of a client's World, with no promises and no recovery. */
import { type Body, type Fields, type Request, packedTickBody } from "./codec.js";
import { SightlineError, withErrors } from "./errors.js";
import type { Queries, QueryName, Tick, TickReply } from "./generics.js";
import { type Encode, Scene } from "./scene.js";
import type { PackedRows, Row } from "./schemas.js";
import { type Changes, SET_NAMES, type Sets, emptyWorldSets } from "./sets.js";
import { unwrittenBody } from "./wasm-writer.js";

/** A live world. A tick that throws has not happened. */
export class EngineWorld extends Scene<"sync"> {
  private readonly sets = emptyWorldSets();
  readonly sight: Sets = this.sets.sight;
  readonly relevant: Sets = this.sets.relevant;
  readonly sensors: Sets = this.sets.sensors;

  /** As in a client's world, these replace any that the game gives. */
  private readonly identity: Fields;
  private deleted = false;

  /** Use `Engine.createWorld` instead. The epoch tells this world from a later one of its name. */
  constructor(
    readonly name: string,
    epoch: number,
    private tickNumber: number,
    private readonly send: (request: Request) => unknown,
    private readonly remove: () => void,
  ) {
    super();
    this.identity = { epoch, tick: undefined };
  }

  /** The number of the last tick. */
  get lastTick(): number {
    return this.tickNumber;
  }

  /** Applies the writes, answers the queries, and reports how each set changed. */
  tick<List extends Queries = []>(tick: Tick<List> = {}): TickReply<Row[], List> {
    return this.sendTick(tick, unwrittenBody) as TickReply<Row[], List>;
  }

  /**
   * Does the same as `tick`, but faster for a large world. Typed arrays in `place` are sent as
   * binary, and changes come back as columns.
   */
  tickPacked<List extends Queries = []>(tick: Tick<List> = {}): TickReply<PackedRows, List> {
    return this.sendTick(tick, packedTickBody) as TickReply<PackedRows, List>;
  }

  /** Removes the world from the engine. Later calls fail. */
  delete(): void {
    this.deleted = true;
    this.remove();
  }

  protected override complete<Value>(
    call: () => unknown,
    convert: (reply: unknown) => Value,
  ): Value {
    return convert(call());
  }

  protected ask(name: QueryName, encode: Encode): unknown {
    return this.post(name, encode(this.identity, unwrittenBody));
  }

  private sendTick(tick: Tick, encode: (tick: Fields) => Body): unknown {
    const body = encode({ ...tick, place: tick.place || undefined, ...this.identity });
    const reply = this.post("tick", body) as TickReply<Changes>;
    this.tickNumber = reply.tick;
    SET_NAMES.forEach((name) => this.sets[name].apply(reply[name]));
    return { ...reply, results: withErrors(reply.results) };
  }

  private post(action: string, body: Body): unknown {
    if (this.deleted) {
      const message = `the world ${this.name} has been deleted`;
      throw new SightlineError({ code: "closed", message });
    }
    return this.send({ method: "POST", route: ["worlds", this.name, action], body });
  }
}
