import { type Document, indexAt } from '../../../files/document.ts';
import { entriesOf, entryText } from '../../../markdown/log.ts';
import { showable } from '../../../markdown/withhold.ts';
import { MASK, redact } from '../../../secrets/redact.ts';
import type { Task } from '../../../task/task.ts';
import type { ResourceScan } from '../../writer-contract.ts';
import { FILES } from '../layout.ts';
import { addResource, guessType, nextResourceNumber } from './resources.ts';
import { openOrStart } from './templates.ts';

const MAX_DRAFTS = 100;
const SIGN = /:\/\/|git@|~\/|\/(?:home|Users|opt|srv|var|etc|mnt)\//g;
const POINTER =
  /(?<![\w/.+-])(?:[a-z][a-z\d+]{1,15}:\/\/|git@|~\/|\/(?:home|Users|opt|srv|var|etc|mnt)\/)(?:\[redacted\]|[^\s<>"'`|()[\]\u3000-\u303f\uff00-\uffef]){2,500}/g;

/** Each pointer with its offset, credentials removed. Comments are passed over. */
function* pointersIn(document: Document): Generator<[string, number]> {
  const entries = entriesOf(document);
  let scannedTo = 0;
  for (const { index } of document.raw.matchAll(SIGN)) {
    const entry = entries[indexAt(entries, index)];
    if (index < scannedTo || !entry || document.blockAt(index)?.kind === 'comment') continue;
    scannedTo = entry.end;
    const line = document.lineStart(index);
    for (const [pointer] of redact(entryText(document, entry)).matchAll(POINTER)) {
      const at = document.raw.indexOf(pointer.split(MASK)[0] as string, line);
      if (!pointer.includes('…'))
        yield [pointer.replace(/[.,;:!?*]{1,5}$/, ''), at >= 0 && at < entry.end ? at : index];
    }
  }
}

/** Drafts are guesses, so they start as restricted: on disk, but in no digest until someone has checked them. */
export function scanResources({ notes }: Task): ResourceScan {
  const before = openOrStart(notes, 'resources');
  const known = new Set(redact(before.text(0, before.end)).match(POINTER));
  const first = nextResourceNumber(before);
  let after = before;
  const drafts: ResourceScan['drafts'] = [];
  // The snapshot repeats the other files, so it goes last and is rarely named as a source.
  const files = Object.values(FILES).filter((file) => file !== FILES.resources && file !== FILES.snapshot);
  for (const document of [...files, FILES.snapshot].flatMap((file) => notes.open(file) ?? []).map(showable)) {
    for (const [pointer, offset] of pointersIn(document)) {
      if (drafts.length === MAX_DRAFTS) break;
      if (known.has(pointer)) continue;
      known.add(pointer);
      const [{ file }, line] = [document, document.lineNumber(offset)];
      const row = { id: `R${first + drafts.length}`, type: guessType(pointer), pointer };
      drafts.push({ file, line, ...row, heldCredential: pointer.includes(MASK) });
      after = addResource(after, { ...row, name: `Draft from ${file}:${line}`, sensitivity: 'restricted' });
    }
  }
  const report =
    drafts.length === MAX_DRAFTS ? [`Stopped at ${MAX_DRAFTS} drafts. Scan again after writing them.`] : [];
  return { drafts, documents: drafts.length ? [after] : [], report };
}
