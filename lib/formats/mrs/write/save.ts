import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { compactStamp, stamp } from '../../../base/dates.ts';
import { Refusal } from '../../../base/errors.ts';
import { Document } from '../../../files/document.ts';
import { appendLines, removeItem } from '../../../markdown/edit.ts';
import { setValue } from '../../../markdown/edit-value.ts';
import { escapeText } from '../../../markdown/escape.ts';
import { findField } from '../../../markdown/items.ts';
import { preamble, valueNamed } from '../../../markdown/sections.ts';
import { itemsBelow } from '../../../markdown/todos.ts';
import { isSameText, pickOne } from '../../../task/matching.ts';
import type { Task } from '../../../task/task.ts';
import { changeTodos, statusAfter, stepsFrom } from '../../change-todos.ts';
import type { Changes, Edit, Occasion } from '../../writer-contract.ts';
import { FILES, unusedName } from '../layout.ts';
import { BLOCKER_FILES, blockersIn } from '../read/todos.ts';
import { changeDecisions } from './decisions.ts';
import { changeFocus, changeGoal, currentPhase, putStatus } from './focus.ts';
import { appendEntry } from './logs.ts';
import { settleNeedlessConflicts } from './merged.ts';
import { PendingFiles } from './pending-files.ts';
import { markWithTask, registerPlan } from './plan.ts';
import { refreshSnapshot } from './snapshot.ts';
import { todoEditor } from './todos.ts';

const blockersOf = (pending: PendingFiles) =>
  BLOCKER_FILES.flatMap((name) => {
    const document = pending.peek(name);
    return stepsFrom(document, blockersIn(document)).map((step) => ({ ...step, name, document }));
  });

function changeBlockers(pending: PendingFiles, { blockers, unblocked }: Changes): void {
  for (const query of unblocked) {
    const { name, document, item, shownTitle: text } = pickOne(blockersOf(pending), query, 'blocker');
    const details = stepsFrom(document, itemsBelow(item, blockersIn(document)));
    pending.set(name, [item, ...details.map((detail) => detail.item)].reduceRight(removeItem, document));
    const remarks = details.map(({ shownTitle }) => `; ${shownTitle}`).join('');
    appendEntry(pending, 'progress', `No longer blocked by: ${text}${remarks}`);
    pending.report.push(`Unblocked: ${text}`);
  }
  for (const blocker of blockers)
    if (!blockersOf(pending).some(({ title }) => isSameText(title, blocker)))
      pending.change('snapshot', (snapshot) => appendLines(snapshot, 'Blockers', [`- ${escapeText(blocker)}`]));
}

function changeStatus(pending: PendingFiles, task: Task, changes: Changes): void {
  const status = statusAfter(task.status, changes, () => blockersOf(pending));
  if (!status) return;
  putStatus(pending, status);
  pending.report.push(`Status: ${status}`);
  if ([status, task.status].includes('completed')) markWithTask(pending, currentPhase(pending), status === 'completed');
}

/** Updates a field if task_state.md has it. */
function sign(pending: PendingFiles, title: string, value: string): void {
  pending.change('state', (state) => {
    const isStated = findField(preamble(state), title.toLowerCase()) ?? valueNamed(state, title.toLowerCase());
    return isStated ? setValue(state, title, value, 'line') : state;
  });
}

function copyOfSnapshot(task: Task, { time, report }: PendingFiles): Document[] {
  const snapshot = task.notes.open(FILES.snapshot);
  const isTaken = (name: string): boolean => existsSync(join(task.folder, `${name}.md`));
  const name = unusedName(`snapshots/snapshot_${compactStamp(time)}`, isTaken);
  if (snapshot) report.push(`Kept the previous snapshot as ${name}.md`);
  return snapshot ? [new Document(`${name}.md`, snapshot.bytes)] : [];
}

export function save(task: Task, changes: Changes, occasion: Occasion): Edit {
  // A blank one would make a damaged task look healthy.
  if (!task.notes.open(FILES.state) && !task.notes.unreadable.has(FILES.state))
    throw new Refusal(
      `${join(task.folder, FILES.state)} is missing. Restore it from git, or write one with a "## Goal".`,
    );
  const pending = new PendingFiles(task.notes, occasion);
  settleNeedlessConflicts(pending);
  if (changes.goal) changeGoal(pending, changes.goal, changes.goalReason);
  changeFocus(pending, changes, changeTodos(todoEditor(pending), changes));
  changeDecisions(pending, changes);
  for (const text of changes.findings) appendEntry(pending, 'findings', text);
  for (const text of changes.progress) appendEntry(pending, 'progress', text);
  changeBlockers(pending, changes);
  changeStatus(pending, task, changes);
  for (const plan of changes.plans ?? []) registerPlan(pending, plan);
  sign(pending, 'Last Updated', stamp(pending.time));
  sign(pending, 'Updated By', pending.author);
  refreshSnapshot(pending, occasion.point);
  const copies = changes.archive ? copyOfSnapshot(task, pending) : [];
  return { documents: [...copies, ...pending.documents], report: pending.report };
}
