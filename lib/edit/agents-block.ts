import { join } from 'node:path';
import block from '../../skill/templates/agents-block.md';
import { Refusal } from '../base/errors.ts';
import { replaceFiles } from '../files/replace.ts';
import { notesIn } from '../git/unmerged.ts';
import { appendBlock, splice } from '../markdown/edit.ts';

const FILE = 'AGENTS.md';
const [BEGIN, END] = ['<!-- carryover:begin -->', '<!-- carryover:end -->'];

/** Keeps one marked block in AGENTS.md, for agents that have no hooks. Returns a line for the report. */
export function writeAgentsBlock(root: string): string {
  const before = notesIn(root, root).openToEdit(FILE, '');
  const [start, end] = [before.raw.lastIndexOf(BEGIN), before.raw.lastIndexOf(END)];
  if (start < 0 !== end < 0 || end < start)
    throw new Refusal(`${join(root, FILE)} must hold ${BEGIN} and then ${END}, or neither. Nothing was written.`);
  const marked = `${BEGIN}\n${block}${END}`;
  const after = start < 0 ? appendBlock(before, marked) : splice(before, { start, end: end + END.length }, marked);
  if (after.bytes.equals(before.bytes)) return `${FILE} is up to date.`;
  replaceFiles([{ path: join(root, FILE), content: after.bytes }]);
  return `Wrote the carryover block in ${FILE}.`;
}
