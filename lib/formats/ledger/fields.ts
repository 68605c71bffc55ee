import { DAY, parseDate } from '../../base/dates.ts';
import type { Document } from '../../files/document.ts';
import { fieldOf, type Item, itemsIn } from '../../markdown/items.ts';
import { factAt, factsOf, nameOf, noteOf, sectionsOf } from '../../markdown/sections.ts';
import { type Branch, isLeft, listedSteps, ownState, treeOf, withDetails } from '../../markdown/step-lists.ts';
import { type Prose, readYaml, type YamlNode } from '../../markdown/yaml/read.ts';
import { keyName, membersOf, nodeText, scalarNamed, valueText } from '../../markdown/yaml/values.ts';
import { todoStateOf } from '../../task/status.ts';
import type { Fact, Todo } from '../../task/task.ts';
import { hasCue } from '../cues.ts';
import { isAside, isIdea, settledAmong, stepFrom, stepsAndIdeas, stillBlocks, unticked } from '../open-work.ts';
import { checkboxesIn } from '../planning/checkboxes.ts';
import { ALL_MEANINGS, isBookkeeping, type Meaning, meaningOf } from './meanings.ts';
import { statedDate } from './streams.ts';

/** Steps under `now` and `next`, and the boxes of any other `checklist`. */
type StepMeaning = 'now' | 'next' | 'checklist';

export interface Fields extends Record<Exclude<Meaning, StepMeaning> | 'notes', Fact[]>, Record<StepMeaning, Todo[]> {
  nodes: YamlNode[];
  /** The first step under each label of `now`, with that label. */
  labelled: Map<Todo, string>;
  /** There is a place for the next steps, even if it says "None". */
  hasNext?: boolean;
}

/** These have one value. A second is a note. */
const isSingle = (meaning: Meaning): boolean => meaning === 'goal' || meaning === 'test' || meaning === 'summary';

export const withoutTaskKey = (fact: Fact): Fact => ({
  ...fact,
  text: fact.text.replace(
    /^(?:(?:priority|id): \w+; )?(?:task|step|action|(?:name|title|description)(?=.*; \w+: )): |; priority: \w+(?=;|$)/g,
    '',
  ),
});

/** A member of a list whose maps have a `status` key. */
function stepWithStatus(fact: Fact): Todo {
  const [member = '', status] = /; status: ([\w -]+)(?=;|$)/.exec(fact.text) ?? [];
  const state = todoStateOf(status);
  return state ? { ...fact, text: fact.text.replace(member, ''), state } : stepFrom(fact);
}

function addSteps(fields: Fields, meaning: StepMeaning, steps: Todo[], label = ''): void {
  if (meaning === 'now' && steps[0]) fields.labelled.set(steps[0], nameOf(label));
  for (const step of steps) {
    // What `now` calls done or dropped is kept there, since it tells where the work stands.
    if (step.state === 'done' && (meaning !== 'now' || steps.length > 1)) fields.done.push(step);
    else if (meaning !== 'now' && isIdea(step.text)) fields.notes.push(step);
    else if (step.text && (step.state !== 'dropped' || (meaning === 'now' && steps.length === 1)))
      fields[meaning].push(step);
  }
}

/** A title's own meaning, or else that of the one above it. Ideas, guesses and earlier states of the work have none. */
function meaningUnder(title: string, outer: Meaning | undefined): Meaning | undefined {
  const meaning = meaningOf(nameOf(title)) ?? outer;
  const isOfWork = ['goal', 'now', 'next', 'checklist', 'blockers'].includes(meaning ?? '');
  return isOfWork && (isAside(title) || (meaning === 'blockers' && hasCue(title, 'settled'))) ? undefined : meaning;
}

function addNode(fields: Fields, document: Document, node: YamlNode, outer?: Meaning): void {
  if (isBookkeeping(node.key) || !valueText(node)) return;
  const name = keyName(node.key).replaceAll('_', ' ');
  // "task: 3" only numbers it.
  const isSummary = name === 'task' && !outer && !node.children.length && /[^!-~]/.test(valueText(node));
  const meaning = isSummary ? 'summary' : meaningUnder(name, outer);
  const whole = factAt(document, node.start, valueText(node));
  const isList = node.children.length > 0 && node.children.every(({ key }) => key === undefined);
  const isMap = node.children.length > 0 && node.children.every(({ key }) => key !== undefined);
  const isGrouped =
    meaning === 'checklist' || (meaning === 'next' && node.children.some(({ children }) => children.length));
  const states = isList ? node.children.map(({ children }) => todoStateOf(scalarNamed(children, 'status'))) : [];
  const toStep = states.some(Boolean) ? stepWithStatus : stepFrom;
  if (isMap && isGrouped) for (const child of node.children) addNode(fields, document, child, meaning);
  else if (meaning === 'now' && !isList) addSteps(fields, meaning, [stepFrom(withoutTaskKey(whole))], node.key);
  else if (meaning === 'now' || meaning === 'next' || (meaning === 'checklist' && isList && states.every(Boolean)))
    addSteps(fields, meaning, membersOf(document, node).map(withoutTaskKey).map(toStep));
  else if (!meaning || meaning === 'checklist' || (isSingle(meaning) && fields[meaning].length))
    fields.notes.push(keyName(node.key) === 'notes' ? whole : { ...whole, text: nodeText(node) });
  else if (isSingle(meaning)) fields[meaning].push(whole);
  else for (const fact of membersOf(document, node)) fields[meaning].push(fact);
}

const itemsOf = (branches: Branch[]): Item[] => branches.flatMap(({ item, below }) => [item, ...itemsOf(below)]);

/** Files the items that stand under one heading or label. */
function addItems(fields: Fields, document: Document, items: Item[], meaning: Meaning | undefined, title = ''): void {
  const note = (noted: Item[]): void => {
    const boxed = noted.map((item) =>
      item.mark === undefined ? item : { ...item, source: `[${item.mark || ' '}] ${item.source}` },
    );
    fields.notes.push(...noteOf(title, factsOf(document, boxed)));
  };
  if (meaning === 'now' || meaning === 'next') {
    const [listed, ideas] = stepsAndIdeas(items);
    const { steps, remarks } = listedSteps(document, listed);
    addSteps(fields, meaning, steps, title);
    fields.hasNext ||= meaning === 'next';
    note([...remarks, ...ideas]);
  } else if (meaning === 'checklist') {
    const tree = treeOf(items);
    const setAside = new Set(
      checkboxesIn(document, items).flatMap((box) => (box.setAsideBy && isLeft(box) ? box.start : [])),
    );
    const isStep = ({ item }: Branch): boolean => item.mark !== undefined && !setAside.has(item.start);
    addSteps(fields, meaning, listedSteps(document, itemsOf(tree.filter(isStep))).steps);
    note(itemsOf(tree.filter((branch) => !isStep(branch))));
  } else if (!meaning || (isSingle(meaning) && fields[meaning].length)) note(items);
  else if (isSingle(meaning)) {
    const [own, criteria] = stepsAndIdeas(items);
    fields[meaning].push(...noteOf('', factsOf(document, own.length ? own : items)));
    if (own.length) note(criteria);
  } else
    for (const fact of factsOf(document, meaning === 'blockers' ? unticked(items) : items)) fields[meaning].push(fact);
}

/** "Current" may head a measurement as well as a step, so it takes marks of progress to tell. */
const areInHand = (items: Item[]): boolean =>
  items.length > 0 && items.every((item) => item.mark !== undefined && ownState(item).state === 'doing');

/** The meaning of a line such as `- Now: …`, `**Goal:** …` or `**Remaining**`, with what follows the label. */
function labelOf(
  { item, below }: Branch,
  mayBeNow = false,
): { meaning: Meaning; name: string; value: string } | undefined {
  const field = fieldOf(item) ?? { name: /^\*\*([^*]{2,30})\*\*$/.exec(item.source)?.[1] ?? '', value: '' };
  if (!field.name || item.mark !== undefined) return undefined;
  const isInHand =
    mayBeNow && (field.value ? /^\[(?:→|->)\]/.test(field.value) : areInHand(below.map((each) => each.item)));
  const meaning = meaningUnder(field.name, isInHand ? 'now' : undefined);
  // "Summary:" and "Task:" are as likely to be about a part of the work.
  const isVague = (meaning === 'summary' && field.name !== 'objective') || (meaning === 'checklist' && field.value);
  return meaning && !isVague ? { meaning, name: field.name, value: field.value } : undefined;
}

/** Files what stands under a label by that label, and the rest by the heading's `meaning`. */
function addLabelled(
  fields: Fields,
  document: Document,
  tree: Branch[],
  meaning: Meaning | undefined,
  title: string,
): void {
  const takesLabels = !meaning || meaning === 'checklist';
  const lacksNow = meaning === 'checklist' && !tree.some((branch) => labelOf(branch)?.meaning === 'now');
  const plain: Branch[] = [];
  for (let at = 0; at < tree.length; at++) {
    const branch = tree[at] as Branch;
    const { item } = branch;
    const label = labelOf(branch, lacksNow);
    const isSubheading = !label?.value && (meaning === 'now' || meaning === 'next');
    if (!label || !(takesLabels || isSubheading)) {
      if (!takesLabels || !/^(?:last )?updated$|^date$/.test(fieldOf(item)?.name ?? '')) plain.push(branch);
      continue;
    }
    const under = [...branch.below];
    // A label that is a paragraph of its own heads the list that follows.
    while (!label.value && item.kind === 'paragraph' && tree[at + 1]?.item.kind === 'bullet')
      under.push(tree[++at] as Branch);
    const own: Item[] = label.value ? [{ ...item, kind: 'bullet', source: label.value }] : [];
    if (label.meaning === 'checklist') addLabelled(fields, document, under, label.meaning, label.name);
    else addItems(fields, document, [...own, ...itemsOf(under)], label.meaning, label.name);
  }
  addItems(fields, document, itemsOf(plain), meaning, title);
}

const STEP_NUMBER = /^\W*(?:(?:step|task|phase|priority) )?\d+\W+(?=\w)/i;

function addProse(fields: Fields, document: Document, prose: Prose): void {
  const documentTitle = sectionsOf(document)[0]?.heading.level === 1 ? sectionsOf(document)[0]?.title : undefined;
  const title = prose.titles.at(-1) ?? '';
  const meaning = prose.titles.reduce<Meaning | undefined>((outer, inner) => meaningUnder(inner, outer), undefined);
  const items = itemsIn(document, prose);
  const sectionTitles = prose.titles.filter((one) => one !== documentTitle);
  // Deep under unfamiliar titles, a label such as "Next:" is about a part of the work, as in a subagent's report.
  const isForeign = !meaning && sectionTitles.length > 1 && !/^\W*(?:\d{4}-|session|update)/i.test(title);
  const isSetAside = sectionTitles.some((one) => isAside(one) && !meaningUnder(one, undefined));
  if (isForeign || isSetAside) addItems(fields, document, items, undefined, sectionTitles.join(', '));
  // A numbered heading among the next steps is itself the step.
  else if (meaning === 'next' && !meaningOf(nameOf(title)) && STEP_NUMBER.test(title.slice(0, 40))) {
    const step = stepFrom(factAt(document, prose.start, title.replace(/^\d+[.)] /, '')));
    const details = factsOf(document, unticked(items));
    addSteps(fields, meaning, [{ ...step, text: withDetails(step.text, details) }]);
  } else {
    const isInHand =
      !meaning && /^\W*(?:current|active|doing|working)/i.test(title) && areInHand(items) && !roundOf(prose);
    addLabelled(fields, document, treeOf(items), isInHand ? 'checklist' : meaning, title);
  }
}

/** The date or the session's number in the headings above a passage. A step's own heading may hold a deadline. */
function roundOf({ titles }: Prose): number | undefined {
  const stepsAt = titles.findIndex((title) => meaningOf(nameOf(title)) === 'next');
  return (stepsAt < 0 ? titles : titles.slice(0, stepsAt + 1))
    .map((title) => parseDate(title) ?? Number(/\b(?:session|round|update) #?(\d+)/i.exec(title)?.[1]))
    .findLast(Boolean);
}

/**
 * A ledger may keep the state of each session. Only the latest that names steps says what is to do. Steps under no date
 * are as old as the ledger says that it is, so a "now" and "next" among them outdate those of an earlier day.
 */
function addRounds(fields: Fields, document: Document, prose: Prose[]): void {
  const rounds = new Map<Fact, number>();
  const lists = [fields.now, fields.next, fields.blockers];
  let latest = 0;
  for (const passage of prose) {
    const counts = lists.map(({ length }) => length);
    addProse(fields, document, passage);
    const [now = [], next = [], blockers = []] = lists.map((list, at) => list.slice(counts[at]));
    const round = now.length + next.length + blockers.length && roundOf(passage);
    if (!round) continue;
    if (now.length + next.length) latest = Math.max(latest, round);
    for (const fact of [...now, ...next, ...blockers]) rounds.set(fact, round);
  }
  // A heading's day may be that of a time zone which is ahead.
  const undated = (parseDate(statedDate(document) ?? '') ?? Infinity) + DAY / 2;
  const isDay = latest > DAY && Number.isFinite(undated);
  const hasOwnState = isDay && [fields.now, fields.next].every((steps) => steps.some((step) => !rounds.has(step)));
  if (hasOwnState) latest = Math.max(latest, undated - 2 * DAY);
  const isCurrent = (fact: Fact): boolean => (rounds.get(fact) ?? undated) >= latest;
  const earlier = lists.flat().filter((fact) => !isCurrent(fact));
  fields.notes.push(...noteOf('Of earlier sessions, perhaps done', earlier));
  fields.now = fields.now.filter(isCurrent);
  fields.next = fields.next.filter(isCurrent);
  fields.blockers = fields.blockers.filter(isCurrent);
}

/** Sorts a ledger's text by meaning, be it YAML, Markdown or both. What has no known meaning is a note. */
export function readFields(document: Document | undefined): Fields {
  const { nodes, prose } = document ? readYaml(document) : { nodes: [], prose: [] };
  const lists = Object.fromEntries(ALL_MEANINGS.map((meaning): [Meaning, Todo[]] => [meaning, []]));
  const fields: Fields = { ...(lists as Record<Meaning, Todo[]>), notes: [], nodes, labelled: new Map() };
  for (const node of nodes) addNode(fields, document as Document, node);
  addRounds(fields, document as Document, prose);
  const notes = [...fields.notes, ...settledAmong(fields.blockers)];
  return { ...fields, notes, blockers: fields.blockers.map(withoutTaskKey).filter(stillBlocks) };
}
