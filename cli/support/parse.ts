import minimist from 'minimist';
import { Misuse, Refusal } from '../../lib/base/errors.ts';
import { credentialKind } from '../../lib/secrets/redact.ts';
import { Arguments, type Command, type Flag } from './command.ts';
import { didYouMean } from './suggest.ts';

export const COMMON_FLAGS: Record<string, Flag> = { json: { help: 'print JSON' }, help: { help: 'show this help' } };

// minimist takes every word with a leading dash for a flag, "- item" too, and throws on `--constructor`. So all but the
// command's own flags reach it behind this character, which no real argument can hold.
const TEXT_MARK = '\0';
const unmarked = (word: string): string => word.replace(TEXT_MARK, '');
/** Blank, or a mistyped flag that follows where the value should be. */
const isMissing = (value: string): boolean => /^\0?\s*$|^\0--[a-z][\w-]*(?:=|$)/.test(value);

function refuseFlag(word: string, known: string[]): true {
  const [, flag, name = ''] = /^(--?([a-z_][\w.-]*))(?:=|$)/i.exec(word) ?? [];
  if (!flag) return true;
  if (known.includes(flag.slice(2))) throw new Misuse(`${flag} takes no value`);
  throw new Misuse(`unknown flag ${flag}${didYouMean(name, known, '--')}`);
}

export function refuseCredential(place: string, texts: readonly string[]): void {
  const kind = texts.map(credentialKind).find(Boolean);
  if (kind)
    throw new Refusal(
      `${place} holds a credential (${kind}). Nothing was written. Say where the secret is kept instead.`,
    );
}

function refuseCredentials(args: Arguments): void {
  const given = [
    ['the text', args.words] as const,
    ...Object.entries(args.values).map(([flag, texts]) => [`--${flag}`, texts] as const),
  ];
  for (const [place, texts] of given) refuseCredential(place, [...texts, texts.join(' ')]);
}

export function parseArguments(argv: string[], command: Command): Arguments {
  const flags = { ...command.flags, ...COMMON_FLAGS };
  const names = Object.keys(flags);
  const withValue = names.filter((name) => flags[name]?.value);
  const isOwnFlag = (word: string): boolean =>
    names.some((name) => word === `--${name}` || (withValue.includes(name) && word.startsWith(`--${name}=`)));
  const parsed = minimist(
    argv.map((word) => (word === '--' || word === '-h' || isOwnFlag(word) ? word : TEXT_MARK + word)),
    {
      string: withValue,
      boolean: names.filter((name) => !withValue.includes(name)),
      alias: { h: 'help' },
      unknown: (word) => refuseFlag(unmarked(word), names),
    },
  );
  const values: Record<string, string[]> = {};
  for (const [name, { value, repeats, choices }] of Object.entries(flags)) {
    if (parsed[name] === undefined || parsed[name] === false) continue;
    const marked: string[] = value ? [parsed[name]].flat() : [];
    if (marked.some(isMissing)) throw new Misuse(`--${name} needs a value`);
    const given = marked.map(unmarked);
    if (given.length > 1 && !repeats) throw new Misuse(`--${name} was given more than once`);
    values[name] = choices ? given.map((choice) => choice.toLowerCase()) : given;
    if (choices && values[name].some((choice) => !choices.includes(choice)))
      throw new Misuse(`--${name} takes one of: ${choices.join(', ')}`);
  }
  const beforeWords = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
  const order = beforeWords.filter(isOwnFlag).map((word) => word.slice(2).replace(/=.*/s, ''));
  const args = new Arguments(parsed._.map(unmarked), values, order);
  if (args.has('help')) return args;
  if (args.words.length && !command.words) throw new Misuse('text goes after a flag, and in quotes if it has spaces');
  if (command.writesText) refuseCredentials(args);
  return args;
}
