import { shortHash } from '../../../base/hash.ts';
import { count } from '../../../base/plain.ts';
import { generatedLines } from '../../../checkpoint/checkpoint.ts';
import { lastSave } from '../../../checkpoint/last-save.ts';
import type { Document, Span } from '../../../files/document.ts';
import type { Notes } from '../../../files/notes.ts';
import { withoutLeadingEscape } from '../../../markdown/escape.ts';
import { logFrom, RECENT, readLog } from '../../../markdown/log.ts';
import {
  factsOf,
  factsUnder,
  itemsUnder,
  leadingValue,
  ownSections,
  remarksUnder,
  valueNamed,
} from '../../../markdown/sections.ts';
import { type Focus, withCurrentFocus } from '../../../task/focus.ts';
import { taskStatusOf } from '../../../task/status.ts';
import type { Content, Details, Fact } from '../../../task/task.ts';
import { historyOf, recordView, searchable } from '../../history.ts';
import { isAboutOldPlan } from '../../old-plan.ts';
import { remarkOnStatus } from '../../status-remark.ts';
import { checkTask } from '../check/index.ts';
import { STATE_SECTIONS } from '../check/state.ts';
import { FILES } from '../layout.ts';
import { isOver, phaseNamed } from './plan.ts';
import { knownFixes, problemLog } from './problems.ts';
import { readResources, resourceHistory } from './resources.ts';
import { ledgersInFlight } from './superpowers.ts';
import { BLOCKER_FILES, blockersIn, LISTS, todosOf } from './todos.ts';

/** In the order of the checkpoint's hash of them. */
export const LOGS = ['decisions', 'findings', 'progress'] as const;

/** The checkpoint lists this hash for each line of the snapshot that a save wrote, to tell them from a person's. */
export const lineHash = (document: Document, { start, end }: Span): string => shortHash(document.text(start, end));

const OPTIONAL_SECTIONS = [LISTS.dropped, 'Open Questions', 'Artifacts', 'Blockers', 'Last Updated', 'Updated By'];
const DEFINED_SECTIONS = [...STATE_SECTIONS, ...OPTIONAL_SECTIONS].map((title) => title.toLowerCase());

/** The name in `Phase 2: name` may be copied from the plan's heading, where it is escaped. */
function phaseOf(state: Document): Fact | undefined {
  const phase = leadingValue(state, 'current phase');
  if (!phase?.text.includes('\\')) return phase;
  return { ...phase, text: phase.text.replace(/(?<=^Phase \S+: ).*/s, withoutLeadingEscape) };
}

function detailsOf(root: string, notes: Notes): Details {
  const state = notes.openOrEmpty(FILES.state);
  const snapshot = notes.openOrEmpty(FILES.snapshot);
  // Opened in any case, since callers go on to report the files read so far that are conflicted or unreadable.
  const plan = notes.openOrEmpty(FILES.plan);
  const generated = generatedLines(snapshot);
  const isByHand = (line: Span): boolean => !generated.has(lineHash(snapshot, line));
  const byHand = (name: string): Fact[] => factsOf(snapshot, itemsUnder(snapshot, name).filter(isByHand));
  const { shown, withheld } = readResources(notes.openOrEmpty(FILES.resources));
  const withheldSign = { text: `(${count(withheld, 'restricted item')} withheld)`, file: FILES.resources, line: 1 };
  const blockerFiles = BLOCKER_FILES.map((name) => notes.openOrEmpty(FILES[name]));
  const progress = readLog(notes.open(FILES.progress), RECENT.progress, isAboutOldPlan);
  return {
    blockers: blockerFiles.flatMap((document) => factsOf(document, blockersIn(document))),
    questions: factsUnder(state, 'open questions'),
    notes: [
      ...remarkOnStatus(leadingValue(state, 'status')),
      ...ownSections(state, ({ name }) => DEFINED_SECTIONS.includes(name)),
      ...remarksUnder(state, 'next action', 'current phase'),
      ...ledgersInFlight(root, notes.folder, plan),
      // An old copy of the next action would compete with the true one.
      ...byHand('next session should know').filter(({ text }) => !/^next action:/i.test(text)),
      ...factsUnder(state, 'artifacts').filter(({ text }) => !/\(created at init\)$/.test(text)),
    ],
    decisions: readLog(notes.open(FILES.decisions), RECENT.decisions),
    findings: readLog(notes.open(FILES.findings), RECENT.findings),
    progress: progress.total ? progress : logFrom(byHand('recent progress').reverse()),
    resources: logFrom(withheld ? [...shown, withheldSign] : shown),
    problems: problemLog(notes.openOrEmpty(FILES.problems)),
  };
}

const statedFocus = (state: Document): Focus => ({
  phase: phaseOf(state),
  next: leadingValue(state, 'next action'),
  todos: todosOf(state),
});

const currentFocus = (state: Document): Focus => withCurrentFocus(state.derived(statedFocus));

/** Most hooks want only the status and the last save, so the todos and the plan are read when they are asked for. */
export function read({ root }: { root: string }, notes: Notes): Content {
  const state = notes.openOrEmpty(FILES.state);
  const summary = {
    status: taskStatusOf(valueNamed(state, 'status')?.text) ?? ('unknown' as const),
    goal: valueNamed(state, 'goal') ?? valueNamed(notes.openOrEmpty(FILES.plan), 'goal'),
    savedOn: valueNamed(state, 'last updated')?.text,
    ...lastSave(notes, {
      current: [FILES.state, FILES.snapshot],
      logs: LOGS.map((log) => FILES[log]),
      holder: FILES.snapshot,
    }),
  };
  return {
    ...summary,
    mainFile: FILES.state,
    get todos() {
      return state.derived(statedFocus).todos;
    },
    get next() {
      return state.derived(currentFocus).next;
    },
    get phase() {
      const { phase } = state.derived(currentFocus);
      const planned = phase && phaseNamed(notes.openOrEmpty(FILES.plan), phase.text);
      return planned && isOver(planned) ? undefined : phase;
    },
    details: (bindingOnly) =>
      bindingOnly ? { decisions: readLog(notes.open(FILES.decisions), 0) } : detailsOf(root, notes),
    check: (errorsOnly = false) => [
      ...checkTask(root, notes, { ...summary, ...state.derived(statedFocus) }, errorsOnly),
    ],
    history: () => [
      ...searchable(notes.open(FILES.problems), recordView, 1.5),
      ...[FILES.decisions, FILES.findings].flatMap((file) => searchable(notes.open(file), recordView)),
      ...historyOf(notes.open(FILES.progress), notes.open(FILES.architecture)),
      resourceHistory(notes.openOrEmpty(FILES.resources)),
    ],
    fixes: { file: FILES.problems, read: () => knownFixes(notes.openOrEmpty(FILES.problems)) },
  };
}
