// Whole games: PGN in and out, and practice against the tables.

import assert from "node:assert/strict";
import { it } from "node:test";
import {
  click,
  copy,
  dropFile,
  enter,
  keys,
  notice,
  outOfSight,
  paste,
  played,
  reload,
  settled,
  text,
  texts,
  value,
  verdict,
  visible,
} from "../browser.js";
import { BLUNDER, MID_GAME } from "./positions.js";

const DROPS = "K@e2 K@e7 S@d2 S@d7 S@f2 S@f7 F@c2 F@c7 N@b2 N@b7 N@g2 N@g7 R@a1 R@a8 R@h1 R@h8";

export function gameTests(onPage) {
  it("shows a pasted game with its review, keeps it through a reload, and saves it", () =>
    onPage({}, async (page) => {
      await copy(page, BLUNDER);
      await paste(page);
      assert.equal(await text(page, "#game h2"), "Red – Green, ½-½");
      assert.match(await text(page, "#summary"), /^1 mistake \(1 by White\)/);
      assert.deepEqual(await texts(page, "#jumps button"), ["Tables from the start", "2. Rb3??"]);
      await click(page, "#jumps button:last-child");
      assert.equal(await text(page, "#verdict-detail"), "Rb3 lets the win slip. Best was Rb4.");
      await keys(page, "ArrowLeft");
      await enter(page, "#move", "Rb4");
      await reload(page);
      assert.equal(await text(page, "#line"), "1. Rb1only move? Kc22. Rb3??2. Rb42… Kxb3");
      assert.equal(await text(page, ".variation [aria-current=true]"), "2. Rb4");

      await page.evaluate(() => {
        URL.createObjectURL = (blob) => ((window.saved = blob), "#");
        HTMLAnchorElement.prototype.click = function () {
          window.savedAs = this.download;
        };
      });
      await click(page, "#save-pgn");
      assert.equal(await page.evaluate(() => window.savedAs), "Red-vs-Green.pgn");
      assert.match(
        await page.evaluate(() => window.saved.text()),
        /\{only move\?\}.*\(2\.\sRb4\)/s,
      );
    }));

  it("lists a file's games, and the list names the one on the board", () =>
    onPage(MID_GAME, async (page) => {
      const whole = `[Event "Cup"]\n[Variant "sittuyin"]\n\n${DROPS} a4 h5 1-0\n`;
      await dropFile(page, `[Variant "makruk"]\n[White "M"]\n\n1. e4 *\n\n${whole}\n${BLUNDER}`);
      const names = ["1. M – ?", "2. Cup, 1-0", "3. Red – Green, ½-½"];
      const shown = async () => [await value(page, "#pgn-game"), (await played(page)).length];
      const choose = async (name) => {
        await page.select("#pgn-game", name);
        await settled(page);
      };
      assert.deepEqual(await shown(), [names[1], 18]);
      assert.equal(await text(page, "#line [aria-current=true]"), "R@h8");
      await choose(names[0]);
      assert.match(await notice(page), /makruk/);
      assert.deepEqual(await shown(), [names[1], 18]);
      await choose(names[2]);
      assert.deepEqual(await shown(), [names[2], 4]);
      await click(page, "#undo");
      assert.deepEqual(await shown(), [names[1], 18]);
      await reload(page);
      assert.deepEqual(
        [await texts(page, "#pgn-game option"), await shown()],
        [names, [names[1], 18]],
      );
      await choose(names[2]);
      assert.deepEqual(await shown(), [names[2], 4]);
    }));

  it("defends in practice, and says at once which move let the count run out", () =>
    onPage({ fen: "7k/8/5K2/8/8/8/8/R7 w - 32 29 1" }, async (page) => {
      await click(page, "#practise");
      assert.equal(await verdict(page), "Practice: win with White");
      await enter(page, "#move", "Ra2");
      assert.match(
        await text(page, "#verdict-detail"),
        /^Ra2 lets the win slip\. Best was K[fg][67]/,
      );
      await click(page, "#undo");
      assert.equal(await visible(page, "#moves"), false);
      await click(page, "f6", "g6");
      assert.deepEqual(await played(page), ["1. Kg6", "Kg8"]);
      assert.equal(await text(page, "#verdict-detail"), "The count leaves White 1 move.");
    }));

  it("offers a win to practise from the list of endings, and another side and length", () =>
    onPage({ ending: "KSFvK" }, async (page) => {
      await click(page, "#practise");
      assert.equal(await verdict(page), "Practice: win with White");
      await page.select("#length", "2");
      await click(page, "#side-b");
      assert.equal(await verdict(page), "Practice: hold out with Black");
      await click(page, "#practise");
      assert.equal(await verdict(page), "White mates in 1 move");
      // The buttons keep within the board's column in a small window.
      await page.setViewport({ width: 1000, height: 600 });
      assert.deepEqual(await outOfSight(page, ["#practise"]), []);
    }));
}
