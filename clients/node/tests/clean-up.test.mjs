// The other tests rely on this helper to stop their daemons.
import assert from "node:assert/strict";
import test from "node:test";

import { cleanUp } from "./clean-up.mjs";

test("a test's clean-up runs last first, and goes on after a failure", async () => {
  const hooks = [];
  const inner = { after: (hook) => hooks.push(hook) };
  const done = [];
  cleanUp(inner, () => done.push("folder"));
  cleanUp(inner, async () => done.push(await "daemon"));
  cleanUp(inner, () => assert.fail("the client would not close"));

  assert.equal(hooks.length, 1);
  await assert.rejects(hooks[0], /would not close/);
  assert.deepEqual(done, ["daemon", "folder"]);
});
