import type { Writer } from '../../writer-contract.ts';
import { FILES, mrs } from '../layout.ts';
import { editProblem } from './problems.ts';
import { editResource } from './resources.ts';
import { save } from './save.ts';
import { scanResources } from './scan-resources.ts';

export const mrsWriter: Writer = {
  format: mrs.name,
  save,
  registersPlans: true,
  problem: editProblem,
  resource: editResource,
  scanResources,
  claims: { file: FILES.state, mark: ' ' },
};
