import { Document, type Span } from '../files/document.ts';
import { archiveOf } from '../formats/read-task.ts';
import type { PassageView } from '../task/task.ts';
import type { SearchSource } from './search.ts';

/** The search holds every file in memory, so older archives are left out once this much has been read. */
const MAX_ARCHIVE_BYTES = 16 * 1024 * 1024;
/** What an earlier task found counts a little less than the same words in the present one. */
const ARCHIVE_WEIGHT = 0.8;

/** A project's archived tasks, newest first, each labelled with its folder, and how many were too much to read. */
export function archiveSources(root: string): { sources: SearchSource[]; omitted: number } {
  const archived = Object.values(archiveOf(root)).flat();
  const sources: SearchSource[] = [];
  let bytes = 0;
  for (const { id, read } of archived) {
    if (bytes > MAX_ARCHIVE_BYTES) break;
    const histories = read().history();
    for (const history of histories) history.weight *= ARCHIVE_WEIGHT;
    for (const { document } of histories) bytes += document.end;
    sources.push({ label: id, histories });
  }
  return { sources, omitted: archived.length - sources.length };
}

/** Plain texts, oldest first. A match has no `file`, and its `line` is the text's place in the list, from 1. */
export function textSource(label: string, texts: string[]): SearchSource {
  // One line each, behind a mark, so that no text can open a comment or a code fence that hides the others.
  const lines = texts.map((text) => `> ${text.replace(/[\r\n]/g, ' ')}\n`);
  const document = new Document('', Buffer.from(lines.join('')));
  let end = 0;
  const passages = lines.map((line, index) => {
    const start = end;
    end += Buffer.byteLength(line);
    return { start, end, text: texts[index] as string };
  });
  return { label, histories: [{ document, passages, view: ({ text }: Span & PassageView) => ({ text }), weight: 1 }] };
}
