// A headless browser, and the gestures that the page's tests share. It is Chromium, or Firefox with
// SITB_BROWSER=firefox.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { TABLES, startServer } from "./server.js";

const BROWSERS = {
  chromium: {
    program: "chromium",
    // The sandbox needs privileges that a container lacks, and only our own pages are loaded.
    options: { browser: "chrome", args: ["--disable-gpu", "--disable-quic", "--no-sandbox"] },
  },
  firefox: {
    program: "firefox-esr",
    options: { browser: "firefox", extraPrefsFirefox: { "dom.w3c_touch_events.enabled": 1 } },
  },
};
export const BROWSER = process.env.SITB_BROWSER ?? "chromium";

/** How long a hand holds a button down. An answer can come in that time. */
const PRESS_MILLISECONDS = 100;

export const DESKTOP = { width: 1280, height: 800 };
/** What a small phone's browser leaves to the page. */
export const UPRIGHT = { width: 360, height: 640, hasTouch: true, isMobile: true };
export const ON_ITS_SIDE = { ...UPRIGHT, width: 740, height: 330 };

export function launch() {
  const { program, options } = BROWSERS[BROWSER];
  const variable = BROWSER.toUpperCase();
  const onPath = process.env.PATH.split(delimiter).map((dir) => join(dir, program));
  const executablePath = process.env[variable] ?? onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error(`${program} is not on PATH; install it, or set ${variable}`);
  return puppeteer.launch({ executablePath, timeout: 120_000, ...options });
}

/** Gives a suite one tab and one server, and returns the function that runs a test on them. */
export function usePages() {
  let browser, shared, page, origin, faults;
  let visits = 0;
  before(async () => {
    shared = await startServer(TABLES);
    browser = await launch();
    page = await browser.newPage();
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => {
      if (/^http/.test(request.url()) && !request.url().startsWith(origin))
        faults.push(request.url());
    });
    page.on("console", (line) => /Security.Policy/.test(line.text()) && faults.push(line.text()));
  });
  after(async () => {
    await browser?.close();
    await shared?.stop();
  });
  /** Runs `steps` on a newly loaded page, which must throw nothing and keep to its own server. */
  return async function onPage(query, steps, { device = DESKTOP, server = shared } = {}) {
    faults = [];
    // Firefox takes a phone's size, but has no mobile mode to switch on.
    const { width, height } = device;
    await page.setViewport(BROWSER === "firefox" ? { width, height } : device);
    origin = server.url;
    // An address that differs from the last gets an entry of its own in the history.
    await page.goto(`${origin}?${new URLSearchParams({ ...query, visit: visits++ })}`);
    await settled(page);
    await steps(page);
    assert.deepEqual(faults, []);
  };
}

/** Waits until `test(argument)` holds in the page. It runs there, to spare the round trips. */
export async function until(page, test, argument) {
  const held = await page.evaluate(`(async () => {
    const deadline = Date.now() + 60000;
    const holds = () => (${test})(${JSON.stringify(argument)});
    do await new Promise((next) => setTimeout(next, 5));
    while (!holds() && Date.now() < deadline);
    return holds();
  })()`);
  assert.ok(held, `never came true: ${test} of ${argument}`);
}

export const appears = (page, selector) =>
  until(page, (wanted) => Boolean(document.querySelector(wanted)), selector);
export const settled = (page) => appears(page, "main[aria-busy=false]");

/** A square's name stands for its button. */
const selectorOf = (target) => (/^[a-h][1-8]$/.test(target) ? `[data-square=${target}]` : target);
export const labelled = (label) => `[aria-label="${label}"]`;

export const texts = (page, selector) =>
  page.evaluate(
    (all) =>
      [...document.querySelectorAll(all)].map((one) => one.textContent.replace(/\s+/g, " ").trim()),
    selector,
  );
export const text = async (page, selector) => (await texts(page, selector))[0];
export const value = (page, selector) =>
  page.evaluate((field) => document.querySelector(field).value, selector);
export const visible = (page, selector) =>
  page.evaluate((one) => document.querySelector(one)?.checkVisibility() ?? false, selector);
export const address = (page) => page.evaluate(() => location.search);

export const verdict = (page) => text(page, "#verdict-title");
export const notice = (page) => text(page, "#notice-text");
export const fenBox = (page) => value(page, "#fen");
export const gauge = (page) => texts(page, "#count-figures dd");
export const played = (page) => texts(page, "#line button");

/** Scrolls it into view if need be. */
export const centre = (page, target) =>
  page.evaluate((selector) => {
    const element = document.querySelector(selector);
    element.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = element.getBoundingClientRect();
    return [Math.round(x + width / 2), Math.round(y + height / 2)];
  }, selectorOf(target));

/** Clicks, and does not wait for what comes of it. */
export const press = async (page, target) =>
  page.mouse.click(...(await centre(page, target)), { delay: PRESS_MILLISECONDS });

export async function click(page, ...targets) {
  for (const target of targets) {
    await press(page, target);
    await settled(page);
  }
}

export async function tap(page, ...targets) {
  for (const target of targets) {
    await page.evaluate(() => {
      window.tapped = false;
      addEventListener("click", () => (window.tapped = true), { once: true, capture: true });
    });
    await page.touchscreen.touchStart(...(await centre(page, target)));
    await sleep(PRESS_MILLISECONDS);
    await page.touchscreen.touchEnd();
    await until(page, () => window.tapped);
    await settled(page);
  }
}

export async function drag(page, source, target) {
  const [from, to] = [await centre(page, source), await centre(page, target)];
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
  await settled(page);
}

export const focus = (page, target) =>
  page.evaluate((selector) => document.querySelector(selector).focus(), selectorOf(target));

export async function withControl(page, key) {
  await page.keyboard.down("Control");
  await page.keyboard.press(key);
  await page.keyboard.up("Control");
}

export async function keys(page, ...names) {
  for (const name of names) {
    await page.keyboard.press(name);
    await settled(page);
  }
}

/** Types over what the field holds, and leaves it at that. */
export async function fill(page, selector, typed) {
  await focus(page, selector);
  await withControl(page, "a");
  await page.keyboard.type(typed);
}

export async function enter(page, selector, typed) {
  await fill(page, selector, typed);
  await keys(page, "Enter");
}

/** Puts text on the clipboard as a user would, from a field that is then taken away. */
export async function copy(page, copied) {
  await page.evaluate((content) => {
    const source = Object.assign(document.createElement("textarea"), {
      id: "source",
      value: content,
    });
    document.body.prepend(source);
    source.focus();
    source.select();
  }, copied);
  await withControl(page, "c");
  await page.evaluate(() => document.getElementById("source").remove());
}

export async function paste(page) {
  await withControl(page, "v");
  await settled(page);
}

/** Waits for the page to have followed `action`, which goes back or forward in the history. */
export async function travel(page, action) {
  await page.evaluate(() => {
    window.travelled = false;
    addEventListener("popstate", () => (window.travelled = true), { once: true });
  });
  await action();
  await until(page, () => window.travelled);
  await settled(page);
}

export const browserBack = (page) => travel(page, () => page.evaluate(() => history.back()));
export const browserForward = (page) => travel(page, () => page.evaluate(() => history.forward()));

export async function reload(page) {
  await page.reload();
  await settled(page);
}

/** Those of `selectors` that are not wholly on the screen, or are covered. */
export const outOfSight = (page, selectors) =>
  page.evaluate(
    (all) =>
      all.filter((selector) => {
        const element = document.querySelector(selector);
        const { left, top, right, bottom } = element.getBoundingClientRect();
        const front = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
        const within = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
        return !within || !element.contains(front);
      }),
    selectors,
  );

export async function dropFile(page, content) {
  await page.evaluate((pgn) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([pgn], "games.pgn"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, content);
  await settled(page);
}

/** Holds back every answer until the function that it returns is called. */
export async function holdAnswers(page) {
  await page.evaluate(() => {
    const real = window.fetch;
    const released = new Promise((resolve) => (window.release = resolve));
    window.fetch = async (...request) => (await Promise.all([real(...request), released]))[0];
  });
  return async () => {
    await page.evaluate(() => window.release());
    await settled(page);
  };
}
