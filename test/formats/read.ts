import { readTask } from '../../lib/formats/read-task.ts';
import { findProject } from '../../lib/project/project.ts';
import { sandbox } from '../support/sandbox.ts';

export const tasksIn = (box) => findProject(box.project).refs.map(readTask);

/** The first task of a fixture, or of the given files, read without git. */
export function taskOf(source) {
  const box = sandbox({ fixture: typeof source === 'string' ? source : '', git: false });
  if (typeof source !== 'string') for (const [file, text] of Object.entries(source)) box.write(file, text);
  return tasksIn(box)[0];
}

export const texts = (facts) => (facts.facts ?? facts).map(({ text }) => text);
