import { MIN_BUDGET } from '../../lib/home/config.ts';
import { safeLine } from '../../lib/secrets/redact.ts';
import { callerProject, taskLeftBehind } from '../../lib/session/caller.ts';
import { useEarlyStatus } from '../../lib/session/early-status.ts';
import { isOpen } from '../../lib/task/task.ts';
import { type Command, SLOT } from '../support/command.ts';
import { currentProject, namedTask } from '../support/current.ts';
import { showDigest } from '../support/digest.ts';

export const command: Command = {
  flags: { ...SLOT, budget: { value: 'N', help: `characters, ${MIN_BUDGET} or more` } },
  examples: ['carryover restore --budget 2000'],
  async run(args) {
    const slot = args.one('slot');
    const budget = args.number('budget', MIN_BUDGET);
    const here = slot ? currentProject() : callerProject();
    const left = slot ? undefined : taskLeftBehind(here);
    const project = left?.isPutBack && left.task && isOpen(left.task) ? left.project : here;
    useEarlyStatus(project.worktree);
    const outcome = await showDigest(project, slot ? namedTask(project, slot) : undefined, budget);
    if (project === here) return outcome;
    const notice = `That is this session's task, in ${safeLine(project.workFolder)}. For one of this folder, add --slot NAME`;
    return { ...outcome, text: `${outcome.text}\n${notice}` };
  },
};
