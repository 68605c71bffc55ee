import type { JsonObject } from '../base/json.ts';

/** The moments at which a hook runs. Each has an entry script in hooks/. */
export type Moment =
  'session-start' | 'pre-compact' | 'post-compact' | 'stop' | 'prompt' | 'tool' | 'subagent-start' | 'session-end';

export interface NativeTask {
  id: string;
  title: string;
  description?: string;
  status: 'pending' | 'in_progress' | 'completed';
  blockedBy: string[];
}

export interface ToolCall {
  id?: string;
  name: string;
  /** For a shell call. */
  command?: string;
  output: string;
  /** Nothing where only the transcript knows. */
  failed?: boolean;
  editedPaths: string[];
}

/** A payload, in the same words for every harness. */
export interface HookEvent {
  /** The harness's own name for the event. */
  name?: string;
  cwd?: string;
  sessionId?: string;
  transcript?: string;
  /** Why a session starts. */
  origin?: 'startup' | 'clear' | 'resume' | 'compact';
  isAutomatic?: boolean;
  /** This turn has already been extended by a Stop hook. */
  isExtraRound?: boolean;
  /** A subagent caused it, under the id of its parent session. */
  inSubagent?: boolean;
  /** The session is itself a subagent. */
  isSubagentSession?: boolean;
  subagentId?: string;
  model?: string;
  contextWindow?: number;
  tool?: ToolCall;
}

export interface Reply {
  toModel?: string;
  toUser?: string;
  /** Asks for one more round at the end of a turn. */
  demand?: string;
}

export type TranscriptEvent = { at: number } & (
  | { kind: 'request' | 'reply'; text: string }
  | { kind: 'edit'; path: string }
  | { kind: 'command'; id?: string; command: string; failed: boolean; output: string }
  | { kind: 'usage'; tokens?: number; window?: number }
  | { kind: 'turn-end' | 'compaction' }
);

export interface TranscriptShape {
  /** Text in each row worth parsing: for everything, for requests alone, and for context use alone. */
  marks: { all: string[]; requests: string[]; usage: string[] };
  /** Text that any transcript of this harness holds. */
  signature: string;
  /** A reader for one pass over the rows, newest first. */
  reader(): (row: JsonObject) => TranscriptEvent[];
}

export interface Harness {
  name: string;
  title: string;
  /** The harness's configuration folder. */
  home(): string;
  /** The hooks to install: the harness's event names, and the moment that each stands for. */
  events: Record<string, Moment>;
  /** Names the session in the agent's own shell. */
  sessionVariable: string;
  /** Set in every hook that this harness runs, also those that it borrows from another's settings. */
  hookVariable?: string;
  /** Nothing when the payload is not for us to answer. */
  parse(payload: JsonObject): HookEvent | undefined;
  format(moment: Moment, event: HookEvent, reply: Reply): string;
  /** Whether text from the session-start, prompt and subagent-start hooks reaches a model. If not, the tool hook carries it. */
  speaksAtStart: boolean;
  /** Whether text from the pre-compaction hook reaches the summariser. */
  speaksToSummariser: boolean;
  /** One process has one session at a time, which links the two sides of a clear. */
  oneSessionPerProcess: boolean;
  /** How long after a clear or quit its session-end hook may come, where the process lives on. */
  endReportedWithinMs?: number;
  /** The variable that holds the harness's pid, where a hook's parent is not it. */
  pidVariable?: string;
  /** The agent's shell reads a login profile, so its PATH is not the hook's. */
  resetsPath?: boolean;
  transcript: TranscriptShape;
  /** The context size at which a window of this size compacts by default. */
  compactionPoint(window: number): number;
  /** For a harness that states its window in neither payload nor transcript. */
  contextWindow?(transcript: string): number | undefined;
  /** The fewest bytes that a tool payload spends on one token of context. */
  payloadBytesPerToken: number;
  /** Shell patterns found in the payload of a failed command, where failure shows there. */
  failureMarks?: string[];
  editTools: string[];
  taskList: {
    tools: string[];
    read(payload: JsonObject): NativeTask[];
    /** The harness itself puts the list back after compaction. */
    survivesCompaction?: boolean;
  };
}
