import { join } from 'node:path';
import { statsOf } from './drift/fingerprint.ts';
import { entriesOf, pathWithin } from './files/read.ts';
import type { Document } from './markdown/document.ts';
import { error, type Finding, type Task } from './task.ts';
import { credentialKind, hintsInBytes } from './text/redact.ts';

const MAX_CREDENTIALS_A_FILE = 20;

function credentialsIn(document: Document): Finding[] {
  const findings: Finding[] = [];
  const hints = hintsInBytes();
  while (findings.length < MAX_CREDENTIALS_A_FILE && hints.test(document.raw)) {
    const [start, end] = [document.lineStart(hints.lastIndex - 1), document.lineEnd(hints.lastIndex)];
    hints.lastIndex = end;
    const kind = credentialKind(document.text(start, end));
    if (!kind) continue;
    const source = { file: document.file, line: document.lineNumber(start) };
    findings.push(
      error(source, `holds a credential (${kind})`, 'Remove the value, say where it is kept, and rotate it'),
    );
  }
  return findings;
}

/** A task's folder may be the project's own, so only what the task owns in it counts. */
function ownFiles({ root, folder, owns, mainFile }: Task): Set<string> {
  const isOwned = (name: string): boolean =>
    owns.some((owned) => pathWithin(join(root, owned), join(folder, name)) !== undefined);
  const names = entriesOf(folder).map(({ name }) => name);
  return new Set([mainFile, ...names.filter((name) => /\.(?:md|ya?ml)$/i.test(name) && isOwned(name))]);
}

/** Everything that is wrong with a task, errors first. With `maxScanBytes` it is a quick look, for errors in files up to that size. */
export function verifyTask(task: Task, maxScanBytes = Infinity): Finding[] {
  const findings = [...task.check(maxScanBytes < Infinity)];
  for (const file of ownFiles(task)) {
    if ((statsOf(join(task.folder, file))?.size ?? 0) > maxScanBytes) continue;
    const document = task.notes.open(file);
    if (document && document.end <= maxScanBytes) findings.push(...credentialsIn(document));
  }
  for (const [file, cause] of task.notes.unreadable)
    findings.unshift(error({ file, line: 1 }, cause, 'Make it a readable UTF-8 file inside the project'));
  return findings.sort((a, b) => Number(a.severity === 'warning') - Number(b.severity === 'warning'));
}
