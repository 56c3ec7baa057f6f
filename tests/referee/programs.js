// The programs that the games are played with, each driven a line at a time.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

class Program {
  constructor(command, args) {
    this.name = [command, ...args].join(" ");
    this.child = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"] });
    this.closed = once(this.child, "close");
    this.lines = createInterface({ input: this.child.stdout })[Symbol.asyncIterator]();
  }

  send(line) {
    this.child.stdin.write(`${line}\n`);
  }

  // The lines up to and including the first that starts so.
  async readUntil(start) {
    const lines = [];
    while (!lines.at(-1)?.startsWith(start)) {
      const { value, done } = await this.lines.next();
      if (done) throw new Error(`${this.name} ended before it wrote "${start}"`);
      lines.push(value);
    }
    return lines;
  }

  async close() {
    this.child.stdin.end();
    const [status] = await this.closed;
    if (status !== 0) throw new Error(`${this.name} ended with status ${status}`);
  }
}

export class Engine extends Program {
  static async start(command, args = []) {
    const engine = new Engine(command, args);
    engine.send("uci");
    const lines = await engine.readUntil("uciok");
    engine.id = lines.find((line) => line.startsWith("id name ")).slice("id name ".length);
    engine.send("setoption name UCI_Variant value sittuyin");
    return engine;
  }

  async newGame() {
    this.send("ucinewgame");
    this.send("isready");
    await this.readUntil("readyok");
  }

  // `start` is "startpos" or "fen ...". `verdict` is what sitb says that the tables hold.
  async go(start, moves, limits) {
    this.send(`position ${start} moves ${moves.join(" ")}`);
    this.send(`go ${limits}`);
    const lines = await this.readUntil("bestmove");
    const text = lines.join("\n");
    if (text.includes("sitb: error")) throw new Error(text);
    return {
      move: lines.at(-1).split(" ")[1],
      verdict: /^info string sitb: ((?:\w+-)?(?:win|loss)|draw|claim)\b/m.exec(text)?.[1],
      mate: Number(/ score mate (-?\d+)/.exec(text)?.[1]),
    };
  }
}

// With no time on the clock, sitb spends none on its pv.
export const AT_ONCE = "wtime 0 btime 0";

export class Prober extends Program {
  constructor(sitb, tableOptions) {
    super(sitb, ["probe", ...tableOptions, "--json", "--brief", "--batch", "-"]);
  }

  async probe(fen) {
    this.send(fen);
    return JSON.parse((await this.readUntil("{")).at(-1));
  }
}
