import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../errors.ts';
import { Document } from '../../markdown/document.ts';
import { appendLines, removeItem } from '../../markdown/edit.ts';
import { displacedBy, setStatus, setValue } from '../../markdown/edit-value.ts';
import { escapeText } from '../../markdown/escape.ts';
import { findField, textOf } from '../../markdown/items.ts';
import { leadingValue, preamble, valueNamed } from '../../markdown/sections.ts';
import type { Task } from '../../task.ts';
import { compactStamp, stamp } from '../../text/dates.ts';
import { pickOne } from '../../text/pick.ts';
import { comparable, oneLine } from '../../text/plain.ts';
import type { Changes, Edit, Occasion } from '../writer.ts';
import { BLOCKER_FILES, blockersIn } from './blockers.ts';
import { Draft } from './draft.ts';
import { appendEntry } from './edit-logs.ts';
import { enterPhase, finishPhaseOf, markPhase, registerPlan, reopenPhase } from './edit-plan.ts';
import { addTodo, completeTodo } from './edit-todos.ts';
import { FILES, unusedName } from './layout.ts';
import { refreshSnapshot } from './snapshot.ts';

const currentPhase = (draft: Draft): string => leadingValue(draft.open('state'), 'current phase')?.text ?? '';

function setState(draft: Draft, title: string, value: string): void {
  const displaced = displacedBy(draft.open('state'), title);
  if (displaced) {
    appendEntry(draft, 'progress', `Replaced this ${title.toLowerCase()}:`, {}, displaced);
    draft.report.push(`Moved the earlier ${title.toLowerCase()} to ${FILES.progress}`);
  }
  draft.change('state', (state) => setValue(state, title, value));
  draft.report.push(`${title}: ${value}`);
}

const setPhase = (draft: Draft, phase: string): void =>
  setState(draft, 'Current Phase', enterPhase(draft, currentPhase(draft), phase));

const blockersOf = (draft: Draft) =>
  BLOCKER_FILES.flatMap((name) => {
    const document = draft.peek(name);
    return document ? blockersIn(name, document).map((item) => ({ name, document, item, text: textOf(item) })) : [];
  });

function changeBlockers(draft: Draft, { blockers, unblocked }: Changes): void {
  for (const query of unblocked) {
    const { name, document, item, text } = pickOne(blockersOf(draft), (blocker) => blocker.text, query, 'blocker');
    draft.set(name, removeItem(document, item));
    appendEntry(draft, 'progress', `No longer blocked by: ${text}`);
    draft.report.push(`Unblocked: ${text}`);
  }
  for (const blocker of blockers) {
    if (!blockersOf(draft).some(({ text }) => comparable(text) === comparable(oneLine(blocker))))
      draft.change('snapshot', (snapshot) => appendLines(snapshot, 'Blockers', [`- ${escapeText(blocker)}`]));
    draft.report.push(`Blocker: ${blocker}`);
  }
}

function changeLogs(draft: Draft, { decisions, findings, progress }: Changes): void {
  for (const { text, reason, pinned } of decisions) {
    appendEntry(draft, 'decisions', text, { Reason: reason, Source: draft.author, Pinned: pinned ? 'yes' : undefined });
    draft.report.push(`${pinned ? 'Pinned decision' : 'Decision'}: ${text}`);
  }
  for (const text of findings) appendEntry(draft, 'findings', text);
  for (const text of progress) appendEntry(draft, 'progress', text);
  draft.report.push(...findings.map((text) => `Finding: ${text}`), ...progress.map((text) => `Progress: ${text}`));
}

function changeStatus(draft: Draft, task: Task, changes: Changes): void {
  const isFreed = task.status === 'blocked' && changes.unblocked.length > 0 && !blockersOf(draft).length;
  const status = changes.status ?? (isFreed ? 'active' : undefined);
  if (!status) return;
  draft.change('state', (state) => setStatus(state, status));
  draft.report.push(`Status: ${status}`);
  if (status === 'completed') markPhase(draft, currentPhase(draft), 'complete');
  else if (task.status === 'completed') reopenPhase(draft, currentPhase(draft), task.todos);
}

function sign(state: Document, fields: Record<string, string>): Document {
  return Object.entries(fields).reduce((document, [title, value]) => {
    const name = title.toLowerCase();
    const isStated = findField(preamble(document), name) ?? valueNamed(document, name);
    return isStated ? setValue(document, title, value, true) : document;
  }, state);
}

function copyOfSnapshot(task: Task, time: number): Document[] {
  const snapshot = task.notes.open(FILES.snapshot);
  const isTaken = (name: string): boolean => existsSync(join(task.folder, `${name}.md`));
  const name = unusedName(`snapshots/snapshot_${compactStamp(time)}`, isTaken);
  return snapshot ? [new Document(`${name}.md`, snapshot.bytes)] : [];
}

export function save(task: Task, changes: Changes, occasion: Occasion): Edit {
  // A blank one would make a damaged task look healthy.
  if (!task.notes.open(FILES.state) && !task.notes.unreadable.has(FILES.state))
    throw new Refusal(
      `${join(task.folder, FILES.state)} is missing. Restore it from git, or write one with a "## Goal".`,
    );
  const draft = new Draft(task.notes, occasion);
  for (const query of changes.done) {
    const following = finishPhaseOf(draft, completeTodo(draft, query), currentPhase(draft));
    if (following && !changes.phase) setPhase(draft, following);
  }
  for (const todo of changes.todos) addTodo(draft, todo);
  if (changes.phase) setPhase(draft, changes.phase);
  if (changes.next) setState(draft, 'Next Action', changes.next);
  changeLogs(draft, changes);
  changeBlockers(draft, changes);
  changeStatus(draft, task, changes);
  for (const plan of changes.plans ?? []) registerPlan(draft, plan);
  const { point, author } = occasion;
  draft.change('state', (state) => sign(state, { 'Last Updated': stamp(point.time), 'Updated By': author }));
  refreshSnapshot(draft, point);
  const copies = changes.archive ? copyOfSnapshot(task, point.time) : [];
  return {
    documents: [...copies, ...draft.documents],
    report: [...draft.report, ...copies.map(({ file }) => `Kept the previous snapshot as ${file}`)],
  };
}
