import { dayOf } from '../../base/dates.ts';
import { Misuse } from '../../base/errors.ts';
import { checkpointLine, formatCheckpoint, notesHash, type SavePoint } from '../../checkpoint/checkpoint.ts';
import type { Document } from '../../files/document.ts';
import { appendComment, removeLines } from '../../markdown/edit.ts';
import { escapeText } from '../../markdown/escape.ts';
import { fieldOf } from '../../markdown/items.ts';
import { isSameText, pickOne } from '../../task/matching.ts';
import { isFinished, type Status, type Task } from '../../task/task.ts';
import { changeTodos, type Step, statusAfter, stepsFrom, type TodoEditor } from '../change-todos.ts';
import type { Changes, Edit, Occasion } from '../writer-contract.ts';
import { changeDecisions } from './decisions.ts';
import { withJournalEntries } from './journal.ts';
import { FILES } from './layout.ts';
import { todoItems, withStep, withStepDropped, withStepMarked } from './plan.ts';
import {
  addStateLine,
  BLOCKER_NAMES,
  changeFocus,
  changeGoal,
  type PendingTriad,
  readState,
  setStateLine,
  stateItems,
  takeOut,
} from './prompt.ts';

function withoutCheckpoint(prompt: Document): Document {
  const line = checkpointLine(prompt);
  return line ? withoutCheckpoint(removeLines(prompt, line)) : prompt;
}

export const withCheckpoint = (prompt: Document, plan: Document, point: SavePoint, history?: Document): Document =>
  appendComment(
    prompt,
    formatCheckpoint({ ...point, notes: notesHash([prompt, plan]), logs: history && notesHash([history]) }),
  );

const stepsIn = (plan: Document): Step[] => stepsFrom(plan, todoItems(plan));

const todoEditor = (pending: PendingTriad, day: string): TodoEditor => ({
  steps: () => stepsIn(pending.plan),
  finish({ item, state, shownTitle }, ending) {
    if (isFinished(state)) return;
    pending.plan =
      ending === 'done' ? withStepMarked(pending.plan, item, 'x') : withStepDropped(pending.plan, item, day);
    if (ending === 'done') pending.log.push(`Done: ${shownTitle}`);
  },
  add(text, earlier) {
    pending.plan = earlier ? withStepMarked(pending.plan, earlier.item, ' ') : withStep(pending.plan, text);
  },
  log: (text) => pending.log.push(text),
  report: (line) => pending.report.push(line),
});

/** The `Blocker:` lines of PROMPT.md, and the steps of the plan that are marked as blocked. */
function blockersIn({ prompt, plan }: PendingTriad): (Step & { isInPlan?: boolean })[] {
  const lines = stepsFrom(prompt, stateItems(prompt)).flatMap((line) => {
    const { name = '', value } = fieldOf(line.item) ?? {};
    if (!value || !BLOCKER_NAMES.includes(name)) return [];
    return [{ ...line, title: value, shownTitle: line.shownTitle === line.title ? value : line.shownTitle }];
  });
  const steps = stepsIn(plan).filter(({ state }) => state === 'blocked');
  return [...lines, ...steps.map((step) => ({ ...step, isInPlan: true }))];
}

function changeBlockers(pending: PendingTriad, { blockers, unblocked }: Changes): void {
  for (const query of unblocked) {
    const { item, title, shownTitle, isInPlan } = pickOne(blockersIn(pending), query, 'blocker');
    if (isInPlan) pending.plan = withStepMarked(pending.plan, item, ' ');
    const notes = isInPlan ? [] : takeOut(pending, item).slice(1);
    // The notes on a restricted blocker are restricted too.
    pending.log.push(`Unblocked: ${[shownTitle, ...(shownTitle === title ? notes : [])].join('; ')}`);
    pending.report.push(`Unblocked: ${shownTitle}`);
  }
  for (const text of blockers)
    if (!blockersIn(pending).some(({ title }) => isSameText(title, text))) addStateLine(pending, 'Blocker', text);
}

/** Without a stated status the ticks give one, and a plan with no step left would make a change of plan look finished. */
function changeStatus(pending: PendingTriad, before: Status, changes: Changes): void {
  const isStated = !!readState(pending.prompt).status;
  const isPlanEmptied =
    !!(changes.goal || changes.dropped.length) && stepsIn(pending.plan).every(({ state }) => isFinished(state));
  const implied = statusAfter(before, changes, () => blockersIn(pending));
  const status = changes.status ?? (isStated ? implied : isPlanEmptied ? 'active' : undefined);
  if (status) setStateLine(pending, 'Status', status);
  if (implied) pending.report.push(`Status: ${implied}`);
}

export function save({ notes, status }: Task, changes: Changes, { point, now = point.time }: Occasion): Edit {
  if (changes.archive) throw new Misuse('an amnesia task has no snapshot for --archive to keep');
  const open = (file: string): Document => notes.openToEdit(file, '');
  const [prompt, plan, history] = [open(FILES.prompt), open(FILES.plan), open(FILES.history)];
  const pending: PendingTriad = { prompt: withoutCheckpoint(prompt), plan, history, log: [], report: [] };
  if (changes.goal) changeGoal(pending, changes.goal, changes.goalReason);
  changeFocus(pending, changes, changeTodos(todoEditor(pending, dayOf(now)), changes));
  changeBlockers(pending, changes);
  changeStatus(pending, status, changes);
  changeDecisions(pending, changes, now);
  pending.history = withJournalEntries(pending.history, 'findings', changes.findings.map(escapeText), now);
  const log = [...pending.log, ...changes.progress].map(escapeText);
  pending.history = withJournalEntries(pending.history, 'progress', log, now);
  // A kill can come between two files. So the journal, which keeps what is removed from the others, is written first,
  // and the checkpoint last.
  return {
    documents: [
      ...[pending.history, pending.plan].filter((document) => document !== plan && document !== history),
      withCheckpoint(pending.prompt, pending.plan, point, pending.history),
    ],
    report: pending.report,
  };
}
