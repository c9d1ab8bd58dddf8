/** Gathers all that the game wants of one tick, so that it goes to Sightline in one call. */
import {
  type EntityChange,
  type Id,
  type Outcome,
  type Query,
  type QueryName,
  type RequestOf,
  SightlineError,
  type Slide,
} from "sightline-client";

export class Orders {
  readonly remove: Id[] = [];
  readonly upsert: EntityChange[] = [];
  readonly slide: Slide[] = [];
  readonly queries: Query[] = [];
  private readonly handlers: ((reply: never) => void)[] = [];

  /** Adds a query, and says what to do with its reply. */
  ask<Name extends QueryName, Request extends RequestOf<Name>>(
    name: Name,
    request: Request,
    handle: (reply: Exclude<Outcome<Name, Request>, SightlineError>) => void,
  ): void {
    this.queries.push({ [name]: request } as unknown as Query);
    this.handlers.push(handle);
  }

  answer(results: unknown[]): void {
    results.forEach((result, index) => {
      if (result instanceof SightlineError) {
        throw result;
      }
      this.handlers[index](result as never);
    });
  }
}
