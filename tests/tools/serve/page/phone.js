// A phone's screen, and fingers.

import assert from "node:assert/strict";
import { it } from "node:test";
import {
  ON_ITS_SIDE,
  UPRIGHT,
  centre,
  dropFile,
  enter,
  fill,
  gauge,
  labelled,
  outOfSight,
  played,
  settled,
  tap,
  text,
} from "../browser.js";
import { BLUNDER, MID_GAME, MID_GAME_LINE, PAWN, ROOK } from "./positions.js";

async function swipe(page, from, to) {
  await page.touchscreen.touchStart(...from);
  await page.touchscreen.touchMove(
    Math.round((from[0] + to[0]) / 2),
    Math.round((from[1] + to[1]) / 2),
  );
  await page.touchscreen.touchMove(...to);
  await page.touchscreen.touchEnd();
  await settled(page);
}

export function phoneTests(onPage) {
  for (const [name, device] of Object.entries({ upright: UPRIGHT, "on its side": ON_ITS_SIDE })) {
    it(`shows the board, the verdict, the best moves and any error on a phone ${name}`, () => {
      const steps = async (page) => {
        assert.ok(
          await page.evaluate(() => document.getElementById("page").scrollWidth <= innerWidth),
        );
        const best = [2, 3, 4, 5].map((n) => `#moves button:nth-child(${n})`);
        assert.deepEqual(await outOfSight(page, ["#board", "#verdict", "#steps", ...best]), []);
        await enter(page, "#fen", "8/8 w");
        assert.deepEqual(await outOfSight(page, ["#notice", "#verdict", "#fen"]), []);
        assert.match(await text(page, "#fen-form label"), /Paste .* a PGN .* here/);
      };
      return onPage({ fen: ROOK, moves: "Ra4 Kb3" }, steps, { device });
    });
  }

  it("takes taps and a finger's drag, and a number when the finger goes elsewhere", () => {
    const steps = async (page) => {
      await tap(page, "e5", "e5");
      await swipe(page, await centre(page, "h8"), await centre(page, "g8"));
      assert.deepEqual(await played(page), ["1. e5=F", "Kg8"]);
      await fill(page, "#used", "4");
      await tap(page, "#count-figures");
      assert.equal((await gauge(page))[0], "4");
      assert.deepEqual(await outOfSight(page, ["#verdict", "#used"]), []);
      await tap(page, labelled("White knight"));
      assert.deepEqual(await outOfSight(page, ["#verdict", "#board", "#palette"]), []);
      await dropFile(page, BLUNDER);
      await tap(page, "#jumps button:last-child");
      assert.match(await text(page, "#verdict-detail"), /^Rb3 lets the win slip/);
      assert.deepEqual(await outOfSight(page, ["#verdict", "#jumps"]), []);
    };
    return onPage({ fen: PAWN }, steps, { device: UPRIGHT });
  });

  it("adds no man when a finger goes up from the palette", () => {
    const steps = async (page) => {
      const from = await centre(page, labelled("White knight"));
      await swipe(page, from, await centre(page, "d2"));
      assert.deepEqual(await played(page), MID_GAME_LINE);
    };
    return onPage(MID_GAME, steps, { device: UPRIGHT });
  });
}
