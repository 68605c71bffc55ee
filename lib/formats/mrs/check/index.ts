import type { Notes } from '../../../files/notes.ts';
import { pathWithin } from '../../../files/read.ts';
import { worktreeAround } from '../../../git/worktree.ts';
import { factsUnder } from '../../../markdown/sections.ts';
import { type Defect, error, isOpen, warning } from '../../../task/task.ts';
import { FILES } from '../layout.ts';
import { phasesOf } from '../read/plan.ts';
import { checkPhases, checkRegistry } from './plan.ts';
import { checkProblems, checkResources } from './records.ts';
import { checkAge, checkSnapshot } from './snapshot.ts';
import { checkState, quoted, type Stated } from './state.ts';

const FORBIDDEN = /(?:^|\/)(?:\.cursor|agent-tools|temp|tmp|\.cache)\//;

function* checkFiles(notes: Notes, errorsOnly: boolean): Iterable<Defect> {
  const missing = (report: typeof error, file: string, fix: string): Defect[] =>
    notes.open(file) || notes.unreadable.has(file) ? [] : [report({ file, line: 1 }, 'is missing', fix)];
  yield* missing(error, FILES.state, 'Restore it from git, or write one with a "## Goal" and a "## Status"');
  yield* missing(error, FILES.plan, 'Restore it from git, or run: carryover save --phase "Phase 1: NAME"');
  yield* missing(error, FILES.snapshot, 'Run: carryover save');
  if (errorsOnly) return;
  yield* missing(warning, FILES.findings, 'Start it with: carryover save --finding TEXT');
  yield* missing(warning, FILES.progress, 'Start it with: carryover save --progress TEXT');
  if (phasesOf(notes.openOrEmpty(FILES.plan)).length > 10)
    yield* missing(warning, FILES.decisions, 'A plan of over 10 phases needs it: carryover save --decision TEXT');
}

/** Reports notes, artifacts and plans in folders that tools empty. Paths are judged from the project's top, so a checkout under /tmp is fine. */
function* checkPaths(root: string, notes: Notes, errorsOnly: boolean): Iterable<Defect> {
  const top = worktreeAround(root)?.top ?? root;
  const isForbidden = (path: string): boolean => !path.includes('://') && FORBIDDEN.test(path);
  const place = `${pathWithin(top, root)}/`;
  if (top !== root && isForbidden(place))
    yield error(
      { file: FILES.state, line: 1 },
      `the task is kept in ${quoted(place)}, a temporary folder`,
      'Move it out',
    );
  if (errorsOnly) return;
  const artifacts = factsUnder(notes.open(FILES.state), 'artifacts');
  for (const fact of [...artifacts, ...factsUnder(notes.open(FILES.plan), 'plan registry', 'reference index')]) {
    // The project's own path may hold spaces, so it goes before the line is split into words.
    const text = fact.text.replaceAll(`${top}/`, '').replaceAll('\\', '/');
    const path = text.split(/[\s`()]+/).find(isForbidden);
    if (path) yield warning(fact, `${quoted(path)} is in a temporary folder`, 'Move the file into the project');
  }
}

/** Runs at every restore with `errorsOnly`, which skips the rules that only warn. No rule may decode a whole log. */
export function* checkTask(root: string, notes: Notes, stated: Stated, errorsOnly: boolean): Iterable<Defect> {
  const [state, plan, snapshot] = [FILES.state, FILES.plan, FILES.snapshot].map((file) => notes.open(file));
  yield* checkFiles(notes, errorsOnly);
  if (state) yield* checkState(state, stated, errorsOnly);
  if (plan && !errorsOnly) yield* checkPhases(plan, stated);
  if (plan) yield* checkRegistry(plan);
  if (snapshot) yield* checkSnapshot(snapshot);
  if (snapshot && !errorsOnly && isOpen(stated)) yield* checkAge(snapshot, notes, stated);
  yield* checkResources(notes.openOrEmpty(FILES.resources));
  yield* checkProblems(notes.openOrEmpty(FILES.problems), errorsOnly);
  yield* checkPaths(root, notes, errorsOnly);
}
