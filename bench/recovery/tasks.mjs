// Generates each task and its list of facts. The list comes from what is written, never from a digest.
import { LAYOUTS } from './layouts.mjs';
import { randomFrom, sentenceMaker } from './sentences.mjs';

/** Typical counts. A task has between 70% and 130% of each. */
const SIZES = {
  small: { todos: 2, blockers: 0.5, pinned: 1, resources: 1, older: 0, done: 2, events: 3 },
  medium: { todos: 5, blockers: 1, pinned: 2, resources: 3, older: 6, done: 10, events: 30 },
  large: { todos: 10, blockers: 2, pinned: 4, resources: 5, older: 60, done: 40, events: 400 },
  huge: { todos: 24, blockers: 4, pinned: 7, resources: 8, older: 1000, done: 200, events: 5000 },
};
const LATEST_DECISIONS = 3;

function contentOf(language, counts, random) {
  const { pick, unique, fact, filler } = sentenceMaker(language, random);
  const some = (typical, make) =>
    Array.from({ length: Math.round(typical * (0.7 + 0.6 * random())) }, (_, index) => make(index + 1));
  const decided = (text) => ({ text, reason: pick(language.reasons) });
  return {
    goal: unique('goals') + language.stop,
    next: fact('actions'),
    request: unique('requests'),
    todos: some(counts.todos, () => fact('actions')),
    blockers: some(counts.blockers, () => fact('blockers')),
    pinned: some(counts.pinned, () => decided(fact('decisions'))),
    latest: Array.from({ length: LATEST_DECISIONS }, () => decided(fact('decisions'))),
    resources: some(counts.resources, (number) => {
      const [name, pointer] = unique('resources').split('|');
      return { name, pointer: pointer.replace('#', 100 + number) };
    }),
    older: some(counts.older, (number) => decided(filler('decisions', number))),
    done: some(counts.done, (number) => filler('actions', number)),
    findings: some(counts.events / 3, (number) => filler('events', number)),
    progress: some(counts.events, (number) => filler('events', 10_000 + number)),
    failures: some(Math.min(counts.done / 4, 20), (number) => filler('blockers', number)),
    reply: filler('events', 0),
    phase: pick(language.subjects),
    // No format has a field for these two. People write them all the same.
    caveat: { title: pick(language.caveatTitles), text: unique('caveats') },
    detail: unique('details'),
  };
}

/** A fact is present when every one of its `texts` is. */
function factsOf({ goal, next, request, todos, blockers, pinned, latest, resources, caveat, detail }) {
  const listed = (kind, texts) => texts.map((text) => ({ kind, texts: [text].flat() }));
  const choices = (decisions) => decisions.map(({ text }) => text);
  return [
    ...listed('goal', [goal]),
    ...listed('next action', [next]),
    ...listed('last request', [request]),
    ...listed('blockers', blockers),
    ...listed('open todos', todos),
    ...listed('pinned decisions', choices(pinned)),
    ...listed('latest decisions', choices(latest)),
    ...listed('resources', resources.map(Object.values)),
    ...listed('a remark under its own heading', [caveat.text]),
    ...listed('a detail under a todo', [detail]),
  ];
}

/** One task for each format, size and language. */
export const tasksOf = (set, sizes = Object.keys(SIZES)) =>
  Object.entries(LAYOUTS).flatMap(([format, { canPin, filesOf }]) =>
    sizes.flatMap((size) =>
      Object.entries(set.languages).map(([language, sentences]) => {
        const name = `${format} ${size} ${language}`;
        const counts = { ...SIZES[size], ...(canPin ? {} : { pinned: 0 }) };
        const content = contentOf(sentences, counts, randomFrom(`${set.seed} ${name}`));
        const { request, reply } = content;
        return { name, format, size, language, request, reply, files: filesOf(content), facts: factsOf(content) };
      }),
    ),
  );
