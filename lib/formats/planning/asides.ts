// The checkboxes outside a plan's phases that are not steps to take now.

import { indexAt } from '../../files/document.ts';
import type { Todo } from '../../task/task.ts';
import { type Checkbox, within } from './checkboxes.ts';
import type { Phase } from './phases.ts';
import type { Statements } from './statements.ts';
import { isAside, isCheck } from './topics.ts';

const MORE_WORK =
  /follow.?up|\b(?:round|task|todo|step|remain|additional|fix|bug|feedback|current)|\d{4}-\d\d|追加|新增|修[复復]|[当當]前|第.[轮輪]/i;

interface Asides {
  /** Each with the title that it stands under. */
  asides: Map<Todo, string>;
  /** Some may be work after all, so the plan cannot be called complete. */
  inDoubt: boolean;
}

/**
 * Criteria, questions and ideas are known by their titles. Where the plan has its steps in a place that we know, an
 * untouched checklist under an unfamiliar title could be anything, and is shown with that title.
 */
export function asidesIn(statements: Statements, boxes: Checkbox[], phases: Phase[]): Asides {
  const hasPhases = phases.some(({ state }) => state);
  const sections = statements.sections.filter(({ heading }) => heading.level > 1);
  const known = sections.filter(({ title }) => isAside(title) || (hasPhases && isCheck(title)));
  const ofSteps = statements.about('phases', 'remaining', 'next').map(({ heading }) => heading);
  const hasSteps =
    hasPhases ||
    statements.remaining().length > 0 ||
    statements.about('phases').some(({ body }) => within(boxes, body).length);
  const unfamiliar = sections.filter(
    ({ topic, title, heading, body }) =>
      hasSteps &&
      heading.level === 2 &&
      !topic &&
      !MORE_WORK.test(title.slice(0, 100)) &&
      (ofSteps[indexAt(ofSteps, body.end - 1)]?.start ?? -1) < body.start &&
      within(boxes, body).every(({ state }) => state === 'open'),
  );
  const titled = (some: typeof sections): [Todo, string][] =>
    some.flatMap(({ title, body }) => within(boxes, body).map((box): [Todo, string] => [box, title]));
  const sure = new Map(titled(known));
  const doubtful = titled(unfamiliar).filter(([box]) => !sure.has(box));
  return { asides: new Map([...doubtful, ...sure]), inDoubt: doubtful.length > 0 };
}
