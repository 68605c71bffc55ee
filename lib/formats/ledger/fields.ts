import type { Document } from '../../files/document.ts';
import { fieldOf, itemsIn } from '../../markdown/items.ts';
import { factAt, factsOf, joinFacts, nameOf } from '../../markdown/sections.ts';
import { stateOfMark } from '../../markdown/todos.ts';
import { type Prose, readYaml, type YamlNode } from '../../markdown/yaml/read.ts';
import { keyName, membersOf, nodeText, valueText } from '../../markdown/yaml/values.ts';
import type { Fact } from '../../task/task.ts';

/** What each key or Markdown heading means. The first that matches counts. */
const MEANINGS = [
  ['goal', /^goal$/],
  ['now', /^now$/],
  ['test', /^test(?:_command)?$/],
  ['summary', /^(?:summary|objective|session_goal)$/],
  ['done', /^(?:done(?:_this_session)?|completed|what_was_done)$/],
  ['blockers', /^blockers?$/],
  ['questions', /^(?:open_)?questions$/],
  ['decisions', /(?:^|_)decisions(?:_made)?$/],
  ['findings', /(?:^|_)(?:findings|learnings)$/],
  ['resources', /^(?:resources|references|links)$/],
  ['worked', /^(?:what_)?worked$/],
  ['failed', /^(?:what_)?failed$/],
  ['next', /^next$|(?:^|_)next_(?:steps?|actions?)$/],
] as const;

type Meaning = (typeof MEANINGS)[number][0];

const SINGLE: (Meaning | undefined)[] = ['goal', 'now', 'test', 'summary'];

export const PRIOR_KEY =
  /^(?:(?:prior|previous|prev|parent)(?:_(?:ledger|handoff|session))?|(?:continues|continued|resumed)(?:_from)?)$/;

/** Keys about the file itself, which are read one by one. */
const BOOKKEEPING = ['session', 'date', 'status', 'outcome', 'schema_version', 'git', 'source_task'];

export interface Fields extends Record<Meaning | 'notes', Fact[]> {
  nodes: YamlNode[];
}

function meaningOf(key: string | undefined): Meaning | undefined {
  const name = keyName(key);
  return MEANINGS.find(([, pattern]) => pattern.test(name))?.[0];
}

function addNode(fields: Fields, document: Document, node: YamlNode): void {
  const meaning = meaningOf(node.key);
  const name = keyName(node.key);
  if (meaning && !SINGLE.includes(meaning)) {
    for (const fact of membersOf(document, node)) fields[meaning].push(fact);
  } else if (!valueText(node) || BOOKKEEPING.includes(name) || name === 'prior_ledger') return;
  else if (meaning && !fields[meaning].length) fields[meaning].push(factAt(document, node.start, valueText(node)));
  else fields.notes.push(factAt(document, node.start, name === 'notes' ? valueText(node) : nodeText(node)));
}

function addProse(fields: Fields, document: Document, prose: Prose): void {
  const meaning = prose.titles.map((title) => meaningOf(nameOf(title))).findLast(Boolean);
  const items = itemsIn(document, prose).filter((item) => {
    const field = meaning ? undefined : fieldOf(item);
    const isDone = meaning === 'next' && stateOfMark(item.mark) === 'done';
    const own = isDone ? 'done' : field?.value && meaningOf(field.name);
    if (own) fields[own].push(factAt(document, item.start, field?.value ?? item.source));
    return !own;
  });
  const facts = factsOf(document, items);
  const joined = joinFacts(facts);
  if (!joined) return;
  if (meaning && !SINGLE.includes(meaning)) for (const fact of facts) fields[meaning].push(fact);
  else if (meaning && !fields[meaning].length) fields[meaning].push(joined);
  else fields.notes.push({ ...joined, text: [...prose.titles.slice(-1), joined.text].join(': ') });
}

/** Sorts a ledger's text by meaning, be it YAML, Markdown or both. What has no known meaning is a note. */
export function readFields(document: Document | undefined): Fields {
  const { nodes, prose } = document ? readYaml(document) : { nodes: [], prose: [] };
  const lists = Object.fromEntries(MEANINGS.map(([meaning]): [Meaning, Fact[]] => [meaning, []]));
  const fields: Fields = { ...(lists as Record<Meaning, Fact[]>), notes: [], nodes };
  for (const node of nodes) addNode(fields, document as Document, node);
  for (const passage of prose) addProse(fields, document as Document, passage);
  return fields;
}
