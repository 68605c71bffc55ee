import { setTimeout as sleep } from 'node:timers/promises';
import fs from 'fs-extra';
import { vi } from 'vitest';
import { describeDrift } from '../../lib/drift/describe.ts';
import { measureDrift } from '../../lib/drift/drift.ts';
import { rememberTimes } from '../../lib/drift/remember.ts';
import { readTask } from '../../lib/formats/read-task.ts';
import { readStatus } from '../../lib/git/status.ts';
import { findProject } from '../../lib/project/project.ts';

/** File times tick coarsely, so this stands between two writes whose order matters. */
export const tick = () => sleep(25);

export async function look(box, cwd = '.') {
  const project = findProject(box.path(cwd));
  return { project, task: readTask(project.refs[0]), status: await readStatus(project.worktree) };
}

/** What a digest would warn of. Like a hook, it remembers what it saw. */
export async function warnings(box, cwd = '.', notBefore = 0) {
  const { project, task, status } = await look(box, cwd);
  await rememberTimes(project, task, status);
  const drift = await measureDrift(project, task, status, notBefore);
  await tick();
  return describeDrift(drift).join('\n');
}

/** Puts a script in front of git, which sees each call's arguments. */
export function wrapGit(box, script: string) {
  box.write('../bin/git', `#!/bin/sh\n${script}\nPATH=${box.env.PATH} exec git "$@"\n`);
  fs.chmodSync(box.path('../bin/git'), 0o755);
  vi.stubEnv('PATH', `${box.path('../bin')}:${box.env.PATH}`);
}
