import type { Writer } from '../writer.ts';
import { archivedAt, archiveTask, unarchive } from './archive.ts';
import { create } from './create.ts';
import { mrs } from './index.ts';
import { FILES } from './layout.ts';
import { save } from './save.ts';

export const mrsWriter: Writer = {
  format: mrs.name,
  create,
  save,
  registersPlans: true,
  claims: { file: FILES.state, mark: ' ' },
  archive: { put: archiveTask, list: archivedAt, take: unarchive },
};
