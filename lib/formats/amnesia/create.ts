import { existsSync, lstatSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { compactStamp } from '../../base/dates.ts';
import { Misuse, Refusal } from '../../base/errors.ts';
import { inside } from '../../files/boundary.ts';
import { Document } from '../../files/document.ts';
import { withLock } from '../../files/lock.ts';
import { replaceFiles } from '../../files/replace.ts';
import { NONE } from '../../markdown/edit.ts';
import { escapeText } from '../../markdown/escape.ts';
import type { Project } from '../../task/place.ts';
import { unusedName } from '../mrs/layout.ts';
import type { NewTask, Occasion } from '../writer-contract.ts';
import { withJournalEntries } from './edit-journal.ts';
import { ARCHIVE, FILES, STATE_TITLE } from './layout.ts';
import { withCheckpoint } from './save.ts';

const section = (title: string, body = NONE): string => `## ${title}\n${body}`;
const documentOf = (file: string, ...blocks: string[]): Document =>
  new Document(file, Buffer.from(`${blocks.join('\n\n')}\n`));

function firstDocuments({ goal, next, requirements, multiAgent }: NewTask, { point }: Occasion): Document[] {
  const first = next ?? (requirements.length ? undefined : `Break the goal into steps in ${FILES.plan}`);
  const prompt = documentOf(
    FILES.prompt,
    '# Brief',
    `> **Goal:** ${escapeText(goal)}`,
    `<!-- After a reset: read this, ${FILES.plan} and ${FILES.history}, check them against the working tree, and take the first open step. Copy paths and commands exactly. -->`,
    ...['Constraints', 'Key facts', 'Decisions', 'Commands'].map((title) => section(title)),
    section(STATE_TITLE, first && `- Next: ${escapeText(first)}`),
  );
  const plan = documentOf(
    FILES.plan,
    '# Plan',
    `Marks: \`[ ]\` to do, \`[~]\` under way, \`[!]\` blocked (say why), \`[x]\` finished.${multiAgent ? ' Take a step with `carryover claim` before starting on it.' : ''}`,
    section('Steps', requirements.map((text) => `- [ ] ${escapeText(text)}`).join('\n') || NONE),
    section('Open questions / risks'),
  );
  const history = withJournalEntries(documentOf(FILES.history, '# History'), 'progress', ['Task started.'], point.time);
  return [withCheckpoint(prompt, plan, point), plan, history];
}

function archive(root: string, time: number): string {
  const folder = unusedName(`${ARCHIVE}/${compactStamp(time)}`, (name) => existsSync(join(root, name)));
  mkdirSync(inside(root, join(root, folder)), { recursive: true });
  // Under other names, or the archive would itself be found as a task.
  for (const file of Object.values(FILES)) renameSync(join(root, file), join(root, folder, `old-${file}`));
  return folder;
}

export function create({ root }: Project, task: NewTask, occasion: Occasion): { id: string; report: string[] } {
  if (task.slot) throw new Misuse('an amnesia task has no slot: a folder holds one');
  const files = Object.values(FILES);
  return withLock(root, () => {
    const existing = files.filter((file) => lstatSync(join(root, file), { throwIfNoEntry: false }));
    const isTask = existing.length === files.length;
    if (isTask && !task.force) throw new Refusal(`${root} already holds an amnesia task. Archive it with --force.`);
    if (existing.length && !isTask)
      throw new Refusal(`${existing.join(' and ')} would be overwritten. Move that away, or leave out --format.`);
    const archived = isTask ? [`Archived the old task in ${archive(root, occasion.point.time)}`] : [];
    replaceFiles(firstDocuments(task, occasion).map(({ file, bytes }) => ({ path: join(root, file), content: bytes })));
    return { id: FILES.prompt, report: [...archived, `Started an amnesia task in ${root}: ${files.join(', ')}`] };
  });
}
