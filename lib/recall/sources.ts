import { Document } from '../files/document.ts';
import { archivedFolders, readArchived } from '../formats/amnesia/archived.ts';
import { archivedTasks } from '../formats/archived.ts';
import { readTask } from '../formats/read-task.ts';
import type { SearchSource } from './search.ts';

/** The search holds every file in memory, so older archives are left out once this much has been read. */
const MAX_ARCHIVE_BYTES = 16 * 1024 * 1024;
/** What an earlier task found counts a little less than the same words in the present one. */
const ARCHIVE_WEIGHT = 0.8;

/** A project's archived tasks, newest first, each labelled with its folder, and how many were too much to read. */
export function archiveSources(root: string): { sources: SearchSource[]; omitted: number } {
  const archived = [
    ...archivedTasks(root).map((ref) => ({ label: ref.id, read: () => readTask(ref).history() })),
    ...archivedFolders(root).map((label) => ({ label, read: () => readArchived(root, label).history() })),
  ];
  const sources: SearchSource[] = [];
  let bytes = 0;
  for (const { label, read } of archived) {
    if (bytes > MAX_ARCHIVE_BYTES) break;
    const histories = read().map((history) => ({ ...history, weight: history.weight * ARCHIVE_WEIGHT }));
    for (const { document } of histories) bytes += document.end;
    sources.push({ label, histories });
  }
  return { sources, omitted: archived.length - sources.length };
}

/** Plain texts, oldest first. A match has no `file`, and its `line` is the text's place in the list, from 1. */
export function textSource(label: string, texts: string[]): SearchSource {
  // One line each, behind a mark, so that no text can open a comment or a code fence that hides the others.
  const lines = texts.map((text) => `> ${text.replace(/[\r\n]/g, ' ')}\n`);
  const document = new Document('', Buffer.from(lines.join('')));
  const textAt = new Map<number, string>();
  let end = 0;
  const passages = lines.map((line, index) => {
    const start = end;
    end += Buffer.byteLength(line);
    textAt.set(start, texts[index] as string);
    return { start, end };
  });
  const view = ({ start }: { start: number }) => ({ text: textAt.get(start) ?? '' });
  return { label, histories: [{ document, passages, view, weight: 1 }] };
}
