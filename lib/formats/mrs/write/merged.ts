import { shortHash } from '../../../base/hash.ts';
import { generatedLines } from '../../../checkpoint/checkpoint.ts';
import { conflictLine, conflictSpans } from '../../../files/conflicts.ts';
import { Document } from '../../../files/document.ts';
import { NONE, splice } from '../../../markdown/edit.ts';
import type { PendingFiles } from './pending-files.ts';

// Two branches that save one task always conflict in the lines that every save rewrites. A union merge would hide that,
// but would also bring back a cleared blocker. So git reports them, and the next save settles those that hold no more.

const SIGNATURE = /^\*\*(?:Last Updated|Updated By):\*\* /;
const TITLE = /^# Snapshot: [\d :-]+$/;
const isCheckpoint = (line: string): boolean => line.startsWith('<!-- carryover-checkpoint ');

/** Keeps our side of each conflict, if the sides of all differ only in lines that a save rewrites. */
function settle(document: Document, isRewritten: (line: string) => boolean): Document | undefined {
  let result = document;
  for (const span of conflictSpans(document).toReversed()) {
    const lines = document.text(span.start, span.end).split(/\r?\n/);
    const size = /^<+(?= )/.exec(lines[0] ?? '')?.[0].length ?? 0;
    const base = lines.findIndex((line) => line.startsWith(`${'|'.repeat(size)} `));
    const divider = lines.indexOf('='.repeat(size));
    if (!size || divider < 0 || !lines.at(-1)?.startsWith(`${'>'.repeat(size)} `)) return undefined;
    const [ours, theirs] = [lines.slice(1, base < 0 ? divider : base), lines.slice(divider + 1, -1)];
    const content = (side: string[]): string => side.filter((line) => line && !isRewritten(line)).join('\n');
    if (content(ours) !== content(theirs)) return undefined;
    // Their checkpoint tells the save which lines of theirs were generated, among those that merged cleanly.
    result = splice(result, span, [...ours, ...theirs.filter(isCheckpoint)].join('\n'));
  }
  return result;
}

function isGeneratedIn(snapshot: Document): (line: string) => boolean {
  const checkpoints = snapshot.text(snapshot.start, snapshot.end).split('\n').filter(isCheckpoint);
  const hashes = new Set(checkpoints.flatMap((line) => [...generatedLines(new Document('', Buffer.from(line)))]));
  return (line) => line === NONE || TITLE.test(line) || isCheckpoint(line) || hashes.has(shortHash(line));
}

/** A file with any other conflict stays as it is, and is refused. */
export function settleNeedlessConflicts(pending: PendingFiles): void {
  for (const name of ['state', 'snapshot'] as const) {
    const document = pending.peek(name);
    if (!conflictLine(document)) continue;
    const settled = settle(document, name === 'state' ? (line) => SIGNATURE.test(line) : isGeneratedIn(document));
    if (settled && !conflictLine(settled)) pending.setSettled(name, settled);
  }
}
