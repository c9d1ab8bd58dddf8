// Tests of the client's HTTP/1.1, against a server that sends exactly the bytes that it is given.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import net from "node:net";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import tls from "node:tls";
import { promisify } from "node:util";

import { ReplyParser } from "../dist/reply-parser.js";
import { cleanUp } from "./clean-up.mjs";
import { Daemon, Relay, connect, makeCertificate } from "./daemon.mjs";

const MAPS = '{"maps":["é"]}';
const OK = "HTTP/1.1 200 OK\r\n";
const CHUNKED = `${OK}Transfer-Encoding: Chunked\r\n\r\n`;
const SIZED = `Content-Length: ${Buffer.byteLength(MAPS)}\r\n\r\n${MAPS}`;
const CHUNKS = 'A;name=value\r\n{"maps":["\r\n005\r\né"]}\r\n0\r\n';

// Each reply, and whether its connection may be used again.
const REPLIES = [
  [OK + SIZED, true],
  [`${OK}Content-Type: application/json\r\n${SIZED}`, true],
  [`HTTP/1.1 200\r\nX-Empty:\r\nconnection:\tKeep-Alive \r\n${SIZED}`, true],
  [`${CHUNKED}${CHUNKS}\r\n`, true],
  [`${CHUNKED}${CHUNKS}Server-Timing: total;dur=1\r\n\r\n`, true],
  [`HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Hints\r\nLink: </a>\r\n\r\n${OK}${SIZED}`, true],
  [`HTTP/1.0 200 OK\r\nConnection: keep-alive\r\n${SIZED}`, true],
  [`HTTP/1.0 200 OK\r\n${SIZED}`, false],
  [`${OK}Connection: TE, Close\r\n${SIZED}`, false],
];

// Each answer is a reply's text or a function of the socket, and serves one request's head.
async function startMock(t, answers, createServer = net.createServer) {
  const mock = { sockets: [], requests: [] };
  const server = createServer((socket) => {
    mock.sockets.push(socket);
    socket.on("error", () => socket.destroy());
    socket.on("data", (bytes) => {
      mock.requests.push(String(bytes));
      const answer = answers.shift();
      return typeof answer === "string" ? socket.write(answer) : answer?.(socket);
    });
  });
  cleanUp(t, () => {
    server.close();
    mock.sockets.forEach((socket) => socket.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  mock.port = server.address().port;
  mock.url = `http://127.0.0.1:${mock.port}`;
  return mock;
}

async function clientOf(t, answers, options) {
  const mock = await startMock(t, answers);
  return { mock, client: connect(t, { url: mock.url, retryMs: 0, ...options }) };
}

test("a reply may arrive in pieces of any size", () => {
  for (const [text, isReusable] of REPLIES) {
    const bytes = Buffer.from(text);
    for (let size = 1; size <= bytes.length; size++) {
      const parser = new ReplyParser();
      let reply;
      for (let at = 0; at < bytes.length; at += size) {
        assert.equal(reply, undefined);
        const buffer = Buffer.alloc(size + 1, "\n");
        reply = parser.push(buffer, bytes.copy(buffer, 0, at, at + size));
        buffer.fill(0);
      }
      assert.deepEqual([reply.status, String(reply.bytes)], [200, MAPS]);
      assert.deepEqual([reply.bytes.byteOffset % 8, parser.isReusable], [0, isReusable]);
    }
  }
});

test("a connection is used again only if the reply allows it", async (t) => {
  const untilClose = (socket) => socket.end(`${OK}\r\n${MAPS}`);
  const withSurplus = OK + SIZED + OK;
  for (const [answer, isReusable] of [...REPLIES, [untilClose, false], [withSurplus, false]]) {
    const { mock, client } = await clientOf(t, [answer, OK + SIZED]);
    assert.deepEqual([await client.listMaps(), await client.listMaps()], [["é"], ["é"]]);
    assert.equal(mock.sockets.length, isReusable ? 1 : 2, answer);
  }
});

test("a 204 has no body, whatever its headers say", async (t) => {
  const answers = ["HTTP/1.1 204 No Content\r\n\r\n", "HTTP/1.1 204 \r\nContent-Length: 9\r\n\r\n"];
  const { mock, client } = await clientOf(t, answers);
  await client.deleteMap("one");
  await client.deleteMap("other");
  assert.equal(mock.sockets.length, 1);
});

test("a malformed reply is refused at once, by its fault", async (t) => {
  for (const [answer, message] of [
    ["SSH-2.0-Other\r\n", /no HTTP status line: "SSH/],
    ["\x15\x03\x01", /no HTTP status line/],
    ["HTTP/1.1 2000 OK\r\n", /no HTTP status line/],
    [`${OK}No colon\r\n`, /bad header/],
    [`${OK}Content-Length: -1\r\n`, /Content-Length/],
    [`${OK}Content-Length: 2\r\n${SIZED}`, /repeated Content-Length/],
    [`${OK}Transfer-Encoding: chunked\r\n${SIZED}`, /both/],
    [`${OK}Transfer-Encoding: gzip\r\n`, /unknown Transfer-Encoding/],
    [`${CHUNKED}1g\r\n`, /bad chunk size/],
    [`${CHUNKED}${"f".repeat(20)}\r\n`, /bad chunk size/],
    [`${CHUNKED}1\r\n{}\r\n`, /longer than its size/],
    [OK + "Padding: 1\r\n".repeat(2000), /bytes of headers/],
    [OK + "x".repeat(20_000), /bytes of headers/],
  ]) {
    const { client } = await clientOf(t, [answer], { retryMs: 5000 });
    await assert.rejects(client.listMaps(), { name: "ProtocolError", message });
  }
});

test("a reply that is cut short is a broken connection", async (t) => {
  const endless = `${OK}Content-Length: 999999999999999\r\n\r\n{`;
  for (const part of ["HTTP/1", OK, OK + SIZED.slice(0, -1), CHUNKED + CHUNKS, endless]) {
    const { mock, client } = await clientOf(t, [OK + SIZED, (socket) => socket.end(part)]);
    await client.listMaps();
    await assert.rejects(client.listMaps(), { name: "ConnectionError", message: /closed/ });
    assert.equal(mock.requests.length, 2);
  }
});

test("a request has its prefix, its token and its length in bytes", async (t) => {
  const mock = await startMock(t, [OK + SIZED]);
  const client = connect(t, { url: `${mock.url}/a b/`, token: "key\n", plane: "xz" });
  await client.map("é").visible({ observer: "é" });
  assert.deepEqual(mock.requests[0].split("\r\n"), [
    "POST /a%20b/maps/%C3%A9/visible?plane=xz HTTP/1.1",
    `Host: 127.0.0.1:${mock.port}`,
    "Authorization: Bearer key",
    "Content-Type: application/json",
    "Content-Length: 17",
    "",
    '{"observer":"é"}',
  ]);
  assert.throws(() => connect(t, { url: mock.url, token: "a\r\nb: c" }), /token/);
});

test("what arrives on an idle connection is not taken for the next reply", async (t) => {
  const { mock, client } = await clientOf(t, [OK + SIZED, OK + SIZED]);
  await client.listMaps();
  mock.sockets[0].write("HTTP/1.1 408 Request Time-out\r\nContent-Length: 0\r\n\r\n");
  await once(mock.sockets[0], "close");
  assert.deepEqual(await client.listMaps(), ["é"]);
});

test("a refusal in the middle of an upload ends that connection", async (t) => {
  const problem = '{"error":{"code":"too_large","message":"too large"}}';
  const refuse = (socket) =>
    socket.pause().write(`HTTP/1.1 413 \r\nContent-Length: ${problem.length}\r\n\r\n${problem}`);
  const { mock, client } = await clientOf(t, [refuse, OK + SIZED]);
  await assert.rejects(client.putMap("level", new Uint8Array(2 ** 25)), { code: "too_large" });
  assert.deepEqual([await client.listMaps(), mock.sockets.length], [["é"], 2]);
});

test("the time limit starts afresh with each request, and never ends an idle connection", async (t) => {
  const stall = (socket) => socket.write(OK);
  const { mock, client } = await clientOf(t, [OK + SIZED, stall], { timeoutMs: 200 });
  await client.listMaps();
  await sleep(250);
  const started = performance.now();
  await assert.rejects(client.listMaps(), { name: "TimeoutError" });
  assert.ok(performance.now() - started > 100);
  assert.equal(mock.sockets.length, 1);
});

test("calls that overlap get their own replies, and closing ends those under way", async (t) => {
  const relay = await Relay.start(t, await Daemon.start(t));
  const client = connect(t, relay.url);
  const counts = [1, 100_000, 7, 50_000];
  const replies = await Promise.all(
    counts.map((count) => client.castRays(new Float64Array(4 * count).map((_, index) => index))),
  );
  assert.deepEqual(
    replies,
    counts.map((count) => new Float64Array(count).fill(-1)),
  );
  assert.equal(relay.connections, counts.length);

  relay.faults.push(() => client.close());
  await assert.rejects(client.listMaps(), { code: "closed" });
});

test("a call keeps the process alive, and an idle connection does not", async (t) => {
  const late = (socket) => setTimeout(() => socket.write(OK + SIZED), 30);
  const { url } = await startMock(t, [late, late]);
  const script = `const client = new (require("sightline-client").Client)("${url}");
    client.listMaps().then(() => client.listMaps()).then(console.log);`;
  const options = { cwd: new URL("..", import.meta.url), timeout: 9000 };
  const { stdout } = await promisify(execFile)(process.execPath, ["-e", script], options);
  assert.match(stdout, /é/);
});

test("TLS names the host, checks it, and resumes its session", async (t) => {
  const { flags, ca } = makeCertificate(t);
  const keys = { cert: ca, key: readFileSync(flags.at(-1)) };
  const closing = `${OK}Connection: close\r\n${SIZED}`;
  const seen = [];
  const answer = (socket) => {
    seen.push([socket.servername, socket.isSessionReused()]);
    socket.write(closing);
  };
  const mock = await startMock(t, [answer, answer], (serve) => tls.createServer(keys, serve));
  const url = `https://localhost:${mock.port}`;
  const lookup = (_, { all }, done) =>
    all ? done(null, [{ address: "127.0.0.1", family: 4 }]) : done(null, "127.0.0.1", 4);
  const client = connect(t, { url, tls: { ca, lookup } });
  assert.deepEqual([await client.listMaps(), await client.listMaps()], [["é"], ["é"]]);
  assert.deepEqual(seen, [
    ["localhost", false],
    ["localhost", true],
  ]);

  const misnamed = connect(t, { url, tls: { ca, lookup, servername: "other" } });
  await assert.rejects(misnamed.listMaps(), { name: "ProtocolError", message: /altnames/ });
  assert.equal(mock.requests.length, 2);
});
