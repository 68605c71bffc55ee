import type { Format } from '../task/place.ts';
import { amnesia } from './amnesia/layout.ts';
import { handoff } from './handoff/layout.ts';
import { continuity, ledger } from './ledger/layout.ts';
import { mrs } from './mrs/layout.ts';
import { planning } from './planning/layout.ts';

/** How each format's tasks are found. Every hook loads this table, so it imports no reader and no writer. */
export const FORMATS: Format[] = [mrs, amnesia, ledger, continuity, planning, handoff];
