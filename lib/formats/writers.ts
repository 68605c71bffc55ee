import { amnesiaWriter } from './amnesia/writer.ts';
import { handoffWriter } from './handoff/writer.ts';
import { ledgerWriter } from './ledger/writer.ts';
import { mrsWriter } from './mrs/writer.ts';
import type { Writer } from './writer.ts';

/** Every format that can be written. The first that can do a job is its default. */
export const WRITERS: Writer[] = [mrsWriter, amnesiaWriter, handoffWriter, ledgerWriter];
