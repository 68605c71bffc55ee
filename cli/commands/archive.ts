import { basename } from 'node:path';
import { shellWord } from '../../lib/base/shell.ts';
import { writerFor } from '../../lib/edit/edit-task.ts';
import { archiveHandoffs } from '../../lib/handoff/archive.ts';
import { ownCommand } from '../../lib/home/folders.ts';
import { type Command, SLOT } from '../support/command.ts';
import { currentTask } from '../support/current.ts';

export const command: Command = {
  flags: SLOT,
  examples: ['carryover archive --slot uploads'],
  run(args) {
    const { project, task } = currentTask(args);
    const path = writerFor(task, 'archive').put(task.root, task);
    archiveHandoffs(project, { from: task.id, to: path });
    return {
      text: `Moved ${task.id} (${task.status}) to ${path}\nTo bring it back: ${ownCommand()} reopen ${shellWord(basename(path))}`,
      json: { task: task.name, status: task.status, from: task.id, to: path },
    };
  },
};
