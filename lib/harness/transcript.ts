import type { JsonObject } from '../base/json.ts';

/** An item of the harness's own task list. */
export interface NativeTask {
  id: string;
  title: string;
  description?: string;
  status: 'pending' | 'in_progress' | 'completed';
  blockedBy: string[];
}

export interface CommandEvent {
  kind: 'command';
  id?: string;
  command: string;
  /** `stopped`: it was refused, blocked or cancelled. `unknown`: the transcript has no result for it. */
  outcome: 'passed' | 'failed' | 'stopped' | 'unknown';
  output: string;
}

/** What a transcript tells, in the same words for every harness. Texts are not yet redacted. */
export type TranscriptEvent = { at: number } & (
  | CommandEvent
  /** The user's own words. `aside` is set where they began no turn, and says what they responded to, if anything. */
  | { kind: 'said'; text: string; aside?: string }
  | { kind: 'reply'; text: string }
  /** With `isUnanswered`, the transcript ends before its result. */
  | { kind: 'edit'; path: string; isUnanswered?: boolean }
  /** A plan that the user approved. */
  | { kind: 'plan'; text?: string; path?: string }
  | { kind: 'list'; tasks: NativeTask[] }
  | { kind: 'usage'; tokens?: number; window?: number }
  /** `call` is any other tool call, `service-error` a request that the model's service refused. */
  | { kind: 'call' | 'turn-end' | 'interrupted' | 'service-error' | 'compaction' }
  /** A program started the session, and not a person. */
  | { kind: 'scripted' }
);

/** One file of a transcript. Only its first `end` bytes count, if that is given. */
export interface TranscriptFile {
  path: string;
  end?: number;
}

/** How to read one harness's transcript, which is a JSON object a line. Most of its rows are never parsed. */
export interface TranscriptReader {
  /** Regular expressions that find the rows worth parsing, by what is wanted of them. */
  marks: {
    /** What the user said, and what gives it its sense: questions, rewinds, plans, compactions. */
    words: string;
    /** Edited files, and the task list. */
    edits: string;
    /** Replies, commands and other calls. */
    work: string;
    usage: string;
  };
  /** Matches the start of a row that only copies others, and so holds their marks. */
  copies?: RegExp;
  /** Text in an earlier row that this one cannot be understood without. */
  needs?(row: JsonObject): string | undefined;
  /** The events in some of the rows, both oldest first. What the user rewound is left out. */
  events(rows: JsonObject[]): TranscriptEvent[];
  /** Text that any transcript of this harness holds. */
  signature: string;
  /** For a harness that may continue a transcript in a new file: all of them, newest first. */
  files?(path: string): TranscriptFile[];
}

/** Words that begin a turn, as an aside does not. */
export const isPrompt = (event: TranscriptEvent): boolean => event.kind === 'said' && event.aside === undefined;
