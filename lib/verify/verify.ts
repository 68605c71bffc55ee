import { join } from 'node:path';
import { statsOf } from '../checkpoint/fingerprint.ts';
import { CONFLICT, CONFLICT_FIX, conflictLine } from '../files/conflicts.ts';
import type { Document } from '../files/document.ts';
import { entriesOf, pathWithin } from '../files/read.ts';
import { type Item, itemsIn } from '../markdown/items.ts';
import { isLabelLine, tableAround } from '../markdown/labelled-secrets.ts';
import { credentialKind, hintsInBytes } from '../secrets/redact.ts';
import { PRIVATE_KEY } from '../secrets/shapes.ts';
import { type Defect, error, type Task } from '../task/task.ts';

const MAX_CREDENTIALS_A_FILE = 20;
/** How far below its label a secret is looked for, outside a table. */
const BYTES_BELOW = 1000;
const BYTES_OF_KEY = 64;

function holdsSecretBelowLabel(document: Document, { start, end, source, unmasked }: Item): boolean {
  const firstLineEnd = document.lineEnd(start);
  return (
    !!unmasked || (end > firstLineEnd && isLabelLine(document.text(start, firstLineEnd)) && !!credentialKind(source))
  );
}

/** A key's header is one only if the key follows. */
function keyStartingAt(document: Document, start: number, lineEnd: number): string | undefined {
  const kind = credentialKind(document.text(start, lineEnd + BYTES_OF_KEY));
  return kind === PRIVATE_KEY ? kind : undefined;
}

function credentialsIn(document: Document): Defect[] {
  const kinds = new Map<number, string>();
  const hints = hintsInBytes();
  let itemsReadTo = 0;
  while (kinds.size < MAX_CREDENTIALS_A_FILE && hints.test(document.raw)) {
    const [start, end] = [document.lineStart(hints.lastIndex - 1), document.lineEnd(hints.lastIndex)];
    hints.lastIndex = end;
    const line = document.text(start, end);
    const kind =
      credentialKind(line) ?? (line.includes('-----BEGIN') ? keyStartingAt(document, start, end) : undefined);
    if (kind) kinds.set(start, kind);
    // The last look covers the labels in its first half.
    else if (end + BYTES_BELOW / 2 > itemsReadTo && isLabelLine(line)) {
      itemsReadTo = Math.max(end + BYTES_BELOW, line.includes('|') ? tableAround(document, start).end : 0);
      for (const item of itemsIn(document, { start, end: Math.min(document.end, itemsReadTo) }))
        if (holdsSecretBelowLabel(document, item)) kinds.set(item.start, 'password or key');
    }
  }
  return [...kinds]
    .slice(0, MAX_CREDENTIALS_A_FILE)
    .map(([start, kind]) =>
      error(
        { file: document.file, line: document.lineNumber(start) },
        `holds a credential (${kind})`,
        'Remove the value, say where it is kept, and rotate it',
      ),
    );
}

/** A task's folder may be the project's own, so only what the task owns in it counts. */
function ownFiles({ root, folder, owns, mainFile }: Task): Set<string> {
  const isOwned = (name: string): boolean =>
    owns.some((owned) => pathWithin(join(root, owned), join(folder, name)) !== undefined);
  const names = entriesOf(folder).map(({ name }) => name);
  return new Set([mainFile, ...names.filter((name) => /\.(?:md|ya?ml)$/i.test(name) && isOwned(name))]);
}

/** Everything that is wrong with a task, errors first. With `maxScanBytes` it is a quick look, for errors in files up to that size. */
export function verifyTask(task: Task, maxScanBytes = Infinity): Defect[] {
  const defects = [...task.check(maxScanBytes < Infinity)];
  for (const file of ownFiles(task)) {
    const isLarge = (statsOf(join(task.folder, file))?.size ?? 0) > maxScanBytes;
    const document = isLarge ? task.notes.opened(file) : task.notes.open(file);
    if (!document) continue;
    // First, since a conflict is the likely cause of other errors.
    const line = conflictLine(document);
    if (line) defects.unshift(error({ file, line }, CONFLICT, CONFLICT_FIX));
    if (document.end <= maxScanBytes) defects.push(...credentialsIn(document));
  }
  for (const [file, cause] of task.notes.unreadable)
    defects.unshift(error({ file, line: 1 }, cause, 'Make it a readable UTF-8 file inside the project'));
  return defects.sort((a, b) => Number(a.severity === 'warning') - Number(b.severity === 'warning'));
}
