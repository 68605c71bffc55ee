import { existsSync } from 'node:fs';
import { FORMATS } from '../formats/index.ts';
import { recordsFolder } from '../home/folders.ts';
import { removeRecord, sessionKey, writeRecord } from '../home/records.ts';

// A session's gate tells the launcher which prompt and tool calls Node can sleep through. No gate means: wake me.

export interface Allowance {
  calls: number;
  /** Of payload, which stands in for the context that the calls add. */
  bytes: number;
}

export const LONG_SLEEP: Allowance = { calls: 60, bytes: 4_000_000 };

const gateFile = (sessionId: string): string => `${recordsFolder()}/gates/${sessionKey(sessionId)}`;

export const keepAwake = (sessionId: string): void => removeRecord(gateFile(sessionId));

/** An empty gate lets prompts sleep, and wakes the next tool call to set its terms. */
export function sleepThroughPrompts(sessionId: string): void {
  if (!existsSync(gateFile(sessionId))) writeRecord(gateFile(sessionId), '');
}

export const setAllowance = (sessionId: string, { calls, bytes }: Allowance): boolean =>
  writeRecord(`${gateFile(sessionId)}.left`, `${calls} ${bytes}\n`);

/** Sleeps until the allowance is spent, `watchedFile` changes, or a payload matches a shell pattern or mentions state. */
export function sleepThroughTools(sessionId: string, allowance: Allowance, patterns: string[], watchedFile = ''): void {
  const words = [...FORMATS.flatMap(({ mentions }) => mentions), ...patterns];
  setAllowance(sessionId, allowance);
  writeRecord(gateFile(sessionId), `${watchedFile.replaceAll('\n', '')}\n${words.join(' ')}\n`);
}

/** For a folder that only looked as if it might hold state. The terms of a session that has state elsewhere stand. */
export function sleepUntilState(sessionId: string | undefined): void {
  if (!sessionId) return;
  if (!existsSync(`${gateFile(sessionId)}.left`)) sleepThroughTools(sessionId, LONG_SLEEP, []);
  else setAllowance(sessionId, LONG_SLEEP);
}
