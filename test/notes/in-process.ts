import { command } from '../../cli/commands/save.ts';
import { parseArguments } from '../../cli/support/parse.ts';
import { changesIn } from '../../cli/support/save-flags.ts';
import { takeSavePoint } from '../../lib/checkpoint/checkpoint.ts';
import { restoreDigest } from '../../lib/digest/restore.ts';
import { applyEdit, editFor } from '../../lib/edit/edit-task.ts';
import { findProject } from '../../lib/project/project.ts';
import { selectTask } from '../../lib/project/selection.ts';
import { searchSources } from '../../lib/recall/search.ts';
import { newSession } from '../../lib/session/record.ts';
import { repository } from '../support/repository.ts';
import { filesIn, taskIn, texts } from './support.ts';

// Saving and restoring without starting a process, for tests in which neither git nor the command line plays a part.

/** A sandbox without git, whose environment is this process's own until the test ends. */
export function inProcess(fixture = '') {
  const box = repository({ git: false, fixture });
  return {
    ...box,
    task: () => taskIn(box),
    /** Takes the flags of `carryover save`, and gives its report. */
    save(...flags: string[]): string {
      const project = findProject(box.project);
      const changes = changesIn(parseArguments(flags, command), project);
      const occasion = { point: takeSavePoint(undefined, () => false), author: 'test' };
      return applyEdit(project, taskIn(box), (task) => editFor(project, task, changes, occasion)).report.join('\n');
    },
    async digest(): Promise<string> {
      const project = findProject(box.project);
      const config = { budget: 4000, unsavedWork: false };
      const context = {
        project,
        config,
        session: newSession(project, '', ''),
        command: () => 'carryover',
        report() {},
      };
      return (await restoreDigest(context, selectTask(project, undefined), { occasion: 'start' })).text;
    },
    recall: (query: string): string[] =>
      texts(searchSources([{ label: '', histories: taskIn(box).history() }], query, new Map(), 5)),
  };
}

const firstFiles = new Map<string, Record<string, string>>();

/** Puts a new task in the sandbox. `init` runs only once for each set of flags. */
export function startIn(box, ...flags: string[]) {
  const key = flags.join('\0');
  if (!firstFiles.has(key)) {
    box.ok('init', '--goal', 'Ship the kiosk', ...flags);
    firstFiles.set(key, filesIn(box));
  }
  for (const [file, text] of Object.entries(firstFiles.get(key))) box.write(file, Buffer.from(text, 'latin1'));
  return box;
}

export const started = (...flags: string[]) => startIn(inProcess(), ...flags);

/** A task written by hand, in an older layout. */
export const byHand = () => inProcess('mrs-by-hand');
