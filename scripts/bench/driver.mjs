// The load driver. It takes one order a line on standard input, and answers each with a line, both in JSON.
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { Table, fail } from "./tables.mjs";

const PATIENCE_MS = 120_000;
let tables = [];

const orders = {
  async connect({ port, dialect, worlds }) {
    tables = worlds.map((auths) => new Table(dialect, auths));
    for (const table of tables) await table.connect(port);
    return [];
  },

  /** Every table keeps one move in flight. */
  async saturate({ moves }) {
    const times = [];
    const play = async (table) => {
      while (moves-- > 0) times.push(await table.move());
    };
    await Promise.all(tables.map(play));
    return times;
  },

  /** Every table moves once in each period, at a random moment of it. */
  async pace({ periods, seconds }) {
    const times = [];
    const start = performance.now();
    const play = async (table) => {
      for (let period = 0; period < periods; period++) {
        await sleep(Math.max(start + (period + Math.random()) * seconds * 1000 - performance.now(), 0));
        times.push(await table.move());
      }
    };
    await Promise.all(tables.map(play));
    return times;
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { order, ...details } = JSON.parse(line);
  const deadline = setTimeout(fail, PATIENCE_MS, `"${order}" did not finish`);
  const start = performance.now();
  const times = await orders[order](details);
  clearTimeout(deadline);
  console.log(JSON.stringify({ seconds: (performance.now() - start) / 1000, times, bytes: tables[0].bytes }));
}
process.exit(0);
