import { appendFileSync } from 'node:fs';
import { readRecord, sessionKey, writeRecord } from '../home/records.ts';
import { loadSession, type Session, sessionsFolder } from './record.ts';

// A short list of a project's latest sessions, so that no hook has to walk thousands of records.

const LISTED = 24;

const listFile = (root: string): string => `${sessionsFolder(root)}/recent`;
const readList = (root: string): string[] => readRecord(listFile(root)).split('\n').filter(Boolean);
const newestOf = (keys: string[]): string[] => [...new Set(keys.toReversed())].slice(0, LISTED);

export function markRecent(root: string, id: string): void {
  const keys = readList(root);
  const key = sessionKey(id);
  if (keys.at(-1) === key) return;
  // Appending needs no lock. The rare rewrite can lose a line, which that session's next turn puts back.
  if (keys.length < 10 * LISTED) appendFileSync(listFile(root), `${key}\n`, { mode: 0o600 });
  else writeRecord(listFile(root), `${[...newestOf(keys).reverse(), key].join('\n')}\n`);
}

const loaded = new Map<string, Session[]>();

/** The project's other sessions, the last active first. */
export function otherSessions(root: string, ownId: string): Session[] {
  if (!loaded.has(root)) {
    const keys = newestOf(readList(root)).filter((key) => key !== sessionKey(ownId));
    loaded.set(
      root,
      keys.flatMap((key) => loadSession(root, key) ?? []),
    );
  }
  return loaded.get(root) as Session[];
}
