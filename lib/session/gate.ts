import { existsSync, utimesSync } from 'node:fs';
import { shellWord } from '../base/shell.ts';
import { entriesOf, modifiedAt } from '../files/read.ts';
import type { CompactionMarks } from '../harness/harness.ts';
import { recordsFolder } from '../home/folders.ts';
import { jotRecord, readRecord, removeRecord, sessionKey } from '../home/records.ts';

// A session's gate is a few small files that tell the launcher (installers/launcher.ts) which hooks need no Node.
// Each file of terms sets shell variables. Where one is missing, or a watched path is newer than it, Node is started.

/** How much may happen before the context is measured again. */
export interface Allowance {
  calls: number;
  /** The total size of the calls' payloads, which is about what they add to the context. */
  bytes: number;
}

export const LONG_SLEEP: Allowance = { calls: 60, bytes: 4_000_000 };

/** When the end of a turn need not look: while fewer than `room` files differ from what was last seen. */
export interface QuietChanges {
  /** What `git status` printed. Each line that it has gained or lost counts as a changed file. */
  status: string;
  /** These count once they are newer than the terms, or gone. */
  files: string[];
  room: number;
  /** When the terms expire. */
  until?: number;
  /** For the launcher to print, once, while they hold. */
  output?: string;
}

/** Wakes a hook once `file` holds `text` after byte `offset`. */
export interface Lookout {
  file: string;
  offset: number;
  text: string;
}

const lookoutTerms = (lookout?: Lookout): Record<string, string> =>
  lookout ? { lookout: lookout.file, offset: `${lookout.offset + 1}`, text: lookout.text } : {};

const MAX_LISTED_FILES = 150;
/** A little before this hook read anything, so that a change while it runs counts as newer than its terms. */
export const TERMS_TIME = Date.now() - 10;

const gateFile = (sessionId: string, part: string): string =>
  `${recordsFolder()}/gates/${sessionKey(sessionId)}.${part}`;

export function writeDated(path: string, content: string, time: number): void {
  if (jotRecord(path, content)) utimesSync(path, time / 1000, time / 1000);
}

function writeTerms(sessionId: string, moment: string, terms: Record<string, string | string[]>): void {
  const lists = Object.values(terms).filter(Array.isArray);
  // The launcher splits a list at its line breaks.
  if (lists.flat().some((item) => item.includes('\n'))) removeRecord(gateFile(sessionId, moment));
  else {
    const lines = Object.entries(terms).map(([name, value]) => `${name}=${shellWord([value].flat().join('\n'))}\n`);
    // The last line shows that the file is whole.
    writeDated(gateFile(sessionId, moment), `${lines.join('')}terms=${moment}\n`, TERMS_TIME);
  }
}

export function wakeAt(sessionId: string, ...moments: ('prompt' | 'tool' | 'stop' | 'pre-compact')[]): void {
  for (const moment of moments) removeRecord(gateFile(sessionId, moment));
}

/** Shows the launcher that Node has seen this session. */
export function openGate(sessionId: string): void {
  if (!existsSync(gateFile(sessionId, 'left'))) setAllowance(sessionId, LONG_SLEEP);
}

/** A tool call spends from the calls, and the end of a turn from a count of its own that starts the same. */
export const setAllowance = (sessionId: string, { calls, bytes }: Allowance): boolean =>
  jotRecord(gateFile(sessionId, 'left'), `${calls} ${calls} ${bytes}\n`);

/** Text for the launcher to print, once, unless a watched path has changed. */
export interface Prepared {
  output: string;
  watched: string[];
  /** The file that the text comes from. A deletion shows in no time of a watched path. */
  source: string;
  /** Only once the launcher has printed what was prepared for the end of the turn. */
  followsStop?: boolean;
}

export function sleepThroughPrompts(sessionId: string, lookout?: Lookout, prepared?: Prepared): void {
  if (!prepared && !lookout && readRecord(gateFile(sessionId, 'prompt')) === 'terms=prompt\n') return;
  const { followsStop, ...terms } = prepared ?? {};
  writeTerms(sessionId, 'prompt', { ...lookoutTerms(lookout), ...terms, ...(followsStop && { follows: 'stop' }) });
}

/** Sleeps from the first prompt on, if that matches one of the shell patterns. */
export const sleepFromFirstPrompt = (sessionId: string, patterns: string[], lookout?: Lookout): void =>
  writeTerms(sessionId, 'prompt', { patterns, ...lookoutTerms(lookout) });

/** When the launcher left this mark, or 0. The mark goes, and with it the terms that it was left under. */
function takeMark(sessionId: string, moment: string, mark: string): number {
  const time = modifiedAt(gateFile(sessionId, mark));
  if (time) for (const part of [moment, mark]) removeRecord(gateFile(sessionId, part));
  return time;
}

/** Whether such a prompt has come since this was last asked. */
export const takeFirstPrompt = (sessionId: string): boolean => takeMark(sessionId, 'prompt', 'prompted') > 0;

/** `place` is what a payload holds while the agent is still in the folder that the text was prepared for. */
export const sleepThroughCompactions = (
  sessionId: string,
  marks: CompactionMarks & { place: string },
  { output, watched, source }: Prepared,
): void => writeTerms(sessionId, 'pre-compact', { output, watched, source, ...marks });

/** Keeps the launcher of another install from answering the compaction that this one has. */
export const claimCompaction = (sessionId: string, scope: string): boolean =>
  jotRecord(gateFile(sessionId, 'compacted'), `${scope}\n`);

/** The compaction that the launcher has answered since this was last asked, and what it printed. */
export function takeCompaction(sessionId: string): { at: number; isAutomatic: boolean; text: string } | undefined {
  const file = gateFile(sessionId, 'compacted');
  const at = modifiedAt(file);
  if (!at) return undefined;
  const [, cause, ...lines] = readRecord(file).split('\n');
  removeRecord(file);
  return cause ? { at, isAutomatic: cause === 'automatic', text: lines.join('\n') } : undefined;
}

/** When the launcher printed the output prepared for this moment, if it has since this was last asked. */
export const takePrintTime = (sessionId: string, moment: 'prompt' | 'stop'): number =>
  takeMark(sessionId, moment, `${moment}-printed`);

/** Sleeps until the allowance is spent, or a payload matches one of the shell patterns. */
export const sleepThroughTools = (sessionId: string, patterns: string[], watched: string[], lookout?: Lookout): void =>
  writeTerms(sessionId, 'tool', { patterns, watched, ...lookoutTerms(lookout) });

/**
 * With no `changes`, no change of the project's files can make anything due. A turn that ends in another folder than this
 * hook's always wakes, since the session may have moved.
 */
export function sleepThroughStops(sessionId: string, watched: string[], changes?: QuietChanges): void {
  const shared = { watched, place: process.cwd() };
  if (!changes) writeTerms(sessionId, 'stop', shared);
  else if (changes.files.length > MAX_LISTED_FILES || changes.status.length > 200 * MAX_LISTED_FILES)
    wakeAt(sessionId, 'stop');
  else {
    const { status, files, room, until, output = '' } = changes;
    // A shell cannot read the clock without starting a program, but it can compare the times of two files.
    if (until) writeDated(gateFile(sessionId, 'until'), '', until);
    writeTerms(sessionId, 'stop', { ...shared, output, status, files, room: `${room}`, expires: until ? 'yes' : '' });
  }
}

/** When the launcher saw the session end, or 0. */
export const reportedEnd = (sessionId: string): number => modifiedAt(gateFile(sessionId, 'ended'));
export const forgetEnd = (sessionId: string): void => removeRecord(gateFile(sessionId, 'ended'));

/** What is prepared for the hooks that start in one folder. Its path mirrors the folder's, so that a shell can name it. */
export const FOLDER_NOTES = { parent: 'folders', name: '.carryover' };

/** Undefined when no launcher started this hook. */
export function folderNotes(): string | undefined {
  const folder = process.env.CARRYOVER_FOLDER;
  return folder && `${recordsFolder()}/${FOLDER_NOTES.parent}${folder}/${FOLDER_NOTES.name}`;
}

/** The launcher exits at once where it sees no notes, unless some session there has asked it to look at the gates. */
export function askForAttention(sessionId: string, isNeeded: boolean): void {
  const flag = folderNotes() && `${folderNotes()}/awake-${sessionKey(sessionId)}`;
  if (flag && !isNeeded) removeRecord(flag);
  else if (flag && !existsSync(flag)) jotRecord(flag, '');
}

/** The sessions that have asked for attention in this folder. */
export const sessionsAsking = (): string[] =>
  entriesOf(folderNotes() ?? '').flatMap(({ name }) => (name.startsWith('awake-') ? name.slice('awake-'.length) : []));
