import { Misuse } from '../../lib/base/errors.ts';

export interface Flag {
  /** The placeholder for its value in the help, such as NAME. A flag without one is a switch. */
  value?: string;
  help: string;
  repeats?: boolean;
  choices?: readonly string[];
}

export interface Outcome {
  text: string;
  json: unknown;
  /** 1 when a check found something wrong, or the command failed. */
  exitCode?: 0 | 1;
}

/** A checked command line. */
export class Arguments {
  constructor(
    readonly words: string[],
    readonly values: Record<string, string[]>,
    /** The flags' names in the order given, with repeats. */
    readonly order: string[] = [],
  ) {}

  has(flag: string): boolean {
    return Object.hasOwn(this.values, flag);
  }

  all(flag: string): string[] {
    return this.values[flag] ?? [];
  }

  one(flag: string): string | undefined {
    return this.all(flag)[0];
  }

  /** Each flag with its value, in the order given. A switch has none. */
  inOrder(): { flag: string; text?: string }[] {
    const left = structuredClone(this.values);
    return this.order.map((flag) => ({ flag, text: left[flag]?.shift() }));
  }

  number(flag: string, least: number): number | undefined {
    if (!this.has(flag)) return undefined;
    const value = Number(this.one(flag));
    if (!Number.isInteger(value) || value < least) throw new Misuse(`--${flag} takes a whole number, ${least} or more`);
    return value;
  }
}

export interface Command {
  /** What follows the command's name in its usage line, if it takes words. */
  words?: string;
  flags: Record<string, Flag>;
  examples: string[];
  /** Its words and flags end up in files, so a credential among them is refused before it runs. */
  writesText?: boolean;
  run(args: Arguments): Outcome | Promise<Outcome>;
}

export const SLOT: Record<string, Flag> = { slot: { value: 'NAME', help: "the task, if not this session's own" } };
