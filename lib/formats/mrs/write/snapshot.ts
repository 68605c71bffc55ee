import { minuteOf } from '../../../base/dates.ts';
import { shortHash } from '../../../base/hash.ts';
import { count } from '../../../base/plain.ts';
import {
  checkpointLine,
  formatCheckpoint,
  generatedLines,
  notesHash,
  type SavePoint,
} from '../../../checkpoint/checkpoint.ts';
import type { Document, Span } from '../../../files/document.ts';
import { appendComment, insert, NONE, removeLines, splice, withSection } from '../../../markdown/edit.ts';
import { escapeText } from '../../../markdown/escape.ts';
import { isNothing } from '../../../markdown/items.ts';
import { readLog } from '../../../markdown/log.ts';
import { leadingValue, ownItems, sectionsNamed, valueNamed } from '../../../markdown/sections.ts';
import { showable } from '../../../markdown/withhold.ts';
import { safeClip, safeLine } from '../../../secrets/redact.ts';
import type { Fact } from '../../../task/task.ts';
import { isAboutOldPlan } from '../../old-plan.ts';
import { CONTAINER } from '../layout.ts';
import { LOGS, lineHash } from '../read/index.ts';
import type { PendingFiles } from './pending-files.ts';

const MAX_FILES_SHOWN = 20;
const TITLE_DATE = /\d{4}[-/.]\d\d?[-/.]\d\d?(?:[ T_]\d\d:?\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?)?/;

function changedFiles({ files, complete }: SavePoint): string[] {
  const paths = Object.keys(files).filter((path) => !`/${path}`.includes(`/${CONTAINER}`));
  const rest = paths.length - MAX_FILES_SHOWN;
  const more = rest > 0 ? [`and ${complete ? '' : 'at least '}${count(rest, 'more file')}`] : [];
  return [...paths.slice(0, MAX_FILES_SHOWN), ...more];
}

/** What a save has to say under each heading. Resources stay out: if a row were restricted later, its copy here would leak. */
function summary(pending: PendingFiles, point: SavePoint): Record<string, string[]> {
  const state = showable(pending.peek('state'));
  const stated = (label: string, value?: Fact): string[] => (value ? [`${label}: ${value.text}`] : []);
  const latest = (label: string, log: 'decisions' | 'findings' | 'progress'): string[] =>
    readLog(showable(pending.peek(log)), 3, isAboutOldPlan)
      .facts.slice(0, 5)
      .map(({ text }) => label + text);
  const revision = point.revision ? `revision ${point.revision.slice(0, 12)}` : 'no commit yet';
  return {
    Context: [
      ...stated('Goal', valueNamed(state, 'goal')),
      ...stated('Status', leadingValue(state, 'status')),
      ...(point.worktree ? [`Git: ${point.branch ? `branch ${point.branch}` : 'detached HEAD'}, ${revision}`] : []),
    ],
    'Recent Progress': latest('', 'progress'),
    'Current Focus': ['Current phase', 'Next action'].flatMap((label) =>
      stated(label, leadingValue(state, label.toLowerCase())),
    ),
    'Files Modified': changedFiles(point),
    'Next Session Should Know': [...latest('Decided ', 'decisions'), ...latest('Found ', 'findings')],
  };
}

export function linesIn(document: Document, { start, end }: Span): Span[] {
  const lines: Span[] = [];
  for (let at = start; at < end; at = document.nextLine(at)) lines.push({ start: at, end: document.lineEnd(at) });
  return lines;
}

/** Swaps a section's generated lines for `lines`, and returns those that it wrote. */
function refill(original: Document, title: string, lines: string[], generated: Set<unknown>): [Document, string[]] {
  const [complete, section] = withSection(original, title);
  const placeholders = ownItems(complete, section).filter(({ source, kind }) => kind !== 'code' && isNothing(source));
  const isPlaceholder = (line: Span): boolean =>
    placeholders.some(({ start }) => start === line.start) && !complete.text(line.start, line.end).includes('<!--');
  const body = linesIn(complete, { start: complete.nextLine(section.heading.end), end: section.heading.bodyEnd });
  const stale = body.filter(
    (line) =>
      !complete.blockAt(line.start) &&
      (generated.has(lineHash(complete, line)) || (lines.length > 0 && isPlaceholder(line))),
  );
  // A copy of a line that was written by hand would get that line deleted by the next save.
  const byHand = body.filter((line) => !stale.includes(line)).map(({ start, end }) => complete.text(start, end));
  const fresh = lines.filter((line) => !byHand.includes(line));
  const written = fresh.length || byHand.some((line) => line.trim()) ? fresh : [NONE];
  const cleared = stale.reduceRight(removeLines, complete);
  return [insert(cleared, section.heading.end, written.map((line) => `\n${line}`).join('')), fresh];
}

function withDate(snapshot: Document, date: string): Document {
  const heading = sectionsNamed(snapshot, 'snapshot')[0]?.heading;
  if (!heading) return insert(snapshot, snapshot.start, `# Snapshot: ${date}\n\n`);
  const title = snapshot.text(heading.start, heading.end);
  const dated = TITLE_DATE.test(title)
    ? title.replace(TITLE_DATE, date)
    : `${title.trimEnd().replace(/:$/, '')}: ${date}`;
  return splice(snapshot, heading, dated);
}

/** Replaces the title's date, the last save's lines and the checkpoint. Every other line was written by hand. */
export function refreshSnapshot(pending: PendingFiles, point: SavePoint): void {
  let snapshot = pending.open('snapshot');
  const generated = new Set<unknown>();
  // A merge can leave two checkpoint lines.
  for (let line = checkpointLine(snapshot); line; line = checkpointLine(snapshot)) {
    for (const hash of generatedLines(snapshot)) generated.add(hash);
    snapshot = removeLines(snapshot, line);
  }
  snapshot = withDate(withSection(snapshot, 'Blockers')[0], minuteOf(pending.time));
  const lines: string[] = [];
  for (const [title, texts] of Object.entries(summary(pending, point))) {
    const bullets = texts.map((text) => `- ${escapeText(safeLine(safeClip(text, 400)))}`);
    const [refilled, written] = refill(snapshot, title, bullets, generated);
    snapshot = refilled;
    lines.push(...written.map(shortHash));
  }
  const notes = notesHash([pending.ifAny('state'), snapshot]);
  const logs = notesHash(LOGS.map((log) => pending.ifAny(log)));
  pending.set('snapshot', appendComment(snapshot, formatCheckpoint({ ...point, notes, logs, lines })));
}
