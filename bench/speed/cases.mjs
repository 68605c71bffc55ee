// What the speed benchmark times. A case's `prepare` is not timed, and gives the calls that are.
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HARNESSES, installedHooks, shellCall } from '../../test/support/payloads.mjs';
import { sourceFile } from './projects.mjs';

const OUTPUT = 'src/part-1/file-60.js:1:export const value = 60;\n'.repeat(40);
const WINDOW = { context_window: { context_window_size: 200_000 } };
const QUIET_CALLS = 32;

function hookCases(box, { cwd, name, transcripts, isSaved }, harness, hasState) {
  const hook = (session, event, fields) =>
    box.hook({
      harness,
      cwd,
      session: `${name}-${harness}-${session}`,
      // A session that ends with work unsaved would give the quiet ones something to say.
      transcript: session === 'SessionEnd' ? undefined : transcripts[harness],
      event,
      ...fields,
    });
  const tool = (session) => hook(session, undefined, { ...shellCall(harness, 'grep -r value src', OUTPUT), ...WINDOW });
  const events = installedHooks(box.home, harness);
  const started = (session) => {
    box.run(hook(session, 'SessionStart', { source: 'startup' }));
    box.run(tool(session));
  };
  const says = (pattern) => (hasState ? pattern : /^$/);
  const isToolBorne = !events.UserPromptSubmit;
  const cases = [
    {
      label: 'restore',
      expect: says(isSaved ? /Goal: Let support/ : /Goal: Let support.*changed file.*Unsaved/s),
      prepare() {
        if (isToolBorne) box.run(hook('restore', 'PostCompact'));
        return [isToolBorne ? tool('restore') : hook('restore', 'SessionStart', { source: 'compact' })];
      },
    },
    {
      label: 'pre-compaction',
      expect: says(harness === 'claude' ? /Goal: Let/ : /^$/),
      prepare: () => [hook('compact', 'PreCompact', { trigger: 'auto', model: 'another' })],
    },
    {
      label: 'end of turn',
      expect: /^$|changed since/,
      setUp: () => started('stop'),
      prepare() {
        if (!isSaved) appendFileSync(sourceFile(cwd, 0), '// more\n');
        return [hook('stop', 'Stop')];
      },
    },
    // A run of calls, so that those which wake Node to measure the context count in the average.
    {
      label: 'quiet tool call',
      expect: /^$/,
      setUp: () => started('quiet'),
      prepare: () => Array(hasState ? QUIET_CALLS : 1).fill(tool('quiet')),
    },
  ];
  const others = {
    UserPromptSubmit: 'quiet prompt',
    SubagentStart: 'subagent',
    PostCompact: 'post-compaction',
    SessionEnd: 'session end',
    ...(isToolBorne && { SessionStart: 'session start' }),
  };
  for (const [event, label] of Object.entries(others).filter(([event]) => events[event])) {
    cases.push({ label, setUp: () => started(event), prepare: () => [hook(event, event, { prompt: 'Go on.' })] });
  }
  if (harness === 'claude') {
    const argv = ['sh', '-c', `exec '${box.home}/.local/share/carryover/hook' claude statusline`];
    cases.push({
      label: 'status line',
      expect: says(isSaved ? /Let support/ : /unsaved/),
      prepare: () => [{ argv, cwd, input: JSON.stringify({ session_id: 'line', cwd }) }],
    });
  }
  return cases.map((item) => ({ ...item, label: `${item.label}, ${harness}` }));
}

function commandCases(box, { cwd }) {
  let serial = 0;
  const call = (...args) => ({
    argv: ['carryover', ...args],
    cwd,
    codes: ['orient', 'doctor'].includes(args[0]) ? [0, 1] : [0],
  });
  const first = (...args) => box.run(call(...args));
  const newSlot = () => {
    first('init', '--slot', `new-${++serial}`, '--goal', 'A new goal');
    return ['--slot', `new-${serial}`];
  };
  const main = ['--slot', 'main'];
  const spare = ['--slot', 'spare'];
  const commands = {
    list: () => [],
    restore: () => main,
    verify: () => main,
    recall: () => ['ECONNREFUSED ledger cursor expires 重复写入', ...main],
    tasks: () => ['--all'],
    statusline: () => [],
    use: () => ['main'],
    orient: () => main,
    migrate: () => [],
    doctor: () => [],
    install: () => ['--claude', '--codex', '--grok'],
    uninstall: () => ['--dry-run'],
    save: () => [...main, '--progress', `Step ${++serial}`, '--next', 'The next step'],
    problem: () => ['add', `Symptom ${++serial}`, ...spare],
    resource: () => ['add', `https://example.invalid/${++serial}`, '--name', 'A page', ...spare],
    claim: () => first('save', ...spare, '--todo', `Item ${++serial} here`) && [`Item ${serial} here`, ...spare],
    handoff: () => spare,
    pause: () => spare,
    block: () => [`Reason ${++serial}`, ...spare],
    complete: () => spare,
    reopen: () => first('pause', ...spare) && spare,
    init: () => ['--slot', 'again', '--force', '--goal', 'A new goal'],
    archive() {
      const slot = newSlot();
      first('complete', ...slot);
      return slot;
    },
  };
  first('init', ...spare, '--goal', 'A task for the commands that change one');
  return Object.entries(commands).map(([name, args]) => ({
    label: `carryover ${name}`,
    prepare: () => [call(name, ...args())],
  }));
}

/** What no hook that asks git can beat: a shell, an empty Node, and one `git status` started from it. */
function referenceCases(box, { cwd }) {
  const args = ['--no-optional-locks', 'status', '--porcelain=v2', '-z', '--untracked-files=all'];
  const script = join(box.base, 'floor.cjs');
  writeFileSync(
    script,
    `require('node:child_process').spawnSync('git', ${JSON.stringify(args)}, { maxBuffer: 1e8 }); process.exit();`,
  );
  return [
    {
      label: 'floor: shell, Node, git status',
      prepare: () => [{ argv: ['sh', '-c', `exec '${process.execPath}' '${script}'`], cwd }],
    },
    { label: 'git status alone', prepare: () => [{ argv: ['git', ...args], cwd }] },
  ];
}

/** Hooks come first, since the commands change the project. */
export const groupsFor = (box, project, hasState, withCommands) => [
  () => [
    ...(hasState ? referenceCases(box, project) : []),
    ...HARNESSES.flatMap((harness) => hookCases(box, project, harness, hasState)),
  ],
  ...(withCommands ? [() => commandCases(box, project)] : []),
];
