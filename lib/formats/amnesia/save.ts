import { checkpointLine, formatCheckpoint, notesHash, type SavePoint } from '../../drift/checkpoint.ts';
import { Misuse } from '../../errors.ts';
import type { Document } from '../../markdown/document.ts';
import { appendBlock, appendLines, removeItem, removeLines, setField } from '../../markdown/edit.ts';
import { setStatusWord, writtenByHand } from '../../markdown/edit-value.ts';
import { escapeText } from '../../markdown/escape.ts';
import { fieldOf, findField, type Item } from '../../markdown/items.ts';
import { preamble } from '../../markdown/sections.ts';
import { stateOfMark } from '../../markdown/todos.ts';
import type { Task } from '../../task.ts';
import { matching, pickOne } from '../../text/pick.ts';
import type { Changes, Edit, Occasion } from '../writer.ts';
import { nextDecisionNumber, withJournalEntries } from './edit-journal.ts';
import { isTicked, stepTitle, withStep, withStepMarked } from './edit-plan.ts';
import { isSameStep } from './index.ts';
import { BLOCKER_NAMES, FILES, NEXT_NAMES, STATE_TITLE, stateSections, todoItems } from './layout.ts';
import { stateItems } from './state.ts';

interface Draft {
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

export const withCheckpoint = (prompt: Document, plan: Document, point: SavePoint): Document =>
  appendBlock(prompt, formatCheckpoint({ ...point, notes: notesHash([prompt, plan]) }));

function addStateLine(draft: Draft, label: string, value: string): void {
  const title = stateSections(draft.prompt)[0]?.name ?? STATE_TITLE;
  draft.prompt = appendLines(draft.prompt, title, [`- ${label}: ${escapeText(value)}`]);
}

function setStateLine(draft: Draft, label: string, value: string, names = [label.toLowerCase()]): void {
  const field = findField([...stateItems(draft.prompt), ...preamble(draft.prompt)], ...names);
  if (!field) addStateLine(draft, label, value);
  else if (label === 'Status') draft.prompt = setStatusWord(draft.prompt, field.item, value);
  else {
    const displaced = writtenByHand(draft.prompt, [field.item]);
    if (displaced) draft.log.push(`Replaced: ${displaced}`);
    draft.prompt = setField(draft.prompt, field.item, value);
  }
  draft.report.push(`${label}: ${value}`);
}

function tick(draft: Draft, query: string): void {
  const steps = todoItems(draft.plan);
  const open = steps.filter((item) => !isTicked(item));
  const exact = steps.filter((item) => isSameStep(stepTitle(item), query));
  const [meant] = exact.length ? exact : matching(steps, stepTitle, query);
  // Repeating a finished step's whole title must not finish another that merely contains it.
  if (meant && (exact.length ? exact.every(isTicked) : !matching(open, stepTitle, query).length)) {
    draft.report.push(`Already done: ${stepTitle(meant)}`);
    return;
  }
  const step = pickOne(exact.length ? exact.filter((item) => !isTicked(item)) : open, stepTitle, query, 'open todo');
  draft.plan = withStepMarked(draft.plan, step, 'x');
  const next = findField(stateItems(draft.prompt), ...NEXT_NAMES);
  if (next && isSameStep(next.value, stepTitle(step))) draft.prompt = removeItem(draft.prompt, next.item);
  draft.log.push(`Done: ${stepTitle(step)}`);
  draft.report.push(`Done: ${stepTitle(step)}`);
}

function addStep(draft: Draft, text: string): void {
  const same = todoItems(draft.plan).find((item) => isSameStep(stepTitle(item), text));
  if (!same) draft.plan = withStep(draft.plan, text);
  else if (isTicked(same)) draft.plan = withStepMarked(draft.plan, same, ' ');
  draft.report.push(`${!same ? 'Todo' : isTicked(same) ? 'Reopened todo' : 'Already a todo'}: ${text}`);
}

function blockersIn({ prompt, plan }: Draft): { item: Item; text: string; isStep: boolean }[] {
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

function changeBlockers(draft: Draft, { blockers, unblocked }: Changes): void {
  for (const query of unblocked) {
    const { item, text, isStep } = pickOne(blockersIn(draft), (blocker) => blocker.text, query, 'blocker');
    if (isStep) draft.plan = withStepMarked(draft.plan, item, ' ');
    else draft.prompt = removeItem(draft.prompt, item);
    draft.log.push(`Unblocked: ${text}`);
    draft.report.push(`Unblocked: ${text}`);
  }
  for (const text of blockers) {
    if (!blockersIn(draft).some((known) => isSameStep(known.text, text))) addStateLine(draft, 'Blocker', text);
    draft.report.push(`Blocker: ${text}`);
  }
}

function addToJournal(draft: Draft, { decisions, findings, progress }: Changes, time: number): void {
  const first = nextDecisionNumber(draft.history, draft.prompt);
  const lines = decisions.map(({ text, reason }, index) =>
    escapeText(`D${first + index} — ${text}${reason ? `:** ${reason}` : '**'}`),
  );
  const pinned = lines.filter((_, index) => decisions[index]?.pinned);
  draft.prompt = appendLines(
    draft.prompt,
    'Decisions',
    pinned.map((line) => `- **${line}`),
  );
  const entries = [
    ['decisions', lines.map((line) => `**${line}`)],
    ['findings', findings.map(escapeText)],
    ['progress', [...draft.log, ...progress].map(escapeText)],
  ] as const;
  for (const [kind, texts] of entries) draft.history = withJournalEntries(draft.history, kind, texts, time);
  draft.report.push(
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
  const draft: Draft = { prompt: withoutCheckpoint(prompt), plan, history, log: [], report: [] };
  for (const query of changes.done) tick(draft, query);
  for (const text of changes.todos) addStep(draft, text);
  changeBlockers(draft, changes);
  if (changes.phase) setStateLine(draft, 'Phase', changes.phase);
  if (changes.next) setStateLine(draft, 'Next', changes.next, NEXT_NAMES);
  const isFreed = before === 'blocked' && changes.unblocked.length > 0 && !blockersIn(draft).length;
  const status = changes.status ?? (isFreed ? 'active' : undefined);
  if (status) setStateLine(draft, 'Status', status);
  addToJournal(draft, changes, point.time);
  return {
    documents: [
      withCheckpoint(draft.prompt, draft.plan, point),
      ...[draft.plan, draft.history].filter((document) => document !== plan && document !== history),
    ],
    report: draft.report,
  };
}
