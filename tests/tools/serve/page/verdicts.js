// What the page says of positions, rule sets and endings.

import assert from "node:assert/strict";
import { it } from "node:test";
import {
  address,
  appears,
  click,
  enter,
  fenBox,
  played,
  text,
  texts,
  until,
  verdict,
  visible,
} from "../browser.js";
import { generate, serverFor, tempDir } from "../server.js";
import { CURSED, MATE_IN_TWO, PAWN } from "./positions.js";

const ruleSet = (id) => `#rule-sets [data-rules=${id}]`;

export function verdictTests(onPage) {
  it("shows where the rule sets disagree, and switches", () =>
    onPage({ fen: CURSED }, async (page) => {
      assert.equal(await verdict(page), "White mates in 47 moves, but the count allows 44: a draw");
      assert.deepEqual(await texts(page, "#moves h3"), ["Drawing: saved by a limit 2", "Losing 6"]);
      assert.deepEqual(await texts(page, ".differs"), ["unlimited White mates in 47"]);
      assert.ok(await visible(page, "#disagreement"));
      await click(page, ruleSet("unlimited"));
      assert.equal(await verdict(page), "White mates in 47 moves");
      assert.match(await address(page), /rules=unlimited/);
      await enter(page, "#fen", MATE_IN_TWO);
      assert.equal(await visible(page, "#disagreement"), false);
    }));

  it("counts with pawns where the rules do, and says when a count will start", () =>
    onPage({ fen: PAWN }, async (page) => {
      assert.match(await text(page, "#count-text"), /pawn/);
      assert.equal(await visible(page, "#count"), false);
      await click(page, ruleSet("federation"));
      assert.match(await text(page, "#count-text"), /after this move.* 16 /);
      assert.match(await text(page, "#rules-text"), /with pawns on the board/);
      await click(page, ruleSet("cutechess"), "[data-uci=a1a7]");
      assert.match(await text(page, "#rules-text"), /^Count in moves: P 64, R 16/);
      assert.match(await fenBox(page), / b - 128 0 1$/);
      await enter(page, "#used", "63");
      assert.match(await text(page, "#count-text"), /White has 1 move left/);
      assert.match(await verdict(page), /but the count allows 1: a draw$/);
      await click(page, ruleSet("classic"));
      assert.match(await verdict(page), /^White mates in \d+ moves$/);
    }));

  it("shows an ending's statistics for either colour, and lists the endings", () =>
    onPage({ fen: "8/5f2/1K6/8/8/s7/5k2/8 w" }, async (page) => {
      assert.deepEqual(await texts(page, ".keys li"), [
        "Drawn 36.2%",
        "Black too late 0.4%",
        "Black wins 63.4%",
      ]);
      assert.equal(await text(page, ".histogram .mark"), "the count allows 44");
      assert.match(await text(page, ".histogram .late"), /^Mate in 45:/);
      assert.match(await text(page, ".histogram .here"), /^Mate in 47:/);
      await click(page, "#ending a");
      assert.match(await verdict(page), /mates in 57 moves, but the count allows 45/);
      assert.equal((await texts(page, "#ending-list a")).length, 131);
      await click(page, "#ending-list a[href='?ending=KRvK']");
      assert.equal(await verdict(page), "White mates in 16 moves");
      await click(page, "#ending-list a[href='?ending=KRvKN']");
      assert.equal(await verdict(page), "A draw by material");
      assert.deepEqual(await texts(page, "#ending > :not(h2)"), [
        "This ending is drawn by rule: these men end the game.",
      ]);
    }));

  it("says why an ending cannot be opened", () =>
    onPage({ ending: "KXvK" }, async (page) => {
      assert.equal(await verdict(page), "This ending cannot be opened");
      assert.match(await text(page, "#verdict-detail"), /KXvK/);
      assert.equal(await address(page), "?ending=KXvK");
    }));

  it("keeps markup as text", async () => {
    const markup = `"><img id=planted src=x onerror=alert(1)><script>alert(2)</script>`;
    await onPage({ fen: markup }, async (page) => {
      assert.equal(await verdict(page), "This position cannot be looked up");
      assert.equal(await fenBox(page), markup);
      assert.deepEqual(await texts(page, "#planted"), []);
    });
    // The server quotes this one back in its message.
    await onPage({ rules: "<b id=planted>x</b>" }, async (page) => {
      assert.match(await text(page, "#verdict-detail"), /'<b id=planted>x<\/b>'/);
      assert.deepEqual(await texts(page, "#planted"), []);
    });
  });

  it("shows the command for a missing table with its cost, and the answer once that has run", async (t) => {
    const dir = tempDir();
    const steps = async (page) => {
      assert.equal(await verdict(page), "Unknown: a table is missing");
      assert.equal(await text(page, "#command"), `sitb generate --rules fairy --dir ${dir} KRvK`);
      assert.match(await text(page, "#cost"), /in about .* s and .*B, run:$/);
      await click(page, "[data-uci=f6g6]");
      assert.deepEqual(await played(page), ["1. Kg6"]);
      generate(dir, "--rules", "fairy", "KRvK");
      await appears(page, ".histogram");
      await until(page, () => document.title.startsWith("White mates in 1 move"));
      assert.equal(await visible(page, "#command"), false);
    };
    await onPage({ fen: MATE_IN_TWO, rules: "fairy" }, steps, { server: await serverFor(t, dir) });
  });
}
