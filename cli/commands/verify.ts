import { count } from '../../lib/base/plain.ts';
import { ownCommand } from '../../lib/home/folders.ts';
import { credentialsBesideNotes, verifyTask } from '../../lib/verify/verify.ts';
import { type Command, SLOT } from '../support/command.ts';
import { currentProject, currentTask } from '../support/current.ts';
import { shownPath } from '../support/records.ts';

export const command: Command = {
  flags: SLOT,
  examples: ['carryover verify'],
  run(args) {
    const { project, task } = currentTask(args, currentProject());
    const own = ownCommand();
    const defects = [...credentialsBesideNotes(task, project.refs), ...verifyTask(task)].map((defect) => ({
      ...defect,
      fix: defect.fix.replace(/\bcarryover (\w+)/, (_, name) => `${own} ${name}`),
    }));
    const errors = defects.filter(({ severity }) => severity === 'error').length;
    const warnings = defects.length - errors;
    const lines = defects.map(
      ({ file, line, severity, message, fix }) => `${shownPath(task, file)}:${line}: ${severity}: ${message}\n  ${fix}`,
    );
    const total = defects.length ? `${count(errors, 'error')}, ${count(warnings, 'warning')}` : 'no findings';
    return {
      text: [...lines, `${task.id}: ${total}`].join('\n'),
      json: { task: task.name, id: task.id, errors, warnings, findings: defects },
      exitCode: errors ? 1 : 0,
    };
  },
};
