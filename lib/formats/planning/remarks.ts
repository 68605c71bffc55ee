// What a plan says that has no line of its own in a digest.

import { clip } from '../../base/plain.ts';
import type { Document } from '../../files/document.ts';
import { fieldOf, type Item, itemsIn } from '../../markdown/items.ts';
import { documentTitle, factsOf, noteOf, ownItems, preamble } from '../../markdown/sections.ts';
import { isLeft } from '../../markdown/step-lists.ts';
import { bareStatus } from '../../task/status.ts';
import type { Fact, Todo } from '../../task/task.ts';
import { dayIn } from '../days.ts';
import { isQualifiedGoal } from '../topics.ts';
import { isStatusLine } from './checkboxes.ts';
import { type Phase, phaseNumber, withRemark } from './phases.ts';
import { names } from './position.ts';
import { isUnfilled, type Statements } from './statements.ts';

const MOST_SECTIONS = 30;

/** One note for those of `facts` that are no placeholder of a template, or none. */
function filledNote(label: string, facts: (Fact | undefined)[]): Fact[] {
  const filled = facts.filter((fact): fact is Fact => !!fact && !isUnfilled(fact));
  return noteOf(label, filled);
}

interface Shown {
  goal?: Fact;
  phases: Phase[];
  current?: Phase;
  asides: Map<Todo, string>;
}

/** The most telling first. */
export function notesOn(document: Document, statements: Statements, { goal, phases, current, asides }: Shown): Fact[] {
  const phaseLines = new Set(phases.map(({ line }) => line));
  const proseIn = (items: Item[]): Fact[] => {
    const shown = items.filter((item) => item.mark === undefined);
    return factsOf(document, shown).filter(({ line }) => !phaseLines.has(line) && line !== goal?.line);
  };
  const named = statements.currentPhase();
  const others = phases.filter((phase) => phase !== current && isLeft(phase) && !phase.todos.some(isLeft));
  const ownSections = statements.sections.filter(
    ({ topic = 'overview', title, heading }) =>
      heading.level > 1 && ['overview', 'phases', 'done', 'outcome'].includes(topic) && !isQualifiedGoal(title),
  );
  const remarked = statements.status().filter(({ text }) => !bareStatus(text));
  // A sentence above the first section may be the goal, or overrule all that follows.
  const opening = preamble(document).filter(
    (item) =>
      item.kind === 'paragraph' &&
      (!fieldOf(item) || !!dayIn(item.source, 2)) &&
      !remarked.some(({ line }) => line === document.lineNumber(item.start)),
  );
  const halts = statements.labelledHalts().filter(({ line }) => line !== goal?.line && !phaseLines.has(line));
  // With no current phase of our own, the plan's line is shown in its place.
  const saysMore =
    current &&
    named &&
    (named.text.length > current.text.length + 10 || !(phaseNumber(named.text) || names(named, current)));
  const inPhase = current && !current.todos.length ? itemsIn(document, current) : [];
  const unfinished = others.filter(({ stated, todos }) => stated === 'paused' || (stated && todos.length));
  return [
    ...filledNote('Title', [goal ? undefined : documentTitle(document)]),
    ...filledNote('Status', remarked),
    ...filledNote('At the top', [...halts, ...proseIn(opening)]),
    ...filledNote('Current phase', [saysMore ? named : undefined]),
    ...filledNote('Unfinished phases', unfinished.map(withRemark)),
    ...filledNote('Phases of unknown status', others.filter(({ state }) => !state).map(withRemark)),
    ...filledNote('In this phase', proseIn(inPhase.filter((item) => !isStatusLine(item)))),
    ...ownSections
      .slice(0, MOST_SECTIONS)
      .flatMap((section) => filledNote(clip(section.title, 60), proseIn(ownItems(document, section)))),
    ...[...asides].flatMap(([box, title]) => (isLeft(box) ? filledNote(`${clip(title, 40)}, unticked`, [box]) : [])),
    ...statements.factsAbout('notes'),
  ];
}
