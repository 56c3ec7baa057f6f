// A static host on loopback that knows ranges, counts what it sends, and can be made to misbehave.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";

const TYPES = { ".js": "text/javascript", ".html": "text/html" };

/**
 * `folders` maps the first name of a URL's path to a folder. `host.fault` may change the reply to a
 * range request, and `host.absent` is that for a missing file.
 */
export async function startHost(folders) {
  const files = new Map();
  const host = { requests: [], bytes: 0, fault: null, absent: { status: 404, body: "" } };

  async function replyTo({ url, headers }) {
    if (url === "/") return { status: 200, headers: { "Content-Type": "text/html" }, body: "" };
    const [, first, ...rest] = new URL(url, "http://host").pathname.split("/");
    const path = join(folders[first] ?? "/dev/null", ...rest);
    if (!files.has(path)) files.set(path, await readFile(path).catch(() => null));
    const whole = files.get(path);
    if (!whole) return host.absent;
    const type = { "Content-Type": TYPES[extname(path)] ?? "application/octet-stream" };
    if (!headers.range) return { status: 200, headers: type, body: whole };
    const [from, to] = headers.range.match(/\d+/g).map(Number);
    if (from >= whole.length) return { status: 416, body: "", whole, from, to };
    const body = whole.subarray(from, to + 1);
    const range = `bytes ${from}-${from + body.length - 1}/${whole.length}`;
    return { status: 206, headers: { ...type, "Content-Range": range }, body, whole, from, to };
  }

  const server = createServer(async (request, response) => {
    const sound = await replyTo(request);
    const reply = sound.whole && host.fault ? host.fault(sound, response) : sound;
    if (!reply) return;
    if (request.headers.range || request.url.endsWith("/index.json")) {
      host.requests.push(`${request.url} ${request.headers.range}`);
      host.bytes += reply.body.length;
    }
    response.writeHead(reply.status, { ...reply.headers, "Access-Control-Allow-Origin": "*" });
    response.end(reply.body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  host.url = `http://127.0.0.1:${server.address().port}`;
  host.reset = (fault = null) => Object.assign(host, { requests: [], bytes: 0, fault });
  host.readAgain = () => files.clear();
  host.stop = () => server.close().closeAllConnections();
  return host;
}

/** A fault: the range is cut out of the compressed file, as GitHub Pages does. */
export function compressesFirst({ whole, from, to }) {
  const packed = gzipSync(whole);
  if (from >= packed.length) return { status: 416, body: "" };
  const body = packed.subarray(from, to + 1);
  const range = `bytes ${from}-${from + body.length - 1}/${packed.length}`;
  const headers = {
    "Content-Encoding": "gzip",
    "Content-Range": range,
    "Content-Length": body.length,
  };
  return { status: 206, headers, body };
}
