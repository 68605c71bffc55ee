import { MIN_BUDGET } from '../../lib/home/config.ts';
import { callerProject } from '../../lib/session/caller.ts';
import { useEarlyStatus } from '../../lib/session/early-status.ts';
import { type Command, SLOT } from '../support/command.ts';
import { currentProject, namedTask } from '../support/current.ts';
import { showDigest } from '../support/digest.ts';

export const command: Command = {
  flags: { ...SLOT, budget: { value: 'N', help: `characters, ${MIN_BUDGET} or more` } },
  examples: ['carryover restore --budget 2000'],
  run(args) {
    const slot = args.one('slot');
    const budget = args.number('budget', MIN_BUDGET);
    const project = slot ? currentProject() : callerProject();
    useEarlyStatus(project.worktree);
    return showDigest(project, slot ? namedTask(project, slot) : undefined, budget);
  },
};
