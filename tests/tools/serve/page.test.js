// The page, in headless Chromium.

import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { DESKTOP, PHONE, centre, click, drag, launch, settled, square } from "./browser.js";
import { TABLES, generate, serverFor, startServer, tempDir } from "./server.js";

const CURSED = "8/5K2/S7/8/8/1k6/5F2/8 b - - 0 1";
const PAWN = "7k/8/8/4P3/8/8/8/R3K3 w";
const MATE_IN_TWO = "7k/8/5K2/8/8/8/8/R7 w";

const verdict = (page) => page.textContent("#verdict-title");
const fenBox = (page) => page.inputValue("#fen");
const gauge = (page) => page.locator("#count-figures dd").allTextContents();
const played = (page) => page.locator("#line button").allTextContents();
const labelled = (label) => `[aria-label="${label}"]`;
const ruleSet = (id) => `#rule-sets button:has(strong:text-is("${id}"))`;

async function type(page, selector, text) {
  await page.fill(selector, text);
  await page.press(selector, "Enter");
  await settled(page);
}

async function keys(page, ...names) {
  for (const name of names) {
    await page.keyboard.press(name);
    await settled(page);
  }
}

describe("the page", () => {
  let browser, server;
  before(async () => {
    server = await startServer(TABLES);
    browser = await launch();
  });
  after(async () => {
    await browser?.close();
    await server?.stop();
  });

  /** Runs `steps` on a new page, which must throw nothing and keep to its own server. */
  async function onPage(query, steps, device = DESKTOP, { url } = server) {
    const page = await browser.newPage(device);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
    page.on("console", (line) => /Security Policy/.test(line.text()) && faults.push(line.text()));
    try {
      await page.goto(`${url}?${new URLSearchParams(query)}`);
      await settled(page);
      await steps(page);
      assert.deepEqual(faults, []);
    } finally {
      await page.close();
    }
  }

  it("sets up a position with the palette", () =>
    onPage({}, async (page) => {
      await click(page, "#clear", labelled("Red chariot"), "e4");
      assert.match(await page.textContent("#verdict-detail"), /in check/);
      await click(page, "e4", "a1");
      await drag(page, square(page, "e1"), square(page, "g6"));
      await drag(page, page.locator(labelled("Black king")), square(page, "h8"));
      assert.equal(await fenBox(page), "7k/8/6K1/8/8/8/8/R7[] w - - 0 1");
      assert.equal(await verdict(page), "Red mates in 1 move");

      await click(page, labelled("Black horse"), "c3", labelled("Red pawn"), "d4");
      await click(page, "#eraser", "c3", "#eraser");
      await drag(page, square(page, "d4"), page.locator("#verdict"));
      await click(page, "#turn-b");
      assert.equal(await fenBox(page), "7k/8/6K1/8/8/8/8/R7[] b - 32 0 1");
      await click(page, "#flip");
      assert.equal(await page.getAttribute("#squares > :first-child", "data-square"), "h1");
    }));

  it("plays to mate by drag, list and tap, and walks the history", () =>
    onPage({ fen: MATE_IN_TWO }, async (page) => {
      await drag(page, square(page, "a1"), square(page, "b2"));
      assert.deepEqual(await played(page), []);
      await drag(page, square(page, "f6"), square(page, "g6"));
      await page.hover("[data-uci=h8g8]");
      assert.equal(await page.locator("#arrows path").count(), 1);
      await click(page, "[data-uci=h8g8]", "a1", "a8");
      assert.equal(await verdict(page), "Checkmate: Red has won");
      assert.deepEqual(await played(page), ["1. Kg6", "Kg8", "2. Ra8#"]);

      await page.goBack();
      await page.waitForSelector("[data-uci=a1a8]");
      await click(page, "#back");
      await page.reload();
      await settled(page);
      assert.equal(await fenBox(page), "7k/8/6K1/8/8/8/8/R7[] b - 32 0 1");
      await click(page, "#forward", "#forward");
      assert.equal(await verdict(page), "Checkmate: Red has won");
      await click(page, "#first");
      assert.equal(await verdict(page), "Red mates in 2 moves");
    }));

  it("plays the best line", () =>
    onPage({ fen: MATE_IN_TWO }, async (page) => {
      await click(page, "#best-line");
      await page.waitForSelector("#verdict-title:text('Checkmate: Red has won')");
      assert.equal((await played(page)).length, 3);
      assert.equal(await page.textContent("#best-line"), "Play best line");
    }));

  it("promotes in place and by a step", () =>
    onPage({ fen: PAWN }, async (page) => {
      await click(page, "e5");
      assert.equal(await page.locator(".offer").count(), 5);
      await click(page, "e5");
      assert.match(await fenBox(page), /^7k\/8\/8\/4F3\/8\//);
      await click(page, "#back", "e5", "d4");
      assert.match(await fenBox(page), /^7k\/8\/8\/8\/3F4\//);
      await click(page, "#back");
      await drag(page, square(page, "e5"), square(page, "f6"));
      assert.deepEqual(await played(page), ["1. e5f6=F"]);
    }));

  it("runs out a count", () =>
    onPage({ fen: MATE_IN_TWO }, async (page) => {
      assert.deepEqual(await gauge(page), ["0", "2", "17"]);
      await type(page, "#used", "14");
      assert.equal(await verdict(page), "Red mates in 2 moves");
      assert.deepEqual(await gauge(page), ["14", "2", "2"]);
      await page.focus("#used-slider");
      await keys(page, "ArrowRight");
      assert.equal(await verdict(page), "Red mates in 2 moves, but the count allows 1: a draw");
      await click(page, "f6", "g6", "h8", "g8");
      assert.equal(await verdict(page), "A draw: the count has run out");
      assert.deepEqual(await gauge(page), ["16", "1", "0"]);
      assert.equal(await page.locator("#moves button").count(), 0);
      await type(page, "#limit", "44");
      assert.equal(await verdict(page), "Red mates in 1 move");
    }));

  it("lets the halfmove clock decide under a move rule", () =>
    onPage({ fen: MATE_IN_TWO, rules: "fairy" }, async (page) => {
      await type(page, "#halfmove", "97");
      assert.equal(await verdict(page), "Red mates in 2 moves");
      await type(page, "#halfmove", "98");
      assert.match(await verdict(page), /the move rule runs out first: a draw$/);
    }));

  it("shows where the rule sets disagree, and switches", () =>
    onPage({ fen: CURSED }, async (page) => {
      assert.equal(await verdict(page), "Red mates in 47 moves, but the count allows 44: a draw");
      assert.deepEqual(await page.locator("#moves h3").allTextContents(), [
        "Drawing: saved by a limit 2",
        "Losing 6",
      ]);
      assert.equal(await page.textContent(".differs"), "unlimited Red mates in 47");
      assert.ok(await page.isVisible("#disagreement"));
      await click(page, ruleSet("unlimited"));
      assert.equal(await verdict(page), "Red mates in 47 moves");
      assert.match(page.url(), /rules=unlimited/);

      // Classic rules end this game before its first move, which is kept for the way back.
      await type(page, "#fen", "7k/8/8/n7/8/8/8/R3K3 w");
      await click(page, "a1", "a5", ruleSet("classic"));
      assert.equal(await verdict(page), "A draw by material");
      await click(page, ruleSet("fairy"));
      assert.match(await fenBox(page), /^7k\/8\/8\/R7\/.* b - 32 0 1$/);
      await type(page, "#fen", MATE_IN_TWO);
      assert.ok(await page.isHidden("#disagreement"));
    }));

  it("shows an ending's statistics for either colour, and lists the endings", () =>
    onPage({ fen: "8/5f2/1K6/8/8/s7/5k2/8 w" }, async (page) => {
      assert.deepEqual(await page.locator(".keys li").allTextContents(), [
        "Drawn 36.2%",
        "Black too late 0.4%",
        "Black wins 63.4%",
      ]);
      assert.equal(await page.textContent(".histogram .mark"), "the count allows 44");
      assert.match(await page.textContent(".histogram .late"), /^Mate in 45:/);
      assert.match(await page.textContent(".histogram .here"), /^Mate in 47:/);
      await page.click("#ending a");
      await page.waitForSelector(
        "#verdict-title:text('mates in 57 moves, but the count allows 45')",
      );
      assert.equal(await page.locator("#ending-list a").count(), 131);
      await page.click("#ending-list a:text-is('KRvK')");
      await page.waitForSelector("#verdict-title:text-is('Red mates in 16 moves')");
    }));

  it("keeps markup as text", () =>
    onPage({ fen: MATE_IN_TWO }, async (page) => {
      const markup = `"><img id=planted src=x onerror=alert(1)><script>alert(2)</script>`;
      await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
      await page.evaluate((text) => navigator.clipboard.writeText(text), markup);
      await page.focus("#fen");
      await keys(page, "Control+V");
      assert.equal(await verdict(page), "This position cannot be looked up");
      await page.reload();
      await settled(page);
      assert.equal(await fenBox(page), markup);
      assert.equal(await page.locator("#planted").count(), 0);

      // The server quotes this one back in its message.
      await page.goto(`${server.url}?${new URLSearchParams({ rules: "<b id=planted>x</b>" })}`);
      await settled(page);
      assert.match(await page.textContent("#verdict-detail"), /'<b id=planted>x<\/b>'/);
      assert.equal(await page.locator("#planted").count(), 0);
    }));

  it("shows the command for a missing table, and still plays moves", async (t) => {
    const dir = tempDir();
    const steps = async (page) => {
      assert.equal(await verdict(page), "Unknown: a table is missing");
      assert.equal(
        await page.textContent("#command"),
        `sitb generate --rules fairy --dir ${dir} KRvK`,
      );
      await click(page, "f6", "g6");
      assert.deepEqual(await played(page), ["1. Kg6"]);
      generate(dir, "--rules", "fairy", "KRvK");
      await click(page, "h8", "g8");
      assert.equal(await verdict(page), "Red mates in 1 move");
      assert.ok(await page.isHidden("#command"));
    };
    await onPage({ fen: MATE_IN_TWO, rules: "fairy" }, steps, DESKTOP, await serverFor(t, dir));
  });

  it("works by keyboard", () =>
    onPage({ fen: "k7/8/2K5/8/8/8/8/7R w" }, async (page) => {
      await page.focus("#json-link");
      await keys(page, "Tab", "ArrowRight", "ArrowRight", "ArrowDown", "ArrowDown", "Enter");
      await keys(page, "ArrowLeft", "Space");
      assert.deepEqual(await played(page), ["1. Kb6"]);
      await page.focus("#moves button");
      await keys(page, "Enter", "Enter");
      assert.equal(await verdict(page), "Checkmate: Red has won");
      await keys(page, "ArrowLeft");
      assert.equal(await verdict(page), "Red mates in 1 move");
      await square(page, "h1").focus();
      await keys(page, "Delete");
      assert.match(await fenBox(page), /^1k6\/8\/1K6\/8\/8\/8\/8\/8/);
    }));

  it("fits a phone, and takes taps and a finger's drag", () => {
    const steps = async (page) => {
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
      await square(page, "e5").tap();
      await square(page, "e5").tap();
      await page.waitForSelector("#line button");

      const touch = await page.context().newCDPSession(page);
      const [from, to] = [await centre(square(page, "h8")), await centre(square(page, "g8"))];
      await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [from] });
      await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [to] });
      await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      await page.waitForSelector("#line button:nth-child(2)");
      assert.deepEqual(await played(page), ["1. e5=F", "Kg8"]);
    };
    return onPage({ fen: PAWN }, steps, PHONE);
  });
});
