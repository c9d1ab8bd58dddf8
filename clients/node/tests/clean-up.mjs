// Releases what a test started. Node's own `after` hooks run in the order given, which removes a
// folder while its daemon still writes to it. They also stop at the first failure, and a daemon
// that is left running keeps the test process alive for ever.
const pending = new WeakMap();

async function runLastFirst(actions) {
  const action = actions.pop();
  if (action) {
    try {
      await action();
    } finally {
      await runLastFirst(actions);
    }
  }
}

// Runs `action` when `test` ends, before the actions that were given earlier.
export function cleanUp(test, action) {
  if (!pending.has(test)) {
    pending.set(test, []);
    test.after(() => runLastFirst(pending.get(test)));
  }
  pending.get(test).push(action);
}
