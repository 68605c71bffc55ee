import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ourHandlers, withHooks, withoutHooks } from '../../installers/merge.ts';
import { checkSettings, handlersIn, settingsValue } from '../../installers/settings.ts';
import { group } from './support.ts';

const ours = (moment: string) => ({ type: 'command', command: `exec '/d/carryover/hook' claude ${moment}` });
const WANTED = {
  handlers: { SessionStart: ours('session-start'), Stop: ours('stop') },
  statusLine: ours('statusline'),
};

const groups = fc.array(fc.oneof(fc.string().map(group), fc.constant({ hooks: [] })), { maxLength: 3 });
const settings = fc.record(
  {
    model: fc.string({ unit: 'grapheme' }),
    hooks: fc.dictionary(fc.constantFrom('SessionStart', 'Stop', 'PreToolUse'), groups),
    statusLine: fc.constant({ type: 'command', command: 'mine' }),
    other: fc.jsonValue({ maxDepth: 2 }),
  },
  { requiredKeys: [] },
);
const spaces = fc.array(fc.constantFrom('', '', ' ', '\t', '\n', '\r\n', '\n    '), { minLength: 1, maxLength: 23 });

/** Valid settings, with arbitrary white space around every token. */
const layouts = fc.tuple(settings, spaces, fc.constantFrom('', '\ufeff')).map(([value, gaps, bom]) => {
  const tokens = ['', ...(JSON.stringify(value).match(/"(?:[^"\\]|\\.)*"|[{}[\],:]|[^{}[\],:"]+/gs) ?? [])];
  return bom + tokens.map((token, index) => token + gaps[index % gaps.length]).join('');
});

test('any valid settings come back byte for byte, and a second install changes nothing', () => {
  fc.assert(
    fc.property(layouts, (original) => {
      const before = handlersIn(checkSettings('settings.json', original));
      const first = withHooks(original, WANTED);
      expect(ourHandlers(settingsValue(first.text))).toHaveLength(2);
      expect(handlersIn(settingsValue(first.text))).toEqual(expect.arrayContaining(before));
      const second = withHooks(first.text, WANTED, first.origin);
      expect(second).toEqual(first);
      expect(withoutHooks(second.text, second.origin)).toBe(original);
    }),
    { seed: 20270102, numRuns: 300 },
  );
});

test.each([undefined, '', ' \n', '\ufeff', '{}', '{ }\n', '{"hooks": { }}', '{"hooks":{"Stop": []}}'])(
  'a file of %j comes back as it was',
  (original) => {
    const { text, origin } = withHooks(original, WANTED);
    expect(withoutHooks(text, origin)).toBe(original);
  },
);

test.each([2, 4, '\t'])('new lines follow a file indented by %j, with its line ends', (indent) => {
  const print = (value: unknown) => JSON.stringify(value, null, indent).replaceAll('\n', '\r\n');
  const { text } = withHooks(print({ model: 'x', hooks: { Stop: [group('mine')] } }), WANTED);
  expect(text).toBe(print(JSON.parse(text)));
});

test('what the user adds after an install survives the uninstall, even inside our group', () => {
  const { text, origin } = withHooks(undefined, WANTED);
  const edited = JSON.parse(text);
  edited.hooks.Stop[0].hooks.push(...group('mine').hooks);
  edited.model = 'x';
  const left = withoutHooks(JSON.stringify(edited), origin);
  expect(settingsValue(left)).toEqual({ hooks: { Stop: [group('mine')] }, model: 'x' });
});

test('an upgrade replaces in place, and drops doubles and events that are no longer used', () => {
  const old = group("exec '/old/carryover/hook' claude stop");
  const hooks = { Stop: [old, group('mine'), old], Notification: [old] };
  const { text } = withHooks(JSON.stringify({ hooks }), { handlers: { Stop: ours('stop') } });
  expect(settingsValue(text)).toEqual({ hooks: { Stop: [{ hooks: [ours('stop')] }, group('mine')] } });
});

test('hooks of the user that merely mention carryover are not ours', () => {
  const commands = ['carryover save', "log; exec '/d/carryover/hook' claude stop", '~/carryover/hook.sh claude stop'];
  const text = JSON.stringify({ hooks: { Stop: commands.map(group) } });
  expect(withoutHooks(text, { file: null, blanks: {} })).toBe(text);
});
