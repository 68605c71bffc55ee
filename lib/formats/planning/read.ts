import type { Document } from '../../files/document.ts';
import type { Notes } from '../../files/notes.ts';
import { entryText, logFrom, logOf, looseEntries, readLog } from '../../markdown/log.ts';
import { factsUnder, sectionsOf } from '../../markdown/sections.ts';
import { type Content, type Fact, type Log, warning } from '../../task/task.ts';
import { historyOf } from '../history.ts';
import { FILES } from './layout.ts';
import { isPlaceholder, type Plan, readPlan } from './plan.ts';

const RESOURCE_NAMES = ['resources', '资源', '資源'];
const UNREADABLE: Plan = { status: 'unknown', todos: [], notes: [], warnings: [] };

/** The section for links and paths in findings.md, which newer findings would otherwise bury. */
function resourcesIn(findings: Document | undefined): Log | undefined {
  if (!findings) return undefined;
  const entries = sectionsOf(findings)
    .filter(({ name }) => RESOURCE_NAMES.includes(name))
    .flatMap(({ heading }) => looseEntries(findings, heading));
  return logOf(findings, entries, entries, 0, (entry) => entryText(findings, entry));
}

export function read(_place: unknown, notes: Notes): Content {
  const document = notes.open(FILES.plan);
  const { notes: remarks, warnings, ...plan } = document ? readPlan(document) : UNREADABLE;
  const under = (...names: string[]): Fact[] => factsUnder(document, ...names).filter((fact) => !isPlaceholder(fact));
  const lacksGoal = document && !plan.goal && !warnings.length;
  return {
    ...plan,
    mainFile: FILES.plan,
    savedAt: Math.max(...Object.values(FILES).map((file) => notes.open(file)?.modifiedAt ?? 0)),
    details: () => ({
      blockers: under('blockers', '阻塞'),
      questions: under('key questions', 'open questions', '关键问题', '關鍵問題'),
      constraints: under('constraints', '约束', '約束'),
      notes: [...remarks, ...under('notes', 'status', '备注', '備註')],
      warnings,
      decisions: logFrom(under('decisions made', 'decisions', 'key decisions', '决策', '決策', '已做决策').reverse()),
      findings: readLog(notes.open(FILES.findings), 6),
      resources: resourcesIn(notes.open(FILES.findings)),
      progress: readLog(notes.open(FILES.progress), 3),
      problems: logFrom(under('errors encountered', 'errors', '遇到的错误', '遇到的錯誤').reverse()),
    }),
    check: () => [
      ...warnings.map((fact) => warning(fact, fact.text, 'edit the plan so that its goal, statuses and ticks agree')),
      ...(lacksGoal
        ? [warning({ file: FILES.plan, line: 1 }, 'the plan has no goal', 'write one under "## Goal"')]
        : []),
    ],
    history: () => historyOf(...Object.values(FILES).map((file) => notes.open(file))),
  };
}
