// Which of a plan's checkboxes are steps to take now. The rest are quoted with the title that they stand under.

import { type Document, within } from '../../files/document.ts';
import { sectionsOf } from '../../markdown/sections.ts';
import { isDone, isLeft } from '../../markdown/step-lists.ts';
import type { Todo } from '../../task/task.ts';
import { hasCue, isOrder } from '../cues.ts';
import { isAside } from '../open-work.ts';
import { topicOf } from '../topics.ts';
import type { Checkbox } from './checkboxes.ts';
import { isPhaseTitle, type Phase } from './phases.ts';

interface Asides {
  asides: Map<Todo, string>;
  /** Some may be work after all, so the plan cannot be called complete. */
  inDoubt: boolean;
}

interface Outline {
  phases: Phase[];
  current?: Phase;
  /** There are steps without a checkbox. */
  hasOtherSteps: boolean;
}

/** A phase that is closed, put off or of a status that is not understood outranks its empty boxes. */
function fateOf(phase: Phase): string | undefined {
  if (!phase.state) return 'Status unclear';
  return !isLeft(phase) ? 'Closed' : phase.stated === 'paused' ? 'Put off' : undefined;
}

const TOPICS_OF_WORK = ['phases', 'remaining', 'next', 'task', 'status', 'currentPhase'];

/**
 * A box is a step if it stands in a phase or under a title that names work. Under an unfamiliar title, it is one only
 * if the plan has its steps nowhere else, or if the list is begun and gives orders.
 */
export function asidesIn(document: Document, boxes: Checkbox[], { phases, current, hasOtherSteps }: Outline): Asides {
  const sections = sectionsOf(document).filter(({ heading, body }) => heading.level > 1 && within(boxes, body).length);
  const asides = new Map<Todo, string>(boxes.flatMap((box) => (box.setAsideBy ? [[box, box.setAsideBy]] : [])));
  const known = new Set(phases.flatMap(({ todos }) => todos));
  const phaseStarts = new Set(phases.map(({ start }) => start));
  // A table may list the phases, with their steps under headings of the same names.
  const unfinished = new Set(phases.filter((phase) => !fateOf(phase)).map(({ text }) => text));
  const hasPhases = phases.some(({ state }) => state);
  let hasSteps = hasPhases || hasOtherSteps;
  for (const { title, body } of sections.filter(({ heading }) => !phaseStarts.has(heading.start))) {
    const inside = within(boxes, body);
    const topic = topicOf(title);
    const isCheck = hasPhases && !inside.some((box) => known.has(box)) && (topic === 'goal' || hasCue(title, 'check'));
    const namesWork = TOPICS_OF_WORK.includes(topic ?? '') || isPhaseTitle(title) || unfinished.has(title);
    if (isCheck || topic === 'blockers' || isAside(title)) for (const box of inside) asides.set(box, title);
    else if (namesWork || (!topic && hasCue(title, 'moreWork'))) for (const box of inside) known.add(box);
    hasSteps ||= namesWork;
  }
  const doubtful = sections.flatMap(({ title, heading }) => {
    const own = within(boxes, { start: heading.end, end: heading.bodyEnd });
    const left = own.filter((box) => isLeft(box) && !known.has(box) && !asides.has(box));
    const isUnderWay = left.length < own.length && !topicOf(title) && left.some(({ text }) => isOrder(text));
    return hasSteps && !isUnderWay ? left.map((box): [Todo, string] => [box, title]) : [];
  });
  for (const phase of phases.filter((phase) => phase !== current && fateOf(phase)))
    for (const box of phase.todos.filter(isLeft)) asides.set(box, `${fateOf(phase)}: ${phase.text}`);
  // With no phases to go by, a list that is half ticked may be work under a title that only sounds like an aside.
  const isHalfDone = !hasPhases && [...asides.keys()].some(isDone) && [...asides.keys()].some(isLeft);
  return { asides: new Map([...asides, ...doubtful]), inDoubt: doubtful.length > 0 || isHalfDone };
}
