import { expect, test } from 'vitest';
import { SAVE_FLAGS } from '../../cli/support/save-flags.ts';
import skill from '../../skill/SKILL.md';
import block from '../../skill/templates/agents-block.md';
import { sandbox } from '../support/sandbox.ts';

const flagsIn = (text: string): string[] => text.match(/(?<=--)[a-z-]{2,}/g).filter((flag) => !flag.startsWith('-'));

test('the skill stays under 3 KB, and shows every flag of save but the rare ones', () => {
  expect(Buffer.byteLength(skill)).toBeLessThan(2900);
  const unshown = Object.keys(SAVE_FLAGS).filter((flag) => !flagsIn(skill).includes(flag));
  expect(unshown.sort()).toEqual(['archive', 'phase', 'pin', 'plan', 'plan-status']);
  expect(Object.keys(SAVE_FLAGS)).toEqual(expect.arrayContaining(flagsIn(block)));
});

test("the skill's examples run in order, and answer in a few lines that suggest no further call", () => {
  const box = sandbox({ git: false });
  const examples = skill.match(/(?<=^ {4}.*carryover ).*|(?<=`carryover )problem [^`]*/gm);
  const outputs = examples.map((line) => box.ok(...line.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''))));
  expect(outputs).toHaveLength(4);
  for (const output of outputs) expect(output).toMatch(/^(?![\s\S]*(?:carryover|--))[\s\S]{1,160}$/);
  expect(box.ok('restore')).toMatch(/Ship credits[\s\S]*Next action: Add credits[\s\S]*\[pinned\] Use Decimal/);
});
