import { existsSync, readlinkSync } from 'node:fs';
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
