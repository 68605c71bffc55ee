import { occasionIn } from '../../lib/edit/edit-task.ts';
import type { Changes } from '../../lib/formats/writer-contract.ts';
import { keepEarlyStatus, useEarlyStatus } from '../../lib/session/early-status.ts';
import { type Command, SLOT } from '../support/command.ts';
import { currentTask, projectToChange } from '../support/current.ts';
import { changesIn, SAVE_FLAGS } from '../support/save-flags.ts';
import { saveChanges } from '../support/saving.ts';

/** What a call says about the state of a task, as against the work on it. */
const STATE_ONLY = ['status', 'blockers', 'unblocked'];

/** A bare `save` says that the notes cover the work so far. A change of status or blockers alone says no such thing. */
function recordsWork(changes: Changes): boolean {
  const given = Object.entries(changes).filter(([, value]) => (Array.isArray(value) ? value.length : value));
  return !given.length || given.some(([name]) => !STATE_ONLY.includes(name));
}

export const command: Command = {
  flags: { ...SAVE_FLAGS, ...SLOT },
  examples: [
    'carryover save --done "retry loop" --todo "Test the backoff" --next "Add a test in test/retry.test.ts"',
    'carryover save --rule "Retry at most 5 times" --reason "The API bans after 6"',
    'carryover save --goal "Queue failed uploads" --drop "backoff" --supersede "5 times" --rule "Never retry inline"',
  ],
  writesText: true,
  async run(args) {
    const project = projectToChange(args);
    const changes = changesIn(args, project);
    useEarlyStatus(project.worktree);
    // Started first, so that git works while the notes are read.
    const occasion = recordsWork(changes) ? occasionIn(project) : undefined;
    const outcome = saveChanges(currentTask(args, project), changes, [], await occasion);
    keepEarlyStatus(project.worktree);
    return outcome;
  },
};
