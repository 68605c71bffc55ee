import { existsSync } from 'node:fs';
import { errorMessage } from '../base/errors.ts';
import { parseObject } from '../base/json.ts';
import { readRegularFile } from '../files/read.ts';
import { configFile } from './folders.ts';

export interface Config {
  budget: number;
  drift: 'remind' | 'save' | 'off';
  /** Whether transcripts may be quoted. */
  unsavedWork: boolean;
  /** Whether the hooks speak in a project that has no task. */
  withoutTask: boolean;
}

export const MIN_BUDGET = 800;
const DEFAULTS: Config = { budget: 4000, drift: 'remind', unsavedWork: true, withoutTask: true };
const oneOf = (choices: unknown[]) => (typed: string) => choices.find((choice) => `${choice}` === typed);
const SETTINGS: { key: keyof Config; expected: string; read(typed: string): unknown }[] = [
  {
    key: 'budget',
    expected: `a whole number, ${MIN_BUDGET} or more`,
    read: (typed) => (Number.isInteger(Number(typed)) && Number(typed) >= MIN_BUDGET ? Number(typed) : undefined),
  },
  { key: 'drift', expected: '"remind", "save" or "off"', read: oneOf(['remind', 'save', 'off']) },
  { key: 'unsavedWork', expected: 'true or false', read: oneOf([true, false]) },
  { key: 'withoutTask', expected: 'true or false', read: oneOf([true, false]) },
];

/** A bad setting keeps its default and is named in `faults`. */
export function loadConfig(): { config: Config; faults: string[] } {
  const config = { ...DEFAULTS };
  const file = configFile();
  if (!existsSync(file)) return { config, faults: [] };
  const faults: string[] = [];
  try {
    const saved = parseObject(readRegularFile(file).bytes.toString().trim() || '{}');
    if (!saved) throw new Error('is not a JSON object in UTF-8 (comments and trailing commas are not allowed)');
    for (const [key, value] of Object.entries(saved)) {
      const setting = SETTINGS.find((known) => known.key.toLowerCase() === key.trim().toLowerCase());
      const accepted = setting?.read(String(value).trim().toLowerCase());
      if (!setting) faults.push(`has an unknown setting, "${key}"`);
      else if (accepted === undefined) faults.push(`sets "${key}" to something other than ${setting.expected}`);
      else Object.assign(config, { [setting.key]: accepted });
    }
  } catch (error) {
    faults.push(errorMessage(error));
  }
  // The unreadable part may be the user's opt-out, so transcripts stay unread until it is mended.
  if (faults.length) config.unsavedWork = false;
  return { config, faults: faults.map((fault) => `${file} ${fault}`) };
}

export const isSwitchedOff = (): boolean => process.env.CARRYOVER === 'off';
