import { parseDate } from '../../base/dates.ts';
import type { Document } from '../../files/document.ts';
import type { Notes } from '../../files/notes.ts';
import { isRevision } from '../../git/commits.ts';
import { itemsIn } from '../../markdown/items.ts';
import { logFrom } from '../../markdown/log.ts';
import { factAt, factsOf, joinFacts } from '../../markdown/sections.ts';
import { readYaml, type YamlNode } from '../../markdown/yaml/read.ts';
import { nodeNamed, nodeText, scalarNamed, valueText } from '../../markdown/yaml/values.ts';
import { type Content, type Fact, type History, type Status, type Todo, warning } from '../../task/task.ts';
import { FAILED, labelled, WORKED } from '../handoff/labels.ts';
import { type Fields, readFields } from './fields.ts';
import { gapsIn } from './gaps.ts';
import { ledgersIn } from './layout.ts';
import { latestLedger } from './streams.ts';

const firstWord = (text = ''): string => /[^\s"']+/.exec(text)?.[0] ?? '';

/** `status` describes the session. The task is over only when nothing is left to do. */
function statusOf({ nodes, goal, summary, now, next }: Fields): Status {
  const stated = firstWord(scalarNamed(nodes, 'status')).toLowerCase();
  if (stated === 'blocked' || stated === 'paused') return stated;
  if (now.length || next.length) return 'active';
  if (/^(?:completed?|done)$/.test(stated)) return 'completed';
  return goal.length || summary.length ? 'active' : 'unknown';
}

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

const SHORT_LIST = 6;

/** A digest cuts a list from its end. Without dates, the newest may be at either end, so a long list is read from both. */
function newestEarly(facts: Fact[]): Fact[] {
  const [first, last] = [facts[0], facts.at(-1)].map((fact) => fact && parseDate(fact.text.slice(0, 40)));
  if (first && last && first !== last) return first < last ? facts.toReversed() : facts;
  if (facts.length <= SHORT_LIST) return facts;
  return facts.map((_, at) => facts.at(at % 2 ? -(at + 1) / 2 : at / 2) as Fact);
}

export const withoutTaskKey = (fact: Fact): Fact => ({ ...fact, text: fact.text.replace(/^task: /, '') });

export function read({ root, folder }: { root: string; folder: string }, notes: Notes): Content {
  const files = ledgersIn(folder);
  const mainFile = latestLedger(files, notes) ?? '';
  const document = notes.open(mainFile);
  const fields = readFields(document);
  const { nodes } = fields;
  const [goal, ...summaries] = [...fields.goal, ...fields.summary];
  const [next] = [...fields.now, ...fields.next];
  const status = statusOf(fields);
  const source = scalarNamed(nodes, 'source_task');
  const gaps = (): Fact[] => (document ? gapsIn(document, nodes, root, folder) : []);
  const top = { file: mainFile, line: 1 };
  return {
    mainFile,
    status,
    goal,
    next,
    todos: fields.next.map((fact): Todo => ({ ...withoutTaskKey(fact), state: 'open' })),
    savedAt: document?.modifiedAt ?? 0,
    savedOn: scalarNamed(nodes, 'date'),
    checkpoint: checkpointOf(nodes),
    handoff: source ? { task: source } : undefined,
    details: () => ({
      blockers: fields.blockers,
      questions: fields.questions,
      test: fields.test[0],
      notes: [
        ...outcomeOf(document, nodes),
        ...summaries,
        ...fields.now.slice(1),
        ...fields.test.slice(1),
        ...fields.notes,
      ],
      warnings: gaps(),
      decisions: logFrom(newestEarly(fields.decisions)),
      findings: logFrom([...fields.findings, ...labelled(WORKED, fields.worked)]),
      progress: logFrom(fields.done.map(withoutTaskKey)),
      resources: logFrom(fields.resources),
      problems: logFrom(labelled(FAILED, fields.failed)),
    }),
    check: () => [
      ...gaps().map((gap) => warning(gap, gap.text, 'restore the file, or record the gap in a new ledger')),
      ...(document && !fields.goal.length
        ? [warning(top, 'the ledger has no goal field', 'add a line `goal: ...`')]
        : []),
      ...(document && !fields.now.length && status !== 'completed'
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
