import { appendFileSync } from 'node:fs';
import { ensureFolder, readRecord, sessionKey, writeRecord } from '../home/records.ts';
import type { Project } from '../task/place.ts';
import { loadSession, type Session, sessionsFolder } from './record.ts';

// Each project has a list of its sessions, the last active at the end, so that no hook walks thousands of records.

const READ_BY_HOOKS = 24;
const KEPT = 500;

const listFile = (folder: string): string => `${sessionsFolder(folder)}/recent`;
const readList = (folder: string): string[] => readRecord(listFile(folder)).split('\n').filter(Boolean);
const newestFirst = (keys: string[]): string[] => [...new Set(keys.toReversed())];

/** A linked worktree that borrows its notes lists its sessions both for itself and beside those notes. */
const foldersOf = ({ root, workFolder }: Project): string[] => [...new Set([workFolder, root])];

export function markRecent(project: Project, id: string): void {
  const key = sessionKey(id);
  for (const folder of foldersOf(project)) {
    const keys = readList(folder);
    if (keys.at(-1) === key) continue;
    ensureFolder(sessionsFolder(folder));
    // Appending needs no lock. The rare rewrite can lose a line, which that session's next hook puts back.
    if (keys.length < 2 * KEPT) appendFileSync(listFile(folder), `${key}\n`, { mode: 0o600 });
    else writeRecord(listFile(folder), `${[...newestFirst(keys).slice(0, KEPT).reverse(), key].join('\n')}\n`);
  }
}

/** Up to `limit` sessions of each list of the project. */
export function sessionsOf(project: Project, limit = KEPT): Session[] {
  const keys = foldersOf(project).flatMap((folder) => newestFirst(readList(folder)).slice(0, limit));
  return [...new Set(keys)].flatMap((key) => loadSession(key, project.root) ?? []);
}

const loaded = new WeakMap<Project, Session[]>();

/** The project's latest sessions but one, the last listed first. */
export function otherSessions(project: Project, ownId: string): Session[] {
  if (!loaded.has(project)) loaded.set(project, sessionsOf(project, READ_BY_HOOKS));
  return (loaded.get(project) as Session[]).filter(({ id }) => id !== ownId);
}
