import { parseDate } from '../../base/dates.ts';
import { lastSave } from '../../checkpoint/last-save.ts';
import type { Document } from '../../files/document.ts';
import type { Notes } from '../../files/notes.ts';
import { isRevision } from '../../git/commits.ts';
import { itemsIn } from '../../markdown/items.ts';
import { logFrom } from '../../markdown/log.ts';
import { factAt, factsOf, joinFacts } from '../../markdown/sections.ts';
import { readYaml, type YamlNode } from '../../markdown/yaml/read.ts';
import { nodeNamed, nodeText, scalarNamed, valueText } from '../../markdown/yaml/values.ts';
import type { TaskPlace } from '../../task/place.ts';
import { type Content, type Fact, type History, warning } from '../../task/task.ts';
import { FAILED, labelled, WORKED } from '../handoff/labels.ts';
import { currentLedger } from './current.ts';
import { withoutTaskKey } from './fields.ts';
import { gapsIn } from './gaps.ts';
import { isRunning } from './layout.ts';
import { statedDate } from './streams.ts';

const firstWord = (text = ''): string => /[^\s"']+/.exec(text)?.[0] ?? '';

function checkpointOf(nodes: YamlNode[]): Content['checkpoint'] {
  const git = [...(nodeNamed(nodes, 'git')?.children ?? []), ...nodes];
  const branch = firstWord(scalarNamed(git, 'branch', 'git_branch')) || undefined;
  const commit = firstWord(scalarNamed(git, 'commit', 'git_commit')).toLowerCase();
  const revision = isRevision(commit) ? commit : undefined;
  return branch || revision ? { branch, revision } : undefined;
}

function outcomeOf(document: Document | undefined, nodes: YamlNode[]): Fact[] {
  const node = nodeNamed(nodes, 'outcome');
  if (!document || !node || !valueText(node)) return [];
  return [factAt(document, node.start, `Outcome of the last session: ${valueText(node)}`)];
}

function historyOfLedger(document: Document): History {
  const { nodes, prose } = readYaml(document);
  const passages = [
    ...nodes.flatMap((node) =>
      node.children.length
        ? node.children.map((child) => ({ ...child, read: () => `${node.key}: ${nodeText(child)}` }))
        : [{ ...node, read: () => nodeText(node) }],
    ),
    ...prose
      .flatMap((span) => itemsIn(document, span))
      .map((item) => ({ ...item, read: () => joinFacts(factsOf(document, [item]))?.text ?? '' })),
  ].sort((a, b) => a.start - b.start);
  return {
    document,
    passages,
    view: (passage) => ({ text: (passage as (typeof passages)[number]).read() }),
    weight: 1,
  };
}

const NOT_SHOWN = 'Also part of this work, and not shown here: ';
const SHORT_LIST = 6;
/** A digest cuts a longer phase. */
const LONGEST_PHASE = 160;

/** A digest cuts a list from its end. Without dates, the newest may be at either end, so a long list is read from both. */
function newestEarly(facts: Fact[]): Fact[] {
  const [first, last] = [facts[0], facts.at(-1)].map((fact) => fact && parseDate(fact.text.slice(0, 40)));
  if (first && last && first !== last) return first < last ? facts.toReversed() : facts;
  if (facts.length <= SHORT_LIST) return facts;
  return facts.map((_, at) => facts.at(at % 2 ? -(at + 1) / 2 : at / 2) as Fact);
}

export function read({ root, folder, files = [] }: TaskPlace & { root: string }, notes: Notes): Content {
  const { file: mainFile, document, fields, standing, unread } = currentLedger(files, notes);
  const { nodes } = fields;
  const { status, goal, report, next, todos, doubt, latest = [] } = standing;
  const source = scalarNamed(nodes, 'source_task');
  const gaps = (): Fact[] => (document ? gapsIn(document, nodes, root, folder) : []);
  const top = { file: mainFile, line: 1 };
  const companions = new Set([...unread, ...files.filter((file) => isRunning(file) && file !== mainFile)]);
  return {
    mainFile,
    status,
    goal,
    phase: report,
    next,
    todos,
    mayLag: latest.length > 0,
    ...lastSave(notes, { current: mainFile ? [mainFile] : [] }),
    savedOn: statedDate(document) ?? (parseDate(mainFile) ? mainFile : undefined),
    checkpoint: checkpointOf(nodes),
    handoff: source ? { task: source, identity: scalarNamed(nodes, 'source_id') } : undefined,
    details: () => ({
      blockers: doubt ? [] : fields.blockers,
      questions: fields.questions,
      test: fields.test[0] && { ...fields.test[0], text: fields.test[0].text.replace(/^`([^`]+)`$/, '$1') },
      constraints: fields.constraints,
      latest: logFrom(latest),
      notes: [
        ...labelled('Perhaps out of date: ', doubt ? [...doubt.steps, ...labelled('blocker: ', fields.blockers)] : []),
        ...(report && report.text.length > LONGEST_PHASE ? [report] : []),
        ...[...companions].map((file) => ({ file, line: 1, text: `${NOT_SHOWN}${file}` })),
        ...fields.notes.filter(({ line, text }) => line !== goal?.line || !text.endsWith(goal.text)),
        ...fields.summary.filter((summary) => summary !== goal),
        ...outcomeOf(document, nodes),
      ],
      warnings: [...(doubt ? [doubt.warning] : []), ...gaps()],
      decisions: logFrom(newestEarly(fields.decisions)),
      findings: logFrom([...newestEarly(fields.findings), ...labelled(WORKED, fields.worked)]),
      progress: logFrom(fields.done.map(withoutTaskKey)),
      resources: logFrom(fields.resources),
      problems: logFrom(labelled(FAILED, fields.failed)),
    }),
    check: () => [
      ...gaps().map((gap) => warning(gap, gap.text, 'restore the file, or record the gap in a new ledger')),
      ...(document && !goal ? [warning(top, 'the ledger has no goal field', 'add a line `goal: ...`')] : []),
      ...(document && !next && status !== 'completed' && status !== 'cancelled'
        ? [warning(top, 'the ledger does not say what to do first', 'add a line `now: ...`')]
        : []),
    ],
    history: () =>
      files
        .toReversed()
        .map((file) => notes.open(file))
        .filter((ledger) => ledger !== undefined)
        .map(historyOfLedger),
  };
}
