/**
 * A tick that is written out when the game calls, because the game may change its objects while the
 * call waits its turn. The epoch and the number are known only later, and are added to the text.
 */
import { type Body, type Fields, Packer, isTypedArray, stringify } from "./codec.js";
import { getField } from "./fields.js";
import { type TickSummary, longestLinger } from "./journal.js";
import { TextBody } from "./text-body.js";

/** The daemon ignores letter case and underscores in the names of fields. */
const LINGER_KEY = /l_*i_*n_*g_*e_*r_*":/i;

/** Returns `place` with a copy of each typed column. */
function copyColumns(place: object): Fields {
  const copy: Fields = { ...place };
  for (const [name, column] of Object.entries(copy)) {
    if (isTypedArray(column)) {
      // Buffer overrides slice with a method that does not copy.
      copy[name] = Uint8Array.prototype.slice.call(column);
    }
  }
  return copy;
}

export class WrittenTick implements TickSummary {
  readonly time: number | undefined;
  readonly linger: number;
  /** The JSON, up to where the tick's last fields go. */
  private readonly opening: string;
  private readonly packer: Packer | undefined;

  constructor(tick: { place?: object }, isPacked: boolean) {
    const fields: Fields = { ...tick };
    if ("epoch" in fields || "tick" in fields) {
      fields.epoch = fields.tick = undefined;
    }
    this.packer = isPacked ? new Packer() : undefined;
    if (!tick.place) {
      // A game may write `place: ids.length && {ids, positions}`.
      fields.place = undefined;
    } else if (this.packer) {
      fields.place = this.packer.addAll(copyColumns(tick.place));
    }
    const text = stringify(fields);
    this.opening = text === "{}" ? "{" : `${text.slice(0, -1)},`;

    // Only the text shows what a toJSON gave.
    const given = getField(fields, "time");
    const isPlain = given === undefined || typeof given === "number";
    const time = isPlain ? given : getField(JSON.parse(text), "time");
    this.time = time === undefined ? undefined : Number(time);
    this.linger = LINGER_KEY.test(text) ? longestLinger(getField(JSON.parse(text), "upsert")) : 0;
  }

  /** The epoch must need no escapes. */
  body(epoch: string, number: number): Body {
    const text = `${this.opening}"epoch":"${epoch}","tick":${number}}`;
    return this.packer ? this.packer.bodyWithText(text) : new TextBody(text);
  }
}
