// What the tests share. .ci/bindings installs the package and sets the environment.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";

const entry = createRequire(join(process.env.SITB_NPM_PROJECT, "package.json")).resolve("sitb");
export const { open, SitbError } = await import(pathToFileURL(entry));
export const PACKAGE = dirname(entry);
export const TABLES = process.env.SITB_TEST_TABLES;
export const BUILT_IN = ["classic", "fairy", "federation", "cutechess", "unlimited"];
export const ROOK = "4k3/8/8/8/8/8/R7/4K3 w";
/** Its files are too large to be taken whole. */
export const ELEPHANT = "4k3/8/8/8/8/8/8/2FSK3 w";

export const rows = (file) =>
  readFileSync(new URL(`../../${file}`, import.meta.url), "utf8")
    .split("\n")
    .filter((line) => line && !line.startsWith("#"))
    .map((line) => line.split("\t"));

/** The answers of `sitb probe --json`. */
export function printed(words, input, dir = TABLES) {
  const options = { input, encoding: "utf8", maxBuffer: 1 << 26 };
  const done = spawnSync(process.env.SITB, ["probe", "--json", "--dir", dir, ...words], options);
  if (done.status !== 0 && done.status !== 3) throw new Error(done.stderr);
  return done.stdout.trim().split("\n").map(JSON.parse);
}

export const sitb = (...words) => execFileSync(process.env.SITB, words, { stdio: "pipe" });

export const fails = (promise, kind, message = /./) =>
  assert.rejects(promise, { constructor: SitbError, kind, message });

/** Links those of a rule set's tables whose names match into `dir`, and publishes them there. */
export function publish(dir, rules, pattern = /./) {
  mkdirSync(join(dir, rules));
  for (const name of readdirSync(join(TABLES, rules)).filter((one) => pattern.test(one)))
    symlinkSync(join(TABLES, rules, name), join(dir, rules, name));
  sitb("publish", "--dir", dir, "--rules", rules);
  return dir;
}

export function scratch(t) {
  const dir = mkdtempSync(join(tmpdir(), "sitb စစ်တုရင် "));
  t.after(() => rmSync(dir, { recursive: true }));
  return dir;
}

/** Each truth row, as a probe and the fields that its answer must have. */
export function truth() {
  const signed = (result, text) => {
    if (text === "-") return null;
    return result.endsWith("loss") ? 0 - text : Number(text);
  };
  // Where a count runs in two-clocks.tsv, a mate comes on the attacker's last move.
  const justFits = (fen, result) => {
    const [, , , limit, ply] = fen.split(" ");
    if (limit === "-" || (result !== "win" && result !== "loss")) return {};
    const left = limit - ply + 1;
    return { dtm_at_clocks: signed(result, left - ((left + (result === "win")) % 2)) };
  };
  return [
    ...rows("data/positions.tsv").map(([rules, , fen, category, dtm, dtz]) => ({
      rules,
      fen,
      fields: { category, dtm: signed(category, dtm), dtz: signed(category, dtz) },
    })),
    ...rows("data/clocks.tsv").map(([rules, fen, category]) => ({
      rules,
      fen,
      fields: { category },
    })),
    ...rows("data/two-clocks.tsv").map(([rules, , fen, halfmove, category]) => ({
      rules: rules.replace(".ini", ""),
      fen,
      halfmove: Number(halfmove),
      fields: { category, ...justFits(fen, category) },
    })),
  ];
}
