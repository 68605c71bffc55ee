import { amnesiaWriter } from '../formats/amnesia/write.ts';
import { mrsWriter } from '../formats/mrs/write/index.ts';
import type { Writer } from '../formats/writer-contract.ts';
import { handoffWriter } from '../handoff/write.ts';
import { ledgerWriter } from '../handoff/write-ledger.ts';

/** Every format that can be written. The first that can do a job is its default. */
export const WRITERS: Writer[] = [mrsWriter, amnesiaWriter, handoffWriter, ledgerWriter];
