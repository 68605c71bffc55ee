// How long the agent waits for hooks in a day's work.
import { modelText } from '../../test/support/payloads.mjs';
import { printRow, printTitles } from '../table.mjs';
import { dayScript } from './day-script.mjs';
import { DIALECTS } from './dialects.mjs';
import { sum } from './meter.mjs';
import { makeProject } from './projects.mjs';
import { hooksIn, Session } from './session.mjs';

const ROUNDS = 3;
const SAVE = 'save';
const DAYS = { 'day with a task': 'usual', 'day without a task': 'no task' };

const mean = (values) => sum(values) / values.length;

function saveCall(session, turn) {
  const command = `carryover save --progress "Region ${turn} has moved" --next "Move region ${turn + 1}"`;
  const perform = () => session.meter.run(SAVE, [session.inShell(command)]);
  return { command, perform, output: 'Saved.\n' };
}

function play(scene, hasTask, afterTurn) {
  let session = new Session(scene);
  session.launch();
  for (const [turn, { prompt, calls, reply, ending }] of dayScript().entries()) {
    session.prompt(prompt);
    for (const call of calls) session.call({ ...call, ...(call.kind === SAVE && hasTask && saveCall(session, turn)) });
    session.stop(reply);
    if (ending === 'compaction') {
      session.beginCompaction();
      session.endCompaction();
    }
    if (ending === 'clear') session = session.clear();
    afterTurn?.();
  }
  session.quit();
}

/** Every run of the day, with its typical times over the rounds, in starts of an empty script. */
function measureDay({ box, meter, rounds = ROUNDS }, harness, shape, hooks) {
  const day = (afterTurn) => {
    const cwd = makeProject(box, shape, { changed: 0 });
    return () => play({ box, meter, harness, cwd, hooks }, shape !== 'no task', afterTurn);
  };
  // This round also warms the caches.
  const counted = meter.recordNodeStarts(day());
  const played = Array.from({ length: rounds }, () => {
    const empties = [];
    const timeEmpties = () =>
      empties.push({ script: meter.emptyScriptMs(), hook: meter.emptyHookMs(DIALECTS[harness].shell) });
    return { runs: meter.record(day(timeEmpties)), empties };
  });
  const typical = (pick) => meter.typical(played.map(pick));
  const emptyMs = (key) => mean(played[0].empties.map((_, turn) => typical(({ empties }) => empties[turn][key])));
  const [scriptMs, hookMs] = [emptyMs('script'), emptyMs('hook')];
  return counted.map((run, index) => {
    const waitMs = typical(({ runs }) => runs[index].waitMs);
    return {
      ...run,
      waited: waitMs / scriptMs,
      beyondShell: (waitMs && waitMs - hookMs) / scriptMs,
      ran: typical(({ runs }) => runs[index].ms) / scriptMs,
    };
  });
}

const total = (runs, key) => sum(runs.map((run) => run[key]));
const textsOf = (runs) => runs.flatMap(({ outputs }) => outputs.map(modelText));

/** A hook that has gone silent by mistake would look fast. */
function checkDelivery(title, runs, shape) {
  const count = (words) => textsOf(runs).filter((text) => text.includes(words)).length;
  const isDelivered =
    shape === 'no task' ? count('a recap of') && count('earlier work') : count('Goal: Let support') >= 3;
  if (isDelivered) return;
  console.error(`${title}: a digest, recap or pointer was not printed, so the hooks did less work.`);
  process.exitCode = 1;
}

function printDay(title, runs, isRival) {
  const hookRuns = runs.filter(({ name }) => name !== SAVE);
  const row = (label, some) =>
    printRow([
      label,
      total(some, 'waited').toFixed(1),
      total(some, 'beyondShell').toFixed(1),
      (total(some, 'ran') - total(some, 'waited')).toFixed(1),
      some.length,
      isRival ? '-' : total(some, 'nodeStarts'),
      textsOf(some).join('').length,
    ]);
  printTitles([title, 'Waited', 'Beyond an empty hook', 'Not waited for', 'Events', 'Node starts', 'Characters']);
  for (const event of new Set(hookRuns.map(({ name }) => name)))
    row(
      event,
      hookRuns.filter(({ name }) => name === event),
    );
  row('**All hooks**', hookRuns);
  const saves = runs.filter(({ name }) => name === SAVE);
  if (saves.length) printRow(['The saves themselves', total(saves, 'ran').toFixed(1), '', '', saves.length, '', '']);
}

/** `rival` is the path of another tool's hook settings, which then plays the same days. */
export function timeDays(bench) {
  const { harnesses, isWanted, rival } = bench;
  for (const [label, shape] of Object.entries(DAYS).filter(([label]) => isWanted(label))) {
    for (const harness of harnesses) {
      const title = `A ${label}, ${harness}`;
      const runs = measureDay(bench, harness, shape);
      printDay(title, runs);
      checkDelivery(title, runs, shape);
      if (rival) printDay(`${title}: the rival`, measureDay(bench, harness, shape, hooksIn(rival)), true);
    }
  }
}
