import { isatty } from 'node:tty';
import { readPayload } from '../lib/hook/payload.ts';
import { statusLine } from '../lib/statusline.ts';
import type { Command } from './command.ts';

export const command: Command = {
  flags: {},
  examples: ['carryover statusline < payload.json'],
  async run() {
    const line = await statusLine(isatty(0) ? {} : await readPayload());
    return { text: line, json: { line } };
  },
};
