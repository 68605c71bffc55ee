import { Document } from '../../lib/files/document.ts';
import { READERS, readTask } from '../../lib/formats/read-task.ts';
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

/** The task in `files`, read in memory. */
export function read(format, files, times = {}) {
  const open = (file) => (file in files ? new Document(file, Buffer.from(files[file]), times[file]) : undefined);
  const folder = '/nonexistent';
  const task = READERS[format]({ root: folder, folder, files: Object.keys(files) }, { folder, open });
  return { ...task, ...task.details() };
}
