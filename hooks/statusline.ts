import { writeFully } from '../lib/files/output.ts';
import { isSwitchedOff } from '../lib/home/config.ts';
import { readPayload } from '../lib/moments/payload.ts';
import { statusLine } from '../lib/moments/statusline.ts';

readPayload()
  .then(async (payload) => writeFully(1, isSwitchedOff() ? '' : await statusLine(payload)))
  .finally(() => process.exit(0));
