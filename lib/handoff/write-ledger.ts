import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { minuteOf, parseDate } from '../base/dates.ts';
import { Misuse, Refusal } from '../base/errors.ts';
import { shellWord } from '../base/shell.ts';
import { inside } from '../files/boundary.ts';
import { withLock } from '../files/lock.ts';
import { replaceFiles } from '../files/replace.ts';
import { readFields } from '../formats/ledger/fields.ts';
import { DEFAULT_STREAM, HANDOFFS, ledger, ledgersIn } from '../formats/ledger/layout.ts';
import { withoutTaskKey } from '../formats/ledger/read.ts';
import { DEFAULT_SLOT, unusedName } from '../formats/mrs/layout.ts';
import { readTask } from '../formats/read-task.ts';
import type { HandoffRequest, Writer } from '../formats/writer-contract.ts';
import { safeLine } from '../secrets/redact.ts';
import { isOpen, type Task } from '../task/task.ts';
import { composeLedger, deriveOutcome, OUTCOMES } from './render-ledger.ts';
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

/** By its start, since a ledger cuts what it copies. */
const stepKey = (text: string): string => safeLine(text).slice(0, 100);

/** What a stream already reports as done was not done in this session. */
function doneIn(stream: Task | undefined): Set<string> {
  const steps = (stream?.history() ?? []).flatMap(({ document }) => readFields(document).done.map(withoutTaskKey));
  return new Set(steps.map(({ text }) => stepKey(text)));
}

async function write(request: HandoffRequest): Promise<{ path: string; report: string[] }> {
  refuseFlags(request, ledger.name, ['repo', 'non-goal', 'protect', 'checked', 'to-check']);
  const { project, flags, point } = request;
  const stream = chooseStream(request);
  const folder = join(project.root, HANDOFFS, stream);
  const priorRef = project.refs.find((ref) => ref.format === ledger && join(ref.folder) === folder);
  const prior = priorRef && readTask(priorRef);
  const isForeign = !!request.task && request.task.format !== ledger;
  if (isForeign && prior && isOpen(prior) && prior.handoff?.task !== request.task?.id && !flags.stream)
    throw new Refusal(
      `the stream "${stream}" holds other work. Name another with --stream, or continue it: --stream ${shellWord(stream)}`,
    );
  const task = isForeign ? request.task : prior;
  const said = summarise(request, task);
  const summary = { ...said, ...settleSteps(said) };
  const goal = requireGoal(summary);
  const outcome = flags.outcome?.[0]?.toUpperCase() ?? deriveOutcome(summary, task);
  const doneBefore = doneIn(prior);
  summary.done = summary.done.filter(({ text, source }) => !source || !doneBefore.has(stepKey(text)));
  const gaps = (prior?.details().warnings ?? []).map(({ text }) => safeLine(text));
  const notes = task && isForeign ? pathInProject(task, task.mainFile) : undefined;
  const content = composeLedger(
    request,
    summary,
    { stream: stream || DEFAULT_STREAM, task, notes, prior: prior?.mainFile, gaps },
    outcome,
  );
  const name = `${minuteOf(point.time).replace(' ', '_').replace(':', '-')}_${slugOf(goal, 'handoff')}`;
  inside(project.root, join(folder, name));
  mkdirSync(folder, { recursive: true });
  const path = withLock(folder, () => {
    const taken = ledgersIn(folder);
    const free = join(folder, `${unusedName(name, (candidate) => taken.includes(`${candidate}.yaml`))}.yaml`);
    replaceFiles([{ path: free, content }]);
    return free;
  });
  const report = [
    flags.outcome ? '' : `Outcome ${outcome} is derived from the notes; --outcome sets it.`,
    ...gaps,
    prior && (parseDate(prior.mainFile) ?? 0) > point.time
      ? `${prior.mainFile} is dated later, so it stays current.`
      : '',
  ];
  return { path, report: report.filter(Boolean) };
}

export const ledgerWriter: Writer = { format: ledger.name, outcomes: OUTCOMES, handoff: write };
