import { Misuse, Refusal } from '../../lib/base/errors.ts';
import { count } from '../../lib/base/plain.ts';
import { loadConfig } from '../../lib/home/config.ts';
import { archiveRoot } from '../../lib/project/project.ts';
import { only } from '../../lib/project/selection.ts';
import { excerpt, type Match, searchSources } from '../../lib/recall/search.ts';
import { parseScope, scopeText } from '../../lib/recall/search-scope.ts';
import { termsOf } from '../../lib/recall/search-terms.ts';
import { archiveSources } from '../../lib/recall/sources.ts';
import { USER_WORDS, userWords } from '../../lib/recall/user-words.ts';
import { callerProject, callerSelection } from '../../lib/session/caller.ts';
import type { Project } from '../../lib/task/place.ts';
import { pointer, type Task } from '../../lib/task/task.ts';
import { type Command, SLOT } from '../support/command.ts';
import { currentProject, namedTask } from '../support/current.ts';

const BUDGET = 4000;
const MAX_LIMIT = 20;

const unsearched = ({ notes }: Task, folder: string): string[] => [
  ...[...notes.unreadable].map(([file, cause]) => `Not searched: ${folder}${file} ${cause}.`),
  ...notes.conflicts().map((place) => `Not searched: the merge conflict at ${folder}${pointer(place)}.`),
];

/** The task that is meant or, where that is not certain, all of them. */
function tasksToSearch(project: Project, slot: string | undefined): Task[] {
  if (slot) return [namedTask(currentProject(), slot)];
  const { task, tasks } = callerSelection(project);
  return task ? [task] : tasks;
}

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
    const tasks = tasksToSearch(project, args.one('slot'));
    const task = only(tasks);
    const folderOf = (id: string): string => (id === task?.id ? '' : `${id}/`);
    const archive = archiveSources(archiveRoot(project, '.'));
    const said = loadConfig().config.unsavedWork ? userWords(project) : undefined;
    const notes = tasks.map((each) => ({ label: each.id, histories: each.history() }));
    if (!tasks.length && !archive.sources.length && !said?.origins.length)
      throw new Refusal(
        `there is nothing to search: this project has no notes, and ${said ? 'no recorded session' : '"unsavedWork" is off'}`,
      );
    const found = searchSources([...notes, ...(said ? [said.source] : []), ...archive.sources], query, scope, limit);

    const unreadable = [
      ...tasks.flatMap((each) => unsearched(each, folderOf(each.id))),
      ...(archive.omitted ? [`Not searched: the oldest ${count(archive.omitted, 'archived task')}.`] : []),
      ...(said?.isPartial ? ['Not searched: the oldest parts of the transcripts.'] : []),
    ];
    const places = [
      tasks.length && (task ? `the notes in ${task.id}` : `the notes of all ${tasks.length} tasks`),
      said?.origins.length && 'what the user said here',
      archive.sources.length && 'the archive',
    ].filter(Boolean);
    const opening = found.length
      ? `From ${places.join(' and ')}. A match is a lead: check that it applies before you reuse it.`
      : `Nothing in ${places.join(' or ')} matches.`;
    function labelOf(match: Match): string {
      const { source, line, status, applicability } = match;
      if (source === USER_WORDS) return `${said?.origins[line - 1]}:`;
      const archived = tasks.some(({ id }) => id === source) ? '' : 'archived task, ';
      return `${folderOf(source)}${pointer(match)} [${archived}${status}, ${applicability}]`;
    }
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
