import { Misuse } from '../../base/errors.ts';
import { checkpointLine, formatCheckpoint, notesHash, type SavePoint } from '../../checkpoint/checkpoint.ts';
import type { Document } from '../../files/document.ts';
import { appendBlock, appendLines, removeItem, removeLines, setField } from '../../markdown/edit.ts';
import { setStatusWord, writtenByHand } from '../../markdown/edit-value.ts';
import { escapeText } from '../../markdown/escape.ts';
import { fieldOf, findField, type Item } from '../../markdown/items.ts';
import { preamble } from '../../markdown/sections.ts';
import { stateOfMark } from '../../markdown/todos.ts';
import { matching, pickOne } from '../../task/matching.ts';
import type { Task } from '../../task/task.ts';
import type { Changes, Edit, Occasion } from '../writer-contract.ts';
import { nextDecisionNumber, withJournalEntries } from './edit-journal.ts';
import { isTicked, stepTitle, withStep, withStepMarked } from './edit-plan.ts';
import { BLOCKER_NAMES, FILES, NEXT_NAMES, STATE_TITLE, stateSections, todoItems } from './layout.ts';
import { isSameStep } from './read.ts';
import { stateItems } from './state.ts';

interface PendingTriad {
  prompt: Document;
  plan: Document;
  history: Document;
  /** For the journal. */
  log: string[];
  report: string[];
}

function withoutCheckpoint(prompt: Document): Document {
  const line = checkpointLine(prompt);
  return line ? withoutCheckpoint(removeLines(prompt, line)) : prompt;
}

export const withCheckpoint = (prompt: Document, plan: Document, point: SavePoint, history?: Document): Document =>
  appendBlock(
    prompt,
    formatCheckpoint({ ...point, notes: notesHash([prompt, plan]), logs: history && notesHash([history]) }),
  );

function addStateLine(pending: PendingTriad, label: string, value: string): void {
  const title = stateSections(pending.prompt)[0]?.name ?? STATE_TITLE;
  pending.prompt = appendLines(pending.prompt, title, [`- ${label}: ${escapeText(value)}`]);
}

function setStateLine(pending: PendingTriad, label: string, value: string, names = [label.toLowerCase()]): void {
  const field = findField([...stateItems(pending.prompt), ...preamble(pending.prompt)], ...names);
  if (!field) addStateLine(pending, label, value);
  else if (label === 'Status') pending.prompt = setStatusWord(pending.prompt, field.item, value);
  else {
    const displaced = writtenByHand(pending.prompt, [field.item]);
    if (displaced) pending.log.push(`Replaced: ${displaced}`);
    pending.prompt = setField(pending.prompt, field.item, value);
  }
  pending.report.push(`${label}: ${value}`);
}

function tick(pending: PendingTriad, query: string): void {
  const steps = todoItems(pending.plan);
  const open = steps.filter((item) => !isTicked(item));
  const exact = steps.filter((item) => isSameStep(stepTitle(item), query));
  const [meant] = exact.length ? exact : matching(steps, stepTitle, query);
  // Repeating a finished step's whole title must not finish another that merely contains it.
  if (meant && (exact.length ? exact.every(isTicked) : !matching(open, stepTitle, query).length)) {
    pending.report.push(`Already done: ${stepTitle(meant)}`);
    return;
  }
  const step = pickOne(exact.length ? exact.filter((item) => !isTicked(item)) : open, stepTitle, query, 'open todo');
  pending.plan = withStepMarked(pending.plan, step, 'x');
  const next = findField(stateItems(pending.prompt), ...NEXT_NAMES);
  if (next && isSameStep(next.value, stepTitle(step))) pending.prompt = removeItem(pending.prompt, next.item);
  pending.log.push(`Done: ${stepTitle(step)}`);
  pending.report.push(`Done: ${stepTitle(step)}`);
}

function addStep(pending: PendingTriad, text: string): void {
  const same = todoItems(pending.plan).find((item) => isSameStep(stepTitle(item), text));
  if (!same) pending.plan = withStep(pending.plan, text);
  else if (isTicked(same)) pending.plan = withStepMarked(pending.plan, same, ' ');
  pending.report.push(`${!same ? 'Todo' : isTicked(same) ? 'Reopened todo' : 'Already a todo'}: ${text}`);
}

function blockersIn({ prompt, plan }: PendingTriad): { item: Item; text: string; isStep: boolean }[] {
  const lines = stateItems(prompt).flatMap((item) => fieldOf(item) ?? []);
  return [
    ...lines
      .filter(({ name, value }) => value && BLOCKER_NAMES.includes(name))
      .map(({ item, value }) => ({ item, text: value, isStep: false })),
    ...todoItems(plan)
      .filter(({ mark }) => stateOfMark(mark) === 'blocked')
      .map((item) => ({ item, text: stepTitle(item), isStep: true })),
  ];
}

function changeBlockers(pending: PendingTriad, { blockers, unblocked }: Changes): void {
  for (const query of unblocked) {
    const { item, text, isStep } = pickOne(blockersIn(pending), (blocker) => blocker.text, query, 'blocker');
    if (isStep) pending.plan = withStepMarked(pending.plan, item, ' ');
    else pending.prompt = removeItem(pending.prompt, item);
    pending.log.push(`Unblocked: ${text}`);
    pending.report.push(`Unblocked: ${text}`);
  }
  for (const text of blockers) {
    if (!blockersIn(pending).some((known) => isSameStep(known.text, text))) addStateLine(pending, 'Blocker', text);
    pending.report.push(`Blocker: ${text}`);
  }
}

function addToJournal(pending: PendingTriad, { decisions, findings, progress }: Changes, time: number): void {
  const first = nextDecisionNumber(pending.history, pending.prompt);
  const lines = decisions.map(({ text, reason }, index) =>
    escapeText(`D${first + index} — ${text}${reason ? `:** ${reason}` : '**'}`),
  );
  const pinned = lines.filter((_, index) => decisions[index]?.pinned);
  pending.prompt = appendLines(
    pending.prompt,
    'Decisions',
    pinned.map((line) => `- **${line}`),
  );
  const entries = [
    ['decisions', lines.map((line) => `**${line}`)],
    ['findings', findings.map(escapeText)],
    ['progress', [...pending.log, ...progress].map(escapeText)],
  ] as const;
  for (const [kind, texts] of entries) pending.history = withJournalEntries(pending.history, kind, texts, time);
  pending.report.push(
    ...decisions.map(({ text }, index) => `Decision D${first + index}: ${text}`),
    ...findings.map((text) => `Finding: ${text}`),
    ...progress.map((text) => `Progress: ${text}`),
  );
}

export function save({ notes, status: before }: Task, changes: Changes, { point }: Occasion): Edit {
  if (changes.archive) throw new Misuse('an amnesia task has no snapshot for --archive to keep');
  const [prompt, plan, history] = Object.values(FILES).map((file) => notes.openToEdit(file, '')) as [
    Document,
    Document,
    Document,
  ];
  const pending: PendingTriad = { prompt: withoutCheckpoint(prompt), plan, history, log: [], report: [] };
  for (const query of changes.done) tick(pending, query);
  for (const text of changes.todos) addStep(pending, text);
  changeBlockers(pending, changes);
  if (changes.phase) setStateLine(pending, 'Phase', changes.phase);
  if (changes.next) setStateLine(pending, 'Next', changes.next, NEXT_NAMES);
  const isFreed = before === 'blocked' && changes.unblocked.length > 0 && !blockersIn(pending).length;
  const status = changes.status ?? (isFreed ? 'active' : undefined);
  if (status) setStateLine(pending, 'Status', status);
  addToJournal(pending, changes, point.time);
  return {
    documents: [
      withCheckpoint(pending.prompt, pending.plan, point, pending.history),
      ...[pending.plan, pending.history].filter((document) => document !== plan && document !== history),
    ],
    report: pending.report,
  };
}
