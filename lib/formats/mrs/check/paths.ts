import type { Notes } from '../../../files/notes.ts';
import { pathWithin } from '../../../files/read.ts';
import { worktreeAround } from '../../../git/worktree.ts';
import { factsUnder } from '../../../markdown/sections.ts';
import { type Defect, error, warning } from '../../../task/task.ts';
import { FILES } from '../layout.ts';
import { quoted } from './state.ts';

const FORBIDDEN = /(?:^|\/)(?:\.cursor|agent-tools|temp|tmp|\.cache)\//;

/** Reports notes, artifacts and plans in folders that tools empty. Paths are judged from the project's top, so a checkout under /tmp is fine. */
export function checkPaths(root: string, notes: Notes): Defect[] {
  const top = worktreeAround(root)?.top ?? root;
  const isForbidden = (path: string): boolean => !path.includes('://') && FORBIDDEN.test(path);
  const place = `${pathWithin(top, root)}/`;
  const defects = isForbidden(place)
    ? [error({ file: FILES.state, line: 1 }, `the task is kept in ${quoted(place)}, a temporary folder`, 'Move it out')]
    : [];
  for (const fact of [
    ...factsUnder(notes.open(FILES.state), 'artifacts'),
    ...factsUnder(notes.open(FILES.plan), 'plan registry', 'reference index'),
  ]) {
    // The project's own path may hold spaces, so it goes before the line is split into words.
    const path = fact.text
      .replaceAll(`${top}/`, '')
      .replaceAll('\\', '/')
      .split(/[\s`()]+/)
      .find(isForbidden);
    if (path) defects.push(warning(fact, `${quoted(path)} is in a temporary folder`, 'Move the file into the project'));
  }
  return defects;
}
