// What a plan says about itself, outside its phases: its goal, status, current phase and next step.

import { DAY, parseDate } from '../../base/dates.ts';
import { type Document, indexAt, type Span, spanAt } from '../../files/document.ts';
import { fieldOf, type Item, introduces, itemsIn, textOf } from '../../markdown/items.ts';
import {
  documentTitle,
  factAt,
  factsOf,
  inlineFact,
  inlineValue,
  joinFacts,
  ownItems,
  preamble,
  type Section,
  sectionsOf,
} from '../../markdown/sections.ts';
import { listedSteps } from '../../markdown/step-lists.ts';
import { saysNothingIsNext, statusInText } from '../../markdown/step-status.ts';
import { rowsIn } from '../../markdown/tables.ts';
import { type Meaning, statedStatus, todoStateOf } from '../../task/status.ts';
import type { Fact, Todo } from '../../task/task.ts';
import { hasCue, hasVerdict } from '../cues.ts';
import { dayIn } from '../days.ts';
import { haltIn, isAside, isIdea, stepFrom, stepsAndIdeas, unticked } from '../open-work.ts';
import { isQualifiedGoal, type Topic, topicOf } from '../topics.ts';
import { impliedGoal, TEMPLATE_TITLE } from './implied-goal.ts';

/** A template's `[Describe the goal]`. */
export const isUnfilled = ({ text }: Fact): boolean => /^(?:\[[^\]]*\][\s.。:：;—]*)+$/.test(text.slice(0, 500));

const CURRENT_GOAL = /^(?:current|active|new|revised|updated|当前|當前|新|本[轮輪次])/;

const THIS_PLAN =
  /^\W{0,12}(?:(?:this|the) (?:plan|task|document|file) (?:is|was|has been) (?:now )?|[本此该該](?:计划|計劃|任务|任務))/i;

/** "**On hold** since May" is about the plan. "**Blocked users** see an error" and "**Rejected:** a rewrite" are not. */
const CLOSES_NOTICE = /^[*_ ]*(?:$|[—–(（,，.。!]|\d{4}|(?:since|until|as of|by|on) )/;

const isNotice = (meaning: Meaning | undefined): boolean => !!meaning && meaning !== 'pending' && meaning !== 'doing';

/** What stands below a last rule, with no heading of its own. */
function footerOf(document: Document): Item[] {
  const rule = document.raw.lastIndexOf('\n---');
  const isLast = rule > (document.headings.at(-1)?.start ?? Infinity);
  return isLast ? itemsIn(document, { start: rule + 1, end: document.end }) : [];
}

/** Fields also stand side by side on one line, or in a table of two columns. */
function oneFieldEach(items: Item[]): Item[] {
  const rows = new Map(rowsIn(items).map(({ item, cells }) => [item, cells]));
  return items.flatMap((item): Item[] => {
    const cells = rows.get(item);
    if (cells?.length === 2) return [{ ...item, kind: 'bullet', source: cells.join(': ') }];
    return item.kind === 'row'
      ? []
      : item.source.split(/ [|·•] (?=[^:：|]{1,24}[:：])/).map((source) => ({ ...item, source }));
  });
}

const MONTH_AND_DAY = /\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6} \d\d?\b/;

/** Where each line gives a status and its date, only the newest holds. Dates far apart may lie across a new year. */
function newestOfLog(lines: Fact[]): Fact[] {
  if (lines.length < 2 || lines.length > 100 || !lines.every(({ text }) => statedStatus(text))) return lines;
  const dates = lines.map(
    ({ text }) => parseDate(text) ?? parseDate(`${MONTH_AND_DAY.exec(text.slice(0, 200))}, 2000`) ?? Number.NaN,
  );
  const [oldest, newest] = [Math.min(...dates), Math.max(...dates)];
  const latest = lines.filter((_, at) => dates[at] === newest);
  // With more words, it may be about one part of the work.
  const isOfWhole = ({ text }: Fact): boolean =>
    /^[\W\d]*$/.test(
      text
        .slice(statedStatus(text)?.end)
        .replace(MONTH_AND_DAY, '')
        .replace(/[^ -~]/, 'x'),
    );
  return newest - oldest < 180 * DAY && latest.every(isOfWhole) ? latest : lines;
}

export class Statements {
  /** The sections that are no part of a phase. */
  readonly sections: (Section & { topic?: Topic; isAside: boolean })[];
  /** Where fields about the whole plan stand: at the top, and in an overview or a section on the status. */
  private readonly fieldItems: Item[];

  constructor(
    private readonly document: Document,
    phases: Span[],
  ) {
    const sorted = phases.toSorted((a, b) => a.start - b.start);
    let asideEnd = 0;
    this.sections = sectionsOf(document)
      .filter(({ heading }) => !spanAt(sorted, heading.start))
      .map((section) => {
        // A phase that follows a section is no part of it, whatever the levels of their headings.
        const nextPhase = sorted[indexAt(sorted, section.heading.start) + 1]?.start ?? document.end;
        const body = { start: section.body.start, end: Math.min(section.body.end, nextPhase) };
        const isInAside = section.heading.start < asideEnd;
        const setsAside = section.heading.level > 1 && isAside(section.title);
        if (setsAside && !isInAside) asideEnd = body.end;
        const topic = isInAside ? undefined : topicOf(section.title);
        return { ...section, body, topic, isAside: isInAside || setsAside };
      });
    const general = this.about('overview', 'goal', 'task', 'status', 'currentPhase');
    this.fieldItems = oneFieldEach([
      ...preamble(document),
      ...general.flatMap((section) => ownItems(document, section)),
    ]).filter(({ start }) => !spanAt(sorted, start));
  }

  about(...topics: Topic[]): Statements['sections'] {
    return this.sections.filter(({ topic }) => topic && topics.includes(topic));
  }

  /** Without those that stand in another section, such as one day's log, and are about that alone. */
  private aboutWhole(topic: Topic): Section[] {
    let otherEnd = 0;
    return this.sections.filter(({ heading, body, isAside, topic: own }) => {
      if (heading.start < otherEnd) return false;
      if (heading.level > 1 && !own) otherEnd = body.end;
      return own === topic && !isAside;
    });
  }

  factsAbout(topic: Topic): Fact[] {
    const items = this.about(topic).flatMap(({ body }) => itemsIn(this.document, body));
    return factsOf(this.document, items).filter((fact) => !isUnfilled(fact));
  }

  /** What stands under "Blockers", but for what a tick or a title such as "Resolved" has closed. */
  blockers(): Fact[] {
    let openTo = 0;
    const items = this.sections.flatMap((section) => {
      if (section.topic === 'blockers') openTo = section.body.end;
      const isOpen = section.heading.start < openTo && !section.isAside && !hasCue(section.title, 'settled');
      return isOpen ? unticked(ownItems(this.document, section)) : [];
    });
    const field = this.field((name) => topicOf(name) === 'blockers');
    return [...(field ? [field] : []), ...factsOf(this.document, items)].filter((fact) => !isUnfilled(fact));
  }

  saysNone({ body }: Section): boolean {
    const items = itemsIn(this.document, body);
    return items.length > 0 && !factsOf(this.document, items).length;
  }

  /** Whether a dated section that follows the closing report has both ticked and open boxes. */
  wasReopened(): boolean {
    const closedAt = this.about('outcome')[0]?.heading.start ?? Infinity;
    return this.sections.some((section) => {
      const marks =
        section.heading.start > closedAt && !section.isAside && dayIn(section.title, 40)
          ? ownItems(this.document, section).map(({ mark }) => mark)
          : [];
      return marks.includes('x') && marks.some((mark) => mark?.trim() === '');
    });
  }

  /** The text that no rule reads: at the top, in notes and under unfamiliar titles. */
  unread(): Fact[] {
    const sections = this.sections.filter(
      ({ topic, isAside, heading }) =>
        !isAside && heading.level > 1 && (!topic || topic === 'notes' || topic === 'outcome'),
    );
    const items = [
      ...preamble(this.document),
      ...sections.slice(-20).flatMap((section) => ownItems(this.document, section)),
    ];
    return factsOf(this.document, items.filter(({ mark, kind }) => mark === undefined && kind !== 'code').slice(-100));
  }

  private field(isWanted: (name: string) => boolean): Fact | undefined {
    for (const [at, item] of this.fieldItems.entries()) {
      const field = fieldOf(item);
      if (!field || item.mark !== undefined || !isWanted(field.name)) continue;
      if (field.value) return factAt(this.document, item.start, field.value);
      const below = this.fieldItems[at + 1];
      if (below && !fieldOf(below) && introduces(item)) return factAt(this.document, below.start, textOf(below));
    }
    return undefined;
  }

  private valueOf(section: Section | undefined): Fact | undefined {
    if (!section || inlineValue(section)) return inlineFact(this.document, section);
    const all = ownItems(this.document, section).filter(({ source }) => !/^~~[^~]*~~$/.test(source));
    // A line in bold or a field begins something else.
    const end = all.findIndex(({ kind, source }, at) => at > 0 && kind === 'paragraph' && source.startsWith('**'));
    const own = end < 0 ? all : all.slice(0, end);
    // Checkboxes and tables below a sentence are steps towards it.
    const isStep = ({ mark, kind }: Item): boolean => mark !== undefined || kind === 'row';
    const items = own[0] && !isStep(own[0]) ? own.filter((item) => !isStep(item)) : own;
    const below = own.length
      ? undefined
      : this.sections.find(({ heading }) => heading.start === section.heading.bodyEnd);
    const isPart = below && below.heading.level > section.heading.level && (!below.topic || below.topic === 'goal');
    return isPart ? this.valueOf(below) : joinFacts(factsOf(this.document, items));
  }

  /** If the file has served one task after another, the section that holds each, as far as there are such. */
  severalPlans(): Section[] | undefined {
    const all = sectionsOf(this.document);
    const isPlan = (section: Section): boolean =>
      TEMPLATE_TITLE.test(section.title) ||
      ownItems(this.document, section).some((item) => topicOf(fieldOf(item)?.name ?? '') === 'goal');
    const titles = all.filter(({ heading }) => heading.level === 1);
    if (titles.length > 1 && titles.filter(isPlan).length > 1) return titles;
    const [first, ...others] = this.about('goal');
    if (!first || !others.some(({ name, heading }) => name === first.name && heading.level <= first.heading.level))
      return undefined;
    return all.filter(({ heading }) => heading.level === first.heading.level - 1);
  }

  goal(): Fact | undefined {
    const qualified = this.sections.filter(({ title }) => isQualifiedGoal(title));
    const [task, otherTask] = this.about('task');
    const request = this.sections.find(({ name }) => /^(?:(?:用户)?需求|(?:user )?request|requirement)$/.test(name));
    const current = qualified.find(({ name }) => CURRENT_GOAL.test(name));
    const isOnlyTask = task && !otherTask && (inlineValue(task) || task.heading.bodyEnd === task.body.end);
    return (
      this.valueOf(current) ??
      this.valueOf(this.about('goal').find((goal) => !goal.isAside) ?? this.about('goal')[0]) ??
      this.field((name) => topicOf(name) === 'goal') ??
      this.valueOf(qualified[0]) ??
      this.field((name) => isQualifiedGoal(name) || topicOf(name) === 'task') ??
      (isOnlyTask ? this.valueOf(task) : undefined) ??
      impliedGoal(this.document, this.about('overview')) ??
      (request && ownItems(this.document, request).length === 1 ? this.valueOf(request) : undefined)
    );
  }

  /** A title such as "Old store (cancelled)", or a line at the top such as "This plan is superseded", from its status word on. */
  private notices(): Fact[] {
    const title = documentTitle(this.document);
    const titled = title && statusInText(title.text, true).meaning;
    const paragraphs = preamble(this.document).filter(({ kind }) => kind === 'paragraph');
    const lines = factsOf(this.document, paragraphs.slice(0, 5)).flatMap((fact) => {
      const subject = THIS_PLAN.exec(fact.text)?.[0] ?? '';
      const text = fact.text.slice(subject.length);
      const stated = statedStatus(text);
      if (!stated || !isNotice(stated.meaning)) return [];
      const isSetOff = stated.start > 0 && CLOSES_NOTICE.test(text.slice(stated.end));
      const isLoud = !stated.isSign && (isSetOff || /^[A-Z ]+$/.test(text.slice(stated.start, stated.end)));
      return subject || isLoud || stated.meaning === 'superseded' ? [{ ...fact, text }] : [];
    });
    return title && titled && isNotice(titled) ? [{ ...title, text: titled }, ...lines] : lines;
  }

  /** The lines that give the plan's status, the one that leads first. Checkboxes and tables there are steps. */
  status(): Fact[] {
    const field = this.field((name) => topicOf(name) === 'status');
    const lines = this.aboutWhole('status').flatMap((section) => {
      const items = ownItems(this.document, section).filter(({ kind, mark }) => kind !== 'row' && mark === undefined);
      const filled = items.filter((item) => fieldOf(item)?.value !== '' || introduces(item));
      return [inlineFact(this.document, section) ?? [], newestOfLog(factsOf(this.document, filled))].flat();
    });
    const footer = factsOf(this.document, footerOf(this.document)).flatMap((fact) => {
      const [, label = '', text = ''] = /^([^:：]{1,30})[:：]\**(.*)/s.exec(fact.text) ?? [];
      return topicOf(label) === 'status' ? [{ ...fact, text: text.trim() }] : [];
    });
    const all = [...this.notices(), ...(field ? [field] : []), ...lines, ...footer];
    return [...new Map(all.map((fact) => [fact.line, fact])).values()].filter((fact) => !isUnfilled(fact));
  }

  /** Lines at the top such as "Rollout: paused", whose label may stand for the whole work or for anything else. */
  labelledHalts(): (Fact & { label: string; value: string })[] {
    return oneFieldEach(preamble(this.document)).flatMap((item) => {
      const { name: label = '', value = '' } = fieldOf(item) ?? {};
      const isHalt =
        value && item.mark === undefined && !topicOf(label) && (haltIn(value) || hasVerdict(value, 'stopped'));
      return isHalt ? [{ ...factAt(this.document, item.start, textOf(item)), label, value }] : [];
    });
  }

  /** Where an author tells a reader how the whole work stands: in the title, below it, and beside the current phase. */
  prominent(): Fact[] {
    const beside = this.about('currentPhase', 'status').flatMap((section) => ownItems(this.document, section));
    const items = [...preamble(this.document), ...beside].filter(({ kind }) => kind === 'paragraph');
    const titles = this.sections
      .filter(({ heading }) => heading.level < 3)
      .slice(0, 2)
      .map(({ heading, title }) => factAt(this.document, heading.start, title));
    return [...titles, ...factsOf(this.document, items.slice(0, 20))];
  }

  currentPhase(): Fact | undefined {
    const [section] = this.about('currentPhase');
    const items = section ? ownItems(this.document, section) : [];
    // A list there is the phase's steps, or the phases themselves.
    const said = items.length > 1 ? items.slice(0, 1).filter(({ kind }) => kind === 'paragraph') : items;
    const inline = inlineFact(this.document, section);
    return inline ?? factsOf(this.document, said)[0] ?? this.field((name) => topicOf(name) === 'currentPhase');
  }

  /** Plain bullets under "In progress", "Remaining" or "To do", which are steps though they have no checkbox. */
  remaining(): Todo[] {
    return this.aboutWhole('remaining').flatMap((section) => {
      const items = ownItems(this.document, section);
      const steps = items.some(({ mark }) => mark !== undefined) ? [] : listedSteps(this.document, items).steps;
      const state = todoStateOf(section.title) ?? 'open';
      return steps
        .filter((step) => !isUnfilled(step) && !saysNothingIsNext(step.text) && !isIdea(step.text))
        .map((step) => (step.state === 'open' ? { ...step, state } : step));
    });
  }

  nextSteps(): Todo[] {
    const section = this.aboutWhole('next').at(-1);
    const single = section ? inlineFact(this.document, section) : this.field((name) => topicOf(name) === 'next');
    if (single) return isUnfilled(single) ? [] : [{ ...single, state: 'open' }];
    const [items] = stepsAndIdeas(section ? itemsIn(this.document, section.body) : []);
    const { steps, remarks } = listedSteps(this.document, items);
    // With neither a list nor a sentence, the steps are the rows of a table.
    const rows = steps.length ? [] : remarks.filter(({ kind }) => kind === 'row');
    return [...steps, ...factsOf(this.document, rows).map(stepFrom)].filter(
      (step) => !isUnfilled(step) && !isIdea(step.text),
    );
  }
}
