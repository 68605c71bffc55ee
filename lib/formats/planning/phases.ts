import { type Document, indexAt, type Span, spanAt, within } from '../../files/document.ts';
import { type Item, itemsIn, textOf, withoutComments } from '../../markdown/items.ts';
import { factAt, factsOf, ownItems, type Section, sectionsOf } from '../../markdown/sections.ts';
import { isDone, isLeft, stateOf, stateShownBy, treeOf, withDetails } from '../../markdown/step-lists.ts';
import { statusInText } from '../../markdown/step-status.ts';
import { rawCells, rowsIn } from '../../markdown/tables.ts';
import { bareStatus, type Meaning, statedStatus, todoStateFor, todoStateOf } from '../../task/status.ts';
import type { Fact, Todo } from '../../task/task.ts';
import { hasCue, hasVerdict } from '../cues.ts';
import { isAside, isWaived, saying } from '../open-work.ts';
import { topicOf } from '../topics.ts';
import { type Checkbox, isStatusLine, plainItems, statusAmong } from './checkboxes.ts';

export interface Phase extends Fact, Span {
  /** What the plan says in words or with an emoji. */
  stated?: Meaning;
  /** The stated one, or else what its checkboxes show. Nothing where neither says. */
  state?: Todo['state'];
  /** The words that `stated` is read from. They tell "cancelled" from "skipped", and "paused" from "deferred". */
  statedAs?: string;
  todos: Checkbox[];
  /** What the status line goes on to say. */
  remark?: string;
  /** A phase that is an item of a list is a todo itself. */
  isItem?: boolean;
}

const NUMERALS = '一二三四五六七八九十';
const ORDINALS = 'الأولى الثانية الثالثة الرابعة الخامسة السادسة السابعة الثامنة التاسعة العاشرة'.split(' ');
const PHASE_LABEL =
  /(?:^|[^a-z])(?:(?:phase|stage|step|milestone|fase|etapa|paso|schritt|étape|阶段|階段|步骤|步驟|المرحلة|фаза|этап|フェーズ) ?(\d+(?:\.\d+)*[a-z]?|(?<![a-z])(?:[a-z]|[ivx]+)\b|[一二三四五六七八九十]+|[١-٩](?![٠-٩])|ال(?:[أا]ولى|ثانية|ثالثة|رابعة|خامسة|سادسة|سابعة|ثامنة|تاسعة|عاشرة))|第(.{1,3}?)(?:[阶階]段|步))/i;

/** "5" for `Phase 5`, `第五阶段` and `5. Deploy`. */
export function phaseNumber(text: string): string | undefined {
  const [, after, before] = PHASE_LABEL.exec(text.slice(0, 40)) ?? [];
  const number = (after ?? before ?? /^[^\w\u3040-\ud7af]{0,4}(\d{1,2}(?:\.\d+)*)(?!\d)/.exec(text)?.[1])
    ?.trim()
    .toLowerCase();
  if (!number) return number;
  const at = Math.max(
    ...[[...NUMERALS], [...'١٢٣٤٥٦٧٨٩'], ORDINALS].map((names) => names.indexOf(number.replace('الاولى', 'الأولى'))),
  );
  return at < 0 ? number : String(at + 1);
}

/** By their numbers, since a file may hold the newest first, or come back to a phase under another heading. */
export const follows = (phase: Fact | undefined, other: Fact | undefined): boolean =>
  Number(phaseNumber(phase?.text ?? '')) > Number(phaseNumber(other?.text ?? ''));

/** Nothing but a checkbox, an emoji or a number may stand before the label. */
export const isPhaseTitle = (title: string): boolean =>
  PHASE_LABEL.exec(title.slice(0, 60).replace(/^(?:\[[^\]]*\]|[^a-z\u00c0-\u1fff\u3040-\ud7af])*/i, ''))?.index === 0;

/** As they are written: "phase 2" and "step 2" may be different things. */
export const phaseLabelsIn = (text: string): string[] =>
  Array.from(text.slice(0, 500).matchAll(new RegExp(PHASE_LABEL, 'gi')), ([label]) =>
    label.toLowerCase().replace(/^\P{L}| /gu, ''),
  );

export const withRemark = (phase: Phase): Fact =>
  saying(phase, phase.remark ? `${phase.text} — ${phase.remark}` : phase.text);

/** A status line that says more than its word, or something else altogether, is shown. */
const remarkIn = (written: string | undefined): string | undefined => (bareStatus(written) ? undefined : written);

function phaseOfSection(document: Document, section: Section, boxes: Checkbox[]): Phase {
  const todos = within(boxes, section.body);
  // "Phase 5: Complete" above open checkboxes is a name.
  const title = statusInText(section.title, todos.some(isLeft) && /^[^:：]*[:：] *[^ ]+$/.test(section.title));
  // The template puts the status last, which may be below a subheading. Any other there is a subsection's.
  const deeper = itemsIn(document, { start: section.heading.bodyEnd, end: section.body.end });
  const written =
    statusAmong(ownItems(document, section).filter(({ indent }) => indent < 2)) ??
    (deeper.filter(isStatusLine).length === 1 && !title.meaning ? statusAmong(deeper.slice(-1)) : undefined);
  // "(new)" or "(draft)" in a title does not outweigh the ticks.
  const stated =
    statedStatus(written)?.meaning ?? (title.meaning === 'pending' && todos.length ? undefined : title.meaning);
  // Below a status that is not understood, the ticks may tell only part of the story.
  const counted = written ? undefined : stateShownBy(todos.filter(({ setAsideBy }) => !setAsideBy));
  const isLeftOut = (!stated || stated === 'pending') && (isWaived(title.text) || hasCue(written ?? '', 'waived'));
  return {
    ...factAt(document, section.heading.start, title.text),
    start: section.heading.start,
    end: section.body.end,
    stated,
    state: isLeftOut ? 'dropped' : (todoStateFor(stated) ?? counted),
    statedAs: written ?? section.title,
    todos,
    remark: remarkIn(written),
  };
}

/** Headings that are called a phase; and those under "Phases" or with a number, if they are both or carry a status. */
function headedPhases(document: Document, boxes: Checkbox[]): Phase[] {
  const phases: Phase[] = [];
  const sections = sectionsOf(document);
  let [listEnd, skipTo] = [0, 0];
  for (const [at, section] of sections.entries()) {
    const { heading, title, body } = section;
    if (heading.start < skipTo || (heading.level === 1 && !at)) continue;
    const isNamed = isPhaseTitle(title);
    const isInList = heading.start < listEnd;
    const isNumbered = /^\W{0,4}(?:task |[a-z])?\d\d?(?!\d)/i.test(title);
    if (!isNamed) {
      const topic = topicOf(title);
      const holdsPhases = heading.bodyEnd < body.end && isPhaseTitle(sections[at + 1]?.title ?? '');
      if (topic === 'phases') listEnd = Math.max(listEnd, body.end);
      const isHalted = isNumbered && statusInText(title).meaning === 'paused' && hasCue(title, 'standstill');
      if (heading.level > 1 && isAside(title) && !isHalted) skipTo = body.end;
      if (topic || holdsPhases || skipTo > heading.start || !(isInList || isNumbered)) continue;
    }
    const phase = phaseOfSection(document, section, boxes);
    const isInSeries = !!phase.state && phases.at(-1)?.end === heading.start && follows(phase, phases.at(-1));
    if (!isNamed && !phase.stated && !isInSeries && !(isInList && (isNumbered || phase.state))) continue;
    phases.push(phase);
    skipTo = body.end;
  }
  return phases;
}

/** Bold paragraphs such as `**Phase 1: Load**` stand in for headings. */
function boldPhases(document: Document, boxes: Checkbox[]): Phase[] {
  return sectionsOf(document).flatMap((section) => {
    if (isAside(section.title) || ['status', 'currentPhase', 'next'].includes(topicOf(section.title) ?? '')) return [];
    const titles = ownItems(document, section).filter(
      ({ kind, source }) => kind === 'paragraph' && source.slice(0, 6).includes('**') && isPhaseTitle(source),
    );
    return titles.map(({ start }, at) => {
      const end = document.lineEnd(start);
      const body = { start: end, end: titles[at + 1]?.start ?? section.heading.bodyEnd };
      const heading = { ...section.heading, start, end, bodyEnd: body.end };
      const title = withoutComments(document.text(start, end)).replaceAll('**', '').trim();
      return phaseOfSection(document, { ...section, heading, body, title }, boxes);
    });
  });
}

function tabledPhases(document: Document, items: Item[]): Phase[] {
  const sections = sectionsOf(document);
  let table = { columns: [] as string[], status: -1 };
  return rowsIn(items).flatMap(({ item, columns, cells }) => {
    if (columns !== table.columns) {
      const topics = columns.map(topicOf);
      const title = sections[indexAt(document.headings, item.start)]?.title ?? '';
      const above = topicOf(title);
      const isOfSteps =
        above === 'phases' ||
        (!['errors', 'decisions', 'questions', 'blockers'].includes(above ?? '') &&
          !(isAside(title) || /test|result/i.test(title)) &&
          (topics.includes('phases') || topics.includes('task')));
      // A column called "Done" or "Progress" holds statuses only if its first cell is a sign, such as ✅.
      const marks = topics.findLastIndex(
        (topic, at) =>
          (topic === 'done' || topic === 'phases') &&
          /^[^a-z\u3400-\u9fff]/i.test(cells[at] ?? '') &&
          bareStatus(cells[at]),
      );
      table = { columns, status: !isOfSteps ? -1 : topics.includes('status') ? topics.indexOf('status') : marks };
    }
    if (table.status < 0) return [];
    const text = cells
      .filter((cell, at) => cell && at !== table.status)
      .join(' — ')
      .replace(/^(\d+) — /, '$1. ');
    const written = cells[table.status] || (/todo/i.test(rawCells(item.source)[table.status] ?? '') ? 'todo' : '');
    const [stated, remark] = [statedStatus(written)?.meaning, remarkIn(written)];
    const { start, end } = item;
    // A cross alone means "not yet", but the words beside it may say "never".
    const state = (!stated || stated === 'pending') && hasVerdict(written, 'waived') ? 'dropped' : todoStateFor(stated);
    return [{ ...factAt(document, start, text), start, end, stated, statedAs: written, state, todos: [], remark }];
  });
}

/** The items of a list under "Phases" or the like, where some item states its status in words or with an emoji. */
function listedPhases(document: Document, boxes: Checkbox[]): Phase[] {
  return sectionsOf(document).flatMap((section) => {
    const topic = topicOf(section.title);
    if (isAside(section.title) || (topic && !['phases', 'currentPhase', 'task', 'status'].includes(topic))) return [];
    const tree = treeOf(ownItems(document, section)).filter(
      ({ item }) => item.kind === 'bullet' && !isStatusLine(item),
    );
    const phases = tree.flatMap((branch, at): Phase[] => {
      const { item, below } = branch;
      const step = stateOf(branch);
      // Under "Status", only a list with a sign before each item is one of steps.
      const isListed = topic && item.mark === undefined && (topic !== 'status' || step.text !== textOf(item));
      if (!isPhaseTitle(step.text) && !isListed) return [];
      const written = statusAmong(below.map((part) => part.item));
      const stepState = todoStateOf(written) ?? step.state;
      const state = isLeft({ state: stepState }) && isWaived(step.text) ? 'dropped' : stepState;
      const span = { start: item.start, end: tree[at + 1]?.item.start ?? section.heading.bodyEnd };
      const todos = within(boxes, { start: span.start + 1, end: span.end });
      const stated = state === 'doing' || state === 'blocked' ? state : undefined;
      const fact = factAt(document, item.start, withDetails(step.text, factsOf(document, plainItems(below))));
      return [{ ...fact, ...span, state, stated, todos, remark: remarkIn(written), isItem: true }];
    });
    return phases.some(({ state }) => state) ? withRestOpen(phases, topic === 'phases') : [];
  });
}

/** Where only what is done or under way gets a mark, the rest is to do. Outside a list of phases, one must be under way. */
function withRestOpen(phases: Phase[], isList = false): Phase[] {
  const lastMarked = phases.findLastIndex(({ state }) => state);
  const marked = phases[lastMarked];
  // One ⏳ after the finished steps marks the step in hand.
  const rest = phases.some(isDone) ? phases.filter((phase) => phase !== marked) : phases;
  const marksOnlyProgress = isList && !rest.some(({ state }) => state === 'open');
  return phases.map((phase, at) => {
    const isAhead = marksOnlyProgress || (marked?.state === 'doing' && follows(phase, marked));
    return at > lastMarked && isAhead && !phase.remark ? { ...phase, state: 'open' } : phase;
  });
}

/** Phases under headings of their own, or else in a table or a list. A table or list beside such headings gives their status. */
export function phasesOf(document: Document, items: Item[], boxes: Checkbox[]): Phase[] {
  const underHeadings = headedPhases(document, boxes);
  const headed = underHeadings.length ? underHeadings : boldPhases(document, boxes);
  const tabled = tabledPhases(document, items).filter(({ start }) => !spanAt(headed, start));
  const summary = tabled.length ? tabled : listedPhases(document, boxes).filter(({ start }) => !spanAt(headed, start));
  if (!headed.length) return summary;
  const rows = new Map(summary.map((row) => [phaseNumber(row.text), row]));
  const numbers = new Set(headed.map(({ text }) => phaseNumber(text)));
  return withRestOpen([
    ...headed.map((phase) => {
      const row = phaseNumber(phase.text) && !phase.stated ? rows.get(phaseNumber(phase.text)) : undefined;
      return row?.state ? { ...phase, stated: row.stated, state: row.state, remark: row.remark } : phase;
    }),
    ...summary.filter(({ text }) => phaseNumber(text) && !numbers.has(phaseNumber(text))),
  ]);
}
