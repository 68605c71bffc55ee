import { shortHash } from '../base/hash.ts';
import { isObject, type JsonObject, listAt, numberAt, parseObject, stringAt } from '../base/json.ts';
import { conflictSpans } from '../files/conflicts.ts';
import { type Document, type Span, spanAt } from '../files/document.ts';
import { isRevision } from '../git/commits.ts';
import type { GitStatus } from '../git/status.ts';
import { type Worktree, worktreeAround } from '../git/worktree.ts';
import { credentialKind } from '../secrets/redact.ts';
import type { Checkpoint } from '../task/saved-state.ts';
import { fingerprint, isUntouchedSince, statsIn } from './fingerprint.ts';

const MAX_FILES = 300;
const [OPENING, CLOSING] = ['<!-- carryover-checkpoint ', '-->'];

/** Empties the checkpoint's line, whose hashes can by chance spell a label and its value. */
export const withoutCheckpoint = (text: string): string =>
  text.replace(new RegExp(`^${OPENING}\\{[^<>\\n]*\\} ${CLOSING}`, 'gm'), '');

/** A checkpoint as it is stored. */
export interface SavePoint extends Omit<Checkpoint, 'exact' | 'superseded' | 'supersededTime'> {
  version: 1;
  time: number;
  /** When the notes were written, if git brought that edit after the last save here. */
  written?: number;
  files: Record<string, string>;
  complete: boolean;
}

export const worktreeKey = ({ top }: Worktree): string => shortHash(top);

/** A file that is untouched since `earlier` is not read again. */
export function takeSavePoint(
  status: GitStatus | undefined,
  isState: (path: string) => boolean,
  earlier?: Checkpoint['exact'],
): SavePoint {
  const time = Date.now();
  if (!status) return { version: 1, time, files: {}, complete: false };
  const { worktree, branch, revision } = status;
  const dirty = status.dirty.map(({ path }) => path).filter((path) => !isState(path));
  const listed = dirty.slice(0, MAX_FILES).filter((path) => !credentialKind(path));
  const fingerprintOf = (path: string): string => {
    const stats = statsIn(worktree, path);
    const known = earlier && stats && isUntouchedSince(stats, earlier.time) && earlier.files.get(path);
    return known || fingerprint(worktree, path, stats);
  };
  const files = Object.fromEntries(listed.map((path) => [path, fingerprintOf(path)]));
  const complete = listed.length === dirty.length && !status.unsure.length;
  return { version: 1, time, branch, revision, worktree: worktreeKey(worktree), files, complete };
}

/**
 * A checkpoint may come from a stranger's clone, so paths that leave the worktree and anything but a revision are
 * dropped. `savedAt` is given only while the notes are as that save left them.
 */
export function checkpointFrom(stored: JsonObject, savedAt?: number): Checkpoint {
  const revision = stringAt(stored, 'revision');
  const files = Object.entries(isObject(stored.files) ? stored.files : {})
    .filter(([path]) => !/^[\\/]|^\w:|(?:^|[\\/])\.\.(?:[\\/]|$)/.test(path))
    .map(([path, saved]): [string, string] => [path, String(saved)]);
  return {
    task: stringAt(stored, 'task'),
    branch: stringAt(stored, 'branch'),
    revision: isRevision(revision) ? revision : undefined,
    worktree: stringAt(stored, 'worktree'),
    exact: savedAt ? { time: savedAt, files: new Map(files), complete: stored.complete === true } : undefined,
    superseded: savedAt ? undefined : new Map(files),
    supersededTime: savedAt ? undefined : numberAt(stored, 'time'),
  };
}

export function checkpointLine(document: Document): Span | undefined {
  const start = document.raw.lastIndexOf(OPENING);
  return start >= 0 && document.lineStart(start) === start ? { start, end: document.lineEnd(start) } : undefined;
}

/** `raw` has a character for each byte, so the dash before a claim is spelled as its three bytes. */
const withoutClaims = (raw: string): string =>
  raw.replace(/ \xe2\x80\x94 OWNED, started .*/g, '').replaceAll('[~]', '[ ]');

const HASHED_LENGTH = 50_000;
/** What a Markdown formatter changes: bullet signs, emphasis, escapes, the length of a rule, and white space. */
const FORMATTING = /^[ \t]*[-+](?= )|[ \t\n*_\\]|-{2,}/gm;

function hashOf(documents: (Document | undefined)[], simplify: (text: string) => string): string {
  const parts = documents.map((shown) => {
    const document = shown?.original;
    if (!document) return '';
    const line = checkpointLine(document);
    const text = document.raw.slice(document.start, line?.start) + (line ? document.raw.slice(line.end) : '');
    const plain = simplify(withoutClaims(text.replaceAll('\r', '')).trim());
    return `${plain.length}${plain.slice(0, HASHED_LENGTH)}`;
  });
  return shortHash(parts.join('\0'));
}

/**
 * Leaves out line endings, so that a clone hashes as its origin does; the checkpoint line; and claims and formatting,
 * which are no save. In a long log, formatting would be too slow to take out.
 */
export const notesHash = (documents: (Document | undefined)[]): string =>
  hashOf(documents, (text) => (text.length > HASHED_LENGTH ? text : text.replace(FORMATTING, '')));

/** As earlier releases stored it. */
export const hashWithFormatting = (documents: (Document | undefined)[]): string => hashOf(documents, String);

export const isHashOf = (hash: unknown, documents: (Document | undefined)[]): boolean =>
  hash === notesHash(documents) || hash === hashWithFormatting(documents);

/** One comment line. Angle brackets are escaped so that no file name can end it. */
export const formatCheckpoint = (stored: SavePoint & JsonObject): string =>
  `${OPENING}${JSON.stringify(stored).replaceAll('<', '\\u003c').replaceAll('>', '\\u003e')} ${CLOSING}`;

/** Of two checkpoints in conflict, the one that was taken in `folder`. A rebase puts it last, and a merge first. */
function ownLine(document: Document, folder: string | undefined): Span | undefined {
  const last = checkpointLine(document);
  const conflict = last && spanAt(conflictSpans(document), last.start);
  if (!conflict) return last;
  const start = document.raw.indexOf(OPENING, conflict.start);
  const first = { start, end: document.lineEnd(start) };
  const worktree = folder && worktreeAround(folder);
  const isOwn = (line: Span): boolean =>
    !!worktree && document.text(line.start, line.end).includes(`"${worktreeKey(worktree)}"`);
  return [first, last].find(isOwn) ?? first;
}

export function storedCheckpoint(holder: Document | undefined, folder?: string): JsonObject | undefined {
  const document = holder?.original;
  const line = document && ownLine(document, folder);
  const rest = line && document.text(line.start + OPENING.length, line.end).trim();
  return rest ? parseObject(rest.slice(0, -CLOSING.length)) : undefined;
}

/** The hashes of the lines that the last save generated. Any other line was written by hand. */
export const generatedLines = (document: Document | undefined): Set<unknown> =>
  new Set(listAt(storedCheckpoint(document), 'lines'));
