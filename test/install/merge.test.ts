import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ourHandlers, withHooks, withoutHooks } from '../../installers/merge.ts';
import { checkSettings, handlersIn, settingsValue } from '../../installers/settings.ts';
import { group } from './support.ts';

const ours = (moment: string) => ({ type: 'command', command: `exec '/d/carryover/hook' claude ${moment}` });
const START = { event: 'SessionStart', handler: ours('session-start') };
const STOP = { event: 'Stop', handler: ours('stop') };
const TOOLS = [
  { event: 'PostToolUse', matcher: 'Bash', handler: ours('tool') },
  { event: 'PostToolUse', matcher: 'Edit', handler: { ...ours('tool'), async: true } },
];
const RULES = ['Bash(carryover save:*)', 'Bash(carryover recall:*)'];
const WANTED = { hooks: [START, STOP, ...TOOLS], statusLine: ours('statusline'), rules: RULES };

const groups = fc.array(fc.oneof(fc.string().map(group), fc.constant({ hooks: [] })), { maxLength: 3 });
const settings = fc.record(
  {
    model: fc.string({ unit: 'grapheme' }),
    hooks: fc.dictionary(fc.constantFrom('SessionStart', 'Stop', 'PostToolUse'), groups),
    statusLine: fc.constant({ type: 'command', command: 'mine' }),
    permissions: fc.record({ allow: fc.subarray([...RULES, 'Read']), deny: fc.constant([]) }, { requiredKeys: [] }),
    other: fc.jsonValue({ maxDepth: 2 }),
  },
  { requiredKeys: [] },
);
const SPACES = ['', '', ' ', '\t', '\n', '\r\n', '\n    '];
const COMMENTS = ['// a, "b\n', ' /* ] , */', '\n  // c }\r\n'];

/** Valid settings, with any of `between` around every token. */
const layouts = (between: string[]) =>
  fc
    .tuple(
      settings,
      fc.array(fc.constantFrom(...between), { minLength: 1, maxLength: 23 }),
      fc.constantFrom('', '\ufeff'),
    )
    .map(([value, gaps, bom]) => {
      const tokens = ['', ...(JSON.stringify(value).match(/"(?:[^"\\]|\\.)*"|[{}[\],:]|[^{}[\],:"]+/gs) ?? [])];
      return bom + tokens.map((token, index) => token + gaps[index % gaps.length]).join('');
    });

test.each([
  ['white space', SPACES],
  ['comments', [...SPACES, ...COMMENTS]],
])('settings with any %s come back byte for byte, and a second install changes nothing', (_, between) => {
  fc.assert(
    fc.property(layouts(between), (original) => {
      const before = handlersIn(checkSettings('settings.json', original, { allowsComments: true }));
      const first = withHooks(original, WANTED);
      expect(ourHandlers(settingsValue(first.text))).toHaveLength(4);
      expect(handlersIn(settingsValue(first.text))).toEqual(expect.arrayContaining(before));
      const second = withHooks(first.text, WANTED, first.origin);
      expect(second).toEqual(first);
      expect(withoutHooks(second.text, second.origin)).toBe(original);
    }),
    { seed: 20270102, numRuns: 200 },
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
  const { text } = withHooks(JSON.stringify({ hooks }), { hooks: [STOP] });
  expect(settingsValue(text)).toEqual({ hooks: { Stop: [{ hooks: [ours('stop')] }, group('mine')] } });
});

test('hooks of the user that merely mention carryover are not ours', () => {
  const commands = ['carryover save', "log; exec '/d/carryover/hook' claude stop", '~/carryover/hook.sh claude stop'];
  const text = JSON.stringify({ hooks: { Stop: commands.map(group) } });
  expect(withoutHooks(text, { file: null, blanks: {} })).toBe(text);
});

test('an upgrade splits a hook into entries with matchers, and keeps the matcher off a hook of the user', () => {
  const old = { hooks: [ours('tool')] };
  const [bash, edit] = TOOLS.map(({ matcher, handler }) => ({ matcher, hooks: [handler] }));
  const upgraded = (PostToolUse: unknown[]) =>
    settingsValue(withHooks(JSON.stringify({ hooks: { PostToolUse } }), { hooks: TOOLS }).text).hooks.PostToolUse;
  expect(upgraded([old, group('mine')])).toEqual([bash, group('mine'), edit]);
  expect(upgraded([{ hooks: [...old.hooks, ...group('mine').hooks] }])).toEqual([group('mine'), bash, edit]);
});

test('a file of flat entries gets the keys that it requires, and is deleted with them', () => {
  const wanted = { hooks: [STOP, TOOLS[0]], isFlat: true, required: { version: 1 } };
  const { text, origin } = withHooks(undefined, wanted);
  expect(JSON.parse(text)).toEqual({
    version: 1,
    hooks: { Stop: [ours('stop')], PostToolUse: [{ matcher: 'Bash', ...ours('tool') }] },
  });
  expect(withHooks(text, wanted, origin).text).toBe(text);
  expect(withoutHooks(text, origin, wanted.required)).toBeUndefined();
});

test('a comment stays on the line of its setting, and one written beside our entry outlives it', () => {
  const { text, origin } = withHooks('{\n  "model": "x" // mine\n}\n', { hooks: [STOP] });
  expect(text).toContain('"model": "x", // mine\n  "hooks"');
  const left = withoutHooks(text.replace('"Stop": [', '"Stop": [ // later'), origin);
  expect(left).toMatch(/\/\/ mine.*\/\/ later/s);
  expect(handlersIn(settingsValue(left))).toEqual([]);
});
