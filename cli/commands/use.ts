import { Misuse } from '../../lib/base/errors.ts';
import { callingSession, chooseTask } from '../../lib/session/choice.ts';
import { identityOf } from '../../lib/task/task.ts';
import { type Command, SLOT } from '../support/command.ts';
import { currentProject, namedTask } from '../support/current.ts';
import { showDigest } from '../support/digest.ts';

export const command: Command = {
  words: 'NAME',
  flags: SLOT,
  examples: ['carryover use billing'],
  run(args) {
    const [name = args.one('slot'), ...extra] = args.words;
    if (!name || extra.length) throw new Misuse('name one task. `carryover list` shows them');
    const project = currentProject();
    const task = namedTask(project, name);
    chooseTask(project, { id: task.id, identity: identityOf(task) });
    if (callingSession(project)) return showDigest(project, task);
    return {
      text: `New sessions and commands in this worktree now use "${task.name}". Running sessions keep their own.`,
      json: { task: task.name },
    };
  },
};
