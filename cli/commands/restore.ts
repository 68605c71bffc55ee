import { MIN_BUDGET } from '../../lib/home/config.ts';
import { findProject } from '../../lib/project/project.ts';
import { type Command, SLOT } from '../support/command.ts';
import { currentProject, NO_TASK, namedTask } from '../support/current.ts';
import { showDigest } from '../support/digest.ts';

export const command: Command = {
  flags: { ...SLOT, budget: { value: 'N', help: `characters, ${MIN_BUDGET} or more` } },
  examples: ['carryover restore --budget 2000'],
  run(args) {
    const slot = args.one('slot');
    const budget = args.number('budget', MIN_BUDGET);
    const project = slot ? currentProject() : findProject(process.cwd());
    if (!project) return { text: NO_TASK, json: { task: null, characters: 0, bytes: 0, digest: '' } };
    return showDigest(project, slot ? namedTask(project, slot) : undefined, budget);
  },
};
