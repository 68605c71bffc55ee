// Runs hooks and commands, and measures them in starts of an empty Node script.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const PEAK_MEMORY = fileURLToPath(new URL('peak-memory.mjs', import.meta.url));

export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export class Meter {
  /** What has run since `record` began: `{name, ms, waitMs, outputs, kilobytes, nodeStarts}`. */
  #runs = [];
  #readsMemory = false;
  #startsLog;
  #ownMs = 0;

  /** `typical` picks one time out of several rounds'. */
  constructor(box, typical) {
    Object.assign(this, { box, typical, emptyScript: join(box.base, 'empty.cjs') });
    writeFileSync(this.emptyScript, '');
  }

  #time(call) {
    const argv = this.#readsMemory ? [process.execPath, PEAK_MEMORY, ...call.argv] : call.argv;
    const start = performance.now();
    const { stdout, stderr } = this.box.run({ ...call, argv });
    const ms = performance.now() - start - this.#ownMs;
    return { ms, stdout, isAsync: call.isAsync, kilobytes: Number(stderr.trim().split('\n').at(-1)) || 0 };
  }

  /**
   * To start a program, Node forks this whole process, which can take longer than a small hook does and grows with our
   * heap. The fastest of some starts of a program that does not exist shows that part, and each time is given without it.
   */
  #calibrate() {
    const times = Array.from({ length: 5 }, () => {
      const start = performance.now();
      spawnSync(join(this.box.base, 'no-such-program'), { env: {} });
      return performance.now() - start;
    });
    this.#ownMs = Math.min(...times);
  }

  emptyScriptMs() {
    this.#calibrate();
    return this.#time({ argv: [process.execPath, this.emptyScript] }).ms;
  }

  /** What any hook costs, even one that does nothing: the harness starts a shell. */
  emptyHookMs(shell) {
    return this.#time({ argv: [shell, '-c', ':'] }).ms;
  }

  /** Runs the calls of one event, each to its end. A harness that runs them side by side waits for the slowest. */
  run(name, calls, isSequential = false) {
    if (this.#startsLog) writeFileSync(this.#startsLog, '');
    const results = calls.map((call) => this.#time(call));
    const together = (some) => (isSequential ? sum : (times) => Math.max(0, ...times))(some.map(({ ms }) => ms));
    this.#runs.push({
      name,
      ms: together(results),
      waitMs: together(results.filter(({ isAsync }) => !isAsync)),
      outputs: results.map(({ stdout }) => stdout),
      kilobytes: Math.max(...results.map(({ kilobytes }) => kilobytes)),
      nodeStarts: this.#startsLog ? readFileSync(this.#startsLog).length : 0,
    });
  }

  /** What runs during `action`. */
  record(action) {
    this.#runs = [];
    action();
    return this.#runs.splice(0);
  }

  /**
   * `round` gets things ready, and gives the runs that count out of those that its argument, `timed`, recorded.
   * The first round warms the caches, and one more reads the memory.
   */
  repeat(rounds, round) {
    const [times, emptyTimes] = [[], []];
    const timed = (action) => {
      emptyTimes.push(this.emptyScriptMs());
      return this.record(action);
    };
    const weighed = (action) => {
      this.#readsMemory = process.platform === 'linux';
      const runs = this.record(action);
      this.#readsMemory = false;
      return runs;
    };
    round((action) => this.record(action));
    for (let count = 0; count < rounds; count++) times.push(sum(round(timed).map(({ ms }) => ms)));
    const runs = round(weighed);
    return {
      starts: this.typical(times) / this.typical(emptyTimes),
      megabytes: Math.round(Math.max(0, ...runs.map(({ kilobytes }) => kilobytes)) / 1024),
      isAsync: runs.some(({ ms, waitMs }) => waitMs < ms),
    };
  }

  /** Like `record`, with a launcher that logs each start of Node. That slows it, so the times are of no use. */
  recordNodeStarts(action) {
    const launcher = join(this.box.home, '.local/share/carryover/hook');
    const [log, countingNode] = ['node-starts', 'counting-node'].map((name) => join(this.box.base, name));
    const script = readFileSync(launcher, 'utf8');
    writeFileSync(countingNode, `#!/bin/sh\necho >>'${log}'\nexec '${process.execPath}' "$@"\n`, { mode: 0o755 });
    writeFileSync(launcher, script.replaceAll(process.execPath, countingNode));
    this.#startsLog = log;
    const runs = this.record(action);
    this.#startsLog = undefined;
    writeFileSync(launcher, script);
    return runs;
  }
}
