import type { Writer } from '../../writer-contract.ts';
import { FILES, mrs } from '../layout.ts';
import { migrate } from '../migrate/index.ts';
import { resolveOldPath, rollback } from '../migrate/journal.ts';
import { archivedAt, archiveTask, unarchive } from './archive.ts';
import { create } from './create.ts';
import { editProblem } from './problems.ts';
import { editResource } from './resources.ts';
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
