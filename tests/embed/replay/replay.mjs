// Answers a list of [method, path, text] with a new engine. It runs wherever the engine does.
export async function replay(Engine, requests) {
  const engine = await Engine.load();
  return requests.map(([method, path, text]) => {
    const { status, body } = engine.request(method, path, text);
    return [status, body];
  });
}
