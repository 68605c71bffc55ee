import { age } from '../../lib/base/dates.ts';
import { allTasks } from '../../lib/project/selection.ts';
import { safeLine } from '../../lib/secrets/redact.ts';
import { mergeLists, ownerKey, RESTORED_FOR_MS } from '../../lib/session/native-tasks.ts';
import { sessionsOf } from '../../lib/session/recent.ts';
import { wordsOf } from '../../lib/task/words.ts';
import { type Command, SLOT } from '../support/command.ts';
import { currentProject, namedTask } from '../support/current.ts';

export const command: Command = {
  flags: {
    all: { help: 'also finished items, and those older than 7 days' },
    search: { value: 'WORDS', help: 'only items that hold all these words, finished or not' },
    slot: { ...SLOT.slot, help: "only this task's lists" },
  },
  examples: ['carryover tasks --search "token refresh"'],
  run(args) {
    const project = currentProject();
    const slot = args.one('slot');
    const query = args.one('search');
    const words = query ? wordsOf(query) : [];
    const sessions = sessionsOf(project).filter(({ list }) => list);
    const names = new Map(allTasks(project).map((task) => [ownerKey(task), task.name]));
    const tasks = mergeLists(sessions, slot ? namedTask(project, slot) : undefined)
      .map(({ title, description, status, waitsFor, owner, session }) => ({
        title,
        description: description ?? null,
        status,
        blockedBy: waitsFor,
        harness: session.harness,
        session: session.id,
        task: names.get(owner ?? '') ?? null,
        updatedAt: new Date(session.list?.at ?? 0),
      }))
      .filter(({ title, description, status, updatedAt }) => {
        if (query)
          return (words.length ? words : [query.toLowerCase()]).every((word) =>
            `${title} ${description ?? ''}`.toLowerCase().includes(word),
          );
        return args.has('all') || (status !== 'completed' && Date.now() - updatedAt.getTime() < RESTORED_FOR_MS);
      });
    const lines = tasks.flatMap(({ title, description, status, blockedBy, harness, task, updatedAt }) => [
      safeLine(`[${status}] ${title} (${[task, harness, age(updatedAt.getTime())].filter(Boolean).join(', ')})`),
      ...[description, blockedBy.length && `After: ${blockedBy.join('; ')}`].flatMap((text) =>
        text ? `    ${safeLine(text)}` : [],
      ),
    ]);
    return { text: lines.join('\n') || "No items from the agents' own task lists match.", json: { tasks } };
  },
};
