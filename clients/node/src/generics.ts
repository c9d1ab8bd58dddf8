/** The generic types that give each query of a batch or a tick the type of its own reply. */
import type { SightlineError } from "./errors.js";
import type { QueryForms, Row, TickFields, TickReplyFields } from "./schemas.js";

export type QueryName = keyof QueryForms;
export type RequestOf<Name extends QueryName> = QueryForms[Name][number][0];

/** The reply of the first form in the list that the request fits. */
type FirstMatch<List, Request> = List extends [[infer Form, infer Reply], ...infer Rest]
  ? Request extends Form
    ? Reply
    : FirstMatch<Rest, Request>
  : never;

/** An item of a batch or of a tick's `results`: the reply, or the error that it failed with. */
export type Outcome<Name extends QueryName, Request> =
  FirstMatch<QueryForms[Name], Request> | SightlineError;

/** One query under its name, such as `{cast: {...}}`. */
export type Query = { [Name in QueryName]: Record<Name, RequestOf<Name>> }[QueryName];

/** The `[]` makes TypeScript infer a tuple, so that each result has its own query's type. */
export type Queries = readonly Query[] | [];

type OutcomeOf<Item> = {
  [Name in keyof Item & QueryName]: Outcome<Name, Item[Name]>;
}[keyof Item & QueryName];

type Results<List> = {
  -readonly [Index in keyof List]: List[Index] extends infer Item
    ? Item extends Query
      ? OutcomeOf<Item>
      : never
    : never;
};

export interface Tick<List extends Queries = Queries> extends TickFields {
  queries?: List;
}

export interface TickReply<
  Changes = Row[],
  List extends Queries = Queries,
> extends TickReplyFields {
  sight: Changes;
  relevant: Changes;
  sensors: Changes;
  results: Results<List>;
}

export {};
