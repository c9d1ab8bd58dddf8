/** A JSON body that is kept as text, which a socket can send without a buffer being made for it. */
import { type Body, JSON_TYPE } from "./codec.js";

export class TextBody implements Body {
  readonly type = JSON_TYPE;
  /** In bytes. */
  readonly size: number;

  constructor(readonly text: string) {
    this.size = Buffer.byteLength(text);
  }

  get bytes(): Uint8Array {
    return Buffer.from(this.text);
  }
}

export const sizeOf = (body: Body): number =>
  body instanceof TextBody ? body.size : body.bytes.length;
