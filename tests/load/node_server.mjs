// What a team would write in Node to answer batches of wall-free /visible queries. It checks no
// input, so it is a floor for the cost of JSON and HTTP there.
import { createServer } from "node:http";

const DEGREES = 180 / Math.PI;

function visible({ observer: { position, facing, fov, range }, target }) {
  const dx = target[0] - position[0];
  const dy = target[1] - position[1];
  const distance = Math.sqrt(dx * dx + dy * dy);
  const across = facing[0] * dy - facing[1] * dx;
  const along = facing[0] * dx + facing[1] * dy;
  const angle = Math.atan2(across, along) * DEGREES;
  if (distance > range) {
    return { visible: false, distance, angle, reason: "range" };
  }
  if (Math.abs(angle) > fov / 2) {
    return { visible: false, distance, angle, reason: "fov" };
  }
  return { visible: true, distance, angle };
}

const server = createServer((request, response) => {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => {
    const queries = JSON.parse(Buffer.concat(chunks).toString("latin1"));
    response.setHeader("Content-Type", "application/json");
    response.end(JSON.stringify(queries.map(visible)), "latin1");
  });
});

server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
