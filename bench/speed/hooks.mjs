// Times single hooks, in a session that is under way.
import { appendFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { printRow, printTitles } from '../table.mjs';
import * as floors from './floors.mjs';
import { MEGABYTE, makeProject, sourceFile } from './projects.mjs';
import { Session } from './session.mjs';

const ROUNDS = { usual: 15, slow: 5 };
const OPENING = 'Cap refunds at ninety days, and never touch the old ledger.';
const REPLY = 'The cap is in, and the tests pass.';
const GOAL = 'Goal: Let support';
const TOOL_CALLS = ['shell', 'read', 'edit', 'shell', 'search', 'shell', 'read', 'edit'];

function turn(session, kind) {
  session.prompt(`Now ${kind} the next part of the ledger.`);
  session.call({ kind });
}

/** Adds turns that no hook sees, until the transcript has `bytes`. */
function grow(session, bytes) {
  const { hooks, tokens } = session;
  session.hooks = {};
  for (let region = 1; statSync(session.transcript).size < bytes; region++) {
    session.prompt(`Check the refunds of region ${region}.`);
    for (let count = 0; count < 11; count++) session.call({ kind: count % 2 ? 'read' : 'shell' });
    session.stop(REPLY);
    session.tokens = tokens;
  }
  session.hooks = hooks;
}

/** The run that printed every one of `texts`. A hook that has gone silent by mistake would look fast. */
function delivering(runs, texts) {
  const run = runs.find(({ outputs }) => texts.every((text) => outputs.join('').includes(text)));
  if (run) return [run];
  throw new Error(`No hook printed "${texts.join('" and "')}":\n${runs.flatMap(({ outputs }) => outputs).join('\n')}`);
}

// A moment plays one round, and gives the runs that count. `stage.session` is the session under way.

const prompt = ({ session }, timed) => timed(() => session.prompt('Now the receipts.'));

function toolCall({ session }, timed) {
  session.tokens = 30_000;
  const runs = timed(() => {
    for (const kind of TOOL_CALLS) session.call({ kind });
  });
  return runs.map((run) => ({ ...run, ms: run.ms / runs.length, waitMs: run.waitMs / runs.length }));
}

const endOfTurn =
  (kind) =>
  ({ session }, timed) => {
    turn(session, kind);
    return timed(() => session.stop(REPLY)).slice(-1);
  };

/** The first change after a save, which no earlier hook has seen, so that this one must ask git. */
function endOfTurnAfterSave({ session }, timed) {
  const command = 'carryover save --slot main --progress "One more part is in"';
  session.prompt('Save, and then go on.');
  session.call({ kind: 'shell', command, perform: () => session.box.run(session.inShell(command)) });
  appendFileSync(sourceFile(session.cwd, 0), '// more\n');
  return timed(() => session.stop(REPLY));
}

const reminding = (stage, timed) => delivering(endOfTurnAfterSave(stage, timed), ['changed']);

/** The hook must then tell its own session's changes from the other's. */
const besideAnother = (moment) => (stage, timed) => {
  stage.other ??= new Session(stage.session);
  turn(stage.other, 'read');
  return moment(stage, timed);
};

/** Some harnesses can carry the text only with the next prompt or tool result. */
const afterCompaction =
  (...texts) =>
  ({ session }, timed) => {
    session.beginCompaction();
    const runs = timed(() => {
      session.endCompaction();
      turn(session, 'shell');
    });
    return delivering(runs, texts);
  };

const afterClear =
  (...texts) =>
  (stage, timed) => {
    turn(stage.session, 'edit');
    stage.session.stop(REPLY);
    const runs = timed(() => {
      stage.session = stage.session.clear();
      turn(stage.session, 'shell');
    });
    return delivering(runs, texts);
  };

function preCompaction({ session }, timed) {
  const runs = timed(() => session.beginCompaction());
  session.endCompaction();
  turn(session, 'shell');
  return runs;
}

/** A failure, since that is the result which a hook has reason to read. */
function hugeResult({ session }, timed) {
  const output = `Exit code 1\n${'AssertionError: expected "1250" to equal "1249"\n'.repeat((10 * MEGABYTE) / 50)}`;
  return timed(() => session.call({ kind: 'failure', output }));
}

const start = ({ session }, timed) => timed(() => session.launch());
const subagent = ({ session }, timed) => timed(() => session.fire(session.dialect.subagent));
const sessionEnd = ({ session }, timed) => timed(() => session.quit());

function statusLine({ session: { box, meter, harness, id, cwd } }, timed) {
  const argv = [join(box.home, '.local/share/carryover/hook'), harness, 'statusline'];
  const call = { argv, cwd, input: JSON.stringify({ session_id: id, cwd }) };
  return harness === 'claude'
    ? delivering(
        timed(() => meter.run('status line', [call])),
        ['Let support'],
      )
    : [];
}

/** Label, project, moment, and the size of the transcript if it is not the usual one. */
const ROWS = [
  ['No task: prompt', 'no task', prompt],
  ['No task: tool call', 'no task', toolCall],
  ['No task: end of turn', 'no task', endOfTurn('edit')],
  // Beside the rows above, since times this small drift as the benchmark's own heap grows.
  ['Floor: an empty launcher', 'no task', floors.emptyLauncher(prompt)],
  ['Floor: a launcher that starts one grep', 'no task', floors.oneProgram(prompt)],
  ['No task: recap after a compaction', 'no task', afterCompaction(OPENING)],
  ['No task: pointer after a clear', 'no task', afterClear('earlier work')],
  ['Prompt', 'usual', prompt],
  ['Tool call', 'usual', toolCall],
  ['End of a turn that only read', 'usual', endOfTurn('read')],
  ['End of turn, when it must look', 'usual', reminding],
  ['End of turn, beside another open session', 'usual', besideAnother(reminding)],
  ['Pre-compaction', 'usual', preCompaction],
  ['Restore after a compaction', 'usual', afterCompaction(GOAL, OPENING)],
  ['Restore after a clear', 'usual', afterClear(GOAL)],
  ['Restore, 200 MB transcript', 'usual', afterCompaction(GOAL, OPENING), 200 * MEGABYTE],
  ['Restore, 10 MB of notes', 'long notes', afterCompaction(GOAL)],
  ['Restore, large project', 'large', afterCompaction(GOAL)],
  ['Tool call with a 10 MB result', 'usual', hugeResult],
  ['Subagent', 'usual', subagent],
  ['Session end', 'usual', sessionEnd],
  ['Status line', 'usual', statusLine],
  ['Floor: end of turn, with an empty hook', 'usual', floors.emptyHook(endOfTurnAfterSave)],
  ['Floor: end of turn, loading and reading', 'usual', floors.readingHook(endOfTurnAfterSave)],
  ['Floor: restore, with an empty hook', 'usual', floors.emptyHook(start)],
  ['Floor: restore, loading and reading', 'usual', floors.readingHook(start)],
  ['Floor: restore, loading and reading 10 MB of notes', 'long notes', floors.readingHook(start)],
  ['Floor: restore, large project, with an empty hook', 'large', floors.emptyHook(start)],
];

function measure({ box, meter, projectOf, rounds }, harness, [label, shape, moment, bytes = 100_000]) {
  rounds ??= / MB|large/.test(label) ? ROUNDS.slow : ROUNDS.usual;
  // Grok reports no end, so its sessions of earlier rows would count as company.
  const cwd = moment === reminding ? makeProject(box, shape) : projectOf(shape);
  const session = new Session({ box, meter, harness, cwd });
  session.launch();
  session.prompt(OPENING);
  session.call({ kind: 'edit' });
  grow(session, bytes);
  session.stop(REPLY);
  turn(session, 'shell');
  const stage = { session };
  const result = meter.repeat(rounds, (timed) => moment(stage, timed));
  stage.session.quit();
  stage.other?.quit();
  rmSync(session.transcript);
  return result;
}

export function timeHooks(bench) {
  const rows = ROWS.filter(([label]) => bench.isWanted(label));
  if (rows.length) printTitles(['Hook (* is not waited for)', ...bench.harnesses, 'Peak MB']);
  for (const row of rows) {
    const results = bench.harnesses.map((harness) => measure(bench, harness, row));
    const cells = results.map(({ starts, isAsync }) => (starts ? `${starts.toFixed(2)}${isAsync ? '*' : ''}` : '-'));
    printRow([row[0], ...cells, Math.max(...results.map(({ megabytes }) => megabytes)) || '-']);
  }
}
