import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { compactStamp, stamp } from '../../../base/dates.ts';
import { Refusal } from '../../../base/errors.ts';
import { comparable, oneLine } from '../../../base/plain.ts';
import { Document } from '../../../files/document.ts';
import { appendLines, removeItem } from '../../../markdown/edit.ts';
import { displacedBy, setStatus, setValue } from '../../../markdown/edit-value.ts';
import { escapeText } from '../../../markdown/escape.ts';
import { findField, textOf } from '../../../markdown/items.ts';
import { leadingValue, preamble, valueNamed } from '../../../markdown/sections.ts';
import { pickOne } from '../../../task/matching.ts';
import type { Task } from '../../../task/task.ts';
import type { Changes, Edit, Occasion } from '../../writer-contract.ts';
import { FILES, unusedName } from '../layout.ts';
import { BLOCKER_FILES, blockersIn } from '../read/blockers.ts';
import { appendEntry } from './logs.ts';
import { PendingFiles } from './pending-files.ts';
import { enterPhase, finishPhaseOf, markPhase, registerPlan, reopenPhase } from './plan.ts';
import { refreshSnapshot } from './snapshot.ts';
import { addTodo, completeTodo } from './todos.ts';

const currentPhase = (pending: PendingFiles): string =>
  leadingValue(pending.open('state'), 'current phase')?.text ?? '';

function setState(pending: PendingFiles, title: string, value: string): void {
  const displaced = displacedBy(pending.open('state'), title);
  if (displaced) {
    appendEntry(pending, 'progress', `Replaced this ${title.toLowerCase()}:`, {}, displaced);
    pending.report.push(`Moved the earlier ${title.toLowerCase()} to ${FILES.progress}`);
  }
  pending.change('state', (state) => setValue(state, title, value));
  pending.report.push(`${title}: ${value}`);
}

const setPhase = (pending: PendingFiles, phase: string): void =>
  setState(pending, 'Current Phase', enterPhase(pending, currentPhase(pending), phase));

const blockersOf = (pending: PendingFiles) =>
  BLOCKER_FILES.flatMap((name) => {
    const document = pending.peek(name);
    return document ? blockersIn(name, document).map((item) => ({ name, document, item, text: textOf(item) })) : [];
  });

function changeBlockers(pending: PendingFiles, { blockers, unblocked }: Changes): void {
  for (const query of unblocked) {
    const { name, document, item, text } = pickOne(blockersOf(pending), (blocker) => blocker.text, query, 'blocker');
    pending.set(name, removeItem(document, item));
    appendEntry(pending, 'progress', `No longer blocked by: ${text}`);
    pending.report.push(`Unblocked: ${text}`);
  }
  for (const blocker of blockers) {
    if (!blockersOf(pending).some(({ text }) => comparable(text) === comparable(oneLine(blocker))))
      pending.change('snapshot', (snapshot) => appendLines(snapshot, 'Blockers', [`- ${escapeText(blocker)}`]));
    pending.report.push(`Blocker: ${blocker}`);
  }
}

function changeLogs(pending: PendingFiles, { decisions, findings, progress }: Changes): void {
  for (const { text, reason, pinned } of decisions) {
    appendEntry(pending, 'decisions', text, {
      Reason: reason,
      Source: pending.author,
      Pinned: pinned ? 'yes' : undefined,
    });
    pending.report.push(`${pinned ? 'Pinned decision' : 'Decision'}: ${text}`);
  }
  for (const text of findings) appendEntry(pending, 'findings', text);
  for (const text of progress) appendEntry(pending, 'progress', text);
  pending.report.push(...findings.map((text) => `Finding: ${text}`), ...progress.map((text) => `Progress: ${text}`));
}

function changeStatus(pending: PendingFiles, task: Task, changes: Changes): void {
  const isFreed = task.status === 'blocked' && changes.unblocked.length > 0 && !blockersOf(pending).length;
  const status = changes.status ?? (isFreed ? 'active' : undefined);
  if (!status) return;
  pending.change('state', (state) => setStatus(state, status));
  pending.report.push(`Status: ${status}`);
  if (status === 'completed') markPhase(pending, currentPhase(pending), 'complete');
  else if (task.status === 'completed') reopenPhase(pending, currentPhase(pending), task.todos);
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
  const pending = new PendingFiles(task.notes, occasion);
  for (const query of changes.done) {
    const following = finishPhaseOf(pending, completeTodo(pending, query), currentPhase(pending));
    if (following && !changes.phase) setPhase(pending, following);
  }
  for (const todo of changes.todos) addTodo(pending, todo);
  if (changes.phase) setPhase(pending, changes.phase);
  if (changes.next) setState(pending, 'Next Action', changes.next);
  changeLogs(pending, changes);
  changeBlockers(pending, changes);
  changeStatus(pending, task, changes);
  for (const plan of changes.plans ?? []) registerPlan(pending, plan);
  const { point, author } = occasion;
  pending.change('state', (state) => sign(state, { 'Last Updated': stamp(point.time), 'Updated By': author }));
  refreshSnapshot(pending, point);
  const copies = changes.archive ? copyOfSnapshot(task, point.time) : [];
  return {
    documents: [...copies, ...pending.documents],
    report: [...pending.report, ...copies.map(({ file }) => `Kept the previous snapshot as ${file}`)],
  };
}
