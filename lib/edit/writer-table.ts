import { amnesiaWriter } from '../formats/amnesia/save.ts';
import { mrsWriter } from '../formats/mrs/write/index.ts';
import type { Writer } from '../formats/writer-contract.ts';

/** The formats whose notes the commands can edit. */
export const WRITERS: Writer[] = [mrsWriter, amnesiaWriter];
