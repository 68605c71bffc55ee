import { listAt } from '../../../base/json.ts';
import { checkpointLine, isHashOf, notesHash, storedCheckpoint } from '../../../checkpoint/checkpoint.ts';
import { Document } from '../../../files/document.ts';
import type { Move } from '../../../files/move-plan.ts';
import type { Notes } from '../../../files/notes.ts';
import { splice } from '../../../markdown/edit.ts';
import { FILES } from '../layout.ts';
import { lineHash } from '../read/index.ts';
import { linesIn } from '../write/snapshot.ts';

/** The documents that describe the present. The logs are history, and keep the paths of their day. */
const CURRENT = [FILES.state, FILES.plan, FILES.snapshot, FILES.resources, FILES.architecture, FILES.blockers];

const asBytes = (text: string): string => Buffer.from(text).toString('latin1');

function repointed(document: Document, moves: Move[]): Document {
  const targets = new Map(moves.map(({ from, to }) => [asBytes(from), asBytes(to)]));
  const names = [...targets.keys()].map((from) => from.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
  const oldPath = new RegExp(`(?<![\\w.-])(?:${names.join('|')})(?![\\w-]|\\.\\w)`, 'g');
  const text = document.bytes
    .toString('latin1')
    .replace(oldPath, (from) => targets.get(from) ?? from)
    // A slot lies one folder deeper than either older layout, so relative links need one more step up.
    .replaceAll('](../', '](../../');
  return new Document(document.file, Buffer.from(text, 'latin1'), document.modifiedAt);
}

type Pair = [state: Document | undefined, snapshot: Document];

/** Updates the checkpoint's hashes to those of the rewritten files, which would otherwise seem edited by hand. */
function withCheckpoint(before: Pair, after: Pair): Document {
  const [[, old], [, snapshot]] = [before, after];
  const line = checkpointLine(snapshot);
  if (!line) return snapshot;
  const hashesOf = (document: Document): string[] => linesIn(document, document).map((one) => lineHash(document, one));
  const newHashes = hashesOf(snapshot);
  const renamed = new Map<unknown, unknown>(hashesOf(old).map((hash, index) => [hash, newHashes[index]]));
  const lines = listAt(storedCheckpoint(snapshot), 'lines');
  const listed = (hashes: unknown[]): string => `"lines":${JSON.stringify(hashes)}`;
  const updated = snapshot
    .text(line.start, line.end)
    .replace(/"notes":"(\w+)"/, (field, hash) => (isHashOf(hash, before) ? `"notes":"${notesHash(after)}"` : field))
    .replace(listed(lines), listed(lines.map((hash) => renamed.get(hash) ?? hash)));
  return splice(snapshot, line, updated);
}

/** Each current document that `moves` would leave pointing at nothing, before and after. No line is added or removed. */
export function repoint(notes: Notes, moves: Move[]): [Document, Document][] {
  const state = notes.open(FILES.state);
  return CURRENT.flatMap((file) => notes.open(file) ?? [])
    .map((before): [Document, Document] => {
      const after = repointed(before, moves);
      if (before.file !== FILES.snapshot) return [before, after];
      return [before, withCheckpoint([state, before], [state && repointed(state, moves), after])];
    })
    .filter(([before, after]) => !before.bytes.equals(after.bytes));
}
