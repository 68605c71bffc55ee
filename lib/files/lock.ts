import { closeSync, lstatSync, openSync, readdirSync, unlinkSync } from 'node:fs';
import { Refusal } from '../base/errors.ts';
import { isAlive, pidNamespace } from '../base/process.ts';
import { entriesOf } from './read.ts';
import { isLeftover, whyNotWritten } from './replace.ts';

const ABANDONED_AFTER_MS = 10_000;
const PATIENCE_MS = 70_000;
const PREFIX = '.carryover-lock';

export const isLockOrLeftover = (name: string): boolean => name.startsWith(PREFIX) || isLeftover(name);

function remove(path: string): void {
  try {
    unlinkSync(path);
  } catch {
    // Another waiter removed it, or the work moved its folder.
  }
}

function removeIfAbandoned(path: string, namespace: string): boolean {
  const [theirNamespace, pid] = path.split('.').slice(-3);
  const idle = Math.abs(Date.now() - (lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0));
  // From another pid namespace, such as a sandbox, we cannot see whether the holder lives, so only the lock's age tells.
  const abandoned =
    theirNamespace === namespace ? !isAlive(Number(pid)) || idle > 6 * ABANDONED_AFTER_MS : idle > ABANDONED_AFTER_MS;
  if (abandoned) remove(path);
  return abandoned;
}

/** Makes this process's lock file, and then lists the folder to see who else wants the lock. */
function announce(folder: string, own: string): string[] {
  try {
    closeSync(openSync(`${folder}/${own}`, 'wx'));
    return readdirSync(folder);
  } catch (error) {
    throw new Refusal(`cannot write in ${folder}: ${whyNotWritten(error)}. Nothing was written.`);
  }
}

/**
 * Takes a lock in `folder` and returns its release. Each contender makes a file of its own and holds the lock when it
 * finds no other, so clearing a dead holder's file can never remove a live one's.
 */
export function takeLock(folder: string, subject: string, patienceMs = PATIENCE_MS): () => void {
  const prefix = `${PREFIX}.${subject}.`;
  const namespace = pidNamespace();
  const deadline = Date.now() + patienceMs;
  for (let attempt = 1; ; attempt++) {
    const own = `${prefix}${namespace}.${process.pid}.${Math.random().toString(36).slice(2)}`;
    const rivals = announce(folder, own).filter(
      (name) => name.startsWith(prefix) && name !== own && !removeIfAbandoned(`${folder}/${name}`, namespace),
    );
    if (!rivals.length) return () => remove(`${folder}/${own}`);
    remove(`${folder}/${own}`);
    if (Date.now() > deadline) throw new Refusal(`another carryover process is still writing in ${folder}. Try again.`);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * Math.min(attempt * 10, 150));
  }
}

/**
 * Runs `work`, and then releases every lock that it has taken. `lock` takes the one that every writer of a folder takes,
 * and removes a killed one's temporary files.
 */
export function withLocks<Result>(work: (lock: (folder: string) => void) => Result): Result {
  const releases = new Map<string, () => void>();
  try {
    return work((folder) => {
      if (releases.has(folder)) return;
      releases.set(folder, takeLock(folder, 'notes'));
      for (const { name } of entriesOf(folder)) if (isLeftover(name)) remove(`${folder}/${name}`);
    });
  } finally {
    for (const release of releases.values()) release();
  }
}

/** Runs `work` while no other carryover process writes in `folder`. */
export const withLock = <Result>(folder: string, work: () => Result): Result =>
  withLocks((lock) => {
    lock(folder);
    return work();
  });
