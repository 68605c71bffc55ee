import type { Format } from '../task.ts';
import { amnesia } from './amnesia/index.ts';
import { handoff } from './handoff/index.ts';
import { ledger } from './ledger/index.ts';
import { mrs } from './mrs/index.ts';
import { planning } from './planning/index.ts';

/** Every format that is read. Hooks load this table, so nothing in it may import a writer. */
export const FORMATS: Format[] = [mrs, amnesia, ledger, planning, handoff];
