import { lastSave } from '../../checkpoint/last-save.ts';
import type { Document } from '../../files/document.ts';
import type { Notes } from '../../files/notes.ts';
import { logFrom } from '../../markdown/log.ts';
import { withCurrentFocus } from '../../task/focus.ts';
import { type Content, type Details, type Fact, warning } from '../../task/task.ts';
import { labelled } from '../handoff/labels.ts';
import { historyOf } from '../history.ts';
import { settledAmong, stillBlocks } from '../open-work.ts';
import type { Topic } from '../topics.ts';
import { newestOf } from '../updates.ts';
import { FILES } from './layout.ts';
import { currentLog, latestIn, recentIn, resourcesIn } from './logs.ts';
import { emptyPlan, readPlan } from './plan.ts';

/** The template's table of errors has a column that numbers the attempts. */
const withoutAttemptCount = (fact: Fact): Fact => ({ ...fact, text: fact.text.replace(/ — \d\d?(?= — |$)/, '') });

/** Authors write the answer after the question mark. */
const isAnswered = ({ text }: Fact): boolean => /[?？؟][^?？؟]{4,}$/.test(text.slice(-500));

const hasEntries = (log: Document): boolean => !!recentIn(log, 1)?.facts.length;

export function read(_place: unknown, notes: Notes): Content {
  const document = notes.open(FILES.plan);
  const log = document && currentLog(notes.open(FILES.progress), document);
  const {
    notes: remarks,
    diaries: [own = [], logged = []] = [],
    warnings,
    statements,
    blockers,
    ...plan
  } = document ? readPlan(document, log) : emptyPlan('unknown');
  const about = (topic: Topic): Fact[] => statements?.factsAbout(topic) ?? [];
  const logs = (): Pick<Details, 'latest' | 'progress'> => {
    const progress = latestIn(notes.open(FILES.progress), logged);
    const sources = [(log && progress?.facts) || [], newestOf(own)];
    const isOwnNewer = (own.at(-1)?.day ?? 0) > (logged.at(-1)?.day ?? Infinity);
    const facts = (isOwnNewer ? sources.reverse() : sources).flat();
    const older = log && progress ? progress.total - progress.facts.length : 0;
    return { progress, latest: { facts, pinned: 0, total: facts.length + older } };
  };
  const lacksGoal = document && !plan.goal && !warnings.length;
  const content = withCurrentFocus<Content>({
    ...plan,
    mainFile: FILES.plan,
    ...lastSave(notes, { current: [FILES.plan], logs: [FILES.findings, FILES.progress] }),
    details: () => ({
      blockers: blockers().filter(stillBlocks),
      questions: about('questions').filter((question) => !isAnswered(question)),
      constraints: [...about('constraints'), ...labelled('Not a goal: ', about('nonGoals'))],
      notes: [...remarks(), ...about('questions').filter(isAnswered), ...settledAmong(blockers())],
      warnings,
      decisions: logFrom(about('decisions').reverse()),
      findings: recentIn(notes.open(FILES.findings), 6),
      resources: resourcesIn(notes.open(FILES.findings)),
      ...logs(),
      problems: logFrom(about('errors').map(withoutAttemptCount).reverse()),
    }),
    check: () => [
      ...warnings.map((fact) => warning(fact, fact.text, 'edit the plan so that its goal, statuses and ticks agree')),
      ...(lacksGoal
        ? [warning({ file: FILES.plan, line: 1 }, 'the plan has no goal', 'write one under "## Goal"')]
        : []),
    ],
    history: () => historyOf(...Object.values(FILES).map((file) => notes.open(file))),
  });
  // Only a digest asks, and a log of ticked boxes or table rows has to be read whole for it.
  const mayLag = (): boolean => own.length + logged.length > 0 || !!log?.derived(hasEntries);
  return Object.defineProperty(content, 'mayLag', { get: mayLag, enumerable: true });
}
