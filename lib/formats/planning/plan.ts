import { clip, count } from '../../base/plain.ts';
import type { Document } from '../../files/document.ts';
import { findField } from '../../markdown/items.ts';
import {
  factAt,
  factsOf,
  factsUnder,
  inlineValue,
  joinFacts,
  ownItems,
  preamble,
  type Section,
  sectionsOf,
  valueNamed,
} from '../../markdown/sections.ts';
import { type Fact, openTodos, type Status, type Todo } from '../../task/task.ts';
import { checkboxesIn, type Phase, phaseNumber, phasesOf } from './phases.ts';

export interface Plan {
  status: Status;
  goal?: Fact;
  phase?: Fact;
  next?: Fact;
  todos: Todo[];
  notes: Fact[];
  /** Where the plan contradicts itself or leaves the reader to choose. */
  warnings: Fact[];
}

const GOAL_NAMES = ['goal', 'goals', 'objective', '目标', '目標'];

/** A template's `[Describe the goal]`. */
export const isPlaceholder = ({ text }: Fact): boolean => /^\[[^\]]*\]$/.test(text);

const isReady = ({ state }: Todo): boolean => state === 'open' || state === 'doing';
const firstReady = (todos: Todo[]): Todo | undefined =>
  todos.find(({ state }) => state === 'doing') ?? todos.find(isReady);

/** The goals of whole plans. One that stands inside a phase is that phase's. */
function goalSectionsOf(document: Document, phases: Phase[]): Section[] {
  const phaseLines = new Set(phases.map(({ line }) => line));
  let phaseEnd = 0;
  const goals = sectionsOf(document).filter(({ heading, body, name }) => {
    if (phaseLines.has(document.lineNumber(heading.start))) phaseEnd = body.end;
    return heading.start >= phaseEnd && GOAL_NAMES.includes(name);
  });
  return goals.filter(({ heading }) => heading.level <= (goals[0] as Section).heading.level);
}

function goalOf(document: Document, [section]: Section[]): Fact | undefined {
  if (section && inlineValue(section)) return factAt(document, section.heading.start, inlineValue(section));
  if (section) return joinFacts(factsOf(document, ownItems(document, section)));
  const field = findField(preamble(document), ...GOAL_NAMES);
  return field?.value ? factAt(document, field.item.start, field.value) : undefined;
}

/** A file that has served one task after another does not say which is current. */
function manyPlans(document: Document, goals: Section[], todos: Todo[]): Plan {
  const { level, start } = (goals[0] as Section).heading;
  const holders = sectionsOf(document)
    .filter(({ heading }) => heading.level === Math.max(2, level - 1))
    .flatMap(({ heading, title, body }) => {
      const open = openTodos({ todos: checkboxesIn(document, body) }).length;
      return open ? [factAt(document, heading.start, `${open} unticked under: ${title}`)] : [];
    });
  const text = `This file holds ${goals.length} goals and does not say which is current. Unticked items may be long finished.`;
  return {
    status: todos.length && !openTodos({ todos }).length ? 'completed' : 'active',
    todos,
    notes: holders,
    warnings: [factAt(document, start, text)],
  };
}

function contradictions(phases: Phase[], stated: Fact | undefined, current: Phase | undefined): Fact[] {
  const warnings = phases
    .filter((phase) => phase.state === 'done' && openTodos(phase).length)
    .map(({ file, line, text, todos }) => ({
      file,
      line,
      text: `"${clip(text, 60)}" is marked complete but has ${count(openTodos({ todos }).length, 'unticked item')}.`,
    }));
  const [said, found] = [stated, current].map((fact) => fact && phaseNumber(fact.text));
  if (!stated || !current || !said || !found || said === found) return warnings;
  const text = `The current phase is given as "${clip(stated.text, 60)}", but the phases' own statuses point to "${clip(current.text, 60)}".`;
  return [{ ...stated, text }, ...warnings];
}

function statusOf(phases: Phase[], todos: Todo[], current: Phase | undefined): Status {
  const steps = phases.some(({ state }) => state) ? phases : todos;
  if (steps.length && steps.every(({ state }) => state === 'done')) return 'completed';
  if (current?.state === 'blocked') return 'blocked';
  return steps.length ? 'active' : 'unknown';
}

export function readPlan(document: Document): Plan {
  const todos = checkboxesIn(document, document);
  const phases = phasesOf(document);
  const goals = goalSectionsOf(document, phases);
  if (goals.length > 1) return manyPlans(document, goals, todos);

  const goal = goalOf(document, goals);
  const heading = sectionsOf(document).find(({ heading }) => heading.level === 1);
  const title = heading && factAt(document, heading.heading.start, heading.title);
  const hasGoal = goal && !isPlaceholder(goal);
  const isUntouched = ![...todos, ...phases].some(({ state }) => state === 'done');
  const isTemplate = goal ? !hasGoal : !document.text(heading?.heading.end ?? document.start, document.end).trim();
  if (isTemplate && isUntouched) return { status: 'unfilled', todos: [], notes: [], warnings: [] };

  const current =
    phases.find(({ state }) => state === 'doing') ?? phases.find(({ state }) => state && state !== 'done');
  const stated = valueNamed(document, 'current phase', '当前阶段', '當前階段', '目前階段');
  const status = statusOf(phases, todos, current);
  const todoLines = new Set(todos.map(({ line }) => line));
  const [statedNext] = factsUnder(document, 'next step', 'next steps', 'next action', '下一步').filter(
    (fact) => !isPlaceholder(fact) && !todoLines.has(fact.line),
  );
  const next = firstReady(current ? current.todos : todos) ?? statedNext ?? current;
  // What a finished phase left unticked is the least likely to be wanted.
  const order = new Map(
    phases.flatMap((phase) =>
      phase.todos.map(({ line }) => [line, phase === current ? -1 : Number(phase.state === 'done')]),
    ),
  );
  return {
    status,
    goal: hasGoal ? goal : undefined,
    phase: current ?? stated,
    next: status === 'completed' ? undefined : next,
    todos: todos.toSorted((a, b) => (order.get(a.line) ?? 0) - (order.get(b.line) ?? 0)),
    notes: [
      ...(title && !hasGoal ? [{ ...title, text: `Title: ${title.text}` }] : []),
      ...(statedNext && statedNext !== next ? [{ ...statedNext, text: `Noted as next: ${statedNext.text}` }] : []),
      ...phases
        .filter((phase) => phase !== current && phase.state !== 'done' && !phase.todos.length)
        .map(({ file, line, text, state }) => ({ file, line, text: `${state ? 'Unfinished' : 'No status'}: ${text}` })),
    ],
    warnings: contradictions(phases, stated, current),
  };
}
