import type { Document } from '../../../files/document.ts';
import type { Notes } from '../../../files/notes.ts';
import { type Content, type Defect, error, isOpen, warning } from '../../../task/task.ts';
import { FILES } from '../layout.ts';
import { phasesOf } from '../read/plan.ts';
import { checkPaths } from './paths.ts';
import { checkPlan } from './plan.ts';
import { checkProblems, checkResources } from './records.ts';
import { checkAge, checkSnapshot } from './snapshot.ts';
import { checkState } from './state.ts';

function checkFiles(notes: Notes): Defect[] {
  const missing = (report: typeof error, file: string, fix: string): Defect[] =>
    notes.open(file) || notes.unreadable.has(file) ? [] : [report({ file, line: 1 }, 'is missing', fix)];
  const isLong = phasesOf(notes.open(FILES.plan)).length > 10;
  return [
    ...missing(error, FILES.state, 'Restore it from git, or write one with a "## Goal" and a "## Status"'),
    ...missing(error, FILES.plan, 'Restore it from git, or run: carryover save --phase "Phase 1: NAME"'),
    ...missing(error, FILES.snapshot, 'Run: carryover save'),
    ...missing(warning, FILES.findings, 'Start it with: carryover save --finding TEXT'),
    ...missing(warning, FILES.progress, 'Start it with: carryover save --progress TEXT'),
    ...(isLong
      ? missing(warning, FILES.decisions, 'A plan of over 10 phases needs it: carryover save --decision TEXT')
      : []),
  ];
}

/** Runs at every restore, so no rule may decode a whole log. */
export function checkTask(root: string, notes: Notes, content: Content, errorsOnly: boolean): Defect[] {
  const within = (file: string, check: (document: Document) => Defect[]): Defect[] => {
    const document = notes.open(file);
    return document ? check(document) : [];
  };
  return [
    ...checkFiles(notes),
    ...within(FILES.state, (state) => checkState(state, content)),
    ...within(FILES.plan, (plan) => checkPlan(plan, content)),
    ...within(FILES.snapshot, (snapshot) => checkSnapshot(snapshot)),
    ...(errorsOnly || !isOpen(content) ? [] : within(FILES.snapshot, (snapshot) => checkAge(snapshot, notes, content))),
    ...within(FILES.resources, checkResources),
    ...within(FILES.problems, checkProblems),
    ...checkPaths(root, notes),
  ];
}
