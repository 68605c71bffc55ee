import { age } from '../../lib/base/dates.ts';
import { savedTime } from '../../lib/checkpoint/last-save.ts';
import { allTasks, selectTask } from '../../lib/project/selection.ts';
import { safeClip } from '../../lib/secrets/redact.ts';
import { callerProject, callerSession } from '../../lib/session/caller.ts';
import { terminalChoice } from '../../lib/session/choice.ts';
import { openTodos } from '../../lib/task/task.ts';
import type { Command } from '../support/command.ts';
import { missingTask, unlessNotesRemain } from '../support/current.ts';
import { columns } from '../support/table.ts';

export const command: Command = {
  flags: {},
  examples: ['carryover list'],
  run() {
    const project = callerProject();
    if (!project.refs.length) return { text: missingTask(project), json: { root: null, tasks: [] } };
    const choice = callerSession(project).task ?? terminalChoice(project);
    const chosen = choice && selectTask(project, choice.id, { identity: choice.identity }).task?.id;
    const tasks = allTasks(project).map((task) => {
      const done = task.todos.filter(({ state }) => state === 'done');
      return {
        name: task.name,
        format: task.format.name,
        status: task.status,
        done: done.length,
        total: done.length + openTodos(task).length,
        savedAt: new Date(savedTime(task)),
        goal: task.goal?.text ?? null,
        next: task.next?.text ?? null,
        path: task.id,
        chosen: task.id === chosen,
      };
    });
    const rows = tasks.map((task) => [
      `${task.chosen ? '*' : ' '} ${safeClip(task.name, 40)}`,
      task.format,
      task.status,
      // Steps that are in doubt are not counted.
      task.total ? `${task.done}/${task.status === 'unknown' && task.done === task.total ? '?' : task.total}` : '-',
      task.savedAt.getTime() ? age(task.savedAt.getTime()) : '-',
      safeClip(task.goal ?? 'Unknown', 60),
    ]);
    return {
      text: unlessNotesRemain(project, columns([['  TASK', 'FORMAT', 'STATUS', 'DONE', 'SAVED', 'GOAL'], ...rows])),
      json: { root: project.root, tasks },
    };
  },
};
