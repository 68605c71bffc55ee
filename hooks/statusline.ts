import { isSwitchedOff } from '../lib/config.ts';
import { writeFully } from '../lib/files/output.ts';
import { readPayload } from '../lib/hook/payload.ts';
import { statusLine } from '../lib/statusline.ts';

readPayload()
  .then(async (payload) => writeFully(1, isSwitchedOff() ? '' : await statusLine(payload)))
  .finally(() => process.exit(0));
