import minimist from 'minimist';
import { Misuse, Refusal } from '../../lib/base/errors.ts';
import { credentialKind, redact } from '../../lib/secrets/redact.ts';
import { Arguments, type Command, type Flag } from './command.ts';
import { didYouMean } from './suggest.ts';

export const COMMON_FLAGS: Record<string, Flag> = { json: { help: 'print JSON' }, help: { help: 'show this help' } };

/** Rejects unknown flags, and binds each value to its flag so that minimist cannot take `- item` for one. */
function normalise(argv: string[], flags: Record<string, Flag>): string[] {
  const options: string[] = [];
  const words: string[] = [];
  const queue = [...argv];
  for (let word = queue.shift(); word !== undefined; word = queue.shift()) {
    const [, name, inline] = /^--?([a-z_][\w.-]*)(?:=(.*))?$/is.exec(word === '-h' ? '--help' : word) ?? [];
    if (word === '--') words.push(...queue.splice(0));
    else if (!name) words.push(word);
    else if (!Object.hasOwn(flags, name))
      throw new Misuse(
        `unknown flag ${redact(word.split('=')[0] as string)}${didYouMean(name, Object.keys(flags), '--')}`,
      );
    else if (flags[name]?.value) {
      const value = inline ?? (/^--[a-z][\w-]*(?:=|$)/.test(queue[0] ?? '') ? undefined : queue.shift());
      if (!value?.trim()) throw new Misuse(`--${name} needs a value`);
      options.push(`--${name}=${value}`);
    } else if (inline === undefined) options.push(`--${name}`);
    else throw new Misuse(`--${name} takes no value`);
  }
  return [...options, '--', ...words];
}

function refuseCredentials(args: Arguments): void {
  const given = [
    ['the text', args.words] as const,
    ...Object.entries(args.values).map(([flag, texts]) => [`--${flag}`, texts] as const),
  ];
  for (const [place, texts] of given) {
    const kind = [...texts, texts.join(' ')].map(credentialKind).find(Boolean);
    if (kind)
      throw new Refusal(
        `${place} holds a credential (${kind}). Nothing was written. Say where the secret is kept instead.`,
      );
  }
}

export function parseArguments(argv: string[], command: Command): Arguments {
  const flags = { ...command.flags, ...COMMON_FLAGS };
  const names = Object.keys(flags);
  const parsed = minimist(normalise(argv, flags), {
    string: ['_', ...names.filter((name) => flags[name]?.value)],
    boolean: names.filter((name) => !flags[name]?.value),
  });
  const values: Record<string, string[]> = {};
  for (const [name, { value, repeats, choices }] of Object.entries(flags)) {
    if (!parsed[name]) continue;
    const given: string[] = value ? [parsed[name]].flat() : [];
    if (given.length > 1 && !repeats) throw new Misuse(`--${name} was given more than once`);
    values[name] = choices ? given.map((choice) => choice.toLowerCase()) : given;
    if (choices && values[name].some((choice) => !choices.includes(choice)))
      throw new Misuse(`--${name} takes one of: ${choices.join(', ')}`);
  }
  const args = new Arguments(parsed._, values);
  if (args.has('help')) return args;
  if (args.words.length && !command.words) throw new Misuse('text goes after a flag, and in quotes if it has spaces');
  if (command.writesText) refuseCredentials(args);
  return args;
}
