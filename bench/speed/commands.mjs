// Times each command in a usual project and in a large one.
import { ALL_HARNESSES } from '../../test/support/payloads.mjs';
import { printRow, printTitles } from '../table.mjs';

const SHAPES = ['usual', 'large'];
const ROUNDS = 9;
const MAIN = ['--slot', 'main'];
/** The commands that add records or change a status work on a small second task. */
const SPARE = ['--slot', 'spare'];
const MAY_FIND_FAULTS = ['orient', 'doctor'];

/** Each command's arguments. `first` runs another command that it needs, and `n` is new in every round. */
const COMMANDS = {
  list: () => [],
  restore: () => MAIN,
  verify: () => MAIN,
  recall: () => ['ECONNREFUSED ledger cursor expires 重复写入', ...MAIN],
  tasks: () => ['--all'],
  statusline: () => [],
  use: () => ['main'],
  orient: () => MAIN,
  migrate: () => [],
  doctor: () => [],
  install: () => ALL_HARNESSES.map((harness) => `--${harness}`),
  uninstall: () => ['--dry-run'],
  save: (n) => [...MAIN, '--progress', `Step ${n}`, '--next', 'The next step'],
  problem: (n) => ['add', `Symptom ${n}`, ...SPARE],
  resource: (n) => ['add', `https://example.invalid/${n}`, '--name', 'A page', ...SPARE],
  claim: (n, first) => first('save', ...SPARE, '--todo', `Item ${n} here`) && [`Item ${n} here`, ...SPARE],
  handoff: () => SPARE,
  pause: () => SPARE,
  block: (n) => [`Reason ${n}`, ...SPARE],
  complete: () => SPARE,
  reopen: (_, first) => first('pause', ...SPARE) && SPARE,
  init: (n) => ['--slot', `new-${n}`, '--goal', 'A new goal'],
  archive(n, first) {
    const slot = ['--slot', `old-${n}`];
    first('init', ...slot, '--goal', 'A finished goal');
    first('complete', ...slot);
    return slot;
  },
};

export function timeCommands({ box, meter, projectOf, isWanted, shapes = SHAPES, rounds = ROUNDS }) {
  const names = Object.keys(COMMANDS).filter((name) => isWanted(`carryover ${name}`));
  if (!names.length) return;
  const callIn = (cwd, name, ...args) => ({
    argv: ['carryover', name, ...args],
    cwd,
    codes: MAY_FIND_FAULTS.includes(name) ? [0, 1] : [0],
  });
  const projects = shapes.map(projectOf);
  for (const cwd of projects) box.run(callIn(cwd, 'init', ...SPARE, '--goal', 'A second task'));

  printTitles(['Command', ...shapes, 'Peak MB']);
  let serial = 0;
  for (const name of names) {
    const results = projects.map((cwd) =>
      meter.repeat(rounds, (timed) => {
        const args = COMMANDS[name](++serial, (...before) => box.run(callIn(cwd, ...before)));
        return timed(() => meter.run(name, [callIn(cwd, name, ...args)]));
      }),
    );
    const peak = Math.max(...results.map(({ megabytes }) => megabytes));
    printRow([`\`carryover ${name}\``, ...results.map(({ starts }) => starts.toFixed(2)), peak || '-']);
  }
}
