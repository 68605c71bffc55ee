import { Misuse, Refusal } from '../../lib/base/errors.ts';
import { count } from '../../lib/base/plain.ts';
import { loadConfig } from '../../lib/home/config.ts';
import { archiveRoot } from '../../lib/project/project.ts';
import type { Match } from '../../lib/recall/search.ts';
import { excerpt, searchSources } from '../../lib/recall/search.ts';
import { parseScope, scopeText } from '../../lib/recall/search-scope.ts';
import { termsOf } from '../../lib/recall/search-terms.ts';
import { archiveSources } from '../../lib/recall/sources.ts';
import { USER_WORDS, userWords } from '../../lib/recall/user-words.ts';
import { callerProject } from '../../lib/session/caller.ts';
import type { Task } from '../../lib/task/task.ts';
import { pointer } from '../../lib/task/task.ts';
import { type Command, SLOT } from '../support/command.ts';
import { currentTask } from '../support/current.ts';

const BUDGET = 4000;
const MAX_LIMIT = 20;

const unsearched = ({ notes }: Task): string[] => [
  ...[...notes.unreadable].map(([file, cause]) => `Not searched: ${file} ${cause}.`),
  ...notes.conflicts().map((place) => `Not searched: the merge conflict at ${pointer(place)}.`),
];

export const command: Command = {
  words: 'QUERY',
  flags: {
    scope: { value: 'KEY=VALUE', help: 'where you are; leaves out records made for elsewhere', repeats: true },
    limit: { value: 'N', help: `how many matches, up to ${MAX_LIMIT} (default 3)` },
    ...SLOT,
  },
  examples: ['carryover recall "ECONNRESET while uploading" --scope env=ci'],
  run(args) {
    const query = args.words.join(' ');
    if (!termsOf(query).length) throw new Misuse('give some words to search for, such as the error message');
    const scope = parseScope(scopeText(args.all('scope')));
    const limit = Math.min(args.number('limit', 1) ?? 3, MAX_LIMIT);
    const project = callerProject();
    // With several tasks and none chosen, it is not certain whose notes are meant.
    const task = project.refs.length || args.has('slot') ? currentTask(args).task : undefined;
    const archive = archiveSources(archiveRoot(project, '.'));
    const said = loadConfig().config.unsavedWork ? userWords(project) : undefined;
    const notes = task ? [{ label: task.id, histories: task.history() }] : [];
    if (!task && !archive.sources.length && !said?.origins.length)
      throw new Refusal('there is nothing to search: this project has no notes and no recorded session');
    const found = searchSources([...notes, ...(said ? [said.source] : []), ...archive.sources], query, scope, limit);

    const unreadable = [
      ...(task ? unsearched(task) : []),
      ...(archive.omitted ? [`Not searched: the oldest ${count(archive.omitted, 'archived task')}.`] : []),
      ...(said?.isPartial ? ['Not searched: the oldest parts of the transcripts.'] : []),
    ];
    const places = [
      task && `the notes in ${task.id}`,
      said?.origins.length && 'what the user said here',
      archive.sources.length && 'the archive',
    ].filter(Boolean);
    const opening = found.length
      ? `From ${places.join(' and ')}. A match is a lead: check that it applies before you reuse it.`
      : `Nothing in ${places.join(' or ')} matches.`;
    const labelOf = (match: Match): string =>
      match.source === USER_WORDS
        ? `${said?.origins[match.line - 1]}:`
        : `${match.source === task?.id ? '' : `${match.source}/`}${pointer(match)} [${match.source === task?.id ? '' : 'archived task, '}${match.status}, ${match.applicability}]`;
    const labels = found.map((match) => `\n${labelOf(match)}\n  `);
    let room = BUDGET - [opening, ...unreadable, ...labels, ''].join('\n').length;
    const matches = found.map((match, at) => {
      const text = excerpt(match, Math.floor(room / (found.length - at)));
      room -= text.length;
      const { source, file, line, status, applicability } = match;
      return { source, file, line, status, applicability, text };
    });
    return {
      text: [opening, ...unreadable, ...matches.map(({ text }, at) => labels[at] + text)].join('\n'),
      json: { task: task?.name ?? null, id: task?.id ?? null, matches, unreadable },
    };
  },
};
