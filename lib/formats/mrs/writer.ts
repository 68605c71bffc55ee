import type { Writer } from '../writer.ts';
import { archivedAt, archiveTask, unarchive } from './archive.ts';
import { create } from './create.ts';
import { editProblem } from './edit-problems.ts';
import { editResource } from './edit-resources.ts';
import { mrs } from './index.ts';
import { resolveOldPath, rollback } from './journal.ts';
import { FILES } from './layout.ts';
import { migrate } from './migrate.ts';
import { save } from './save.ts';
import { scanResources } from './scan-resources.ts';

export const mrsWriter: Writer = {
  format: mrs.name,
  create,
  save,
  registersPlans: true,
  problem: editProblem,
  resource: editResource,
  scanResources,
  migration: { run: migrate, rollback, resolve: resolveOldPath },
  claims: { file: FILES.state, mark: ' ' },
  archive: { put: archiveTask, list: archivedAt, take: unarchive },
};
