import { Misuse } from '../../lib/base/errors.ts';
import { excerpt, search } from '../../lib/recall/search.ts';
import { parseScope, scopeText } from '../../lib/recall/search-scope.ts';
import { termsOf } from '../../lib/recall/search-terms.ts';
import { pointer } from '../../lib/task/task.ts';
import { type Command, SLOT } from '../support/command.ts';
import { currentTask } from '../support/current.ts';

const BUDGET = 4000;
const MAX_LIMIT = 20;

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
    const { task } = currentTask(args);
    const found = search(task.history(), query, scope, limit);
    const unreadable = [...task.notes.unreadable].map(([file, cause]) => `Not searched: ${file} ${cause}.`);
    const opening = found.length
      ? `From the notes in ${task.id}. A match is a lead: check that it applies before you reuse it.`
      : `Nothing in the history in ${task.id} matches.`;
    const labels = found.map((match) => `\n${pointer(match)} [${match.status}, ${match.applicability}]\n  `);
    let room = BUDGET - [opening, ...unreadable, ...labels, ''].join('\n').length;
    const matches = found.map((match, at) => {
      const text = excerpt(match, Math.floor(room / (found.length - at)));
      room -= text.length;
      return { file: match.file, line: match.line, status: match.status, applicability: match.applicability, text };
    });
    return {
      text: [opening, ...unreadable, ...matches.map(({ text }, at) => labels[at] + text)].join('\n'),
      json: { task: task.name, id: task.id, matches, unreadable },
    };
  },
};
