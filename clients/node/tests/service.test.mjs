// Tests that the typed methods work without the HTTP transport, and without promises.
import assert from "node:assert/strict";
import test from "node:test";

import { Service } from "../dist/service.js";

class SynchronousService extends Service {
  complete(call, convert) {
    return convert(call());
  }

  send({ method, route, body }) {
    return { maps: [`${method} ${route.join("/")}`], sent: String(body?.bytes) };
  }
}

test("a synchronous service and its maps return their values at once", () => {
  const service = new SynchronousService();
  assert.deepEqual(service.listMaps(), ["GET maps"]);
  assert.deepEqual(service.map("yard").view({ observer: 1 }), {
    maps: ["POST maps/yard/view"],
    sent: '{"observer":1}',
  });
});
