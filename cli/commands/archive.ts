import { basename } from 'node:path';
import { shellWord } from '../../lib/base/shell.ts';
import { finishInterruptedMoves } from '../../lib/edit/state-roots.ts';
import { keepSpares } from '../../lib/formats/mrs/spare/deleted.ts';
import { archiveTask } from '../../lib/formats/mrs/write/archive.ts';
import { ownCommand } from '../../lib/home/folders.ts';
import { type Command, SLOT } from '../support/command.ts';
import { currentTask } from '../support/current.ts';
import { handoffCarrier, requireNative } from '../support/moving.ts';

export const command: Command = {
  flags: SLOT,
  examples: ['carryover archive --slot uploads'],
  run(args) {
    finishInterruptedMoves('.');
    const { project, task, notices } = currentTask(args);
    const handoffs = handoffCarrier(project);
    const path = archiveTask(requireNative(task), handoffs.copiesFor);
    const remarks = handoffs.discardOriginals();
    keepSpares(project);
    return {
      text: [
        `Moved ${task.id} (${task.status}) to ${path}`,
        ...remarks,
        ...(args.has('slot') ? [] : notices),
        `To bring it back: ${ownCommand()} reopen ${shellWord(basename(path))}`,
      ].join('\n'),
      json: { task: task.name, status: task.status, from: task.id, to: path, remarks },
    };
  },
};
