import { existsSync, readFileSync, readlinkSync } from 'node:fs';
import { errorCode } from './errors.ts';

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

let namespace: string | undefined;

/** Sandboxes number their processes afresh, so a pid means something only within its namespace. */
export function pidNamespace(): string {
  namespace ??= existsSync('/proc/self/ns/pid') ? readlinkSync('/proc/self/ns/pid').slice(5, -1) : 'host';
  return namespace;
}

/** A pid is given out again, so a process is known by its start time too, where the system tells that. */
export interface ProcessId {
  pid: number;
  namespace: string;
  started?: string;
}

/** What Linux tells of a process, from its state on. Empty elsewhere. */
function statOf(pid: number): string[] {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  } catch {
    return [];
  }
}

/** In clock ticks since boot. 'dead' for a process that has ended but that its parent has not yet waited for. */
function startTime(pid: number): string | undefined {
  const fields = statOf(pid);
  return fields[0] === 'Z' ? 'dead' : fields[19];
}

/** A process and those above it, nearest first. */
export const lineageOf = (pid: number): number[] => (pid > 1 ? [pid, ...lineageOf(Number(statOf(pid)[1]))] : []);

/** Empty where the system does not tell them. */
export function argumentsOf({ pid }: ProcessId): string[] {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0');
  } catch {
    return [];
  }
}

export const identify = (pid: number): ProcessId => ({ pid, namespace: pidNamespace(), started: startTime(pid) });

export const isSameProcess = (one?: ProcessId, other?: ProcessId): boolean =>
  !!one &&
  one.pid === other?.pid &&
  one.namespace === other.namespace &&
  (one.started ?? other.started) === (other.started ?? one.started);

/** Undefined for a process in another namespace, which cannot be seen from here. */
export function isRunning(known: ProcessId): boolean | undefined {
  if (known.namespace !== pidNamespace()) return undefined;
  const now = identify(known.pid);
  return now.started ? now.started !== 'dead' && isSameProcess(known, now) : isAlive(known.pid);
}
