// Whole games: PGN in and out, and practice against the tables.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import {
  click,
  copy,
  keys,
  notice,
  paste,
  played,
  settled,
  text,
  texts,
  undo,
  value,
  verdict,
  visible,
} from "../browser.js";
import { TABLES, sitb, tempDir } from "../server.js";
import { MID_GAME, MID_GAME_LINE, ROOK } from "./positions.js";

const BLUNDER = `[Variant "sittuyin"]\r\n[FEN "${ROOK}"]\r\n\r\n1. Rb1 {only move?} Kc2 2. Rb3 Kxb3 1/2-1/2\r\n`;
const DROPS = "K@e2 K@e7 S@d2 S@d7 S@f2 S@f7 F@c2 F@c7 N@b2 N@b7 N@g2 N@g7 R@a1 R@a8 R@h1 R@h8";

async function dropFile(page, content) {
  await page.evaluate((pgn) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([pgn], "games.pgn"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, content);
  await settled(page);
}

export function gameTests(onPage) {
  it("steps through a pasted PGN with the review's verdicts", () =>
    onPage({}, async (page) => {
      await copy(page, BLUNDER);
      await paste(page);
      assert.deepEqual(await played(page), ["1. Rb1", "Kc2", "2. Rb3??", "Kxb3"]);
      await keys(page, "ArrowRight", "ArrowRight", "ArrowRight");
      assert.equal(await verdict(page), "A draw");
      assert.equal(await text(page, "#verdict-detail"), "Rb3 lets the win slip. Best was Rb4.");
    }));

  it("opens any game of a dropped file, from the end of the set-up phase", () =>
    onPage(MID_GAME, async (page) => {
      await dropFile(page, "x".repeat(2 ** 20 + 1));
      assert.match(await notice(page), /at most 1 MiB/);
      const whole = `[Variant "sittuyin"]\n\n${DROPS} a4 h5 Ra7 *\n`;
      await dropFile(page, `[Variant "makruk"]\n\n1. e4 *\n\n${whole}\n${BLUNDER}`);
      assert.match(await notice(page), /makruk/);
      assert.deepEqual(await played(page), MID_GAME_LINE);
      assert.equal((await texts(page, "#pgn-game option")).length, 3);
      await page.select("#pgn-game", "Game 2 of 3");
      await settled(page);
      assert.deepEqual(await played(page), ["9. a4", "h5"]);
      assert.match(await notice(page), /^The game stops early.*Ra7/);
    }));

  it("saves a PGN that it and sitb review read back, with both clocks", () => {
    const fen = "7k/8/5K2/8/8/8/8/R7 w - 32 9 5";
    return onPage({ fen, halfmove: 3, moves: "Kg6 Kg8 Ra8", rules: "fairy" }, async (page) => {
      await page.evaluate(() => {
        URL.createObjectURL = (blob) => ((window.saved = blob), "#");
        HTMLAnchorElement.prototype.click = function () {
          window.savedAs = this.download;
        };
      });
      await click(page, "#save-pgn");
      assert.equal(await page.evaluate(() => window.savedAs), "sittuyin.pgn");
      const pgn = await page.evaluate(() => window.saved.text());
      const file = join(tempDir(), "saved.pgn");
      writeFileSync(file, pgn);
      const review = JSON.parse(
        sitb("review", "--json", "--dir", TABLES, "--rules", "fairy", file).stdout,
      );
      assert.deepEqual([review.result, review.ended], ["1-0", { ply: 3, by: "checkmate" }]);

      await click(page, "#clear");
      await dropFile(page, pgn);
      assert.deepEqual(await played(page), ["5. Kg6", "Kg8", "6. Ra8#"]);
      assert.deepEqual([await value(page, "#used"), await value(page, "#halfmove")], ["4", "3"]);
    });
  });

  it("defends in practice, and says at once which move let the count run out", () =>
    onPage({ fen: "7k/8/5K2/8/8/8/8/R7 w - 32 29 1" }, async (page) => {
      await click(page, "#practise");
      assert.equal(await verdict(page), "Practice: win with White");
      assert.equal(await visible(page, "#moves"), false);
      await click(page, "a1", "a2");
      assert.match(await notice(page), /^Ra2 lets the win slip\. Best was K[fg][67]/);
      assert.deepEqual(await played(page), ["1. Ra2??"]);
      await undo(page);
      await click(page, "f6", "g6");
      assert.deepEqual(await played(page), ["1. Kg6", "Kg8"]);
      assert.equal(await text(page, "#verdict-detail"), "The count leaves White 1 move.");
      await click(page, "a1", "a8");
      assert.equal(await verdict(page), "Checkmate: White has won");
    }));

  it("moves first in practice when the defender is to move", () =>
    onPage({ fen: "7k/8/6K1/8/8/8/8/R7 b" }, async (page) => {
      await click(page, "#practise");
      assert.deepEqual(await played(page), ["1… Kg8"]);
      await click(page, "#practise");
      assert.equal(await verdict(page), "White mates in 1 move");
    }));
}
