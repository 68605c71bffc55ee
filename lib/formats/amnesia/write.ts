import type { Writer } from '../writer-contract.ts';
import { FILES, FORMAT_NAME } from './layout.ts';
import { save } from './save.ts';

export const amnesiaWriter: Writer = { format: FORMAT_NAME, save, claims: { file: FILES.plan, mark: '~' } };
