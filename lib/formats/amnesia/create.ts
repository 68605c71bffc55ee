import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { compactStamp } from '../../base/dates.ts';
import { Misuse, Refusal } from '../../base/errors.ts';
import type { Document } from '../../files/document.ts';
import { type Area, transact } from '../../files/transaction.ts';
import { NONE } from '../../markdown/edit.ts';
import { escapeText } from '../../markdown/escape.ts';
import { archivedName } from '../archived.ts';
import {
  archivedLine,
  type Created,
  documentOf,
  type NewTask,
  refuseConflicts,
  refuseUnlessReplaceable,
  writeNewTask,
} from '../lifecycle.ts';
import { unusedName } from '../mrs/layout.ts';
import { readTask } from '../read-task.ts';
import type { Occasion } from '../writer-contract.ts';
import { withJournalEntries } from './journal.ts';
import { ARCHIVE, amnesia, FILES, FORMAT_NAME, isAmnesiaPath } from './layout.ts';
import { STATE_TITLE } from './prompt.ts';
import { withCheckpoint } from './save.ts';

export const AREA: Area = { folder: ARCHIVE, lockedFolder: '.', isState: isAmnesiaPath };

const section = (title: string, body = NONE): string => `## ${title}\n${body}`;

function firstDocuments({ goal, next, requirements, multiAgent }: NewTask, { point }: Occasion): Document[] {
  const first = next ?? (requirements.length ? undefined : `Break the goal into steps in ${FILES.plan}`);
  const brief = [
    '# Brief',
    `> **Goal:** ${escapeText(goal)}`,
    `<!-- After a reset: read this, ${FILES.plan} and ${FILES.history}, check them against the working tree, and take the first open step. Copy paths and commands exactly. -->`,
    ...['Constraints', 'Key facts', 'Decisions', 'Commands'].map((title) => section(title)),
    section(STATE_TITLE, first && `- Next: ${escapeText(first)}`),
  ];
  const steps = [
    '# Plan',
    `Marks: \`[ ]\` to do, \`[~]\` under way, \`[!]\` blocked (say why), \`[x]\` finished.${multiAgent ? ' Take a step with `carryover claim` before starting on it.' : ''}`,
    section('Steps', requirements.map((text) => `- [ ] ${escapeText(text)}`).join('\n') || NONE),
    section('Open questions / risks'),
  ];
  const [prompt, plan] = [documentOf(FILES.prompt, brief, '\n\n'), documentOf(FILES.plan, steps, '\n\n')];
  const title = documentOf(FILES.history, ['# History']);
  const history = withJournalEntries(title, 'progress', ['Task started.'], point.time);
  return [withCheckpoint(prompt, plan, point, history), plan, history];
}

export function create(root: string, task: NewTask, occasion: Occasion): Created {
  if (task.slot) throw new Misuse('an amnesia task has no slot: a folder holds one');
  const files = Object.values(FILES);
  const ref = { name: FORMAT_NAME, id: FILES.prompt, folder: root, owns: [], root, format: amnesia };
  return transact(root, AREA, (transaction) => {
    const existing = files.filter((file) => lstatSync(join(root, file), { throwIfNoEntry: false }));
    const report: string[] = [];
    if (existing.length === files.length) {
      const old = readTask(ref);
      refuseUnlessReplaceable(old, task, `${root} already holds an amnesia task. Archive it with --force.`);
      refuseConflicts(old, files);
      const to = unusedName(`${ARCHIVE}/${compactStamp(occasion.point.time)}`, (name) => existsSync(join(root, name)));
      for (const file of files) transaction.move(file, `${to}/${archivedName(file)}`);
      for (const { file, bytes } of task.filesToArchiveWith(old)) transaction.create(`${to}/${file}`, bytes);
      report.push(archivedLine(old, to));
    } else if (existing.length)
      throw new Refusal(`${existing.join(' and ')} would be overwritten. Move that away, or leave out --format.`);
    const folder = transaction.arrive(FORMAT_NAME, '.');
    writeNewTask({ ...ref, folder }, firstDocuments(task, occasion), task, occasion);
    return { id: FILES.prompt, isPrivate: false, report };
  });
}
