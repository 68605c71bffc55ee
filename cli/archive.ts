import { basename } from 'node:path';
import { archiveHandoffs } from '../lib/archiving.ts';
import { writerFor } from '../lib/editing.ts';
import { ownCommand } from '../lib/home.ts';
import { shellWord } from '../lib/text/shell.ts';
import { type Command, SLOT } from './command.ts';
import { currentTask } from './current.ts';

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
