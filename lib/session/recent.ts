import { appendFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { ProcessId } from '../base/process.ts';
import { checkoutId, statsOf } from '../git/worktree.ts';
import { recordsFolder } from '../home/folders.ts';
import { ensureFolder, readRecord, sessionKey, writeRecord } from '../home/records.ts';
import type { Project } from '../task/place.ts';
import { loadSession, type Session, sessionsFolder } from './record.ts';

// Each project has a list of its sessions, the last active at the end, so that no hook walks thousands of records.

const READ_BY_HOOKS = 24;
const KEPT = 500;

const readList = (file: string): string[] => readRecord(file).split('\n').filter(Boolean);
const newestFirst = (keys: string[]): string[] => [...new Set(keys.toReversed())];

/**
 * A session is listed for its folder, where its terminal began, beside the notes that it borrows from another worktree,
 * and for its checkout or inode, which outlast a rename. Scripted runs have lists of their own, so that no number of them
 * pushes a person's session out.
 */
function listFiles({ root, workFolder, worktree }: Project, isScripted: boolean, launchFolder = workFolder): string[] {
  const keys = new Set([
    workFolder,
    launchFolder,
    root,
    worktree ? `checkout-${checkoutId(worktree)}` : `folder-${statsOf(workFolder)?.ino}`,
  ]);
  return [...keys].map((key) => `${sessionsFolder(key)}/${isScripted ? 'scripted' : 'recent'}`);
}

export function markRecent(project: Project, { id, life }: Session): void {
  const key = sessionKey(id);
  for (const file of listFiles(project, !!life.isScripted, life.launchFolder)) {
    const keys = readList(file);
    if (keys.at(-1) === key) continue;
    ensureFolder(dirname(file));
    // Appending needs no lock. The rare rewrite can lose a line, which that session's next hook puts back.
    if (keys.length < 2 * KEPT) appendFileSync(file, `${key}\n`, { mode: 0o600 });
    else writeRecord(file, `${[...newestFirst(keys).slice(0, KEPT).reverse(), key].join('\n')}\n`);
  }
}

/** Up to `limit` sessions of each list of the project. */
export function sessionsOf(project: Project, limit = KEPT): Session[] {
  const files = [...listFiles(project, false), ...listFiles(project, true)];
  const keys = files.flatMap((file) => newestFirst(readList(file)).slice(0, limit));
  return [...new Set(keys)].flatMap((key) => loadSession(key, project.root) ?? []);
}

const processFile = ({ namespace, pid }: ProcessId): string =>
  `${recordsFolder()}/sessions/process-${namespace}-${pid}`;

/** Notes a session as its process's present one, and returns the one before it, in whichever folder that worked. */
export function swapInProcess({ id, life: { process } }: Session): Session | undefined {
  if (!process) return undefined;
  const before = readRecord(processFile(process));
  writeRecord(processFile(process), id);
  return before && before !== id ? loadSession(before) : undefined;
}

const loaded = new WeakMap<Project, Session[]>();

/** The project's latest sessions but one, the last listed first. */
export function otherSessions(project: Project, ownId: string): Session[] {
  if (!loaded.has(project)) loaded.set(project, sessionsOf(project, READ_BY_HOOKS));
  return (loaded.get(project) as Session[]).filter(({ id }) => id !== ownId);
}
