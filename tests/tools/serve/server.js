// Running sitb and its server for a test.

import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

const BUILD = process.env.SITB_BUILD_DIR ?? "build";
const SITB = join(BUILD, "sitb");
export const TABLES = process.env.SITB_TEST_TABLES || join(BUILD, "test-tables");

export const sitb = (...args) => spawnSync(SITB, args, { encoding: "utf8", timeout: 60_000 });

export function generate(dir, ...args) {
  execFileSync(SITB, ["generate", "--dir", dir, ...args], { stdio: "pipe" });
}

let tempRoot;

export function tempDir() {
  if (!tempRoot) {
    tempRoot = mkdtempSync(join(tmpdir(), "sitb-test-"));
    process.on("exit", () => rmSync(tempRoot, { recursive: true, force: true }));
  }
  return mkdtempSync(join(tempRoot, "dir-"));
}

export async function startServer(dir, ...args) {
  const child = spawn(SITB, ["serve", "--port", "0", "--dir", dir, ...args]);
  const kill = () => child.kill("SIGKILL");
  process.on("exit", kill);
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const closed = once(child, "close").finally(() => process.off("exit", kill));
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), closed]);
  if (typeof url !== "string") throw new Error(`the server did not start: ${log}`);
  return {
    url,
    pid: child.pid,
    port: Number(new URL(url).port),
    async get(route, parameters = {}) {
      const response = await fetch(`${url}${route}?${new URLSearchParams(parameters)}`);
      const text = await response.text();
      return { status: response.status, headers: response.headers, text, body: JSON.parse(text) };
    },
    /** Fails unless the server ends cleanly, which is also where a sanitizer reports leaks. */
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      const [status, killer] = await closed;
      if (status !== 0) throw new Error(`the server ended with ${status ?? killer}: ${log}`);
    },
  };
}

/** A server that lasts as long as one test. */
export async function serverFor(test, dir, ...args) {
  const server = await startServer(dir, ...args);
  test.after(() => server.stop());
  return server;
}
