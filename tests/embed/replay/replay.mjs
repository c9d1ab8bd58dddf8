// Answers a list of [method, path, text]. It runs wherever the engine does.
export function replay(engine, requests) {
  return requests.map(([method, path, text]) => {
    const { status, body } = engine.request(method, path, text);
    return [status, body];
  });
}
