// Setting up and playing, by mouse and by keyboard.

import assert from "node:assert/strict";
import { it } from "node:test";
import {
  appears,
  centre,
  click,
  drag,
  fenBox,
  focus,
  keys,
  labelled,
  notice,
  played,
  reload,
  settled,
  text,
  texts,
  until,
  value,
  verdict,
} from "../browser.js";
import { MATE_IN_TWO, PAWN } from "./positions.js";

export function boardTests(onPage) {
  it("sets up a position with the palette", () =>
    onPage({}, async (page) => {
      await click(page, "#clear", labelled("White rook"), "e4");
      assert.match(await text(page, "#verdict-detail"), /in check/);
      await click(page, "#flip");
      await appears(page, "#squares > [data-square=h1]:first-child");
      await click(page, "e4", "a1");
      await drag(page, "e1", "g6");
      await drag(page, labelled("Black king"), "h8");
      assert.equal(await fenBox(page), "7k/8/6K1/8/8/8/8/R7[] w - - 0 1");
      assert.equal(await verdict(page), "White mates in 1 move");

      await drag(page, labelled("Black knight"), "c3");
      await drag(page, labelled("White pawn"), "d4");
      await drag(page, "d4", "#verdict");
      await click(page, "#eraser", "c3");
      await click(page, "#turn-b");
      assert.equal(await fenBox(page), "7k/8/6K1/8/8/8/8/R7[] b - 32 0 1");

      await click(page, "#undo");
      await focus(page, labelled("White king"));
      await keys(page, "ArrowRight");
      await appears(page, `${labelled("White general")}:focus`);
      await appears(page, "#mode-edit[aria-pressed=true]");
      assert.equal(await fenBox(page), "7k/8/6K1/8/8/8/8/R7[] w - - 0 1");
    }));

  it("plays to mate by drag, list, tap and Best line, and steps through it", () =>
    onPage({ fen: MATE_IN_TWO }, async (page) => {
      await drag(page, "a1", "b2");
      assert.deepEqual(await played(page), []);
      await drag(page, "f6", "g6");
      await page.mouse.move(...(await centre(page, "[data-uci=h8g8]")));
      await appears(page, "#arrows path");
      await click(page, "[data-uci=h8g8]", "a1", "a8");
      assert.equal(await verdict(page), "Checkmate: White has won");
      assert.deepEqual(await played(page), ["1. Kg6", "Kg8", "2. Ra8#"]);

      await click(page, "#undo");
      assert.equal(await verdict(page), "White mates in 1 move");
      await click(page, "#back");
      await reload(page);
      assert.equal(await fenBox(page), "7k/8/6K1/8/8/8/8/R7[] b - 32 0 1");
      await click(page, "#last");
      await keys(page, "ArrowRight");
      assert.equal(await verdict(page), "Checkmate: White has won");
      await click(page, "#first");
      assert.equal(await verdict(page), "White mates in 2 moves");
      await click(page, "#best-line");
      await until(page, () => document.title.startsWith("Checkmate: White has won"));
      await settled(page);
      assert.equal((await played(page)).length, 3);
      assert.equal(await text(page, "#best-line"), "Best line");
    }));

  it("promotes in place and by a step", () =>
    onPage({ fen: PAWN }, async (page) => {
      await click(page, "e5");
      assert.equal((await texts(page, ".offer")).length, 5);
      await click(page, "e5");
      assert.match(await fenBox(page), /^7k\/8\/8\/4F3\/8\//);
      await keys(page, "ArrowLeft");
      await click(page, "e5", "d4");
      assert.match(await fenBox(page), /^7k\/8\/8\/8\/3F4\//);
      await keys(page, "ArrowLeft");
      await drag(page, "e5", "f6");
      assert.deepEqual(await played(page), ["1. e5=F", "1. e5d4=F", "1. e5f6=F"]);
      assert.equal((await texts(page, ".variation")).length, 2);
    }));

  it("works by keyboard", () =>
    onPage({ fen: "k7/8/2K5/8/8/8/8/7R w" }, async (page) => {
      await focus(page, "#json-link");
      await keys(page, "Tab", "ArrowRight", "ArrowRight", "ArrowDown", "ArrowDown", "Enter");
      await keys(page, "ArrowLeft", " ");
      assert.deepEqual(await played(page), ["1. Kb6"]);
      await focus(page, "#moves button");
      await keys(page, "Enter", "Enter");
      assert.equal(await verdict(page), "Checkmate: White has won");
      await keys(page, "ArrowLeft");
      assert.equal(await verdict(page), "White mates in 1 move");
      await click(page, "#mode-edit");
      await focus(page, "h1");
      await keys(page, "Delete");
      assert.match(await fenBox(page), /^1k6\/8\/1K6\/8\/8\/8\/8\/8/);
    }));

  it("takes typed moves, wherever the focus is", () =>
    onPage({ fen: PAWN }, async (page) => {
      for (const move of ["Ra7", "h8g8", "e5=F", "Kg7"]) {
        await page.keyboard.type(move);
        await keys(page, "Enter");
      }
      assert.deepEqual(await played(page), ["1. Ra7", "Kg8", "2. e5=F"]);
      assert.match(await notice(page), /^Illegal move 'Kg7' for black/);
      assert.equal(await value(page, "#move"), "Kg7");
    }));
}
