import { isatty } from 'node:tty';
import { readPayload } from '../../lib/moments/payload.ts';
import { statusLine } from '../../lib/moments/statusline.ts';
import type { Command } from '../support/command.ts';

export const command: Command = {
  flags: {},
  examples: ['carryover statusline < payload.json'],
  async run() {
    const line = await statusLine(isatty(0) ? {} : await readPayload());
    return { text: line, json: { line } };
  },
};
