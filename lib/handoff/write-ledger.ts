import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { minuteOf, parseDate } from '../base/dates.ts';
import { Misuse, Refusal } from '../base/errors.ts';
import { shellWord } from '../base/shell.ts';
import { inside } from '../files/boundary.ts';
import { replaceFiles } from '../files/replace.ts';
import { continues } from '../formats/handoff/continues.ts';
import { readFields, withoutTaskKey } from '../formats/ledger/fields.ts';
import { DEFAULT_STREAM, HANDOFFS, ledger, ledgersIn } from '../formats/ledger/layout.ts';
import { DEFAULT_SLOT, unusedName } from '../formats/mrs/layout.ts';
import { readTask } from '../formats/read-task.ts';
import type { HandoffRequest } from '../formats/writer-contract.ts';
import { safeLine } from '../secrets/redact.ts';
import { isOpen, type Task } from '../task/task.ts';
import { composeLedger, deriveOutcome } from './render-ledger.ts';
import { type Written, withLockIn } from './store.ts';
import { pathInProject, refuseFlags, requireGoal, settleSteps, slugOf, summarise } from './summary.ts';

const streamOf = (task: Task): string => (task.id === HANDOFFS ? '' : task.id.slice(HANDOFFS.length + 1));

function chooseStream({ task, flags }: HandoffRequest): string {
  const named = flags.stream?.[0];
  if (named && !/^[\p{L}\p{N}_][\p{L}\p{N}_. -]{0,79}$/u.test(named))
    throw new Misuse('--stream takes the name of one folder: letters, digits, dots, dashes and underscores');
  if (named && /^archived?$/.test(named)) throw new Misuse(`a stream named ${named} is never read. Choose another`);
  if (task?.format !== ledger) {
    const isDefault = !task || task.name === DEFAULT_SLOT || task.folder === task.root;
    return named ?? (isDefault ? DEFAULT_STREAM : slugOf(task.name, DEFAULT_STREAM));
  }
  if (named && named !== streamOf(task) && !flags.goal)
    throw new Misuse(`this task is the stream "${task.name}". To start the stream "${named}", give its --goal`);
  return named ?? streamOf(task);
}

/** A ledger shortens the steps that it copies, so they are compared by their beginnings. */
const stepKey = (text: string): string => safeLine(text).slice(0, 100);

/** What a stream already reports as done was not done in this session. */
function doneIn(stream: Task | undefined): Set<string> {
  const steps = (stream?.history() ?? []).flatMap(({ document }) => readFields(document).done.map(withoutTaskKey));
  return new Set(steps.map(({ text }) => stepKey(text)));
}

function writeLocked(request: HandoffRequest, stream: string, folder: string): Written {
  const { project, flags, point } = request;
  const { root } = project;
  // Looked for again, since another command may have added to the stream while this one waited for the lock.
  const places = ledger.find(root, readdirSync(root)).filter((place) => join(place.folder) === folder);
  const prior = places[0] && readTask({ ...places[0], root, format: ledger });
  const isForeign = !!request.task && request.task.format !== ledger;
  const isContinued = !!prior && !!request.task && continues(prior, request.task, project.refs);
  if (isForeign && prior && isOpen(prior) && !isContinued && !flags.stream)
    throw new Refusal(
      `the stream "${stream}" holds other work. Name another with --stream, or continue it: --stream ${shellWord(stream)}`,
    );
  const task = isForeign ? request.task : prior;
  const summary = settleSteps(summarise(request, task));
  const goal = requireGoal(summary.goal);
  const outcome = flags.outcome?.[0]?.toUpperCase() ?? deriveOutcome(summary, task);
  const doneBefore = doneIn(prior);
  summary.done = summary.done.filter(({ text, source }) => !source || !doneBefore.has(stepKey(text)));
  const gaps = (prior?.details().warnings ?? []).map(({ text }) => safeLine(text));
  const notes = task && isForeign ? pathInProject(task, task.mainFile) : undefined;
  const origin = { stream: stream || DEFAULT_STREAM, task, notes, prior: prior?.mainFile, gaps };
  const content = composeLedger(request, summary, origin, outcome);
  const name = `${minuteOf(point.time).replace(' ', '_').replace(':', '-')}_${slugOf(goal, 'handoff')}`;
  const taken = ledgersIn(folder);
  const path = join(folder, `${unusedName(name, (candidate) => taken.includes(`${candidate}.yaml`))}.yaml`);
  replaceFiles([{ path: inside(root, path), content }]);
  const report = flags.outcome ? gaps : [`Outcome ${outcome} is derived from the notes; --outcome sets it.`, ...gaps];
  if (prior && (parseDate(prior.mainFile) ?? 0) > point.time)
    report.push(`${prior.mainFile} is dated later, so it stays current.`);
  return { path, report };
}

export function writeLedger(request: HandoffRequest): Written {
  refuseFlags(request, ledger.name, ['repo', 'non-goal', 'protect', 'checked', 'to-check']);
  const stream = chooseStream(request);
  const folder = join(request.project.root, HANDOFFS, stream);
  return withLockIn(inside(request.project.root, folder), () => writeLocked(request, stream, folder));
}
