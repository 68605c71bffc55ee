import { spawnSync } from 'node:child_process';
import fs from 'node:fs';

const FOLDER = '/dev/shm';

/**
 * Linux's folder in memory, unless it is small or runs no programs, as in most containers. Sandboxes there are spared
 * the wait for the disk at each write of notes or settings.
 */
export function memoryFolder(): string | undefined {
  const probe = `${FOLDER}/carryover-probe-${process.pid}`;
  try {
    const { bavail, bsize } = fs.statfsSync(FOLDER);
    fs.writeFileSync(probe, '#!/bin/sh\n', { mode: 0o700, flag: 'wx' });
    const runsPrograms = spawnSync(probe).status === 0;
    fs.rmSync(probe);
    return runsPrograms && bavail * bsize > 2 ** 30 ? FOLDER : undefined;
  } catch {
    return undefined;
  }
}
